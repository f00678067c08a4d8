import { subjectToErase } from "../../core/governance/erasure.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { readSummaries } from "../../ledger/projections/read-batch.ts";
import { summariesInSight } from "../../ledger/projections/summaries-in-sight.ts";
import { erasuresAmong } from "../../ledger/read/erasures.ts";
import { maskedGoals } from "../privacy/mask-content.ts";
import { inSight } from "./look-up-subject.ts";
import type { Extent } from "./words.ts";

const MOST_ROWS = 100;

/** The tasks say which trajectories there are. A projection that lags only makes their steps seem fewer. */
export async function extentOfTasks(ledger: Ledger, tasks: StepRecord[]): Promise<Extent> {
  await caughtUp(ledger);
  const ids = tasks.map(({ chain }) => chain);
  const erasures = await erasuresAmong(ledger, ids);
  const seen = await summariesInSight(ledger, await readSummaries(ledger.database, "id", ids));
  const summaries = new Map(seen.map((summary) => [summary.id, summary]));
  const goals = await maskedGoals(ledger, tasks.slice(-MOST_ROWS));
  const all = tasks.map(({ chain: id, index, agent, time }) => {
    const { started = time, updated = time, steps = 1, agents = [agent] } = summaries.get(id) ?? {};
    return { id, started, updated, agent, agents, steps, goal: goals.get(index) ?? "", isErased: erasures.has(id) };
  });
  const kept = all.filter(({ isErased }) => !isErased);
  const counted = kept.length > 0 ? kept : all;
  return {
    kept: kept.length,
    erased: all.length - kept.length,
    steps: counted.reduce((sum, { steps }) => sum + steps, 0),
    agents: [...new Set(counted.flatMap(({ agents }) => agents))].sort(),
    from: counted.map(({ started }) => started).sort()[0],
    to: counted
      .map(({ updated }) => updated)
      .sort()
      .at(-1),
    rows: all
      .slice(-MOST_ROWS)
      .reverse()
      .map(({ agents: _agents, ...row }) => row),
    isLimited: ledger.sight !== undefined,
  };
}

/** For a subject's erasure: what it would take, or took. No task has an erased pseudonym, so the list is then final. */
export async function extentOfErasure(ledger: Ledger, body: MotionBody): Promise<Extent | undefined> {
  const pseudonym = subjectToErase(body);
  return pseudonym === undefined ? undefined : extentOfTasks(ledger, (await inSight(ledger, pseudonym))?.tasks ?? []);
}
