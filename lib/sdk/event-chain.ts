import { chainHash } from "../core/crypto/hash.ts";
import { eventChainStart, eventsMessage } from "../core/crypto/messages.ts";
import type { Signer } from "../core/crypto/signature.ts";
import type { Decision } from "../core/records/decision.ts";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import { isJsonObject } from "../core/records/json.ts";
import { ID_PATTERN } from "../core/records/names.ts";
import type { EventBatch, SignedEvent } from "../core/records/step.ts";
import { isDecisionOn } from "./answers.ts";
import type { Connection } from "./connection.ts";

export interface HashedEvent {
  event: SignedEvent;
  hash: string;
}

/** How many events a chain has, and its head after them. */
export interface ChainEnd {
  count: number;
  head: string;
}

/** Where the gate says that the chain ends, if the error is a `gap`. */
export function endIn(error: unknown): ChainEnd | undefined {
  if (!isHoldfastError(error, "gap")) return undefined;
  const { expected: count, head } = error.details;
  return typeof count === "number" && typeof head === "string" ? { count, head } : undefined;
}

/** The gate's copy of one agent's event chain in one trajectory. */
export class EventChain {
  readonly #connection: Connection;
  readonly #place: { agent: string; trajectory: string };
  readonly #signer: Signer;

  constructor(connection: Connection, place: { agent: string; trajectory: string }, signer: Signer) {
    this.#connection = connection;
    this.#place = place;
    this.#signer = signer;
  }

  /**
   * Asks with a batch that starts past any end, which is answered with `gap`. Only the empty chain's head is signed, so
   * it commits the agent to no history. `grant` tells the gate which listed agent stands for an unlisted one.
   */
  async findEnd(grant: string | undefined): Promise<ChainEnd> {
    const event: SignedEvent = { id: "end", time: 0, nonce: "0", action: { type: "finish", ok: false } };
    if (typeof grant === "string" && ID_PATTERN.test(grant)) event.grant = grant;
    const batch = { from: Number.MAX_SAFE_INTEGER, events: [event], head: eventChainStart(this.#place) };
    try {
      await this.#send(batch);
    } catch (error) {
      const end = endIn(error);
      if (end) return end;
      throw error;
    }
    throw new HoldfastError("unavailable", `What answers at ${this.#connection.url} is not a Holdfast gate.`);
  }

  async append(after: ChainEnd, events: HashedEvent[]): Promise<{ end: ChainEnd; decisions: Decision[] }> {
    const head = headAfter(after.head, events);
    const decisions = await this.#send({ from: after.count, events: events.map(({ event }) => event), head });
    return { end: { count: after.count + events.length, head }, decisions };
  }

  async #send({ from, events, head }: Pick<EventBatch, "from" | "events" | "head">): Promise<Decision[]> {
    const { trajectory } = this.#place;
    const isAnswer = (value: unknown): value is { decisions: Decision[] } => {
      const decisions = isJsonObject(value) && value.head === head ? value.decisions : undefined;
      return Array.isArray(decisions) && events.every(({ id }, at) => isDecisionOn({ id, trajectory }, decisions[at]));
    };
    const batch = { ...this.#place, from, events, head, signature: this.#signer.sign(eventsMessage(head)) };
    return (await this.#connection.call("/api/v1/events", batch, isAnswer)).decisions;
  }
}

export function headAfter(start: string, events: HashedEvent[]): string {
  return events.reduce((head, { hash }) => chainHash(head, hash), start);
}
