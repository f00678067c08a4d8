import { type Governance, type Motion, versionOf } from "../../core/governance/state.ts";
import { takenByAddition } from "../../core/governance/supersede.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import { openAmendments } from "../people/list-awaited.ts";

/** The open additions beside one amendment. */
export interface Additions {
  /** That amendment is one too, so it leaves the others open. */
  isOne: boolean;
  /** Starting after that amendment, each with those who may still vote on it. */
  others: { id: string; undecided: string[] }[];
}

function isAddition(governance: Governance, { record: { version, body } }: Motion): boolean {
  return takenByAddition(versionOf(governance, version).policy, body, { withKeys: true }) !== undefined;
}

export function additionsBeside(governance: Governance, motion: Motion, now: number): Additions | undefined {
  const { body, index } = motion.record;
  if (body.kind !== "amendment") return undefined;
  const open = openAmendments(governance, now).flatMap(([other]) => (isAddition(governance, other) ? [other] : []));
  const others = [
    ...open.filter(({ record }) => record.index > index),
    ...open.filter(({ record }) => record.index < index),
  ].map((other) => ({ id: other.record.id, undecided: tallyOf(other, governance.policy, now).undecided }));
  return { isOne: isAddition(governance, motion), others };
}
