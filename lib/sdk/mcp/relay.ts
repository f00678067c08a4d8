import { messageOf } from "../../core/records/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import type { Duration } from "../../core/records/names.ts";
import { chosenWait } from "../hooks/timeouts.ts";
import { denialText } from "../local/denial.ts";
import { parseQuietly } from "../parse-quietly.ts";
import { Refusal } from "../refusal.ts";
import {
  errorLine,
  failureLine,
  INVALID_PARAMS,
  INVALID_REQUEST,
  isToolCall,
  outcomeIn,
  PARSE_ERROR,
  parseClientMessage,
} from "./messages.ts";
import { PausedCalls } from "./rounds.ts";
import type { Admitted, ToolGate } from "./tool-gate.ts";
import { clientNameIn, defaultWaitOf, waitOfCall } from "./waiting.ts";

export interface RelayOptions {
  gate: ToolGate;
  /** The gate's address, for links in denials. */
  url: string;
  /** How long a call waits for a person. By default, as long as this client is known to allow. */
  wait?: Duration;
  toServer: (line: string) => void;
  toClient: (line: string) => void;
}

/** A `tools/call` that has no answer yet. It is held until it is admitted, and is then with the server. */
interface Call {
  params: JsonObject;
  admitted?: Admitted;
}

/** Stands between an MCP client and server. It gates `tools/call`, and passes all else on as it came. */
export class Relay {
  readonly #ends: RelayOptions;
  /** By the client's request id as JSON, since `1` and `"1"` differ. */
  readonly #calls = new Map<string, Call>();
  readonly #work = new Set<Promise<void>>();
  readonly #paused = new PausedCalls<Admitted>();
  #client?: string;
  #isClosing = false;

  constructor(ends: RelayOptions) {
    this.#ends = ends;
  }

  fromClient(raw: string): void {
    const { toClient, toServer } = this.#ends;
    // White space to JSON, but the end of a line to some servers, which would see messages that the gate did not.
    const line = raw.replaceAll("\r", " ");
    if (line.trim() === "") return;
    let message: Json;
    try {
      message = parseClientMessage(line);
    } catch (error) {
      return toClient(errorLine(idIn(line), PARSE_ERROR, `Holdfast: ${messageOf(error)}`));
    }
    if (Array.isArray(message) && message.flat(Infinity as 1).some(isToolCall)) {
      return toClient(errorLine(null, INVALID_REQUEST, "Holdfast: send tools/call on its own, not in a batch."));
    }
    this.#client ??= clientNameIn(message);
    if (isToolCall(message)) return this.#track(this.#hold(message, line));
    if (!this.#cancelsHeldCall(message)) toServer(line);
  }

  fromServer(line: string): void {
    const message = this.#calls.size > 0 ? parseQuietly(line) : undefined;
    // The server numbers its own requests, and those have a method.
    const key = isJsonObject(message) && message.method === undefined ? JSON.stringify(message.id) : "";
    const { admitted, params = {} } = this.#calls.get(key) ?? {};
    if (!admitted) return this.#ends.toClient(line);
    this.#calls.delete(key);
    this.#track(this.#answer(message as JsonObject, line, { admitted, params }));
  }

  /** Ends every wait for a person, and resolves once no call or result is waiting for the gate. */
  async close(): Promise<void> {
    this.#isClosing = true;
    while (this.#work.size > 0) await Promise.all(this.#work);
  }

  async #hold({ id, params }: JsonObject, line: string): Promise<void> {
    const { gate, url, wait, toClient, toServer } = this.#ends;
    // Without an id there is nobody to tell of a denial, and no result to record.
    if (id === undefined || id === null) return;
    const key = JSON.stringify(id);
    if (this.#calls.has(key)) return toClient(errorLine(id, INVALID_REQUEST, "Holdfast: that id is in use."));
    const args = isJsonObject(params) ? (params.arguments ?? {}) : undefined;
    if (!isJsonObject(params) || typeof params.name !== "string" || !isJsonObject(args)) {
      return toClient(errorLine(id, INVALID_PARAMS, "Holdfast: a call has a name, and arguments that are an object."));
    }
    const call: Call = { params };
    this.#calls.set(key, call);
    try {
      const milliseconds = chosenWait(wait ?? defaultWaitOf(this.#client));
      const isWanted = (): boolean => this.#calls.get(key) === call && !this.#isClosing;
      const paused = this.#paused.take(params);
      call.admitted = (await paused?.carryOn())
        ? paused
        : await gate.admit(params.name, args, waitOfCall(params, { milliseconds, url, isWanted, toClient }));
      if (this.#calls.get(key) === call) toServer(line);
    } catch (error) {
      if (this.#calls.get(key) !== call) return;
      this.#calls.delete(key);
      const failure = `Holdfast could not check this call, so it is denied. ${messageOf(error)}`;
      toClient(failureLine(id, error instanceof Refusal ? denialText(error.decision, url) : failure));
    }
  }

  /** The gate learns a labelled file's text from the result, so it must see that before the model does. */
  async #answer(response: JsonObject, line: string, { admitted, params }: Required<Call>): Promise<void> {
    try {
      this.#paused.note(admitted, { params, result: response.result });
      const outcome = outcomeIn(response);
      if (outcome) await admitted.report(outcome);
      this.#ends.toClient(line);
    } catch (error) {
      const text = `The call ran, but Holdfast could not record its result, and withholds it. ${messageOf(error)}`;
      this.#ends.toClient(failureLine(response.id ?? null, text));
    }
  }

  #cancelsHeldCall(message: Json): boolean {
    if (!isJsonObject(message) || message.method !== "notifications/cancelled") return false;
    const key = isJsonObject(message.params) ? JSON.stringify(message.params.requestId) : "";
    return this.#calls.get(key)?.admitted === undefined && this.#calls.delete(key);
  }

  #track(work: Promise<void>): void {
    const tracked = work.finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }
}

/** So that a client is not left waiting on a request that was refused. */
function idIn(line: string): Json | undefined {
  const message = parseQuietly(line);
  return isJsonObject(message) && message.method !== undefined ? message.id : undefined;
}
