import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { findTrajectories } from "../../ledger/projections/queries/trajectories.ts";

export interface Arrivals {
  count: number;
  /** The trajectories that started first and last. */
  first?: string;
  latest?: { id: string; agent: string; started: string };
}

export async function readArrivals(ledger: Ledger): Promise<Arrivals> {
  await caughtUp(ledger);
  const { rows, count } = await findTrajectories(ledger, {}, { limit: 1 });
  const [latest] = rows.map(({ id, rootAgent, started }) => ({ id, agent: rootAgent, started }));
  const first = await ledger.database.prisma.trajectorySummary.findFirst({
    orderBy: { first: "asc" },
    select: { id: true },
  });
  return { count, first: first?.id, latest };
}
