import { own } from "../records/json.ts";
import type { Policy } from "../records/policy.ts";
import type { Scope } from "../records/scope.ts";
import { type ActionType, isNote } from "../records/step.ts";
import { listedAgent, type Roster } from "./listed.ts";
import type { Grant, TrajectoryState } from "./state.ts";

export const MAX_DEPTH = 64;

/** A scope that binds an agent, and where it comes from. */
export interface Bound {
  scope: Scope;
  grant?: string;
  role?: string;
}

/** The grant that a step names, or else its agent's latest. It may belong to another agent. */
export function grantFor(
  trajectory: TrajectoryState,
  step: { agent: string; grant?: string },
  type: ActionType,
): Grant | undefined {
  if (type === "task") return undefined;
  if (step.grant !== undefined) return trajectory.grants.get(step.grant);
  const root = trajectory.task?.grant;
  // Work handed back to the root agent must not keep it from finishing.
  if ((type === "finish" || isNote(type)) && root?.holder === step.agent) return root;
  return trajectory.latestGrants.get(step.agent);
}

/** The grant and those above it, up to the task. */
export function linksOf(grant: Grant | undefined): Grant[] {
  const links: Grant[] = [];
  for (let link = grant; link; link = link.parent) links.push(link);
  return links;
}

export function roleBounds(roster: Roster, agent: string | undefined): Bound[] {
  const role = listedAgent(roster, agent)?.role;
  return role === undefined ? [] : [{ role, scope: own(roster.policy.roles, role)?.scope ?? {} }];
}

/** Every scope from a grant up to the task, and the role of each listed holder, nearest first. */
export function boundsOf(roster: Roster, grant: Grant): Bound[] {
  const bounds: Bound[] = [];
  for (const link of linksOf(grant)) {
    if (link.scope) bounds.push({ grant: link.id, scope: link.scope });
    bounds.push(...roleBounds(roster, link.holder), ...roleBounds(roster, link.standIn));
  }
  return bounds;
}

/** One role without `confine` is enough to keep asking, as with every other bound. */
export function mayConfine(policy: Policy, bounds: Bound[]): boolean {
  const roles = bounds.flatMap(({ role }) => role ?? []);
  return roles.length > 0 && roles.every((role) => own(policy.roles, role)?.confine === true);
}

/** The listed agent whose credential and owner stand for `agent`: itself, or the nearest listed one above it. */
export function listedAgentFor(
  roster: Roster,
  trajectory: TrajectoryState,
  step: { agent: string; grant?: string },
): string | undefined {
  if (listedAgent(roster, step.agent)) return step.agent;
  const named = step.grant === undefined ? undefined : trajectory.grants.get(step.grant);
  const held = named?.holder === step.agent ? named : trajectory.latestGrants.get(step.agent);
  for (const link of linksOf(held)) {
    if (listedAgent(roster, link.holder)) return link.holder;
    if (link.standIn !== undefined) return link.standIn;
  }
  return held ? undefined : trajectory.sponsors.get(step.agent);
}
