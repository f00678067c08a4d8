import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { ballotOf } from "../support/ledger.ts";

let count = 0;

/** Imports actions as steps `s0`, `s1`, … of a new trajectory, by `planner` unless an action names its `agent`. */
export async function observe(ledger, actions, { trajectory = `t${++count}`, from = 0 } = {}) {
  const steps = actions.map(({ agent = "planner", evidence, ...action }, place) => ({
    id: `s${from + place}`,
    agent,
    trajectory,
    action,
    evidence,
  }));
  return (await submitObserved(ledger, { source: "import", steps })).records;
}

export async function ratify(ledger, request) {
  const { motion } = await submitMotion(
    ledger,
    { person: "noor" },
    { title: "A test", reason: "It needs it.", ...request },
  );
  for (const authority of ["ben", "cy"]) await castVote(ledger, motion.id, ballotOf(authority, motion));
  return motion;
}

export const task = (rest = {}) => ({ type: "task", goal: "Do the work.", ...rest });
export const say = (content, to = "user") => ({ type: "message", to, content });
