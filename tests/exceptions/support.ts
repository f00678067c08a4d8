import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CompactRange } from "../../lib/core/crypto/merkle.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { foundingRecord, governanceFrom, seal } from "../../lib/core/transitions/seal.ts";
import { Batch } from "../../lib/ledger/write/batch.ts";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { sealOf } from "../../lib/ledger/read/head.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { ledgerIn, verifierKeyOf } from "../../lib/ledger/open.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { readMotion } from "../../lib/services/motions/read-motion.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { vote, write } from "../projections/traffic.ts";
import { credentialOf, foundTestLedger, POLICY } from "../support/ledger.ts";
import { collect, expectVerified, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";
import { Vault } from "../../lib/ledger/content/vault.ts";

export const HOUR = 3_600_000;
export const migration = (name = 1) => write(`migrations/${name}.sql`);
export const FINISH = { type: "finish", ok: true };
const AGENTS = { ...POLICY.agents, worker: { ...POLICY.agents.worker, opensTasks: true } };

/** `planner` and `worker` both open tasks. `clock.now` moves its time. */
export async function newLedger(location, sections = {}) {
  const clock = { now: Date.now() };
  const ledger = await foundTestLedger(location, { agents: AGENTS, ...sections }, { clock: () => clock.now });
  onTestFinished(() => ledger.close());
  return { ledger, clock };
}

let steps = 0;

/** `act(action, { agent, as })` sends a step of `agent` with the token of `as`. */
export async function begin(ledger, trajectory, { agent: root = "planner", id = "task", ...task } = {}) {
  let state;
  async function act(action, { agent = root, as = root, ...fields } = {}) {
    const step = { id: `s${++steps}`, agent, trajectory, state, action, ...fields };
    const decision = await submitStep(ledger, credentialOf(as), step);
    state = decision.state;
    return decision;
  }
  await act({ type: "task", goal: "Do the work.", ...task }, { id });
  return act;
}

export const delegateTo = (to) => ({ type: "delegate", to, content: "Help." });
export const answerOf = async (ledger, id) => (await readMotion(ledger, id)).answer;

export async function reject(ledger, id) {
  for (const authority of ["ada", "ben", "cy"]) await vote(ledger, id, authority, "reject");
}

let asked = 0;

/** Gives the decisions on that many different escalating actions. */
export async function loop(act, count, fields = {}) {
  const decisions = [];
  while (decisions.length < count) decisions.push(await act(migration(`loop-${++asked}`), fields));
  return decisions;
}

/** A ledger as release 0.1.0 founded it. It stays on semantics 1 until `upgradeLedger`. */
export async function releasedLedger(location) {
  const pem = generatePrivateKeyPem();
  writeFileSync(join(location.dataDir, "gate.key"), pem, { mode: 0o600 });
  const [database, keyring, tree] = [await openDatabase(location), new Keyring(location.dataDir), new CompactRange()];
  const founding = { policy: POLICY, gate: signerFromPem(pem).publicKey, time: new Date().toISOString() };
  const sealed = seal({ ...foundingRecord(founding), semantics: 1 });
  const batch = new Batch({ index: -1, leaf: new Uint8Array() });
  batch.add({ sealed }, tree);
  await batch.commit(new Vault(database, keyring), {
    seal: sealOf({ tree, governance: governanceFrom(sealed) }, keyring),
    gateKey: founding.gate,
  });
  const ledger = await ledgerIn(database, keyring);
  onTestFinished(() => ledger.close());
  return ledger;
}

/** Appends what `recordsOf(state, place)` gives, as a gate that skipped a check would. */
export function appendUnchecked(ledger, trajectory, ...recordsOf) {
  return ledger.transact(async (attempt) => {
    const workspace = await attempt.lock(trajectory);
    return attempt.stage((stage) => {
      const state = { governance: stage.governance, trajectory: workspace.trajectory };
      const records = [];
      for (const recordOf of recordsOf) {
        records.push(recordOf(state, stage.place(workspace), records.at(-1)));
        stage.toTrajectory(workspace, records.at(-1));
      }
      return records[0];
    });
  });
}

export async function verifyByTheDocs(ledger) {
  const lines = (await collect((await readBundle(ledger, {})).lines)).map((line) => JSON.parse(line));
  return verifyIndependently(lines, verifierKeyOf(ledger.head.governance));
}

/** By Holdfast's verifier, and by the one that shares no code with it. */
export async function expectVerifiedTwice(ledger) {
  expect(await verifyByTheDocs(ledger)).toBe((await expectVerified(ledger)).records);
}

export async function failuresOf(ledger, asked) {
  const { lines } = await readBundle(ledger, { asked });
  return (await verifyLines(lines, { key: verifierKeyOf(ledger.head.governance) })).failures;
}
