import type { IncomingMessage, ServerResponse } from "node:http";
import { HoldfastError, isHoldfastError } from "../../records/errors.ts";
import { authenticate, type Credential } from "../../services/credentials.ts";
import { errorFields, log } from "../log.ts";
import type { Runtime } from "../runtime.ts";
import { STATUS } from "../status.ts";
import { Admission } from "./admission.ts";
import { MAX_BODY_BYTES, readBytes, statedLength } from "./body.ts";
import { type Answer, json, type Route } from "./route.ts";
import { ROUTES } from "./routes.ts";

const BEARER = /^Bearer +(\S+) *$/i;
const API_PATH = /^\/(?:api\/v1(?:\/|$)|v1\/|healthz$|checkpoint$)/;
const MATCHERS = ROUTES.map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replaceAll(".", "\\.").replace(/\{\w+\}/g, "([^/]+)")}$`),
}));

/** The agents' API. It runs on node:http, because a framework's route handler is thirty times slower. */
export class Api {
  readonly admission = new Admission();
  /** Set at shutdown: what is in flight is finished, and nothing new is taken. */
  isDraining = false;
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** Says whether the request is one of the API's. */
  handle(request: IncomingMessage, response: ServerResponse): boolean {
    const path = (request.url ?? "").split("?", 1)[0]!;
    if (!API_PATH.test(path)) return false;
    const method = request.method === "HEAD" ? "GET" : request.method;
    const onPath = MATCHERS.filter(({ pattern }) => pattern.test(path));
    const found = onPath.find(({ route }) => route.method === method);
    let answer: Promise<Answer>;
    if (found) answer = this.#call(found.route, found.pattern.exec(path)!.slice(1), request);
    else if (path === "/healthz") answer = this.#health();
    else if (onPath.length === 0) answer = Promise.reject(new HoldfastError("not_found", "There is no such route."));
    else {
      response.setHeader("allow", onPath[0]!.route.method);
      answer = Promise.resolve(
        json({ error: { code: "invalid", message: `This route takes ${onPath[0]!.route.method}.` } }, 405),
      );
    }
    void answer
      .catch((error: unknown) => refusal(error, found?.route, request))
      .then((ready) => this.#send(response, ready));
    return true;
  }

  async #health(): Promise<Answer> {
    this.#assertServing();
    const head = await (this.#runtime.ledger ?? (await this.#runtime.adoptLedger?.()))?.currentHead();
    return json({ ok: true, founded: head !== undefined });
  }

  #assertServing(): void {
    if (this.isDraining) throw new HoldfastError("unavailable", "This server is shutting down. Send it again.");
  }

  async #call(route: Route, params: string[], request: IncomingMessage): Promise<Answer> {
    this.#assertServing();
    const runtime = this.#runtime;
    const ledger = runtime.ledger ?? (await runtime.adoptLedger?.());
    if (!ledger) throw new HoldfastError("unavailable", "No ledger has been founded here yet.");
    const bearer = route.bearer === "unused" ? undefined : BEARER.exec(request.headers.authorization ?? "")?.[1];
    const known = bearer === undefined ? undefined : await authenticate(ledger, bearer);
    const credential = (): Credential => {
      if (!known) throw new HoldfastError("unauthenticated", "Send the agent's token as Authorization: Bearer TOKEN.");
      return known;
    };
    if (route.bearer === "required") credential();

    const limit = route.limit ?? MAX_BODY_BYTES;
    const length = statedLength(request, limit);
    const sender = known ? known.agent : `${request.socket.remoteAddress} ${route.path}`;
    const pass = this.admission.enter(sender, route.isUrgent === true && length <= 64 * 1024);
    try {
      pass.grow(length);
      const body = await readBytes(request, limit, pass.grow);
      return await route.handle({ request, runtime, ledger, body, params, credential });
    } finally {
      pass.leave();
    }
  }

  #send(response: ServerResponse, { status, type, body }: Answer): void {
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
  }
}

function refusal(thrown: unknown, route: Route | undefined, request: IncomingMessage): Answer {
  if (!isHoldfastError(thrown)) log("error", "request_failed", { route: route?.path, ...errorFields(thrown) });
  else if (thrown.code === "corrupt") log("error", "ledger_altered", { message: thrown.message });
  const error = isHoldfastError(thrown)
    ? thrown
    : new HoldfastError("unavailable", "The gate failed, and admitted nothing. Its log says where.");
  const { code, message, details } = error;
  return route?.refuse?.(error, request) ?? json({ error: { ...details, code, message } }, STATUS[code]);
}
