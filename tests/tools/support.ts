import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";

export const STARTER = parse(readFileSync("examples/starter.policy.yaml", "utf8"));
export const KEY = `sk-${"A1b2".repeat(6)}`;

export const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

/** Gives the function that judges one action after another, in a task of the starter's agent. */
export function judgeUnder(policy) {
  const gate = new MemoryGate(policy);
  let [count, state] = [0, undefined];
  const judge = (action) => {
    const decision = gate.submit({ id: `s${count++}`, agent: "coder", trajectory: "t", state, action });
    state = decision.state;
    return decision.verdict;
  };
  judge({ type: "task", goal: "Work." });
  return judge;
}
