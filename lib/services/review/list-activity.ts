import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import type { TrajectorySummary } from "../../ledger/projections/summary.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { type ShownStatus, statusAt } from "../../ledger/projections/status.ts";
import { nameOf } from "../people/names.ts";
import { groupKeyOf } from "../../ledger/projections/queries/oversight.ts";
import { maskedSteps } from "../privacy/mask-record.ts";
import { screenOf, shownNames } from "../privacy/screen-search.ts";
import { type Heading, headingOf, originsOf } from "../trajectories/read-origin.ts";
import { namesSeen, totals } from "../../ledger/projections/queries/counters.ts";
import { type Page } from "../../ledger/projections/queries/paging.ts";
import { findSteps, type StepFilter } from "../../ledger/projections/queries/steps.ts";
import {
  countTrajectories,
  findTrajectories,
  type TrajectoryFilter,
} from "../../ledger/projections/queries/trajectories.ts";
import { type StepRow, stepRowsOf } from "./view-steps.ts";
import { recordsAt } from "../../ledger/read/parse.ts";
import { listedInSight } from "../agents/list-in-sight.ts";
import { policyInSight } from "../policy/policy-in-sight.ts";

/** Each request is read from its payload and masked, which costs more than a step's row. */
const TRAJECTORIES_A_PAGE = 40;
const LONGEST_REQUEST = 300;

export interface Listing<Row> extends Page<Row> {
  /** How many there are with no filter. */
  total: number;
  progress: Progress;
}

async function totalOf(ledger: Ledger, name: "kind:step" | "trajectory"): Promise<number> {
  if (ledger.sight && name === "trajectory") return countTrajectories(ledger, {});
  return (await totals(ledger, [name])).get(name)?.count ?? 0;
}

export async function listSteps(
  ledger: Ledger,
  { before, ...filter }: StepFilter & { before?: number },
): Promise<Listing<StepRow>> {
  const progress = await caughtUp(ledger);
  const group = filter.group === undefined ? undefined : await groupKeyOf(ledger, filter.group);
  const page = await findSteps(ledger, { ...filter, group, screen: screenOf(ledger) }, { before });
  const rows = await stepRowsOf(ledger, page.rows);
  return { ...page, rows, total: await totalOf(ledger, "kind:step"), progress };
}

/** `index` is that of its first record. It has no `goal` without an admitted task. */
export type TrajectoryRow = Omit<TrajectorySummary, "project" | "sides" | "active"> &
  Heading & { index: number; status: ShownStatus };

export async function listTrajectories(
  ledger: Ledger,
  { before, ...filter }: TrajectoryFilter & { before?: number },
): Promise<Listing<TrajectoryRow>> {
  const progress = await caughtUp(ledger);
  const page = await findTrajectories(
    ledger,
    { ...filter, screen: screenOf(ledger) },
    { before, limit: TRAJECTORIES_A_PAGE },
  );
  const indexes = page.rows.flatMap(({ task, prompt }) => [task ?? [], prompt ?? []].flat());
  const steps = new Map((await recordsAt<StepRecord>(ledger, indexes)).map((step) => [step.index, step]));
  const opened = page.rows.flatMap(({ task = -1, prompt = -1 }) =>
    steps.has(task) ? { task: steps.get(task)!, prompt: steps.get(prompt) } : [],
  );
  const found = await originsOf(ledger, opened, LONGEST_REQUEST);
  const origins = new Map(opened.map(({ task }, place) => [task.index, found[place]!]));
  const grouped = opened.flatMap(({ task }) => (task.terms?.group === undefined ? [] : task));
  const groups = new Map((await maskedSteps(ledger, grouped)).map(({ index, terms }) => [index, terms?.group]));
  // The origin has the project, masked.
  const rows = page.rows.map(({ project: _project, sides: _sides, active, ...summary }) => ({
    ...summary,
    group: groups.get(summary.task ?? -1),
    index: summary.first,
    status: statusAt({ ...summary, active }, ledger.now),
    ...headingOf(origins.get(summary.task ?? -1)),
  }));
  return { ...page, rows, total: await totalOf(ledger, "trajectory"), progress };
}

export type FilterChoices = Record<"agent" | "rule" | "label" | "project" | "person", string[]> & {
  /** The people's names, by id. */
  names: Record<string, string>;
};

/** What the policy lists, and what the ledger has seen besides. */
export async function filterChoices(ledger: Ledger): Promise<FilterChoices> {
  await caughtUp(ledger);
  const { rules, labels } = policyInSight(ledger, ledger.head.governance.policy);
  const choices = async (kind: Exclude<keyof FilterChoices, "names">, listed: object = {}): Promise<string[]> =>
    [...new Set([...Object.keys(listed), ...(await namesSeen(ledger, kind))])].sort();
  const [person, projects] = [await choices("person"), await choices("project")];
  return {
    person,
    names: Object.fromEntries(person.map((id) => [id, nameOf(ledger.head.governance.policy, id)])),
    project: await shownNames(ledger, "project", projects),
    agent: await choices("agent", Object.fromEntries(listedInSight(ledger))),
    rule: await choices("rule", rules),
    label: await choices("label", labels),
  };
}
