// A trajectory may hold the steps of several listed agents, its sides, and a viewer may see only some. So what a
// filter asks about is also tagged for each side. Teams appear in no tag, so changing them rebuilds nothing.
import type { Governance } from "../../core/governance/state.ts";
import { own } from "../../core/records/json.ts";
import type { ForkRecord, StepRecord } from "../../core/records/record.ts";
import { callerOf } from "../sight/sight.ts";
import { BLOCK, type Selection } from "./bitmap-index.ts";
import { applyToSummary, emptySummary, type TrajectorySummary, trajectoryTagsOf } from "./summary.ts";

const [SOLE, SHARED] = ["trajectory.sole", "trajectory.shared"];
const [CLEAN, UNSEEN] = ["trajectory.finding:clean", "trajectory.finding:unseen"];

/** The tags that hold of a trajectory as soon as they hold of one of its steps. */
const OF_A_STEP = /^trajectory\.(?:agent:|drift:|finding:(?!clean$|unseen$))/;
/** Only those who see its task know these. */
const OF_THE_TASK = /^trajectory\.(?:project:|person:|grouped$)/;

function factsOf(summary: TrajectorySummary): string[] {
  const tags = trajectoryTagsOf(summary);
  return [
    ...tags.filter((tag) => OF_A_STEP.test(tag)),
    ...(tags.includes(CLEAN) ? [] : ["flawed"]),
    ...(summary.exposures.answer > 0 ? ["answered"] : []),
    ...(summary.task === undefined ? [] : ["task"]),
  ];
}

/** Call it before the record is applied to the summary. */
export function applyToSides(summary: TrajectorySummary, deed: StepRecord | ForkRecord, governance: Governance): void {
  const caller = callerOf(deed);
  const known = (summary.sides ??= caller);
  if (known === caller) return;
  const sides = (summary.sides = typeof known === "string" ? { [known]: factsOf(summary) } : known);
  const alone = emptySummary(deed, deed.agent);
  applyToSummary(alone, deed, governance);
  sides[caller] = [...new Set([...(own(sides, caller) ?? []), ...factsOf(alone)])];
}

export function callersOf({ sides = {} }: TrajectorySummary): string[] {
  return typeof sides === "string" ? [sides] : Object.keys(sides);
}

function sideTag(caller: string, fact?: string): string {
  return fact === undefined ? `trajectory.side:${caller}` : `trajectory.side:${caller} ${fact}`;
}

/** Of the trajectories that began in an earlier block and have a record in or after that of this index. */
export function reachTag(index: number): string {
  return `trajectory.reaches:${Math.floor(index / BLOCK)}`;
}

export function sightTagsOf(summary: TrajectorySummary): string[] {
  const { sides = {}, first, last } = summary;
  const tags = [typeof sides === "string" ? SOLE : SHARED, ...callersOf(summary).map((caller) => sideTag(caller))];
  for (const [caller, facts] of typeof sides === "string" ? [] : Object.entries(sides)) {
    for (const fact of facts) tags.push(sideTag(caller, fact));
  }
  for (let index = first - (first % BLOCK) + BLOCK; index <= last; index += BLOCK) tags.push(reachTag(index));
  return tags;
}

type Terms = Required<Pick<Selection, "tags" | "anyOf" | "noneOf">>;

/** Selects the trajectories that have these tags when only the steps of `callers` are counted. */
export function termsForSides(tags: string[], callers: readonly string[]): Terms {
  const any = (fact?: string): string[] => callers.map((caller) => sideTag(caller, fact));
  const terms: Terms = { tags: [], anyOf: [any()], noneOf: [] };
  for (const tag of tags) {
    if (tag === CLEAN || tag === UNSEEN) {
      terms.anyOf.push([tag, SHARED]);
      terms.noneOf = terms.noneOf.concat(any(tag === CLEAN ? "flawed" : "answered"));
    } else terms.tags.push(tag);
    if (tag === UNSEEN) terms.anyOf.push([SOLE, ...any("trajectory.finding:exposed")]);
    if (OF_A_STEP.test(tag)) terms.anyOf.push([SOLE, ...any(tag)]);
    if (OF_THE_TASK.test(tag)) terms.anyOf.push([SOLE, ...any("task")]);
  }
  return terms;
}
