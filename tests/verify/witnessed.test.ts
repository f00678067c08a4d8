import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { witnessesOf } from "../../lib/cli/witness-option.ts";
import { cosign, witnessVerifierKey } from "../../lib/core/crypto/cosignature.ts";
import { verifierKey } from "../../lib/core/crypto/verifier-key.ts";
import { submitCheckpoint } from "../../lib/server/witness/client.ts";
import { submitToWitnesses } from "../../lib/server/witness/job.ts";
import { exportBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { witnessStatuses } from "../../lib/ledger/tables/witnesses.ts";
import { runCliAsync, spawnCli } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { collect } from "../support/verify.ts";
import { scratch, testWitness } from "../witness/support.ts";
import { GATES, goldenLines, goldenRecords, KEY, named, ORIGIN, signedAnew, stepAt, verify } from "./forge.ts";
import { signerOf } from "./golden/keys.ts";
import { loadGolden } from "./golden/load.ts";

const PATIENTLY = { timeout: 60_000 };
const startWitness = () => testWitness([{ key: KEY.trim() }, { key: verifierKey(ORIGIN, GATES[1].publicKey) }]);
const addressOf = ({ url, verifierKey: key }) => ({ url, key });
const otherHistory = () => signedAnew(goldenRecords().with(stepAt("fix", "rm"), { ...goldenRecords()[5], id: "x" }));

it("takes witnesses as pairs of an address and a witness's key", () => {
  const key = witnessVerifierKey("w", signerOf("witness").publicKey);
  expect(witnessesOf({ witness: [`https://w.example ${key}`] })).toEqual([{ url: "https://w.example", key }]);
  expect(() => witnessesOf({ witness: [key] })).toThrow('"URL KEY"');
  expect(() => witnessesOf({ witness: [`https://w.example ${KEY}`] })).toThrow("witness's is needed");
});

it("does not count a cosignature on another history", async () => {
  const signer = signerOf("witness");
  const [{ checkpoint }] = otherHistory();
  const line = cosign(checkpoint, { name: "w", signer, time: 1 });
  const lines = goldenLines();
  lines[0].checkpoint += line;
  lines[0].earlier = [{ checkpoint: checkpoint + line, proof: [] }];
  expect(named(await verify(lines, { witnesses: [witnessVerifierKey("w", signer.publicKey)] }))).toEqual(["witness"]);
});

describeOnEmbedded("a ledger with a witness", (fresh) => {
  let ledger;
  let dataDir;
  let count = 0;
  beforeAll(async () => (ledger = await loadGolden(({ dataDir } = await fresh()))));
  afterAll(() => ledger.close());

  const statusOf = async (witness) => (await witnessStatuses(ledger)).find(({ key }) => key === witness.verifierKey);
  const caughtUp = (witness) =>
    vi.waitFor(async () => {
      expect((await statusOf(witness))?.cosigned?.size).toBe((await ledger.currentHead()).tree.size);
    }, PATIENTLY);
  const grow = () =>
    submitObserved(ledger, {
      source: "import",
      steps: [{ id: "t", agent: "a", trajectory: `new${count++}`, action: { type: "task", goal: "Go." } }],
    });
  const verified = async (witness, request) =>
    verify(await collect((await exportBundle(ledger, { submit: submitCheckpoint, ...request })).lines), {
      witnesses: [witness.verifierKey],
    });

  it("has each checkpoint cosigned, and says how far the last reaches once the witness is gone", async () => {
    const witness = await startWitness();
    expect(named(await verified(witness))).toEqual(["witness"]);
    const stop = submitToWitnesses(ledger, [addressOf(witness)], 10);
    await caughtUp(witness);
    await grow();
    await caughtUp(witness);
    await stop();
    const live = await verified(witness);
    const { size } = ledger.head.tree;
    expect(live).toMatchObject({ ok: true, witnesses: [{ size }] });

    await witness.close();
    expect(await verified(witness)).toMatchObject({ ok: true, witnesses: [{ size }], checkpoint: { size: size + 1 } });
    expect((await statusOf(witness)).refusal.code).toBe("unavailable");
    await grow();
    expect(named(await verified(witness))).toEqual([`witness ${size}`]);
    expect(await verified(witness, { asked: { trajectory: "signed" } })).toMatchObject({ ok: true });
  });

  it("logs and stores the refusal of a witness that has seen another history", async () => {
    const witness = await startWitness();
    const note = otherHistory()[0].checkpoint;
    await submitCheckpoint({ url: witness.url, witnessKey: witness.verifierKey, note, oldSize: 0 });
    const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const stop = submitToWitnesses(ledger, [addressOf(witness)], 10);
    await vi.waitFor(() => expect(written.mock.calls.join()).toMatch(/"witness_refused".*"fork"/), PATIENTLY);
    await stop();
    written.mockRestore();
    expect((await statusOf(witness)).refusal.code).toBe("fork");
    expect(named(await verified(witness))).toEqual(["witness"]);
  });

  it("sends nothing to an address that was changed in the database", async () => {
    await ledger.database.query("UPDATE witnesses SET url = url || '/other'");
    const submit = vi.fn();
    await exportBundle(ledger, { submit });
    expect(submit).not.toHaveBeenCalled();
  });

  it("works from serve, through export, to verify", async () => {
    const witness = await startWitness();
    const env = { HOLDFAST_WITNESSES: `${witness.url} ${witness.verifierKey}` };
    const server = spawnCli(["serve", "--data", dataDir, "--port", "0"], { env });
    const closed = new Promise((done) => server.on("close", done));
    await caughtUp(witness).finally(() => (server.kill(), closed));
    const out = join(scratch(), "bundle.jsonl");
    await runCliAsync(["export", "--data", dataDir, "--out", out]);
    const keys = ["--key", join(dataDir, "verifier.key"), "--witness", join(witness.folder, "witness.pub")];
    const { status, stdout } = await runCliAsync(["verify", out, ...keys]);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/Witness: +\S+ cosigned \d+ records/)]);
  });
});
