import { type Decision, hasHappened } from "../../core/records/decision.ts";
import type { JsonObject } from "../../core/records/json.ts";
import { askAndWait, type Wait } from "../await-answer.ts";
import type { Connection } from "../connection.ts";
import type { ToolAction } from "../../core/records/step.ts";
import type { Grant, GuardedAction } from "../grant.ts";
import { newId } from "../hooks/ids.ts";
import { citable, type Reported, subjectOf } from "../local/evidence.ts";
import type { Planner } from "../local/on-disk.ts";
import { describeToolCall } from "../local/tool-call.ts";
import type { Workspace } from "../local/workspace.ts";
import type { Outcome } from "../outcome.ts";
import { Refusal } from "../refusal.ts";
import { sendStep } from "../steps.ts";

/** A call that the gate has admitted. */
export interface Admitted {
  /** Reports what came of it. */
  report(outcome: Outcome): Promise<void>;
  /** For its next round, after the server asked for input. False if its paths or the rules have changed, and it needs a step of its own. */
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
      carryOn: async () =>
        JSON.stringify(await describe()) === JSON.stringify(action) && (await this.#noteRound(grant, decision)),
    };
  }

  /** Throws if the agent has been stopped. It shows the step's own token, so the gate says whether the rules still stand. */
  async #noteRound({ id: grant, agent, trajectory }: Grant, { id: of, state }: Decision): Promise<boolean> {
    const action = { type: "result", of, ok: null, content: "The server asked for more input." } as const;
    const noted = await sendStep(this.#connection, { id: newId("result"), agent, trajectory, grant, state, action });
    if (!hasHappened(noted)) throw new Refusal(noted);
    return !noted.changes?.length;
  }

  async #report(grant: Grant, step: Decision, subject: string, { ok, content = "" }: Outcome): Promise<void> {
    const id = await grant.report(step.id, { ok, content: this.#workspace.shortenPaths(content) });
    this.#results = [...this.#results.slice(-RESULTS_KEPT), { id, subject }];
  }
}
