import { type Governance, type Motion, versionBefore } from "../../core/governance/state.ts";

/** The record that closed a motion, where that was no vote on it and no withdrawal. */
export type ClosedBy =
  | { kind: "version"; version: number; motion?: string }
  | { kind: "recovery"; motion?: string }
  | { kind: "halt" | "upgrade" };

export function closedByOf(governance: Governance, { closed, votes }: Motion): ClosedBy | undefined {
  if (!closed || closed.status === "withdrawn" || closed.index === votes.at(-1)?.index) return undefined;
  const isThen = ({ index }: { index: number }): boolean => index === closed.index;
  const made = versionBefore(governance, closed.index + 1);
  if (isThen(made)) return { kind: "version", version: made.version, motion: made.motion };
  if (governance.halts.some(isThen)) return { kind: "halt" };
  if (!governance.recoveries.some(isThen)) return { kind: "upgrade" };
  const recovery = [...governance.motions.values()].find((other) => other.votes.some(isThen));
  return { kind: "recovery", motion: recovery?.record.id };
}
