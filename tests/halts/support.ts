import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { ballotOf } from "../support/ledger.ts";

export const HOUR = 3_600_000;
export const YEAR = 365 * 24 * HOUR;
export const halted = (cause) => ({ code: "halted", details: { cause } });

/** Noor, a reviewer, proposes it, so every authority may vote. */
export const propose = async (ledger, body) =>
  (await submitMotion(ledger, { person: "noor" }, { title: "A test", reason: "", ...body })).motion;

export const vote = (ledger, authority, motion, choice) =>
  castVote(ledger, motion.id, ballotOf(authority, motion, choice));

export async function ratify(ledger, body) {
  const motion = await propose(ledger, body);
  await vote(ledger, "ben", motion);
  return vote(ledger, "cy", motion);
}

export const recover = (ledger) => ratify(ledger, { kind: "recovery" });
