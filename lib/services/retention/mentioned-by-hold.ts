import type { HoldTarget } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findTrajectories } from "../../ledger/projections/queries/trajectories.ts";
import { trajectoriesOfSubject } from "../subjects/find-subject.ts";

/** The values of so many of an agent's trajectories, the latest, are cut out of words about its hold. */
const MOST_MENTIONED = 250;

/** The trajectories that words about a hold are likely to speak of. */
export async function mentionedByHold({ whole: ledger }: Ledger, target: HoldTarget): Promise<string[]> {
  if ("trajectory" in target) return [target.trajectory];
  if ("subject" in target) return trajectoriesOfSubject(ledger.store, target.subject, ledger.head.tree.size);
  const { rows } = await findTrajectories(ledger, { agent: target.agent }, { limit: MOST_MENTIONED });
  return rows.map(({ id }) => id);
}
