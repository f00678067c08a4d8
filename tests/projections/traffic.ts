import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { readMotion } from "../../lib/services/motions/read-motion.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { ballotOf, credentialOf } from "../support/ledger.ts";

export const KEY = "sk-EXAMPLEEXAMPLEEXAMPLE00";
export const remove = (path) => ({ type: "file.delete", path });
export const write = (path) => ({ type: "file.write", path });
export const tell = (to, content = "Done.") => ({ type: "message", to, content });

/** Opens a task at the gate. `act(action, fields)` sends a step with the latest state. */
export async function openTask(ledger, trajectory, { agent = "planner", ...task } = {}) {
  let [count, state] = [0, undefined];
  async function act(action, fields = {}) {
    const step = { id: `s${count++}`, agent, trajectory, state, action, ...fields };
    const decision = await submitStep(ledger, credentialOf(agent), step);
    state = decision.state;
    return decision;
  }
  await act({ type: "task", goal: "Do the work.", ...task });
  return act;
}

export async function vote(ledger, motion, authority, choice = "approve") {
  const { answer } = await readMotion(ledger, motion);
  return castVote(ledger, motion, ballotOf(authority, answer, choice));
}

export async function allRecords(ledger) {
  return (await ledger.store.rows({ to: ledger.head.tree.size })).map(({ bytes }) => JSON.parse(bytes));
}

/** Every projected row but the search keys, whose rows depend on where batches ended. */
export async function dump({ database }) {
  const tables = "marks counters trajectory_summaries exception_motions review_items review_groups dispositions";
  const rowsOf = async (table) => {
    const rows = await database.query(`SELECT * FROM ${table} ${table === "marks" ? "WHERE bit_count(bits) > 0" : ""}`);
    return rows.map((row) => JSON.stringify(row)).sort();
  };
  return Promise.all(tables.split(" ").map(rowsOf));
}
