import { type Decision, hasHappened } from "../core/records/decision.ts";
import { isHoldfastError } from "../core/records/errors.ts";
import type { Action, Plan, Step } from "../core/records/step.ts";
import { isDecisionOn, isMotion, isPlan, type Motion } from "./answers.ts";
import type { Connection } from "./connection.ts";

/** At six bytes a character, the most that JSON needs, a part still fits in a request. */
const PART_LENGTH = 1_000_000;
/** So that a labelled run or value on a boundary is whole in one of the parts. */
const PART_OVERLAP = 1000;
const MAX_PARTS = 16;

/** Signs the step if the connection has a key. */
export async function sendStep(connection: Connection, step: Step): Promise<Decision> {
  const { signer } = connection;
  const send = (afresh: boolean): Promise<Decision> =>
    connection.callWith(
      "/api/v1/actions",
      async (credential) => JSON.stringify((await signer?.sign(step, { credential, connection, afresh })) ?? step),
      (value): value is Decision => isDecisionOn(step, value),
    );
  try {
    return await send(false);
  } catch (error) {
    // The project's name holds a labelled value, and no rule needs it.
    if (isHoldfastError(error, "invalid") && error.details.mayOmitProject && "project" in step.action) {
      const { project: _project, ...action } = step.action;
      return sendStep(connection, { ...step, action });
    }
    // The gate may have been founded anew, or its policy have dropped the key.
    if (!isHoldfastError(error, "bad_signature")) throw error;
    return send(true);
  }
}

export function planStep(
  connection: Connection,
  { agent, trajectory, grant, action }: Pick<Step, "agent" | "trajectory" | "grant" | "action">,
): Promise<Plan> {
  return connection.call("/api/v1/plans", { agent, trajectory, grant, action }, isPlan);
}

export function readMotion(connection: Connection, id: string): Promise<Motion> {
  return connection.call(`/api/v1/motions/${encodeURIComponent(id)}`, undefined, isMotion);
}

export function isStale(decision: Decision): boolean {
  return !hasHappened(decision) && decision.failed.includes("fresh");
}

/** The action as it may be carried out. A trial run changes nothing. */
export function passedAction<Asked extends Action>(action: Asked, { verdict, enforced, content }: Decision): Asked {
  return verdict === "redact" && enforced ? { ...action, content } : action;
}

/** A result's content as the parts to report: one, unless it is too long for a request. */
export function resultParts(content: string | undefined): (string | undefined)[] {
  if (!content) return [undefined];
  const count = Math.min(Math.ceil(content.length / PART_LENGTH), MAX_PARTS);
  return Array.from({ length: count }, (_, part) =>
    content.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH + PART_OVERLAP).toWellFormed(),
  );
}
