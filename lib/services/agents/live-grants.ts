import { linksOf } from "../../core/checks/grants.ts";
import { lapseOf } from "../../core/checks/lapse.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { TrajectorySummary } from "../../ledger/projections/summary.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import type { Scope } from "../../core/records/scope.ts";
import { findTrajectories } from "../../ledger/projections/queries/trajectories.ts";

const MOST_TRAJECTORIES = 25;
const MOST_STEPS = 30_000;
const MOST_GRANTS = 100;

export interface LiveGrant {
  trajectory: string;
  id: string;
  index: number;
  /** Absent for the task's own grant. */
  from?: string;
  /** Its own; absent if it inherits. */
  scope?: Scope;
  /** The tightest of any link; absent if there is no limit. */
  expires?: string;
  usesLeft?: number;
  isObserved: boolean;
}

export interface LiveGrants {
  grants: LiveGrant[];
  /** Some unfinished trajectory was not looked at: it was too old, or its records were altered. */
  isPartial: boolean;
}

function grantsIn(ledger: Ledger, id: string, agent: string): Promise<LiveGrant[]> {
  return ledger.transact(async (attempt) => {
    const { trajectory } = await attempt.peek(id);
    const question = { revocations: attempt.governance.revocations, now: attempt.now, needsUse: true };
    const held = [...trajectory.grants.values()].filter((grant) => grant.holder === agent && !lapseOf(grant, question));
    return held.map((grant) => {
      const links = linksOf(grant);
      const expires = Math.min(...links.map((link) => link.expires));
      const usesLeft = Math.min(...links.map((link) => link.usesLeft));
      return {
        ...{ trajectory: id, id: grant.id, index: grant.index, from: grant.parent?.holder, scope: grant.scope },
        expires: expires === Infinity ? undefined : new Date(expires).toISOString(),
        usesLeft: usesLeft === Infinity ? undefined : usesLeft,
        isObserved: trajectory.steps.get(grant.id)?.enforced === false,
      };
    });
  });
}

/** What the agent could act under now, in the newest unfinished trajectories. Newest first. */
export async function liveGrantsOf(ledger: Ledger, agent: string): Promise<LiveGrants> {
  const paging = { limit: MOST_TRAJECTORIES };
  const own = await findTrajectories(ledger, { agent, status: "open" }, paging);
  // A grant that has not been used yet leaves no step of its holder's.
  const recent = await findTrajectories(ledger, { status: "open" }, paging);
  const summaries = new Map<string, TrajectorySummary>([...own.rows, ...recent.rows].map((row) => [row.id, row]));
  const found: LiveGrant[][] = [];
  let isPartial = recent.count > summaries.size;
  let room = MOST_STEPS;
  for (const { id, steps } of summaries.values()) {
    if (steps > room) isPartial = true;
    if (steps > room) continue;
    room -= steps;
    try {
      found.push(await grantsIn(ledger, id, agent));
    } catch (error) {
      if (!isHoldfastError(error, "corrupt")) throw error;
      isPartial = true;
    }
  }
  const grants = found.flat().sort((first, second) => second.index - first.index);
  return { grants: grants.slice(0, MOST_GRANTS), isPartial: isPartial || grants.length > MOST_GRANTS };
}
