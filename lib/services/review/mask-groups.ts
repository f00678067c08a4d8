import type { StepRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findTagged } from "../../ledger/projections/bitmap-index.ts";
import { groupKeysOf } from "../../ledger/projections/queries/oversight.ts";
import { amongRelabelled, relabelledTrajectories } from "../../ledger/projections/queries/relabelled.ts";
import { type ReviewSubject, reviewSubjectOf, type StoredSubject } from "../../ledger/projections/review-subject.ts";
import { isStep, recordsAt } from "../../ledger/read/parse.ts";
import { hasMarker, maskedSteps } from "../privacy/mask-record.ts";

/** The open items in trajectories whose labels came late, of one group or of all. */
async function relabelledItems(ledger: Ledger, group?: string): Promise<number[]> {
  if ((await relabelledTrajectories(ledger)).trajectories.size === 0) return [];
  const { size } = ledger.head.tree;
  const tags = ["review:open", ...(group === undefined ? [] : [`group:${group}`])];
  return amongRelabelled(ledger, (await findTagged(ledger.database, { tags, from: 0, to: size }, size)).indexes);
}

/** Groups as people see them: named by their first item, with a target that is masked if it is in any open item. */
export async function maskedGroups<Group extends StoredSubject & { id: string }>(
  ledger: Ledger,
  groups: Group[],
): Promise<(Omit<Group, "first"> & ReviewSubject)[]> {
  const named = groups.filter(({ target }) => target !== "");
  const others = await relabelledItems(ledger, groups.length === 1 ? groups[0]!.id : undefined);
  const keys = new Map([...named.map(({ first, id }) => [first, id] as const), ...(await groupKeysOf(ledger, others))]);
  const steps = (await recordsAt<StepRecord>(ledger, [...keys.keys()])).filter(isStep);
  const targets = new Map<string | undefined, string | undefined>();
  for (const step of await maskedSteps(ledger, steps)) {
    const key = keys.get(step.index);
    if (!hasMarker(targets.get(key))) targets.set(key, reviewSubjectOf(step)?.target);
  }
  return groups.map(({ first, ...group }) => ({
    ...group,
    id: String(first),
    target: targets.get(group.id) ?? "",
  })) as (Omit<Group, "first"> & ReviewSubject)[];
}
