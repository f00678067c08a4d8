import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { IncomingMessage } from "node:http";
import { isIP, type LookupFunction, type Socket } from "node:net";
import { type PrepareRequestFunctionOpts, type PrepareRequestFunctionResult, RequestError, Server } from "proxy-chain";
import { messageOf } from "../../core/records/errors.ts";
import { canonicalHost, literalAddress, standingRefusal, upstreamFor } from "./addresses.ts";

export interface ProxyRules {
  /** Asked once for each host and port. Gives the reason if it is refused. */
  mayReach: (
    target: { host: string; port: number; method: string },
    isRunning: () => boolean,
  ) => Promise<string | undefined>;
  /** The gate's address, which no confined command may reach. */
  gateUrl?: string;
  /** The caller's environment, which may name a proxy to go through. */
  env: NodeJS.ProcessEnv;
  /** Told of a refusal that is not the gate's. */
  onRefusal: (sentence: string) => void;
}

/** The only way out of a sandbox's network. It has no port of its own, which other users of the machine could use. */
export class Proxy {
  readonly #rules: ProxyRules;
  readonly #answers = new Map<string, Promise<string | undefined>>();
  readonly #server = new Server({ prepareRequestFunction: this.#prepare.bind(this) });
  #isRunning = true;

  constructor(rules: ProxyRules) {
    this.#rules = rules;
    // A client of a local mirror does not know that it speaks to a proxy.
    this.#server.server.prependListener("request", (request: IncomingMessage) => {
      if (request.url?.startsWith("/")) request.url = `http://${request.headers.host}${request.url}`;
    });
  }

  accept(socket: Socket): void {
    if (socket.destroyed) return;
    // proxy-chain takes a client with no address for one that has left.
    Object.defineProperty(socket, "remoteAddress", { value: "127.0.0.1" });
    this.#server.server.emit("connection", socket);
    socket.resume();
  }

  /** For when the command has ended. */
  settled(): Promise<unknown> {
    this.#isRunning = false;
    return Promise.all(this.#answers.values());
  }

  async #prepare({
    hostname,
    port,
    isHttp,
    request,
  }: PrepareRequestFunctionOpts): Promise<PrepareRequestFunctionResult> {
    const { mayReach, gateUrl, env, onRefusal } = this.#rules;
    const host = canonicalHost(hostname);
    if (host === undefined) throw answer(400, "That is not a host's name.");
    const name = `${host}:${port}`;
    if (!this.#answers.has(name)) {
      const asking = mayReach({ host, port, method: request.method ?? "GET" }, () => this.#isRunning);
      this.#answers.set(
        name,
        asking.catch((error) => `The gate could not be asked about ${name}: ${messageOf(error)}`),
      );
    }
    const refusal = await this.#answers.get(name);
    if (refusal !== undefined) throw answer(403, refusal);

    const destination = { host, port, isTunnel: !isHttp };
    const upstreamProxyUrl = upstreamFor(destination, env);
    // Only now, since a look-up can itself carry a secret out.
    const addresses = await addressesOf(host, upstreamProxyUrl === undefined);
    const cause = standingRefusal({ ...destination, addresses }, gateUrl);
    if (cause !== undefined) {
      const sentence = `A confined command cannot reach ${name}: ${cause}.`;
      onRefusal(sentence);
      throw answer(403, sentence);
    }
    // A server that holds many sites goes by this header, and the gate was asked about the URL's host.
    const header = request.rawHeaders.findIndex((word, place) => place % 2 === 0 && word.toLowerCase() === "host");
    if (isHttp && header >= 0) request.rawHeaders[header + 1] = new URL(request.url!).host;
    return upstreamProxyUrl ? { upstreamProxyUrl } : ({ dnsLookup: pinned(addresses) } as PrepareRequestFunctionResult);
  }
}

/** proxy-chain knows its error by a name that a bundler changes. */
function answer(status: number, sentence: string): RequestError {
  return Object.assign(new RequestError(`Holdfast: ${sentence}\n`, status), { name: "RequestError" });
}

async function addressesOf(host: string, mustResolve: boolean): Promise<string[]> {
  const literal = literalAddress(host);
  if (literal !== undefined) return [literal];
  if (host.endsWith(".localhost")) return ["127.0.0.1"];
  if (!mustResolve) return [];
  const found = await lookup(host, { all: true }).catch(() => []);
  if (found.length === 0) throw answer(502, `${host} was not found.`);
  return found.map(({ address }) => address);
}

/** Connects to the addresses that were checked. A second look-up could give others. */
function pinned(addresses: string[]): LookupFunction {
  const all = addresses.map((address): LookupAddress => ({ address, family: isIP(address) }));
  return (_, options, done) =>
    process.nextTick(() => (options.all ? done(null, all) : done(null, all[0]!.address, all[0]!.family)));
}
