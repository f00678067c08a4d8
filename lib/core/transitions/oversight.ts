import { listedAgent } from "../checks/listed.ts";
import type { Governance } from "../governance/state.ts";
import { HoldfastError } from "../records/errors.ts";
import { own } from "../records/json.ts";
import { indexOfMotion } from "../records/motion.ts";
import { isPresent, personAt } from "../records/people.ts";
import type { Access, Policy } from "../records/policy.ts";
import { type InviteAct, type LookupAct, type OversightRecord, SUBJECT_FORMAT } from "../records/record.ts";

/** An authority may do all of these. */
const ALLOWED: Record<OversightRecord["kind"], Access[]> = {
  disposition: ["reviewer", "approver"],
  reveal: ["reviewer", "approver"],
  lookup: ["reviewer", "approver"],
  export: ["auditor"],
  comment: ["viewer", "reviewer", "approver", "auditor"],
  invite: ["reviewer", "approver"],
  date: [],
};

type InForce = Pick<Governance, "policy" | "semantics" | "enrolled">;

function subjectsOf(record: OversightRecord): number[] {
  if (record.kind === "disposition") return record.steps;
  if ("motion" in record && record.motion !== undefined) return [indexOfMotion(record.motion) ?? Infinity];
  return record.kind === "reveal" ? [record.step] : [];
}

function assertSoundInvite({ policy, semantics }: InForce, record: OversightRecord & InviteAct): void {
  const { invited, stage, person, motion, replaces, founding, time } = record;
  if (semantics.invitations && (person !== undefined || motion !== undefined)) {
    const isSound = stage === "accepted" ? person === undefined : motion === undefined;
    if (isSound && !replaces && !founding) return;
    throw new HoldfastError("invalid", "A person's invite ends no sign-in, and only its use names a motion.");
  }
  if (stage === "withdrawn" || motion !== undefined) {
    throw new HoldfastError("invalid", "Only a person's invite is withdrawn or opens a motion, from semantics 2 on.");
  }
  if (!isPresent(policy, invited, Date.parse(time))) {
    throw new HoldfastError("forbidden", `The policy in force does not list ${invited}, who is invited.`);
  }
}

function assertSoundLookup(inForce: InForce, { person, agent }: OversightRecord & LookupAct): void {
  if (!inForce.semantics.subjects) throw new HoldfastError("invalid", "Subjects are looked up from semantics 2 on.");
  if (agent === undefined || (person === undefined && listedAgent(inForce, agent))) return;
  throw new HoldfastError("forbidden", "A look-up is by one person, or by one listed agent.");
}

/** An export of one subject's data is for those who may look the subject up. */
function accessFor({ semantics }: InForce, record: OversightRecord): Access[] {
  const isOfSubject = semantics.subjects && record.kind === "export" && record.format === SUBJECT_FORMAT;
  return ALLOWED[isOfSubject ? "lookup" : record.kind];
}

export function mayPerform(policy: Policy, person: string, kind: OversightRecord["kind"], now: number): boolean {
  const access = personAt(policy, person, now)?.access;
  return own(policy.authorities, person) !== undefined || (access !== undefined && ALLOWED[kind].includes(access));
}

/** Refuses an act that the policy does not allow this person, or that is about something that has not happened. */
export function assertSoundOversight(inForce: InForce, record: OversightRecord): void {
  const { policy, semantics } = inForce;
  const { kind, person, index, time } = record;
  if (subjectsOf(record).some((subject) => subject >= index)) {
    throw new HoldfastError("invalid", `The ${kind} is about a record that does not come before it.`);
  }
  if (kind === "invite") assertSoundInvite(inForce, record);
  if (kind === "date" && (person === undefined || !semantics.retention)) {
    throw new HoldfastError("forbidden", "Only an authority confirms the date, from semantics 2 on.");
  }
  if (kind === "lookup") assertSoundLookup(inForce, record);
  if (person === undefined || own(policy.authorities, person)) return;
  const access = personAt(policy, person, Date.parse(time))?.access;
  if (
    access === undefined ||
    !accessFor(inForce, record).includes(access) ||
    (kind === "invite" && !semantics.invitations)
  ) {
    throw new HoldfastError("forbidden", `The policy in force allows ${person} no ${kind}.`);
  }
}
