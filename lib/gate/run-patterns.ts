import { type Bound, boundsOf, grantFor } from "../core/checks/grants.ts";
import { indexCommands, namedCommand, type NamedCommands } from "../core/policy/named-commands.ts";
import type { Step } from "../core/records/step.ts";
import type { GateState } from "./prepare.ts";

function boundsFor({ governance, trajectory }: GateState, step: Step): Bound[] {
  const grant = grantFor(trajectory, step, step.action.type);
  return grant ? boundsOf(governance.policy, grant) : [];
}

/** Only roles and the task can make an unknown program certain. Otherwise an agent could, by delegating to itself. */
export function trustedRunPatterns(scene: GateState, step: Step): string[] {
  const root = scene.trajectory.task?.grant.id;
  const trusted = boundsFor(scene, step).filter(({ role, grant }) => role !== undefined || grant === root);
  return trusted.flatMap(({ scope }) => scope.run ?? []);
}

/** The commands that a step's checks tell apart. */
export function namedCommands(scene: GateState, step: Step): NamedCommands {
  const { task } = scene.trajectory;
  const granted = boundsFor(scene, step).flatMap(({ grant, scope }) => (grant === undefined ? [] : (scope.run ?? [])));
  const ofScopes = indexCommands([
    ...granted.map((pattern) => namedCommand(pattern, "pattern")),
    ...(task?.step.terms?.reserved?.run ?? []).map((pattern) => namedCommand(pattern, "guarded")),
  ]);
  return (program) => [
    ...ofScopes(program),
    ...scene.governance.rules.commands(program),
    ...(task?.rules?.commands(program) ?? []),
  ];
}
