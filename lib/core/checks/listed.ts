// The one way to ask for a listed agent: one that the policy names, or that a person has enrolled.
import type { PublicCredential } from "../records/enrolment.ts";
import { own } from "../records/json.ts";
import type { PersistentMap } from "../records/persistent.ts";
import type { Agent, Policy } from "../records/policy.ts";

/** Its person left, `enrolment` no longer lets them have it, a record ended it, or a recovery did. */
export type EndCause = "left" | "withdrawn" | "ended" | "lost";

/** How a `permit` must see an enrolled agent for it to count. No id looks like it. */
export const NAMELESS = "?";

export interface EnrolledAgent {
  person: string;
  role: string;
  name?: string;
  /** When it was enrolled. */
  time: string;
  /** Each with the record that brought it. The last is the present one. */
  credentials: readonly (PublicCredential & { index: number; time: string })[];
  /** How many records have renewed or replaced its credential. */
  serial: number;
  /** In milliseconds since 1970. */
  renewed: number;
  expires: number;
  /** This is final. */
  ended?: { index: number; time: string; cause: EndCause };
  /** Its person has left since, so it is nothing to whoever gets their id. */
  hasLeft?: true;
}

/** Governance is one. */
export interface Roster {
  policy: Policy;
  /** All that were ever enrolled, by id. */
  enrolled: PersistentMap<EnrolledAgent>;
  /** For a look back: the enrolled agents are read as they stood just before the record at this index. */
  before?: number;
}

/** Is the person in the policy, and does `enrolment` give them the role? It reads no end date. */
export function isOpenTo(policy: Policy, { person, role }: { person: string; role: string }): boolean {
  const who = own(policy.enrolment, role)?.who;
  if (who === undefined || !(own(policy.authorities, person) ?? own(policy.people, person))) return false;
  return who === "everyone" || who.includes(person);
}

function listingOf({ policy, before = Infinity }: Roster, agent: EnrolledAgent): Agent | undefined {
  const credential = agent.credentials.findLast(({ index }) => index < before);
  if (!credential || (agent.ended && agent.ended.index < before)) return undefined;
  // A preview reads the past under a policy that may end the agent.
  if (before !== Infinity && !isOpenTo(policy, agent)) return undefined;
  return {
    role: agent.role,
    owner: agent.person,
    opensTasks: true,
    tokens: [credential.token],
    keys: [credential.key],
  };
}

/** An enrolled agent stays listed when its credential expires. */
export function listedAgent(roster: Roster, id: string | undefined): Agent | undefined {
  if (id === undefined) return undefined;
  const written = own(roster.policy.agents, id);
  const enrolled = written ? undefined : roster.enrolled.get(id);
  return enrolled ? listingOf(roster, enrolled) : written;
}

export function listedAgents(roster: Roster): Map<string, Agent> {
  const all = new Map(Object.entries(roster.policy.agents ?? {}));
  for (const [id, agent] of roster.enrolled) {
    const listing = listingOf(roster, agent);
    if (listing) all.set(id, listing);
  }
  return all;
}
