import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, it } from "vitest";
import { randomHex } from "../../lib/core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { stepMessage } from "../../lib/core/crypto/step-message.ts";
import { saltedHash } from "../../lib/core/transitions/seal.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { Holdfast } from "../../lib/sdk/holdfast.ts";
import { nodeCryptography } from "../../lib/sdk/local/node-cryptography.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { checkSignature } from "../../lib/services/steps/check-proofs.ts";
import { attestationsOf } from "../../lib/services/trajectories/check-signatures.ts";
import { ROOT, scratch, stepsOf } from "../sdk/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, SIGNERS, startTestServer, tokenOf } from "../support/ledger.ts";
import { collect, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

it("signs alike with Node alone and with the portable code, however the key was saved", () => {
  const pem = generatePrivateKeyPem();
  const forms = [pem, pem.replaceAll("\n", ""), `\ufeff# mine\r\n${pem.replaceAll("\n", "\r\n")}`];
  for (const form of [...forms, nodeCryptography.generatePrivateKeyPem()]) {
    const [ours, theirs] = [nodeCryptography.signerFromPem(form), signerFromPem(form)];
    expect([ours.publicKey, ours.sign("é")]).toEqual([theirs.publicKey, theirs.sign("é")]);
  }
  expect(() => nodeCryptography.signerFromPem("ed25519:public")).toThrow("Ed25519 private key");
});

describeOnEmbedded("signed steps", (fresh) => {
  let server;
  beforeAll(async () => void (server = await startTestServer(await fresh())));
  afterAll(() => server.close());

  const taskIn = (trajectory = `t-${randomHex(4)}`) => ({
    ...{ id: "task", agent: "planner", trajectory },
    action: { type: "task", goal: "Work." },
  });
  function signed(step, { signer = SIGNERS.planner, ...other } = {}) {
    const nonce = randomHex(16);
    const { ledger } = server.ledger.head.governance;
    const statement = { ...step, ledger, type: step.action.type, action: saltedHash(nonce, step.action), ...other };
    return { ...step, signed: { key: signer.publicKey, nonce, signature: signer.sign(stepMessage(statement)) } };
  }
  const send = (step) => server.call("/api/v1/actions", step);
  const client = (key = PEMS.planner) => new Holdfast({ url: server.url, token: tokenOf("planner"), key });

  async function exported(options) {
    return (await collect((await readBundle(server.ledger, options)).lines)).map((line) => JSON.parse(line));
  }
  async function verifyWithBoth(lines) {
    const key = verifierKeyOf(server.ledger.head.governance);
    const result = await verifyLines(lines.map(JSON.stringify), { key });
    let second = "passes";
    try {
      verifyIndependently(lines, key);
    } catch (error) {
      second = error.message;
    }
    return { ...result, second };
  }

  it.each([
    ["another ledger", { ledger: "0".repeat(64) }],
    ["another trajectory", { trajectory: "elsewhere" }],
    ["another id", { id: "other" }],
    ["another agent", { agent: "worker" }],
    ["another grant", { grant: "wider" }],
    ["other evidence", { evidence: ["result"] }],
    ["an exception", { exception: "m1" }],
    ["another type", { type: "message" }],
    ["another action", { action: "0".repeat(64) }],
    ["another agent's key", { signer: SIGNERS.worker }],
  ])("refuses a signature made with %s, and records nothing", async (_, other) => {
    const step = taskIn();
    const { status, body } = await send(signed(step, other));
    expect([status, body.error.code, await stepsOf(server, step.trajectory)]).toEqual([401, "bad_signature", []]);
  });

  it("gives a repeated step its earlier answer, whatever its nonce, but not for a wrong signature", async () => {
    const step = taskIn();
    const first = signed(step);
    const answers = [await send(first), await send(first), await send(signed(step))];
    expect(new Set(answers.map(({ body }) => `${body.verdict} ${body.index}`)).size).toBe(1);
    expect((await send(signed(step, { id: "other" }))).status).toBe(401);
    expect(await stepsOf(server, step.trajectory)).toMatchObject([{ signed: { signature: first.signed.signature } }]);
  });

  it("takes a step that the sample in the docs has signed", async () => {
    const sample = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/signing.md"), "utf8"))[1];
    const library = pathToFileURL(join(ROOT, "node_modules/canonicalize/lib/canonicalize.js"));
    const folder = scratch({ "sample.mjs": sample.replace('"canonicalize"', JSON.stringify(library)) });
    const { signStep } = await import(join(folder, "sample.mjs"));
    const { ledger } = (await server.call("/api/v1/policy")).body;
    const step = { ...taskIn(), evidence: [] };
    await send(signStep(step, { ledger, publicKey: SIGNERS.planner.publicKey, privateKey: PEMS.planner }));
    expect(await stepsOf(server, step.trajectory)).toMatchObject([{ verdict: "admit", signed: {} }]);
  });

  it("tells a program that its key is not listed, rather than send its steps unsigned", async () => {
    await expect(client(generatePrivateKeyPem()).openTask({ goal: "Work." })).rejects.toThrow("not listed for planner");
    expect(() => client("ed25519:public")).toThrow("PKCS#8");
  });

  it("counts signed and unsigned steps apart, and a helper's under the agent that signs for it", async () => {
    const task = await client().openTask({ goal: "Work." });
    const helper = await task.delegate({ to: "helper" });
    await helper.ask({ type: "file.read", path: "a" });
    await send({ ...taskIn(task.trajectory), id: "bare", action: { type: "file.read", path: "b" } });
    const steps = await stepsOf(server, task.trajectory);
    const { governance } = server.ledger.head;
    expect(attestationsOf({}, steps, governance)).toEqual([
      {
        agent: "planner",
        source: "gate",
        steps: 3,
        signature: { key: SIGNERS.planner.publicKey, isValid: true, checked: 3 },
      },
      { agent: "planner", source: "gate", steps: 1 },
    ]);
    const moved = { ...steps[2], signed: steps[1].signed };
    expect(attestationsOf({}, [moved], governance)[0].signature.isValid).toBe(false);
    expect(await checkSignature(server.ledger, steps[2])).toMatchObject({ isValid: true, coversContent: true });
    expect(await checkSignature(server.ledger, steps[3])).toBeUndefined();
    const { checked } = await verifyWithBoth(await exported({ asked: { trajectory: task.trajectory } }));
    expect(checked).toMatchObject({ stepSignatures: 3, unsignedSteps: 1, signedContents: 0 });
  });

  it("verifies with content, without it, and after an erasure, which takes the nonce", async () => {
    const task = await client().openTask({ goal: "Work." });
    const read = await task.ask({ type: "file.read", path: "a" });
    const evidence = [await task.report(read.id, { ok: true, content: "yes" })];
    const { trajectory } = task;
    const whole = await exported({ asked: { trajectory }, content: true });
    const nonces = whole.flatMap(({ content }) => content?.nonce ?? []);
    expect(new Set(nonces).size).toBe(3);
    expect(await verifyWithBoth(whole)).toMatchObject({ ok: true, second: "passes", checked: { signedContents: 3 } });

    await server.ratify({ kind: "erasure", trajectory });
    expect((await task.ask({ type: "file.read", path: "b" }, { evidence })).verdict).toBe("block");
    const erased = await exported({ asked: { trajectory }, content: true });
    for (const nonce of nonces) expect(JSON.stringify(erased)).not.toContain(nonce);
    const result = await verifyWithBoth(erased);
    expect(result).toMatchObject({ failures: [], second: "passes", checked: { unsignedSteps: 0, signedContents: 0 } });
    expect(result.notProved.join("\n")).toContain("that the action judged is the one signed");
    const [opened] = await stepsOf(server, trajectory);
    expect(await checkSignature(server.ledger, opened)).toMatchObject({ isValid: true, coversContent: false });
  });

  const operator = signerFromPem(generatePrivateKeyPem());
  it.each([
    ["a signature from another step", (line, earlier) => (line.record.signed = earlier.record.signed), "agent"],
    ["a step under another id", (line) => (line.record.id = "invented"), "agent"],
    ["a key that nobody listed", ({ record }) => (record.signed.key = operator.publicKey), "agent"],
    [
      "other content, hashed anew by the gate",
      ({ record, content }) => (record.action = saltedHash(content.salt, Object.assign(content.action, { path: "b" }))),
      "content",
    ],
    ["content without its nonce", ({ content }) => delete content.nonce, "content"],
  ])("fails %s in both verifiers", async (_, alter, code) => {
    const task = await client().openTask({ goal: "Work." });
    await task.ask({ type: "file.read", path: "a" });
    const lines = await exported({ asked: { trajectory: task.trajectory }, content: true });
    const [earlier, last] = lines.filter(({ record }) => record?.kind === "step");
    alter(last, earlier);
    const { failures, second } = await verifyWithBoth(lines);
    expect(failures).toContainEqual(expect.objectContaining({ code, index: last.record.index }));
    expect(second).toBe(code === "agent" ? "an agent's signature on a step" : "the signed action");
  });
});
