import { type ErrorCode, HoldfastError, messageOf } from "../core/records/errors.ts";
import { isJsonObject } from "../core/records/json.ts";
import type { Step } from "../core/records/step.ts";
import { parseQuietly } from "./parse-quietly.ts";

export const DEFAULT_URL = "http://127.0.0.1:3000";

export interface HttpRequest {
  url: string;
  method: "GET" | "POST";
  headers: Record<string, string>;
  body?: string;
  milliseconds: number;
}

export interface HttpAnswer {
  status: number;
  retryAfter?: string | null;
  text: string;
}

/** One exchange, with no redirect followed. It rejects when there is no whole answer in time. */
export type Transport = (request: HttpRequest) => Promise<HttpAnswer>;

export interface Credential {
  token?: string;
  /** The agent's private key, in PEM. */
  key?: string;
  /** Nobody asked for this key, so steps go unsigned until the gate lists it. */
  isKeyOptional?: boolean;
  /** The ledger that is known to list the key. */
  ledger?: string;
}

/** Stands in for a credential that changes. */
export interface Renewer {
  current(): Promise<Credential>;
  /** The one that has taken the place of a credential which the gate refused, if one has. */
  after(refused: Credential): Promise<Credential | undefined>;
}

export interface Signing {
  /** `afresh` asks the gate again which ledger it keeps, and whether it lists the key. */
  sign(step: Step, context: { credential: Credential; connection: Connection; afresh: boolean }): Promise<Step>;
}

interface Settings extends Credential {
  url: string;
  signer?: Signing;
  renewer?: Renewer;
  transport: Transport;
  /** For one call, with its retries. */
  milliseconds: number;
  attempts?: number;
}

const RETRIED = new Set([408, 429, 502, 503, 504]);

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/** Calls the gate. A retry sends the very same bytes, which the gate answers again without a second record. */
export class Connection {
  readonly url: string;
  readonly milliseconds: number;
  readonly signer?: Signing;
  readonly #settings: Settings;

  constructor(settings: Settings) {
    if (!/^https?:\/\/[^\s/@?#]+(?:\/[^\s?#]*)?$/i.test(settings.url) || !URL.canParse(settings.url)) {
      throw new HoldfastError("invalid", `The gate's address must be a plain URL, such as ${DEFAULT_URL}.`);
    }
    // An HTTP library's complaint about a header would quote the token.
    if (settings.token !== undefined && !/^[!-~]+$/.test(settings.token)) {
      throw new HoldfastError("invalid", "The agent's token is empty, or has a space or a character outside ASCII.");
    }
    this.url = settings.url.replace(/\/+$/, "");
    this.milliseconds = settings.milliseconds;
    this.signer = settings.signer;
    this.#settings = settings;
  }

  /** A GET if there is no body. An answer that `isAnswer` does not accept is an error, never a yes. */
  call<Answer>(path: string, body: unknown, isAnswer: (value: unknown) => value is Answer): Promise<Answer> {
    const text = body === undefined ? undefined : JSON.stringify(body);
    return this.callWith(path, () => text, isAnswer);
  }

  /** For a body that depends on the credential, which may rotate on the way. */
  async callWith<Answer>(
    path: string,
    bodyFor: (credential: Credential) => Promise<string> | string | undefined,
    isAnswer: (value: unknown) => value is Answer,
  ): Promise<Answer> {
    const { renewer } = this.#settings;
    let credential: Credential | undefined = renewer ? await renewer.current() : this.#settings;
    for (let refusal: HoldfastError | undefined; ;) {
      const { status, text } = await this.#exchange({ path, body: await bodyFor(credential), token: credential.token });
      const value = parseQuietly(text);
      if (status >= 200 && status < 300 && isAnswer(value)) return value;
      const error =
        (status >= 400 ? refusalIn(value) : undefined) ??
        new HoldfastError("unavailable", `What answers at ${this.url} (status ${status}) is not a Holdfast gate.`);
      if (status !== 401) throw error;
      // Of a credential that the gate never heard of, it can only say that. Why the earlier one died is of more use.
      refusal = error.details.credential === undefined && error.code === refusal?.code ? refusal : error;
      credential = await renewer?.after(credential);
      if (!credential) throw refusal;
    }
  }

  async #exchange({ path, body, token }: { path: string; body?: string; token?: string }): Promise<HttpAnswer> {
    const { transport, attempts = 8 } = this.#settings;
    const deadline = Date.now() + this.milliseconds;
    const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    const request = { url: this.url + path, method: body === undefined ? "GET" : "POST", headers, body } as const;
    for (let attempt = 1; ; attempt++) {
      // Half of the time at most, so that an answer that never comes leaves room to ask again.
      const milliseconds = Math.ceil(Math.max(1, Math.min(this.milliseconds / 2, deadline - Date.now())));
      const answer = await transport({ ...request, milliseconds }).catch(causeOf);
      if (typeof answer !== "string" && !isWorthRetrying(answer)) return answer;
      const asked = typeof answer === "string" ? undefined : askedPause(answer.retryAfter);
      const pause = (asked ?? 0) + 50 * 2 ** Math.min(attempt, 6) * (0.5 + Math.random() / 2);
      if ((asked === undefined && attempt >= attempts) || Date.now() + pause >= deadline) {
        if (typeof answer !== "string") return answer;
        const advice = answer.includes("ECONNREFUSED") ? " Check that holdfast serve is running at that address." : "";
        throw new HoldfastError("unavailable", `The gate at ${this.url} cannot be reached (${answer}).${advice}`);
      }
      await sleep(pause);
    }
  }
}

/** A halt, or the lack of a ledger, lasts until people act, so its reason is passed on at once. */
function isWorthRetrying({ status, text }: HttpAnswer): boolean {
  if (!RETRIED.has(status)) return false;
  const refusal = refusalIn(parseQuietly(text));
  return refusal?.code !== "halted" && refusal?.details.founded !== false;
}

function causeOf(error: unknown): string {
  return messageOf((error instanceof Error && error.cause) || error) || "no connection";
}

/** `Retry-After` is seconds or a date. */
function askedPause(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const pause = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(pause) ? undefined : Math.max(0, pause);
}

function refusalIn(value: unknown): HoldfastError | undefined {
  if (!isJsonObject(value) || !isJsonObject(value.error)) return undefined;
  const { code, message, ...details } = value.error;
  if (typeof code !== "string" || typeof message !== "string") return undefined;
  return new HoldfastError(code as ErrorCode, message, details);
}
