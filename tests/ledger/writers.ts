import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { ledgerIn } from "../../lib/ledger/open.ts";
import { HoldfastError } from "../../lib/core/records/errors.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { redeemReceipt } from "../../lib/services/ingest/receipts.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { ballotOf, credentialOf } from "../support/ledger.ts";

const PLANNER = credentialOf("planner");
export const READ = { type: "file.read", path: "a.txt" };
export const WRITE = { type: "file.write", path: "a.txt", content: "x" };
export const LOST = new HoldfastError("unavailable", "The connection dropped.");

/** One more writer on a ledger. A test may replace `database.commit` or `database.query`; `real` stays as it was. */
export async function openWriter(location, options = {}) {
  const real = await openDatabase(location);
  onTestFinished(() => real.close());
  const database = Object.create(real);
  const ledger = await ledgerIn(database, new Keyring(location.dataDir), options);
  const acknowledged = [];
  async function send(trajectory, id, action, rest = {}) {
    const decision = await submitStep(ledger, PLANNER, { id, agent: "planner", trajectory, action, ...rest });
    acknowledged.push(decision);
    return decision;
  }
  return {
    ...{ real, database, ledger, acknowledged, send },
    open: (trajectory, task = {}) => send(trajectory, "task", { type: "task", goal: "Work.", ...task }),
    redeem: ({ receipt }, action) => redeemReceipt(ledger, PLANNER, { receipt, action }),
    propose: async (body) =>
      (await submitMotion(ledger, PLANNER, { title: "A test", reason: "It needs it.", ...body })).motion,
    ratify: (motion) =>
      Promise.all(["ben", "cy"].map((authority) => castVote(ledger, motion.id, ballotOf(authority, motion)))),
    /** Runs `instead(commit)` in place of the next commit. */
    onNextCommit(instead) {
      database.commit = (...statement) => (delete database.commit, instead(() => real.commit(...statement)));
    },
  };
}

/** The same PostgreSQL, from a data folder that holds only the key. */
export function replicaOf(location) {
  const dataDir = mkdtempSync(join(tmpdir(), "holdfast-replica-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  copyFileSync(join(location.dataDir, "gate.key"), join(dataDir, "gate.key"));
  return { ...location, dataDir };
}
