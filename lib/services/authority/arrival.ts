import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/follower.ts";
import { findTrajectories } from "../queries/trajectories.ts";

export interface Arrival {
  trajectories: number;
  /** The one that started last. */
  latest?: { id: string; agent: string; started: string };
  /** The projections lack this many records, so an empty answer is not yet the ledger's. */
  behind: number;
}

export async function latestArrival(ledger: Ledger): Promise<Arrival> {
  const { behind } = await caughtUp(ledger);
  const { rows, count } = await findTrajectories(ledger, {}, { limit: 1 });
  const [latest] = rows.map(({ id, rootAgent, started }) => ({ id, agent: rootAgent, started }));
  return { trajectories: count, latest, behind };
}
