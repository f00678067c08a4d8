import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { HoldfastError, isHoldfastError, messageOf, type ErrorCode } from "../../core/records/errors.ts";
import { ADD_CHECKPOINT_PATH, parseSubmission, readBody, SIZE_CONTENT_TYPE } from "./protocol.ts";
import { Witness, type WitnessOptions } from "./witness.ts";

export interface RunningWitness {
  url: string;
  verifierKey: string;
  close(): Promise<void>;
}

interface Answer {
  status: number;
  body: string;
  headers?: Record<string, string>;
}

const REQUEST_TIMEOUT_MILLISECONDS = 30_000;
const LATEST_PATH = /^\/([0-9a-f]{64})\/checkpoint$/;
const STATUS: Partial<Record<ErrorCode, number>> = {
  invalid: 400,
  bad_signature: 403,
  not_found: 404,
  too_large: 413,
  fork: 422,
};

export async function startWitness(options: WitnessOptions & { host: string; port: number }): Promise<RunningWitness> {
  const witness = new Witness(options);
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MILLISECONDS }, (request, response) => {
    route(witness, request)
      // A sender that hangs up is not the operator's problem.
      .catch((error: unknown) => refusal(error, request.complete ? options.warn : undefined))
      .then(({ status, body, headers }) => {
        const plainText = { "Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff" };
        response.writeHead(status, { ...plainText, "Cache-Control": "no-store", ...headers }).end(body);
      });
  });
  await once(server.listen(options.port, options.host), "listening");
  const { address, family, port } = server.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${port}`,
    verifierKey: witness.identity.verifierKey,
    async close(): Promise<void> {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function route(witness: Witness, request: IncomingMessage): Promise<Answer> {
  const [path = ""] = (request.url ?? "").split("?");
  if (path === ADD_CHECKPOINT_PATH) {
    if (request.method !== "POST") return { status: 405, body: "Use POST.\n", headers: { Allow: "POST" } };
    const body = await readBody(request.iterator({ destroyOnReturn: false })).finally(() => request.resume());
    return { status: 200, body: witness.add(parseSubmission(body)) };
  }
  if (request.method !== "GET" && request.method !== "HEAD") throw new HoldfastError("not_found", "No such route.");
  if (path === "/healthz") return { status: 200, body: "ok\n" };
  const originHash = LATEST_PATH.exec(path)?.[1];
  if (originHash === undefined) throw new HoldfastError("not_found", "No such route.");
  const note = witness.latestNote(originHash);
  if (note === undefined) throw new HoldfastError("not_found", "No checkpoint of that ledger has been cosigned.");
  return { status: 200, body: note };
}

function refusal(error: unknown, warn?: (message: string) => void): Answer {
  if (isHoldfastError(error, "conflict")) {
    return { status: 409, body: `${error.details.size}\n`, headers: { "Content-Type": SIZE_CONTENT_TYPE } };
  }
  const status = isHoldfastError(error) ? STATUS[error.code] : undefined;
  if (status !== undefined) return { status, body: `${messageOf(error)}\n` };
  warn?.(`A request failed: ${messageOf(error)}`);
  return { status: 500, body: "The witness could not read or store its state.\n" };
}
