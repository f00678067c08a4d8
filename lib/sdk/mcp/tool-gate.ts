import { type Decision, hasHappened } from "../../core/records/decision.ts";
import type { JsonObject } from "../../core/records/json.ts";
import { askAndWait, type Wait } from "../await-answer.ts";
import type { Connection } from "../connection.ts";
import type { ToolAction } from "../../core/records/step.ts";
import type { Grant, GuardedAction } from "../grant.ts";
import { citable, type Reported, subjectOf } from "../local/evidence.ts";
import type { Planner } from "../local/on-disk.ts";
import { describeToolCall } from "../local/tool-call.ts";
import type { Workspace } from "../local/workspace.ts";
import type { Outcome } from "../outcome.ts";
import { Refusal } from "../refusal.ts";

/** A call that the gate has admitted. */
export interface Admitted {
  /** Reports what came of it. */
  report(outcome: Outcome): Promise<void>;
  /** For its next round, after the server asked for input. False if its paths now lead elsewhere, and it needs a step of its own. */
  carryOn(): Promise<boolean>;
}

const RESULTS_KEPT = 500;

/** Judges one MCP server's tool calls, as steps of one trajectory. */
export class ToolGate {
  readonly #workspace: Workspace;
  readonly #open: () => Promise<Grant>;
  readonly #connection: Connection;
  #grant?: Promise<Grant>;
  #results: Reported[] = [];

  constructor(workspace: Workspace, connection: Connection, open: () => Promise<Grant>) {
    this.#connection = connection;
    this.#workspace = workspace;
    this.#open = open;
  }

  /** Throws unless the call may go ahead. */
  async admit(name: string, args: JsonObject, wait: Wait): Promise<Admitted> {
    // Opened by the first call, and again by the next if that fails: the gate may start after the client.
    const grant = await (this.#grant ??= this.#open().catch((error: unknown) => {
      this.#grant = undefined;
      throw error;
    }));
    const plan: Planner = (one) => grant.plan(one as GuardedAction);
    const describe = (): Promise<ToolAction> => describeToolCall({ name, args }, { workspace: this.#workspace, plan });
    let action: ToolAction;
    // Described again after an approval, since the disk may have changed meanwhile.
    const ask = async (): Promise<Decision> =>
      grant.ask((action = await describe()), { evidence: citable(this.#results) });
    const decision = await askAndWait(ask, this.#connection, wait);
    if (!hasHappened(decision)) throw new Refusal(decision);
    return {
      report: (outcome) => this.#report(grant, decision, subjectOf(action), outcome),
      async carryOn(): Promise<boolean> {
        if (JSON.stringify(await describe()) !== JSON.stringify(action)) return false;
        // This puts the round on the ledger, and is refused if the agent has been stopped since.
        await grant.report(decision.id, { ok: null, content: "The server asked for more input." });
        return true;
      },
    };
  }

  async #report(grant: Grant, step: Decision, subject: string, { ok, content = "" }: Outcome): Promise<void> {
    const id = await grant.report(step.id, { ok, content: this.#workspace.shortenPaths(content) });
    this.#results = [...this.#results.slice(-RESULTS_KEPT), { id, subject }];
  }
}
