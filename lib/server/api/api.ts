import type { IncomingMessage, ServerResponse } from "node:http";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { haltedBy } from "../../ledger/integrity/halts.ts";
import { ledgerHealth } from "../../ledger/integrity/damage.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { authenticate, type Credential } from "../../services/agents/authenticate.ts";
import { errorFields, log } from "../log.ts";
import type { Metrics } from "../metrics.ts";
import type { Runtime } from "../runtime.ts";
import { STATUS } from "../status.ts";
import type { Admission, Ticket } from "./admission.ts";
import { MAX_BODY_BYTES, readBytes, statedLength } from "./body.ts";
import { type Answer, json, type Route } from "./route.ts";
import { ROUTES } from "./routes.ts";

const BEARER = /^Bearer +(\S+) *$/i;
const API_PATH = /^\/(?:api\/v1(?:\/|$)|v1\/|healthz$|livez$|checkpoint$|metrics$)/;
/** A smaller answer fits the socket's buffer, and so costs nothing while it waits to be read. */
const SMALL_BYTES = 64 * 1024;
const UNREAD_LIMIT_MS = 30_000;
const MATCHERS = ROUTES.map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replaceAll(".", "\\.").replace(/\{\w+\}/g, "([^/]+)")}$`),
}));

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  route?: Route;
  began: number;
  /** Held from admission until the answer has left. */
  ticket?: Ticket;
}

/** The agents' API. It runs on node:http, because a framework's route handler is thirty times slower. */
export class Api {
  readonly #admission: Admission;
  readonly #metrics: Metrics;
  /** Set at shutdown: what is in flight is finished, and nothing new is taken. */
  isDraining = false;
  readonly #runtime: Runtime;

  constructor(runtime: Runtime, { admission, metrics }: { admission: Admission; metrics: Metrics }) {
    this.#admission = admission;
    this.#metrics = metrics;
    this.#runtime = runtime;
  }

  /** Says whether the request is one of the API's. */
  handle(request: IncomingMessage, response: ServerResponse): boolean {
    const path = (request.url ?? "").split("?", 1)[0]!;
    if (!API_PATH.test(path)) return false;
    const method = request.method === "HEAD" ? "GET" : request.method;
    const onPath = MATCHERS.filter(({ pattern }) => pattern.test(path));
    const found = onPath.find(({ route }) => route.method === method);
    const exchange: Exchange = { request, response, route: found?.route, began: performance.now() };
    let answer: Promise<Answer>;
    if (found) answer = this.#call(found.route, found.pattern.exec(path)!.slice(1), exchange);
    else if (path === "/healthz") answer = this.#probe(healthOf);
    else if (path === "/livez") answer = this.#probe(livenessOf);
    else if (path === "/metrics") answer = this.#metrics.scrape(bearerOf(request));
    else if (onPath.length === 0) answer = Promise.reject(new HoldfastError("not_found", "There is no such route."));
    else {
      response.setHeader("allow", onPath[0]!.route.method);
      answer = Promise.resolve(
        json({ error: { code: "invalid", message: `This route takes ${onPath[0]!.route.method}.` } }, 405),
      );
    }
    void answer.then(
      (ready) => this.#send(exchange, ready),
      (error: unknown) => this.#refuse(exchange, error),
    );
    return true;
  }

  async #probe(answer: typeof healthOf): Promise<Answer> {
    this.#assertServing();
    return answer(this.#runtime.ledger ?? (await this.#runtime.adoptLedger?.()));
  }

  #assertServing(): void {
    if (this.isDraining) throw new HoldfastError("unavailable", "This server is shutting down. Send it again.");
  }

  async #call(route: Route, params: string[], exchange: Exchange): Promise<Answer> {
    const { request } = exchange;
    this.#assertServing();
    const runtime = this.#runtime;
    const ledger = runtime.ledger ?? (await runtime.adoptLedger?.());
    if (!ledger) {
      const advice = "A person has to found it, with the link that holdfast serve printed.";
      throw new HoldfastError("unavailable", `No ledger has been founded here yet. ${advice}`, { founded: false });
    }
    const bearer = route.bearer === "unused" ? undefined : bearerOf(request);
    const known = bearer === undefined ? undefined : await authenticate(ledger, bearer);
    const credential = (): Credential => {
      if (!known) throw new HoldfastError("unauthenticated", "Send the agent's token as Authorization: Bearer TOKEN.");
      return known;
    };
    if (route.bearer === "required") credential();

    const limit = route.limit ?? MAX_BODY_BYTES;
    const isUrgent = statedLength(request, limit) <= SMALL_BYTES && route.isUrgent === true;
    const admission = this.#admission;
    const stranger = `${request.socket.remoteAddress} ${route.path}`;
    const ticket = (exchange.ticket = admission.enter(known ? { agent: known.agent } : { stranger }, isUrgent));
    const body = await readBytes(request, { limit, admission, ticket });
    const call = { request, runtime, ledger, body, params, credential };
    if (route.identify) {
      // Behind a proxy every stranger has one address. Its share is left for uploads, so that no flood can fill it.
      const agent = route.identify(call);
      admission.reassign(ticket, agent === undefined ? { stranger: `${stranger} unproved` } : { agent });
    }
    return admission.inTurn(ticket, () => route.handle(call));
  }

  #refuse(exchange: Exchange, thrown: unknown): void {
    const { route, request } = exchange;
    if (!isHoldfastError(thrown)) log("error", "request_failed", { route: route?.path, ...errorFields(thrown) });
    else if (thrown.code === "corrupt") log("error", "ledger_altered", { message: thrown.message });
    const error = isHoldfastError(thrown)
      ? thrown
      : new HoldfastError("unavailable", "The gate failed, and admitted nothing. Its log says where.");
    const { code, message, details } = error;
    if (route) this.#metrics.noteRefusal(route.path, code);
    this.#send(
      exchange,
      route?.refuse?.(error, request) ?? json({ error: { ...details, code, message } }, STATUS[code]),
    );
  }

  #send({ response, route, ticket, began }: Exchange, { status, type, body }: Answer): void {
    if (status === 429 || status === 503) response.setHeader("retry-after", "1");
    if (status === 401) response.setHeader("www-authenticate", "Bearer");
    if (this.isDraining) response.setHeader("connection", "close");
    const length = Buffer.byteLength(body);
    const headers = {
      "content-type": type,
      "content-length": length,
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    };
    response.writeHead(status, headers).end(body);
    if (route) this.#metrics.noteAnswer(route.path, status, (performance.now() - began) / 1000);
    if (!ticket) return;
    if (length <= SMALL_BYTES || response.socket?.destroyed !== false) return this.#admission.leave(ticket);
    // A sender that does not read its answers keeps paying for them.
    response.once("close", () => this.#admission.leave(ticket)).setTimeout(UNREAD_LIMIT_MS, () => response.destroy());
  }
}

function bearerOf({ headers }: IncomingMessage): string | undefined {
  return BEARER.exec(headers.authorization ?? "")?.[1];
}

/** Would a step be judged and recorded just now? If not, it throws what the step would get. */
async function healthOf(ledger: Ledger | undefined): Promise<Answer> {
  if (!ledger) return json({ ok: true, founded: false });
  const [halt] = await ledger.currentHalts();
  if (halt) throw haltedBy(halt);
  await ledger.assertCanRecord();
  const altered = ledgerHealth().faults.map(({ index }) => index);
  return json({ ok: true, founded: true, altered: altered.length > 0 ? altered : undefined });
}

/** Can it show pages? A proxy routes by this, since people must reach a halted gate to resume it. */
async function livenessOf(ledger: Ledger | undefined): Promise<Answer> {
  await ledger?.lastSoundHead();
  return json({ ok: true, founded: ledger !== undefined });
}
