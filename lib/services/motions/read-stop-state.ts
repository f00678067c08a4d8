import { listedAgent, listedAgents } from "../../core/checks/listed.ts";
import type { Governance } from "../../core/governance/state.ts";
import { openStops, stopsOn } from "../../core/governance/stops.ts";
import { linksOf } from "../../core/checks/grants.ts";
import { lapseOf } from "../../core/checks/lapse.ts";
import type { Grant } from "../../core/checks/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { StopTarget } from "../../core/records/motion.ts";
import { isBodyInSight } from "./motions-in-sight.ts";
import { isHiddenAgent } from "../policy/policy-in-sight.ts";
import { isOnlyObserved } from "../agents/derive-state.ts";
import { agentActivity } from "../../ledger/projections/queries/counters.ts";

/** A stop in force, or a revocation. */
export interface Hold {
  status: "suspended" | "revoked";
  target: StopTarget;
  motion?: string;
}

/** How a stop's target stands now. */
export interface StopState {
  /** What else holds it or, for a stop of everything, a part of it. */
  holds: Hold[];
  /** The agents under it that are only observed, and so are held up by no stop. */
  observed: string[];
  /** Its target is an enrolled agent, which no policy shows. */
  isEnrolled?: true;
}

export async function stopStateOf(
  ledger: Ledger,
  governance: Governance,
  { target, motion }: { target: StopTarget; motion: string },
): Promise<StopState> {
  const state =
    "grant" in target
      ? await stateOfGrant(ledger, governance, target)
      : await stateOfAgents(ledger, governance, "agent" in target ? target.agent : undefined);
  const isEnrolled = "agent" in target && governance.enrolled.has(target.agent);
  const holds: Hold[] = [];
  for (const hold of state.holds.filter((one) => one.motion !== motion)) {
    if (await isBodyInSight(ledger, { kind: "revocation", target: hold.target }, governance.policy)) holds.push(hold);
  }
  const observed = state.observed.filter((agent) => !isHiddenAgent(ledger, agent));
  return { holds, observed, ...(isEnrolled && { isEnrolled }) };
}

/** For an agent's token, which must not learn whom people have enrolled, or how other teams' agents stand. */
export function withoutStrangers(state: StopState, isStranger: (agent: string) => boolean): StopState {
  const holds = state.holds.filter(({ target }) => !("agent" in target && isStranger(target.agent)));
  return { holds, observed: state.observed.filter((agent) => !isStranger(agent)) };
}

function suspensions(governance: Governance, targets: StopTarget[]): Hold[] {
  return targets.flatMap((target) =>
    stopsOn(governance, target).map(({ record }): Hold => ({ status: "suspended", target, motion: record.id })),
  );
}

/** Of one agent, or of all that are listed. */
async function stateOfAgents(ledger: Ledger, governance: Governance, only: string | undefined): Promise<StopState> {
  const { revocations } = governance;
  const agents = only === undefined ? [...listedAgents(governance).keys()] : [only];
  const stops =
    only === undefined
      ? openStops(governance).map((stop): Hold => ({ status: "suspended", ...stop }))
      : suspensions(governance, [{ agent: only }, { all: true }]);
  const revoked = agents.flatMap((agent): Hold[] => {
    const revocation = revocations.revokedBy.get(agent);
    return revocation ? [defined({ status: "revoked", target: { agent }, motion: revocation.motion })] : [];
  });
  const activity = await agentActivity(ledger, agents);
  return {
    holds: [...stops, ...revoked],
    observed: agents.filter((agent) => isOnlyObserved(listedAgent(governance, agent), activity.get(agent))),
  };
}

async function stateOfGrant(
  ledger: Ledger,
  governance: Governance,
  target: { trajectory: string; grant: string },
): Promise<StopState> {
  const { grant, asksGate = true } = await findGrant(ledger, target);
  const links = linksOf(grant);
  const holders = [...new Set(links.flatMap(({ holder, standIn }) => (standIn ? [holder, standIn] : [holder])))];
  const above = links.slice(1).map(({ trajectory, id }) => ({ trajectory, grant: id }));
  const holds = suspensions(governance, [target, ...above, ...holders.map((agent) => ({ agent })), { all: true }]);
  const lapse = grant && lapseOf(grant, { revocations: governance.revocations, now: 0, needsUse: false });
  if (lapse?.code === "revoked") holds.push({ status: "revoked", target });
  const standsForIt = holders.map((agent) => listedAgent(governance, agent)).find(Boolean);
  return { holds, observed: grant && (!asksGate || standsForIt?.mode === "observe") ? [grant.holder] : [] };
}

/** A damaged trajectory must not keep anybody from reading, and so deciding, a stop of its grant. */
async function findGrant(
  ledger: Ledger,
  target: { trajectory: string; grant: string },
): Promise<{ grant?: Grant; asksGate?: boolean }> {
  try {
    const { trajectory } = await ledger.transact((attempt) => attempt.peek(target.trajectory));
    // The gate sees no step of a trajectory whose steps are reported afterwards.
    const source = trajectory.steps.get(target.grant)?.source;
    return { grant: trajectory.grants.get(target.grant), asksGate: source === "gate" };
  } catch (error) {
    if (isHoldfastError(error, "corrupt")) return {};
    throw error;
  }
}
