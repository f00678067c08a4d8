import { type Constraints, type Decision, hasHappened } from "../core/records/decision.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../core/records/errors.ts";
import { defined } from "../core/records/json.ts";
import type { Action, DelegateAction, NoteAction, Plan } from "../core/records/step.ts";
import { StepSender, type AskOptions, type Client } from "./step-sender.ts";
import type { ExecOptions, ExecResult } from "./exec/for-program.ts";
import { type Outcome, readCommandResult, readToolResult, snapshot } from "./outcome.ts";
import { promptText } from "./prompt-text.ts";
import { Refusal } from "./refusal.ts";
import { renderConstraints } from "./render-constraints.ts";
import { passedAction, planStep, resultParts } from "./steps.ts";

/** The actions that have no method of their own. */
export type GuardedAction = Exclude<Action, { type: "task" | "delegate" | "result" | "finish" } | NoteAction>;

/** A grant as plain JSON, for another process. It holds no credential. */
export interface Handoff {
  agent: string;
  trajectory: string;
  grant: string;
  state?: string;
  content?: string;
  constraints?: Constraints;
}

export interface GuardOptions<Value> extends AskOptions {
  /** What to report of the function's value. By default: success, and the text in the value. */
  outcome?: (value: Value) => Outcome;
}

export interface Guarded<Value> {
  value: Value;
  /** The id of the reported result, to cite in a later step's `evidence`. */
  evidence: string;
  decision: Decision;
}

/** One agent's authority in one trajectory. It comes from `openTask`, `delegate` or `resume`. */
export class Grant {
  readonly id: string;
  readonly agent: string;
  readonly trajectory: string;
  /** Absent only when a trial run would have been refused this grant. */
  readonly constraints?: Constraints;
  readonly #content?: string;
  readonly #sender: StepSender;

  constructor(client: Client, { agent, trajectory, grant, state, content, constraints }: Handoff) {
    this.id = grant;
    this.agent = agent;
    this.trajectory = trajectory;
    this.constraints = constraints;
    this.#content = content;
    this.#sender = new StepSender(client, { agent, trajectory, grant, state });
  }

  /** What to tell this agent's model: the goal or the delegation's content, redacted, and then its constraints. */
  get prompt(): string {
    return `${this.#content ?? ""}${this.constraints ? renderConstraints(this.constraints) : ""}`.trim();
  }

  /** Asks, runs `act` only if that is allowed, and reports what came of it. `act` must use the action it is given. */
  async guard<Asked extends GuardedAction, Value>(
    action: Asked,
    act: (action: Asked, decision: Decision) => Value | Promise<Value>,
    options: GuardOptions<Value> = {},
  ): Promise<Guarded<Value>> {
    const { passed, decision } = await this.#admitted(action, options);
    let value: Value;
    try {
      value = await act(passed, decision);
    } catch (error) {
      // The caller needs its own error more than word that the report failed too.
      await this.report(decision.id, { ok: false, content: messageOf(error) }).catch(() => undefined);
      throw error;
    }
    const outcomeOf = options.outcome ?? (passed.type === "shell" ? readCommandResult : readToolResult);
    try {
      return { value, decision, evidence: await this.report(decision.id, outcomeOf(value)) };
    } catch (error) {
      // Never a Refusal, which says that nothing was done.
      const code = isHoldfastError(error) ? error.code : error instanceof Refusal ? "forbidden" : "invalid";
      const message = `The action ran, but the gate did not take its result. ${messageOf(error)}`;
      throw new HoldfastError(code, message, { ran: decision.id });
    }
  }

  /** Runs a program as `holdfast exec` does: confined if the gate cannot read it, with its real changes judged. */
  async exec(argv: string[], options: ExecOptions = {}): Promise<ExecResult> {
    const { execForProgram } = await import("./exec/for-program.ts");
    return execForProgram(this.#sender, argv, options);
  }

  /** Only asks, and gives the decision whatever its verdict. */
  async ask(action: GuardedAction, options?: AskOptions): Promise<Decision> {
    return this.#sender.ask(snapshot(action), options);
  }

  /** How the gate reads an action. Nothing is decided or recorded. */
  plan(action: GuardedAction): Promise<Plan> {
    const { id: grant, agent, trajectory } = this;
    return planStep(this.#sender.client.connection, { agent, trajectory, grant, action });
  }

  /** Reports what came of this agent's step, and gives the id to cite as evidence. */
  async report(step: string, { ok, content }: Outcome): Promise<string> {
    const ids: string[] = [];
    for (const part of resultParts(content)) {
      ids.push((await this.#admitted({ type: "result", of: step, ok, content: part })).decision.id);
    }
    return ids[0]!;
  }

  /** Hands work on. With no `scope`, the delegate inherits this grant's. */
  async delegate(delegation: Omit<DelegateAction, "type">, options?: AskOptions): Promise<Grant> {
    const { passed, decision } = await this.#admitted({ ...delegation, type: "delegate" }, options);
    const { id: grant, trajectory, state, constraints } = decision;
    const handoff = { agent: passed.to, trajectory, grant, state, constraints, content: passed.content };
    return new Grant(this.#sender.client, handoff);
  }

  /** Ends the trajectory. Show the user the `content` that comes back, which may be redacted. */
  async finish(
    ending: Outcome & { ok: boolean; utility?: number },
    options?: AskOptions,
  ): Promise<{ content?: string; decision: Decision }> {
    const { passed, decision } = await this.#admitted({ ...ending, type: "finish" }, options);
    return { content: passed.content, decision };
  }

  /** Records what the user asked, without what looks like a secret. The first request names the trajectory. */
  async recordPrompt(prompt: string): Promise<void> {
    const content = promptText(prompt);
    if (content !== "") await this.#sender.ask({ type: "prompt", content });
  }

  /** Says that the work has stopped for now. Unlike `finish`, it claims no outcome, and the grant stays live. */
  async end(): Promise<void> {
    await this.#sender.ask({ type: "end" });
  }

  /** For `Holdfast.resume`, in this process or another. */
  handoff(): Handoff {
    const { id: grant, agent, trajectory, constraints } = this;
    return defined({
      agent,
      trajectory,
      grant,
      state: this.#sender.context.state,
      content: this.#content,
      constraints,
    });
  }

  async #admitted<Asked extends Action>(
    action: Asked,
    options?: AskOptions,
  ): Promise<{ passed: Asked; decision: Decision }> {
    const asked = snapshot(action);
    const decision = await this.#sender.ask(asked, options);
    if (!hasHappened(decision)) throw new Refusal(decision);
    return { passed: passedAction(asked, decision), decision };
  }
}
