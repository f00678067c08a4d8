// What records and amendments do to the enrolled agents.
import { type EndCause, type EnrolledAgent, isOpenTo } from "../checks/listed.ts";
import { ENROLLED_ID, lifetimeOf } from "../records/enrolment.ts";
import { isJsonObject, type JsonObject, own } from "../records/json.ts";
import { isPresent } from "../records/people.ts";
import type { Policy } from "../records/policy.ts";
import type { EnrolmentRecord, Place, RenewalRecord, UnenrolmentRecord } from "../records/record.ts";
import { asksReturn } from "./revocations.ts";
import type { Governance } from "./state.ts";

export type EnrolmentEvent = EnrolmentRecord | RenewalRecord | UnenrolmentRecord;

export function isEnrolmentEvent(record: { kind: string }): record is EnrolmentEvent {
  return record.kind === "enrolment" || record.kind === "renewal" || record.kind === "unenrolment";
}

/** An authority has no end date. */
function leavingTime(policy: Policy, person: string): number | undefined {
  const until = own(policy.authorities, person) ? undefined : own(policy.people, person)?.until;
  return until === undefined ? undefined : Date.parse(until);
}

function withLive(governance: Governance, id: string, agent: EnrolledAgent): Governance {
  const { revocations, enrolled, policy } = governance;
  const ends = leavingTime(policy, agent.person);
  const endsAt = ends === undefined ? revocations.endsAt.without(id) : revocations.endsAt.with(id, ends);
  return { ...governance, enrolled: enrolled.with(id, agent), revocations: { ...revocations, endsAt } };
}

export function withEnded(governance: Governance, id: string, cause: EndCause, { index, time }: Place): Governance {
  const { revocations, enrolled } = governance;
  const agent = enrolled.get(id);
  if (!agent || agent.ended) return governance;
  const [grantsBefore, endsAt] = [revocations.grantsBefore.with(id, index), revocations.endsAt.with(id, 0)];
  return {
    ...governance,
    enrolled: enrolled.with(id, { ...agent, ended: { index, time, cause } }),
    revocations: { ...revocations, grantsBefore, endsAt },
  };
}

export function applyEnrolmentEvent(governance: Governance, record: EnrolmentEvent): Governance {
  if (record.kind === "unenrolment") return withEnded(governance, record.agent, "ended", record);
  const { agent: id, key, token, index, time } = record;
  const earlier = governance.enrolled.get(id);
  const { person, role, name } = record.kind === "enrolment" ? record : earlier!;
  const held = earlier?.credentials ?? [];
  const renewed = Date.parse(time);
  const credentials = governance.credentials.with(key, id).with(token, id);
  return withLive({ ...governance, credentials }, id, {
    person,
    role,
    name,
    time: earlier?.time ?? time,
    credentials: held.at(-1)?.key === key ? held : [...held, { key, token, index, time }],
    serial: earlier ? earlier.serial + 1 : 0,
    renewed,
    expires: renewed + lifetimeOf(governance.policy.enrolment![role]!),
  });
}

/** `governance` has the new policy. An end date that had come under the old one stays an end, wherever it is moved. */
export function enrolledAfterAmendment(governance: Governance, before: Policy, place: Place): Governance {
  const { policy } = governance;
  const now = Date.parse(place.time);
  let after = governance;
  for (const [id, agent] of governance.enrolled) {
    if (agent.hasLeft) continue;
    if (!isPresent(before, agent.person, now) || !isPresent(policy, agent.person, now)) {
      after = withEnded(after, id, "left", place);
      after = { ...after, enrolled: after.enrolled.with(id, { ...after.enrolled.get(id)!, hasLeft: true }) };
    } else if (!isOpenTo(policy, agent)) after = withEnded(after, id, "withdrawn", place);
    else if (!agent.ended) {
      // A shorter lifetime counts from now, so laptops in use can renew. A longer one counts from the next renewal.
      const expires = Math.min(agent.expires, now + lifetimeOf(policy.enrolment![agent.role]!));
      after = withLive(after, id, { ...agent, expires });
    }
  }
  return after;
}

/** The enrolled agents that a patch asks to bring back. Their entries are not written into the policy. */
export function enrolledReturns(policy: Policy, patch: JsonObject): string[] {
  const named = Object.keys(isJsonObject(patch.agents) ? patch.agents : {});
  return named.filter((id) => ENROLLED_ID.test(id) && asksReturn(patch, id) && !own(policy.agents, id));
}

export function withoutEnrolledReturns(policy: Policy, patch: JsonObject): JsonObject {
  const returns = enrolledReturns(policy, patch);
  if (returns.length === 0) return patch;
  const { agents, ...rest } = patch;
  const kept = Object.entries(agents as JsonObject).filter(([id]) => !returns.includes(id));
  return kept.length > 0 ? { ...rest, agents: Object.fromEntries(kept) } : rest;
}
