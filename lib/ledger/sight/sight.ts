// Who sees which records. It is decided here and nowhere else, from the policy and the person alone.
import type { EnrolledAgent } from "../../core/checks/listed.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { clockResets } from "../../core/governance/halts.ts";
import { type Governance, type PolicyVersion, versionBefore } from "../../core/governance/state.ts";
import { own } from "../../core/records/json.ts";
import { isPresent } from "../../core/records/people.ts";
import type { Agent } from "../../core/records/policy.ts";
import type { ForkRecord, LedgerRecord, StepRecord } from "../../core/records/record.ts";
import { type Limits, limitsOf } from "./limits.ts";

/** What one limited person sees. Somebody with no limit has none, so `undefined` sees everything. */
export interface Sight {
  /** Absent for what is no person, such as a webhook's endpoint. */
  person?: string;
  teams?: readonly string[];
  /** The listed agents, past and present. Absent if only time is limited. */
  agents?: ReadonlySet<string>;
  /** In milliseconds: from `from` up to but not including `to`. */
  period?: { from: number; to: number };
  resets: readonly { index: number; time: string }[];
  /** Equal for people who see the same. A cache of what they see must be keyed by it. */
  key: string;
}

/** The last version of the unbroken spell in which a person was listed at `since`. */
function lastOfSpell(history: readonly PolicyVersion[], person: string, since: PolicyVersion): PolicyVersion {
  let last = since;
  for (let next; (next = history[last.version]); last = next) {
    const time = Date.parse(next.time);
    if (!isPresent(last.policy, person, time) || !isPresent(next.policy, person, time)) break;
  }
  return last;
}

function teamsOfEnrolled(governance: Governance, { person, hasLeft, credentials }: EnrolledAgent): string[] {
  const { policy } = hasLeft
    ? lastOfSpell(governance.history, person, versionBefore(governance, credentials[0]!.index))
    : governance;
  return own(policy.people, person)?.teams ?? [];
}

type LastListings = Map<string, { agent: Agent; version: PolicyVersion }>;
const listings = new WeakMap<readonly PolicyVersion[], LastListings>();

/** Every agent that a policy has named, as it was last named. */
function lastListings(history: readonly PolicyVersion[]): LastListings {
  let last = listings.get(history);
  if (last) return last;
  listings.set(history, (last = new Map()));
  for (const version of history) {
    for (const [id, agent] of Object.entries(version.policy.agents ?? {})) last.set(id, { agent, version });
  }
  return last;
}

function agentsOf(governance: Governance, teams: string[], person?: string): Set<string> {
  const { history, enrolled } = governance;
  const agents = new Set<string>();
  for (const [id, { agent, version }] of lastListings(history)) {
    // A removed agent is nothing to whoever later gets its owner's id.
    const isOwn =
      person !== undefined && agent.owner === person && lastOfSpell(history, person, version) === history.at(-1);
    if (isOwn || (agent.team !== undefined && teams.includes(agent.team))) agents.add(id);
  }
  for (const [id, agent] of enrolled) {
    const isOwn = agent.person === person && !agent.hasLeft;
    if (isOwn || teamsOfEnrolled(governance, agent).some((team) => teams.includes(team))) agents.add(id);
  }
  return agents;
}

/** Somebody whom the policy does not list sees nothing but their own agents. */
export function sightOf(governance: Governance, person: string): Sight | undefined {
  const limits = limitsOf(governance.policy, person);
  return limits && sightWithin(governance, limits, person);
}

/** How much of others' work an agent's token sees. An enrolled agent sees no more than its owner, who holds that token. */
export function sightOfAgent(governance: Governance, id: string): Sight | undefined {
  const listed = own(governance.policy.agents, id);
  if (!listed) return sightOf(governance, governance.enrolled.get(id)?.person ?? "");
  return listed.team === undefined ? undefined : sightWithin(governance, { teams: [listed.team] });
}

/** Without a person it is for something that owns no agents, such as a webhook's endpoint. */
export function sightWithin(governance: Governance, limits: Limits, person?: string): Sight {
  const agents = limits.teams && agentsOf(governance, limits.teams, person);
  const period = limits.period && { from: Date.parse(limits.period.from), to: Date.parse(limits.period.to) };
  const resets = clockResets(governance);
  const key = sha256Hex(JSON.stringify([agents && [...agents].sort(), period, resets]));
  return { person, teams: limits.teams, agents, period, resets, key };
}

/** A step, a fork, or anything else that an agent did. */
export interface Deed {
  index: number;
  time: string | number;
  agent: string;
  caller?: string;
}

export function isDeed(record: LedgerRecord): record is StepRecord | ForkRecord {
  return record.kind === "step" || record.kind === "fork";
}

/** The listed agent that answers for it: a helper's steps are its caller's. */
export function callerOf({ agent, caller }: Pick<Deed, "agent" | "caller">): string {
  return caller ?? agent;
}

export function seesAgent(sight: Sight | undefined, listed: string): boolean {
  return sight?.agents?.has(listed) ?? true;
}

/** As in a range of time: a record from before a recovery set the clock back is no later than the time that it set. */
export function seesTime(sight: Sight | undefined, { index, time }: Pick<Deed, "index" | "time">): boolean {
  if (!sight?.period) return true;
  const later = sight.resets.filter((reset) => reset.index >= index).map((reset) => Date.parse(reset.time));
  const recorded = Math.min(typeof time === "number" ? time : Date.parse(time), ...later);
  return recorded >= sight.period.from && recorded < sight.period.to;
}

export function sees(sight: Sight | undefined, deed: Deed): boolean {
  return seesAgent(sight, callerOf(deed)) && seesTime(sight, deed);
}
