import { type Bound, boundsOf, grantFor } from "../core/checks/grants.ts";
import type { Governance } from "../core/governance/state.ts";
import { indexCommands, namedCommand, type NamedCommands } from "../core/policy/named-commands.ts";
import type { Step } from "../core/records/step.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";

export interface Authority {
  governance: Governance;
  trajectory: Trajectory;
}

export type Asking = Pick<Step, "agent" | "grant" | "action">;

export function boundsFor({ governance, trajectory }: Authority, step: Asking): Bound[] {
  const grant = grantFor(trajectory, step, step.action.type);
  return grant ? boundsOf(governance, grant) : [];
}

/** Only roles and the task can make an unknown program certain. Otherwise an agent could, by delegating to itself. */
export function trustedRunPatterns(state: Authority, step: Asking): string[] {
  const root = state.trajectory.task?.grant.id;
  const trusted = boundsFor(state, step).filter(({ role, grant }) => role !== undefined || grant === root);
  return trusted.flatMap(({ scope }) => scope.run ?? []);
}

/** The commands that a step's checks tell apart. */
export function namedCommands(state: Authority, step: Asking): NamedCommands {
  const { task } = state.trajectory;
  const granted = boundsFor(state, step).flatMap(({ grant, scope }) => (grant === undefined ? [] : (scope.run ?? [])));
  const ofScopes = indexCommands([
    ...granted.map((pattern) => namedCommand(pattern, "pattern")),
    ...(task?.step.terms?.reserved?.run ?? []).map((pattern) => namedCommand(pattern, "guarded")),
  ]);
  return (program) => [
    ...ofScopes(program),
    ...state.governance.rules.commands(program),
    ...(task?.rules?.commands(program) ?? []),
  ];
}
