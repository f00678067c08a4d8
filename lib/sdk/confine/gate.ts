import type { Decision } from "../../core/records/decision.ts";
import type { Action } from "../../core/records/step.ts";
import type { Connection } from "../connection.ts";

/** One agent in one trajectory, however its adapter keeps its state. */
export interface ConfinedGate {
  connection: Connection;
  agent: string;
  trajectory: string;
  grant?: string;
  ask(action: Action): Promise<Decision>;
}
