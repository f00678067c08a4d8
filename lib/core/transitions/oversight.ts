import { HoldfastError } from "../records/errors.ts";
import { own } from "../records/json.ts";
import { indexOfMotion } from "../records/motion.ts";
import type { Access, Policy } from "../records/policy.ts";
import type { OversightRecord } from "../records/record.ts";

/** An authority may do all of these. */
const ALLOWED: Record<OversightRecord["kind"], Access[]> = {
  disposition: ["reviewer", "approver"],
  reveal: ["reviewer", "approver"],
  export: ["auditor"],
  comment: ["viewer", "reviewer", "approver", "auditor"],
  invite: [],
};

function subjectsOf(record: OversightRecord): number[] {
  if (record.kind === "disposition") return record.steps;
  if (record.kind === "comment") return [indexOfMotion(record.motion) ?? Infinity];
  return record.kind === "reveal" ? [record.step] : [];
}

/** Refuses an act that the policy does not allow this person, or that is about something that has not happened. */
export function assertSoundOversight(policy: Policy, record: OversightRecord): void {
  const { kind, person, index } = record;
  if (subjectsOf(record).some((subject) => subject >= index)) {
    throw new HoldfastError("invalid", `The ${kind} is about a record that does not come before it.`);
  }
  if (kind === "invite" && !own(policy.authorities, record.invited) && !own(policy.people, record.invited)) {
    throw new HoldfastError("forbidden", `The policy in force does not list ${record.invited}, who is invited.`);
  }
  if (person === undefined || own(policy.authorities, person)) return;
  const access = own(policy.people, person)?.access;
  if (access === undefined || !ALLOWED[kind].includes(access)) {
    throw new HoldfastError("forbidden", `The policy in force allows ${person} no ${kind}.`);
  }
}
