import { type Decision, hasHappened } from "../../core/records/decision.ts";
import type { JsonObject } from "../../core/records/json.ts";
import type { Grant, GuardedAction } from "../grant.ts";
import { citable, type Reported, subjectOf } from "../local/evidence.ts";
import type { Planner } from "../local/on-disk.ts";
import { describeToolCall } from "../local/tool-call.ts";
import type { Workspace } from "../local/workspace.ts";
import type { Outcome } from "../outcome.ts";
import { Refusal } from "../refusal.ts";

/** Reports what came of an admitted call. */
export type Report = (outcome: Outcome) => Promise<void>;

const RESULTS_KEPT = 500;

/** Judges one MCP server's tool calls, as steps of one trajectory. */
export class ToolGate {
  readonly #workspace: Workspace;
  readonly #open: () => Promise<Grant>;
  #grant?: Promise<Grant>;
  #results: Reported[] = [];

  constructor(workspace: Workspace, open: () => Promise<Grant>) {
    this.#workspace = workspace;
    this.#open = open;
  }

  /** Throws unless the call may go ahead. */
  async admit(name: string, args: JsonObject): Promise<Report> {
    // Opened by the first call, and again by the next if that fails: the gate may start after the client.
    const grant = await (this.#grant ??= this.#open().catch((error: unknown) => {
      this.#grant = undefined;
      throw error;
    }));
    const plan: Planner = (one) => grant.plan(one as GuardedAction);
    const action = await describeToolCall({ name, args }, { workspace: this.#workspace, plan });
    const decision = await grant.ask(action, { evidence: citable(this.#results) });
    if (!hasHappened(decision)) throw new Refusal(decision);
    return (outcome) => this.#report(grant, decision, subjectOf(action), outcome);
  }

  async #report(grant: Grant, step: Decision, subject: string, { ok, content = "" }: Outcome): Promise<void> {
    const id = await grant.report(step.id, { ok, content: this.#workspace.shortenPaths(content) });
    this.#results = [...this.#results.slice(-RESULTS_KEPT), { id, subject }];
  }
}
