import { listedAgents } from "../../core/checks/listed.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import type { TrajectorySummary } from "../../ledger/projections/summary.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { maskedGoals } from "../privacy/mask-content.ts";
import { namesSeen, totals } from "../../ledger/projections/queries/counters.ts";
import { type Page } from "../../ledger/projections/queries/paging.ts";
import { findSteps, type StepFilter } from "../../ledger/projections/queries/steps.ts";
import { findTrajectories, type TrajectoryFilter } from "../../ledger/projections/queries/trajectories.ts";
import { type StepRow, stepRowsOf } from "./view-steps.ts";
import { recordsAt } from "../../ledger/read/parse.ts";

/** Each goal is read from its payload and masked, which costs more than a step's row. */
const TRAJECTORIES_A_PAGE = 40;
const LONGEST_GOAL = 300;

export interface Listing<Row> extends Page<Row> {
  /** How many there are with no filter. */
  total: number;
  progress: Progress;
}

async function totalOf(ledger: Ledger, name: string): Promise<number> {
  return (await totals(ledger, [name])).get(name)?.count ?? 0;
}

export async function listSteps(
  ledger: Ledger,
  { before, ...filter }: StepFilter & { before?: number },
): Promise<Listing<StepRow>> {
  const progress = await caughtUp(ledger);
  const page = await findSteps(ledger, filter, { before });
  const rows = stepRowsOf(page.rows, ledger.head.governance);
  return { ...page, rows, total: await totalOf(ledger, "kind:step"), progress };
}

/** `index` is that of its first record. It has no `goal` without an admitted task. */
export type TrajectoryRow = TrajectorySummary & { index: number; goal?: string };

export async function listTrajectories(
  ledger: Ledger,
  { before, ...filter }: TrajectoryFilter & { before?: number },
): Promise<Listing<TrajectoryRow>> {
  const progress = await caughtUp(ledger);
  const page = await findTrajectories(ledger, filter, { before, limit: TRAJECTORIES_A_PAGE });
  const tasks = page.rows.flatMap(({ task }) => task ?? []);
  const goals = await maskedGoals(ledger, await recordsAt<StepRecord>(ledger, tasks));
  const rows = page.rows.map((summary) => ({
    ...summary,
    index: summary.first,
    goal: goals.get(summary.task ?? -1)?.slice(0, LONGEST_GOAL),
  }));
  return { ...page, rows, total: await totalOf(ledger, "trajectory"), progress };
}

export type FilterChoices = Record<"agent" | "rule" | "label", string[]>;

/** What the policy lists, and what the ledger has seen besides. */
export async function filterChoices(ledger: Ledger): Promise<FilterChoices> {
  await caughtUp(ledger);
  const { governance } = ledger.head;
  const { rules, labels } = governance.policy;
  const choices = async (kind: keyof FilterChoices, listed: object = {}): Promise<string[]> =>
    [...new Set([...Object.keys(listed), ...(await namesSeen(ledger, kind))])].sort();
  return {
    agent: await choices("agent", Object.fromEntries(listedAgents(governance))),
    rule: await choices("rule", rules),
    label: await choices("label", labels),
  };
}
