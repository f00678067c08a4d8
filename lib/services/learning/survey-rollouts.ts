import { equalBytes } from "../../core/crypto/encoding.ts";
import { CompactRange, leafHash } from "../../core/crypto/merkle.ts";
import { type Standing, standingsOf } from "../../learning/standings.ts";
import type { Head } from "../../ledger/read/head.ts";
import { applyToSummary, emptySummary, type TrajectorySummary } from "../../ledger/projections/summary.ts";
import { corrupt, type RecordRow, type Store } from "../../ledger/read/store.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { isTrajectoryChain, type LedgerRecord } from "../../core/records/record.ts";
import type { Asked } from "../../core/verify/bundle.ts";
import { rolloutOfSummary } from "../../ledger/projections/queries/trajectories.ts";

const PAGE = 1000;

export interface SurveyedRollout extends Standing {
  group?: string;
  finished: boolean;
}

function isAsked(asked: Asked | undefined, { chain, time }: LedgerRecord): boolean {
  if (asked && "trajectory" in asked) return chain === asked.trajectory;
  return time >= (asked?.from ?? time) && time <= (asked?.to ?? time);
}

/**
 * The standing of each trajectory that was asked for, oldest first. It reads every record, so an advantage is within
 * its whole group whatever was asked for, and it keeps only a summary of each trajectory.
 */
export async function surveyRollouts(store: Store, { tree }: Head, asked?: Asked): Promise<SurveyedRollout[]> {
  const summaries = new Map<string, TrajectorySummary>();
  const chosen = new Set<string>();
  const seen = new CompactRange();
  const take = ({ bytes }: RecordRow): void => {
    const record = JSON.parse(bytes) as LedgerRecord;
    if (!isTrajectoryChain(record.chain)) return;
    const summary = summaries.get(record.chain) ?? emptySummary(record, "");
    summaries.set(record.chain, summary);
    applyToSummary(summary, record);
    if (isAsked(asked, record)) chosen.add(record.chain);
  };
  for (let from = 0; from < tree.size; from += PAGE) {
    for (const row of await store.range(from, Math.min(from + PAGE, tree.size))) {
      seen.append(leafHash(row.bytes));
      try {
        take(row);
      } catch {
        throw corrupt(row.index, "cannot be read");
      }
    }
  }
  // An edited verdict would otherwise turn into a reward.
  if (!equalBytes(seen.root(), tree.root())) {
    throw new HoldfastError("corrupt", "The stored ledger was altered: its records are not those of its checkpoint.");
  }
  return standingsOf([...summaries.values()].map(rolloutOfSummary)).flatMap((standing) => {
    const { group, finished } = summaries.get(standing.trajectory)!;
    return chosen.has(standing.trajectory) ? [{ ...standing, group, finished }] : [];
  });
}
