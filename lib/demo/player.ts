import { canonicalJson } from "../core/crypto/canonical.ts";
import { chainHash, randomHex, sha256Hex } from "../core/crypto/hash.ts";
import { eventChainStart, eventsMessage } from "../core/crypto/messages.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type Decision, isAdmitted } from "../core/records/decision.ts";
import { defined, own } from "../core/records/json.ts";
import type { SignedEvent, Step } from "../core/records/step.ts";
import { submitEvents } from "../services/ingest/submit-events.ts";
import { submitStep } from "../services/ingest/submit-step.ts";
import type { Cast } from "./cast.ts";

/** Sends steps as their agents would: to the gate with their latest state, or as signed events. */
export class Player {
  readonly #ledger: Ledger;
  readonly #cast: Cast;
  // Each by trajectory and agent.
  readonly #states = new Map<string, string>();
  readonly #callers = new Map<string, string>();
  readonly #chains = new Map<string, { from: number; head: string }>();

  constructor(ledger: Ledger, cast: Cast) {
    this.#ledger = ledger;
    this.#cast = cast;
  }

  async ask(step: Step): Promise<Decision> {
    const state = this.#states.get(`${step.trajectory} ${step.agent}`);
    const decision = await submitStep(this.#ledger, this.#cast.credential(this.#callerOf(step)), { ...step, state });
    return this.#note(step, decision);
  }

  /** With `rewinding`, the agent signs this in place of its last event, which forks its chain. */
  async report(step: Step, { rewinding = false } = {}): Promise<Decision> {
    const { id, agent, trajectory, action, evidence } = step;
    const key = `${trajectory} ${agent}`;
    const before = this.#chains.get(rewinding ? `${key} before` : key) ?? {
      from: 0,
      head: eventChainStart({ agent, trajectory }),
    };
    const event: SignedEvent = defined({
      id,
      time: new Date(this.#ledger.now).toISOString(),
      nonce: randomHex(16),
      action,
      evidence,
    });
    const head = chainHash(before.head, sha256Hex(canonicalJson(event)));
    const signature = this.#cast.signer(this.#callerOf(step)).sign(eventsMessage(head));
    const { decisions } = await submitEvents(this.#ledger, {
      agent,
      trajectory,
      from: before.from,
      events: [event],
      head,
      signature,
    });
    this.#chains.set(`${key} before`, before).set(key, { from: before.from + 1, head });
    return this.#note(step, decisions[0]!);
  }

  #callerOf({ agent, trajectory }: Step): string {
    return own(this.#ledger.head.governance.policy.agents, agent)
      ? agent
      : this.#callers.get(`${trajectory} ${agent}`)!;
  }

  #note(step: Step, decision: Decision): Decision {
    const { trajectory, agent, action } = step;
    this.#states.set(`${trajectory} ${agent}`, decision.state);
    if (action.type === "delegate" && isAdmitted(decision)) {
      this.#states.set(`${trajectory} ${action.to}`, decision.state);
      this.#callers.set(`${trajectory} ${action.to}`, this.#callerOf(step));
    }
    return decision;
  }
}
