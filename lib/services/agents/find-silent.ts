import type { Governance } from "../../core/governance/state.ts";
import { own } from "../../core/records/json.ts";

/** Long enough for a weekend. */
export const SILENT_AFTER_DAYS = 3;

/** When the agent was enrolled, or last came into the policy. */
function listedSince({ enrolled, history }: Governance, id: string): string {
  const without = history.findLastIndex(({ policy }) => !own(policy.agents, id));
  return enrolled.get(id)?.time ?? (history[without + 1] ?? history.at(-1)!).time;
}

/** A listed agent whose hook was switched off looks just like one whose owner is away, so this only says which to ask. */
export function isSilent(governance: Governance, agent: { id: string; lastAction?: string }, now: number): boolean {
  const heard = Math.max(...[listedSince(governance, agent.id), agent.lastAction ?? []].flat().map(Date.parse));
  return now - heard > SILENT_AFTER_DAYS * 86_400_000;
}
