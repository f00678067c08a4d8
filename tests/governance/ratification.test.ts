import { afterAll, beforeAll, expect, it } from "vitest";
import { voteMessage } from "../../lib/core/crypto/messages.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { motionDigest } from "../../lib/core/governance/motions.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { ballotOf, POLICY, SIGNERS, startTestServer } from "../support/ledger.ts";

const write = (path) => ({ type: "file.write", path });

describeOnEachDatabase("ratification over HTTP", (fresh) => {
  let server;
  let count = 0;
  beforeAll(async () => (server = await startTestServer(await fresh())));
  afterAll(() => server.close());

  const anyPatch = () => ({ kind: "amendment", patch: { name: `name-${++count}` } });
  const open = async (motion = anyPatch(), agent = "planner") => (await server.propose(motion, agent)).body;
  const read = async ({ id }) => (await server.call(`/api/v1/motions/${id}`)).body;
  const cast = (motion, ballot) => server.call(`/api/v1/motions/${motion.id}/votes`, ballot, null);
  const refusal = ({ status, body }) => [status, body.error?.code];

  it("judges the next step under an amendment that two authorities ratified, and not after the first", async () => {
    const patch = { rules: { docs: { text: "Docs are frozen.", forbid: 'touches(effect.write, "docs/**")' } } };
    const proposed = await server.propose({ kind: "amendment", patch });
    expect(proposed).toMatchObject({ status: 201, body: { status: "open", approvals: 0, needed: 2 } });
    expect(await server.propose({ kind: "amendment", patch })).toMatchObject({
      status: 200,
      body: { id: proposed.body.id },
    });
    expect((await server.vote("ben", proposed.body)).body).toMatchObject({ status: "open", approvals: 1 });
    expect((await (await server.openTask()).act(write("docs/a"))).verdict).toBe("admit");
    expect((await server.vote("cy", proposed.body)).body).toMatchObject({ status: "ratified", approvals: 2 });
    expect((await (await server.openTask()).act(write("docs/a"))).rules).toEqual(["docs"]);
  });

  it("does not end a 2-of-3 on a first rejection, but does when too few voters are left", async () => {
    const motion = await open(anyPatch(), "worker");
    expect((await server.vote("ada", motion, "reject")).body.status).toBe("open");
    expect((await server.vote("ben", motion, "reject")).body.status).toBe("rejected");
    expect(refusal(await server.vote("cy", motion))).toEqual([409, "closed"]);
  });

  it("lets neither the agent nor its owner vote", async () => {
    const motion = await open();
    expect(refusal(await server.vote("planner", motion))).toEqual([403, "not_eligible"]);
    expect(refusal(await server.vote("ada", motion))).toEqual([403, "not_eligible"]);
    expect(refusal(await cast(motion, { ...ballotOf("planner", motion), authority: "ben" }))).toEqual([
      401,
      "bad_signature",
    ]);
    expect((await read(motion)).approvals).toBe(0);
  });

  it.each([
    ["a quorum of 0", { ratification: { quorum: 0 } }],
    ["a quorum that needs the proposer", { ratification: { quorum: 3 } }],
    ["one key under two names", { authorities: { dee: { keys: [SIGNERS.ben.publicKey] } } }],
    ["an agent's key as an authority's", { authorities: { dee: { keys: [SIGNERS.planner.publicKey] } } }],
    ["no authorities", { authorities: null }],
    ["a gate key that the server does not hold", { gate: { key: signerFromPem(generatePrivateKeyPem()).publicKey } }],
    ["a labelled value", { rules: { leak: { text: "sk-EXAMPLEEXAMPLEEXAMPLE00", forbid: "depth > 3" } } }],
    [
      "a labelled value in a rule named keys",
      { rules: { keys: { text: "sk-EXAMPLEEXAMPLEEXAMPLE00", forbid: "depth > 3" } } },
    ],
    ["a labelled value as an agent's name", { agents: { "sk-EXAMPLEEXAMPLEEXAMPLE00": { role: "lead" } } }],
  ])("refuses an amendment with %s", async (_, patch) => {
    expect(refusal(await server.propose({ kind: "amendment", patch }))).toEqual([400, "invalid"]);
  });

  it("refuses an agent's revocation of a name that is a labelled value", async () => {
    const motion = { kind: "revocation", target: { agent: "sk-EXAMPLEEXAMPLEEXAMPLE00" } };
    expect(refusal(await server.propose(motion))).toEqual([400, "invalid"]);
  });

  it("counts one person once, with two keys at the same moment", async () => {
    const second = signerFromPem(generatePrivateKeyPem());
    await server.ratify({
      kind: "amendment",
      patch: { authorities: { ben: { keys: [SIGNERS.ben.publicKey, second.publicKey] } } },
    });
    const motion = await open();
    const other = { authority: "ben", vote: "approve", signature: second.sign(voteMessage(motion.digest, "approve")) };
    const answers = await Promise.all([cast(motion, other), server.vote("ben", motion), cast(motion, other)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    expect(await read(motion)).toMatchObject({ status: "open", approvals: 1 });
  });

  it("refuses a vote replayed on another motion, as another choice, or on another ledger", async () => {
    const [first, second] = [await open(), await open()];
    expect(refusal(await cast(second, ballotOf("ben", first)))).toEqual([401, "bad_signature"]);
    expect(refusal(await cast(first, { ...ballotOf("ben", first, "reject"), vote: "approve" }))).toEqual([
      401,
      "bad_signature",
    ]);

    expect(motionDigest(first.ledger, first)).toBe(first.digest);
    const elsewhere = { digest: motionDigest("0".repeat(64), first) };
    expect(refusal(await cast(first, ballotOf("ben", elsewhere)))).toEqual([401, "bad_signature"]);
  });

  it("passes a lower quorum only under the old one, and helps no open motion by it", async () => {
    const erasure = await open({ kind: "erasure", trajectory: (await server.openTask()).trajectory });
    const lowering = await open({ kind: "amendment", patch: { ratification: { quorum: 1 } } });
    expect((await server.vote("ben", lowering)).body.status).toBe("open");
    await server.vote("cy", lowering);
    expect((await server.vote("ben", erasure)).body).toMatchObject({ status: "open", needed: 2 });
    await server.vote("ben", await open({ kind: "amendment", patch: { ratification: null } }));
  });

  it("supersedes other open amendments, and lets only its proposer withdraw one", async () => {
    const [stale, own] = [await open(), await open()];
    const withdraw = (agent) => server.call(`/api/v1/motions/${own.id}/withdrawal`, {}, agent);
    expect(refusal(await withdraw("worker"))).toEqual([403, "forbidden"]);
    expect((await withdraw("planner")).body.status).toBe("withdrawn");
    await server.vote("ben", stale);
    await server.ratify(anyPatch());
    expect(refusal(await server.vote("cy", stale))).toEqual([409, "closed"]);
    expect((await read(stale)).status).toBe("superseded");
  });

  it("stops counting the open vote of a person who is removed", async () => {
    const dee = signerFromPem(generatePrivateKeyPem());
    await server.ratify({ kind: "amendment", patch: { authorities: { dee: { keys: [dee.publicKey] } } } });
    const erasure = await open({ kind: "erasure", trajectory: (await server.openTask()).trajectory });
    await cast(erasure, {
      authority: "dee",
      vote: "approve",
      signature: dee.sign(voteMessage(erasure.digest, "approve")),
    });
    expect((await read(erasure)).approvals).toBe(1);
    await server.ratify({ kind: "amendment", patch: { authorities: { dee: null } } });
    expect((await server.vote("ben", erasure)).body).toMatchObject({ status: "open", approvals: 1 });
  });

  it("suspends from the first approval, lifts that on rejection, and cannot be withdrawn meanwhile", async () => {
    const run = await server.openTask();
    await run.act({ type: "delegate", to: "helper" });
    const motion = await open({ kind: "revocation", target: { agent: "planner" } });
    expect((await run.act(write("a"))).verdict).toBe("admit");
    await server.vote("ada", motion);
    expect((await run.act(write("a"), { agent: "helper" })).failed).toEqual(["capability"]);
    expect((await server.call(`/api/v1/motions/${motion.id}/withdrawal`, {})).status).toBe(403);
    await server.vote("ben", motion, "reject");
    expect((await run.act(write("a"))).verdict).toBe("block");
    await server.vote("cy", motion, "reject");
    expect((await run.act(write("a"), { agent: "helper" })).verdict).toBe("admit");
  });

  it("brings a revoked agent back by amendment, without its old grants", async () => {
    const run = await server.openTask();
    await server.ratify({ kind: "revocation", target: { all: true } });
    expect((await server.openTask()).opened.failed).toEqual(["capability"]);
    await server.ratify({ kind: "amendment", patch: { agents: { planner: {} } } });
    expect((await server.openTask()).opened.verdict).toBe("admit");
    expect((await run.act(write("a"))).failed).toEqual(["capability"]);
  });

  it("refuses a token from the moment that an amendment withdraws it", async () => {
    await server.ratify({ kind: "amendment", patch: { agents: { worker: null } } });
    expect((await server.call("/api/v1/policy", undefined, "worker")).status).toBe(401);
    await server.ratify({ kind: "amendment", patch: { agents: { worker: POLICY.agents.worker } } });
    expect((await server.call("/api/v1/policy", undefined, "worker")).status).toBe(200);
  });

  it("records nothing for a person whom an amendment has just removed", async () => {
    const settle = () =>
      recordOversight(server.ledger, {
        person: "noor",
        act: { kind: "disposition", disposition: "incident", steps: [1] },
      });
    await settle();
    await server.ratify({ kind: "amendment", patch: { people: { noor: null } } });
    await expect(settle()).rejects.toMatchObject({ code: "forbidden" });
  });

  it("revokes a rule only with the quorum", async () => {
    const motion = await open({ kind: "revocation", target: { rule: "keep-tests" } });
    const remove = async () => (await (await server.openTask()).act({ type: "file.delete", path: "tests/a" })).verdict;
    expect(refusal(await server.vote("ada", motion))).toEqual([403, "not_eligible"]);
    await server.vote("ben", motion);
    expect(await remove()).toBe("block");
    await server.vote("cy", motion);
    expect(await remove()).toBe("admit");
  });
});
