import type { ActionType } from "../records/step.ts";
import type { Context, Failure } from "./context.ts";

export const NEEDS_NO_STATE: ReadonlySet<ActionType> = new Set([
  "task",
  "result",
  "changes",
  "file.read",
  "memory.read",
]);

/** Has the agent seen the rules now in force? */
export function checkFresh({ step, enforced, inForce }: Context): Failure[] {
  if (!enforced || NEEDS_NO_STATE.has(step.effect.type)) return [];
  if (step.presented === undefined) return [{ code: "no_state" }];
  return step.presented === inForce.rulesVersion ? [] : [{ code: "stale_state" }];
}
