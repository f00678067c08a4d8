import { listedAgent, listedAgents } from "../../core/checks/listed.ts";
import type { OpenStop } from "../../core/governance/state.ts";
import { openStops } from "../../core/governance/stops.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp, type Progress } from "../../ledger/projections/projector.ts";
import { own } from "../../core/records/json.ts";
import type { Agent } from "../../core/records/policy.ts";
import { type AgentActivity, agentActivity, namesSeen, totals } from "../../ledger/projections/queries/counters.ts";
import { type EnrolledView, enrolledViewOf } from "../enrolment/view-enrolled.ts";
import { type AgentState, agentStateOf, isOnlyObserved } from "./derive-state.ts";
import { isSilent } from "./find-silent.ts";
import { findTrajectories } from "../../ledger/projections/queries/trajectories.ts";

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
  return ids.map((id) => {
    const [listing, activity] = [listedAgent(governance, id), activities.get(id)];
    const enrolled = enrolledViewOf(governance, id, ledger.now);
    const owner = listing?.owner ?? enrolled?.person;
    const [state, acted] = [agentStateOf(governance, id), counted.get(`agent.acted:${id}`)];
    const last = (acted?.lastIndex ?? -1) > (activity?.lastIndex ?? -1) ? acted : counted.get(`agent:${id}`);
    const mayAct = listing !== undefined && state.status === "active" && !enrolled?.ended && !enrolled?.hasExpired;
    return {
      ...{ id, listing, enrolled, activity, state },
      lastStep: last && { index: last.lastIndex, time: last.lastTime },
      isSilent: mayAct && isSilent(governance, { id, lastAction: acted?.lastTime }, ledger.now),
      ownerName: owner && (own(authorities, owner)?.name || own(people, owner)?.name || owner),
      signedEvents: counted.get(`agent.signed:${id}`)?.count ?? 0,
      isOnlyObserved: isOnlyObserved(listing, activity),
    };
  });
}

export async function listAgents(ledger: Ledger): Promise<AgentList> {
  const progress = await caughtUp(ledger);
  const { governance } = ledger.head;
  const { policy, version, revocations } = governance;
  const listed = [...listedAgents(governance).keys()].sort();
  const seen = await namesSeen(ledger, "agent", MOST_SEEN + listed.length);
  const everyone = Object.entries({ ...policy.people, ...policy.authorities });
  return {
    version,
    progress,
    agents: await agentRows(ledger, [...new Set([...listed, ...revocations.agents, ...seen])]),
    isCapped: seen.length === MOST_SEEN + listed.length,
    stops: openStops(governance),
    roles: Object.keys(policy.roles ?? {}).sort(),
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
  const first = await ledger.database.prisma.trajectorySummary.findFirst({
    orderBy: { first: "asc" },
    select: { id: true },
  });
  return { count, first: first?.id, latest };
}
