import { randomHex, sha256Hex } from "../core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../core/crypto/signature.ts";
import { hasHappened } from "../core/records/decision.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { Duration } from "../core/records/names.ts";
import type { Action, TaskAction } from "../core/records/step.ts";
import {
  isMotion,
  isPolicyInForce,
  isRedemption,
  type Motion,
  type PolicyInForce,
  type Proposal,
  type Redemption,
} from "./answers.ts";
import { awaitMotion, millisecondsOf } from "./await-answer.ts";
import { StepSender, type Client, type RulesListener } from "./step-sender.ts";
import type { HttpAnswer, HttpRequest } from "./connection.ts";
import { EventLog, type EventLogOptions } from "./event-log.ts";
import { Grant, type Handoff } from "./grant.ts";
import { openConnection } from "./open-connection.ts";
import { snapshot } from "./outcome.ts";
import { type CredentialOptions, credentialsOf } from "./program-credentials.ts";
import { Refusal } from "./refusal.ts";
import { readMotion } from "./steps.ts";

export interface HoldfastOptions extends CredentialOptions {
  /** For one request with its retries. By default `30s`. */
  timeout?: Duration;
  /** Gets the changes before a stale step is sent again. Without it, that step is refused and carries them. */
  onRulesChanged?: RulesListener;
}

/** Node's timers overflow a little above this. */
const MAX_TIMEOUT = 2 ** 31 - 1;

async function fetchOnce({ url, milliseconds, ...request }: HttpRequest): Promise<HttpAnswer> {
  // Unlike that of `AbortSignal.timeout`, this timer keeps the process alive, so a stalled request ends in an error.
  const controller = new AbortController();
  const timer = setTimeout(
    () => controller.abort(new DOMException("The operation was aborted due to timeout", "TimeoutError")),
    milliseconds,
  );
  try {
    const response = await fetch(url, { ...request, redirect: "manual", signal: controller.signal });
    return { status: response.status, retryAfter: response.headers.get("retry-after"), text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}

const PORTABLE = {
  transport: fetchOnce,
  cryptography: { sha256Hex, randomHex, signerFromPem, generatePrivateKeyPem },
};

/** A listed agent's line to the gate. */
export class Holdfast {
  readonly #client: Client;
  readonly #hasToken: boolean;
  #agent?: string;

  constructor(options: HoldfastOptions = {}) {
    const milliseconds = Math.min(millisecondsOf(options.timeout ?? "30s"), MAX_TIMEOUT);
    const credentials = credentialsOf(options);
    // A damaged key is refused now, rather than at the first step.
    if (credentials.key !== undefined) signerFromPem(credentials.key);
    const connection = openConnection({ ...credentials, milliseconds }, PORTABLE);
    this.#client = { connection, onRulesChanged: options.onRulesChanged };
    this.#hasToken = credentials.token !== undefined;
  }

  /** Opens a trajectory, under a random id unless one is given. The grant belongs to the token's agent. */
  async openTask(task: Omit<TaskAction, "type"> & { trajectory?: string }): Promise<Grant> {
    const { trajectory = `t-${randomHex(12)}`, ...terms } = task;
    if (!this.#hasToken) {
      throw new HoldfastError("unauthenticated", "Pass the agent's token, set HOLDFAST_TOKEN, or run holdfast login.");
    }
    const agent = (this.#agent ??= (await this.policy()).agent.id);
    const decision = await new StepSender(this.#client, { agent, trajectory }).ask(
      snapshot({ ...terms, type: "task" }),
    );
    if (!hasHappened(decision)) throw new Refusal(decision);
    const { id: grant, state, constraints } = decision;
    return this.resume({ agent, trajectory, grant, state, constraints, content: task.goal });
  }

  /** Takes up a grant from `grant.handoff()`. This token must be its agent's, or stand for it. */
  resume(handoff: Handoff): Grant {
    // Without its `grant`, a step would be judged under whichever grant the agent got last.
    if (![handoff?.agent, handoff?.trajectory, handoff?.grant].every((field) => typeof field === "string")) {
      throw new HoldfastError("invalid", "A handoff has an agent, a trajectory and a grant.");
    }
    return new Grant(this.#client, handoff);
  }

  /** Spends a decision's receipt where the action takes effect. It succeeds once, and only for that action. */
  redeem(receipt: string, action: Action): Promise<Redemption> {
    return this.#client.connection.call("/api/v1/receipts/redeem", { receipt, action }, isRedemption);
  }

  /** Puts a motion to the authorities. An agent can never vote. */
  propose(proposal: Proposal): Promise<Motion> {
    return this.#client.connection.call("/api/v1/motions", proposal, isMotion);
  }

  /** Reads a motion. With `wait`, such as `10m`, it waits that long for the motion to close. */
  async motion(id: string, { wait = "0s" }: { wait?: Duration } = {}): Promise<Motion> {
    const until = Date.now() + millisecondsOf(wait);
    const { connection } = this.#client;
    const first = await readMotion(connection, id);
    return first.status === "open" && Date.now() < until
      ? ((await awaitMotion(connection, id, { until })) ?? first)
      : first;
  }

  policy(): Promise<PolicyInForce> {
    return this.#client.connection.call("/api/v1/policy", undefined, isPolicyInForce);
  }

  /** Starts an agent's signed event chain, or carries it on. It needs a key and no token. */
  events(options: EventLogOptions): EventLog {
    return new EventLog(this.#client.connection, options);
  }
}
