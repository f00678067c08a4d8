import { listedAgent } from "../../core/checks/listed.ts";
import type { OpenStop } from "../../core/governance/state.ts";
import { openStops } from "../../core/governance/stops.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { own } from "../../core/records/json.ts";
import type { Agent, Policy } from "../../core/records/policy.ts";
import { type AgentActivity, agentActivity, namesSeen, totals } from "../../ledger/projections/queries/counters.ts";
import { type EnrolledView, enrolledViewOf } from "../enrolment/view-enrolled.ts";
import { type AgentState, agentStateOf, isOnlyObserved } from "./derive-state.ts";
import { isSilent } from "./find-silent.ts";
import { findTrajectories, firstTrajectory } from "../../ledger/projections/queries/trajectories.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { seesTime } from "../../ledger/sight/sight.ts";
import { listedInSight, seesListing } from "./list-in-sight.ts";

const MOST_SEEN = 200;

export interface AgentRow {
  id: string;
  /** Absent for a delegate or an imported agent that the policy does not list. */
  listing?: Agent;
  enrolled?: EnrolledView;
  ownerName?: string;
  state: AgentState;
  activity?: AgentActivity;
  signedEvents: number;
  /** Its own latest step, or a later one that a helper took under its credential. */
  lastStep?: { index: number; time: string };
  isSilent: boolean;
  isOnlyObserved: boolean;
}

export interface AgentList {
  version: number;
  agents: AgentRow[];
  /** More unlisted agents have been seen than are given. */
  isCapped: boolean;
  stops: OpenStop[];
  progress: Progress;
  roles: string[];
  /** Those that people or agents have. Somebody who is limited to teams is told of none. */
  teams: string[];
  owners: { id: string; name: string }[];
}

/** It reads projections, which must have caught up. */
export async function agentRows(ledger: Ledger, ids: string[]): Promise<AgentRow[]> {
  const { governance } = ledger.head;
  const { authorities, people } = governance.policy;
  const activities = await agentActivity(ledger, ids);
  const counted = await totals(
    ledger,
    ids.flatMap((id) => [`agent:${id}`, `agent.signed:${id}`, `agent.acted:${id}`]),
  );
  const seesPresent = seesTime(ledger.sight, { index: ledger.head.tree.size, time: ledger.now });
  return ids.map((id) => {
    // A helper in sight may have the name of a listed agent that is not.
    const isOurs = seesListing(ledger, id);
    const [listing, activity] = [isOurs ? listedAgent(governance, id) : undefined, activities.get(id)];
    const enrolled = isOurs ? enrolledViewOf(governance, id, ledger.now) : undefined;
    const owner = listing?.owner ?? enrolled?.person;
    const [state, acted] = [agentStateOf(governance, id), counted.get(`agent.acted:${id}`)];
    const last = (acted?.lastIndex ?? -1) > (activity?.lastIndex ?? -1) ? acted : counted.get(`agent:${id}`);
    const mayAct = listing !== undefined && state.status === "active" && !enrolled?.ended && !enrolled?.hasExpired;
    return {
      ...{ id, listing, enrolled, activity, state },
      lastStep: last && { index: last.lastIndex, time: last.lastTime },
      isSilent: mayAct && seesPresent && isSilent(governance, { id, lastAction: acted?.lastTime }, ledger.now),
      ownerName: owner && (own(authorities, owner)?.name || own(people, owner)?.name || owner),
      signedEvents: counted.get(`agent.signed:${id}`)?.count ?? 0,
      isOnlyObserved: isOnlyObserved(listing, activity),
    };
  });
}

function teamsOf({ people = {}, agents = {} }: Policy): string[] {
  const ofPeople = Object.values(people).flatMap(({ teams = [] }) => teams);
  return [...new Set([...ofPeople, ...Object.values(agents).flatMap(({ team }) => team ?? [])])].sort();
}

async function stopsInSight(ledger: Ledger, agents: Set<string>): Promise<OpenStop[]> {
  const stops = openStops(ledger.head.governance);
  if (!ledger.sight) return stops;
  const named = stops.flatMap(({ target }) => ("trajectory" in target ? target.trajectory : []));
  const trajectories = await chainsInSight(ledger, named);
  return stops.filter(({ target }) =>
    "agent" in target ? agents.has(target.agent) : "all" in target || trajectories.has(target.trajectory),
  );
}

export async function listAgents(ledger: Ledger): Promise<AgentList> {
  const progress = await caughtUp(ledger);
  const { governance } = ledger.head;
  const { policy, version, revocations } = governance;
  const listed = [...listedInSight(ledger).keys()].sort();
  const seen = await namesSeen(ledger, "agent", MOST_SEEN + listed.length);
  const everyone = Object.entries({ ...policy.people, ...policy.authorities });
  const revoked = [...revocations.agents].filter((id) => seesListing(ledger, id));
  const ids = new Set([...listed, ...revoked, ...seen]);
  return {
    version,
    progress,
    agents: await agentRows(ledger, [...ids]),
    isCapped: seen.length === MOST_SEEN + listed.length,
    stops: await stopsInSight(ledger, ids),
    roles: Object.keys(policy.roles ?? {}).sort(),
    teams: ledger.sight?.agents ? [] : teamsOf(policy),
    owners: everyone.map(([id, { name }]) => ({ id, name: name || id })),
  };
}

export interface Arrivals {
  count: number;
  /** The trajectories that started first and last. */
  first?: string;
  latest?: { id: string; agent: string; started: string };
}

export async function readArrivals(ledger: Ledger): Promise<Arrivals> {
  await caughtUp(ledger);
  const { rows, count } = await findTrajectories(ledger, {}, { limit: 1 });
  const [latest] = rows.map(({ id, rootAgent, started }) => ({ id, agent: rootAgent, started }));
  return { count, first: await firstTrajectory(ledger), latest };
}
