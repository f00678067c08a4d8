import { canonicalJson } from "../core/crypto/canonical.ts";
import { randomHex, sha256Hex } from "../core/crypto/hash.ts";
import { type Decision, hasHappened, type RuleChange } from "../core/records/decision.ts";
import type { Duration } from "../core/records/names.ts";
import type { Action } from "../core/records/step.ts";
import { askAndWait, millisecondsOf, withdrawCovered } from "./await-answer.ts";
import type { Connection } from "./connection.ts";
import { isStale, sendStep } from "./steps.ts";

export type RulesListener = (changes: RuleChange[], about: { agent: string; trajectory: string }) => unknown;

export interface AskOptions {
  /** Ids of results that justify the action. */
  evidence?: string[];
  /** How long to wait for a person if the action escalates, such as `10m`. By default it does not wait. */
  wait?: Duration;
  /** Called before the wait begins. The decision's `link` is where a person answers its `motion`. */
  onEscalation?: (decision: Decision) => unknown;
}

export interface Client {
  connection: Connection;
  onRulesChanged?: RulesListener;
}

interface SenderContext {
  agent: string;
  trajectory: string;
  grant?: string;
  state?: string;
}

/** More rounds than this mean that the rules change faster than the agent can ask. */
const MAX_ROUNDS = 6;

/** Sends one agent's steps. It keeps the state token, and the exceptions that the agent has asked for. */
export class StepSender {
  readonly client: Client;
  readonly context: SenderContext;
  readonly #exceptions = new Map<string, string>();
  #stateIndex = -1;

  constructor(client: Client, context: SenderContext) {
    this.client = client;
    this.context = context;
  }

  async ask(action: Action, { evidence, wait = "0s", onEscalation }: AskOptions = {}): Promise<Decision> {
    const until = Date.now() + millisecondsOf(wait);
    return askAndWait(() => this.#send(action, evidence), this.client.connection, { until, onEscalation });
  }

  async #send(action: Action, evidence: string[] | undefined): Promise<Decision> {
    const { connection, onRulesChanged } = this.client;
    const key = sha256Hex(canonicalJson(action));
    for (let round = 1; ; round++) {
      // A verdict belongs to its id for ever, so each round needs a new one.
      const id = `${action.type}-${randomHex(8)}`;
      const exception = this.#exceptions.get(key);
      const decision = await sendStep(connection, { ...this.context, id, action, evidence, exception });
      if (hasHappened(decision)) this.#exceptions.delete(key);
      else if (decision.motion !== undefined) this.#exceptions.set(key, decision.motion);
      if (decision.standing && exception) await withdrawCovered(connection, exception);
      await this.#learn(decision);
      const mayRepeat = isStale(decision) && (onRulesChanged || !decision.changes?.length);
      if (!mayRepeat || round === MAX_ROUNDS) return decision;
    }
  }

  /**
   * The token says that the agent has seen the rules, so it is taken only once the changes are shown. With no
   * listener, that is when a stale verdict carries them to the caller.
   */
  async #learn(decision: Decision): Promise<void> {
    const { onRulesChanged } = this.client;
    const { agent, trajectory } = this.context;
    if (decision.changes?.length) {
      if (onRulesChanged) await onRulesChanged(decision.changes, { agent, trajectory });
      else if (!isStale(decision)) return;
    }
    if (decision.index < this.#stateIndex) return;
    this.#stateIndex = decision.index;
    this.context.state = decision.state;
  }
}
