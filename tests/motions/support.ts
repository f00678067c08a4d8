import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { ballotOf, credentialOf } from "../support/ledger.ts";

let tasks = 0;

/** Opens a task as `planner`. `act` sends the next step and gives its decision. */
export async function openTask(ledger, task = {}, agent = "planner") {
  const trajectory = `task-${++tasks}`;
  let [count, state] = [0, undefined];
  async function act(action, fields = {}) {
    const step = { id: `s${count++}`, agent, trajectory, state, action, ...fields };
    const decision = await submitStep(ledger, credentialOf(agent), step);
    state = decision.state;
    return decision;
  }
  return { trajectory, act, opened: await act({ type: "task", goal: "Do the work.", ...task }) };
}

export async function propose(ledger, body, mover = { person: "noor" }) {
  return (await submitMotion(ledger, mover, { title: "A test", reason: "It needs it.", ...body })).motion;
}

export async function ratify(ledger, body) {
  const motion = await propose(ledger, body);
  await castVote(ledger, motion.id, ballotOf("ben", motion));
  return castVote(ledger, motion.id, ballotOf("cy", motion));
}

export const patched = (ledger, patch) => applyMergePatch(ledger.head.governance.policy, patch);
