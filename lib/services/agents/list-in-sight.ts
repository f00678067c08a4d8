import { listedAgents } from "../../core/checks/listed.ts";
import type { Agent } from "../../core/records/policy.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seesAgent } from "../../ledger/sight/sight.ts";

/** Does the viewer see what governance says of an agent? One that was enrolled after their period did not yet exist. */
export function seesListing({ sight, head }: Ledger, id: string): boolean {
  if (!sight) return true;
  const enrolled = head.governance.enrolled.get(id);
  return seesAgent(sight, id) && !(enrolled && sight.period && Date.parse(enrolled.time) >= sight.period.to);
}

export function listedInSight(ledger: Ledger): Map<string, Agent> {
  return new Map([...listedAgents(ledger.head.governance)].filter(([id]) => seesListing(ledger, id)));
}
