import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import { requestProof } from "../../server/api/request-proof.ts";
import type { Signer } from "../../core/crypto/signature.ts";
import { type ErrorCode, HoldfastError, messageOf } from "../../core/records/errors.ts";
import type { MotionClient } from "./signing-session.ts";

const TIME_LIMIT_MS = 30_000;

async function exchange(url: string, init: RequestInit = {}): Promise<string> {
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, { ...init, redirect: "error", signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    text = await response.text();
  } catch (error) {
    throw new HoldfastError("unavailable", `${url} did not answer: ${messageOf((error as Error).cause ?? error)}`);
  }
  if (response.ok) return text;
  const { error } = parse<{ error?: { code: ErrorCode; message: string } }>(url, text);
  throw new HoldfastError(error?.code ?? "unavailable", error?.message ?? `${url} answered ${response.status}.`);
}

function parse<Answer>(url: string, text: string): Answer {
  try {
    return (JSON.parse(text) ?? {}) as Answer;
  } catch {
    throw new HoldfastError("unavailable", `${url} does not answer as a Holdfast server does.`);
  }
}

/** Nothing that the server says is trusted with a signature: see `checkedDigest`. */
export async function remoteMotionClient(origin: string, signer: Signer): Promise<MotionClient> {
  const ledger = parseCheckpoint(await exchange(`${origin}/checkpoint`)).origin.replace(/^holdfast\//, "");
  async function call<Answer>(path: string, payload?: unknown): Promise<Answer> {
    const [method, body] = payload === undefined ? ["GET", undefined] : ["POST", JSON.stringify(payload)];
    const authorization = requestProof(
      { ledger, method, path, body: body ?? "" },
      signer,
      Math.floor(Date.now() / 1000),
    );
    const headers = { authorization, "content-type": "application/json" };
    return parse<Answer>(origin + path, await exchange(origin + path, { method, headers, body }));
  }
  const { version, policy } = await call<Pick<MotionClient, "version" | "policy">>("/api/v1/policy");
  return {
    ledger,
    version,
    policy,
    propose: (request) => call("/api/v1/motions", request),
    read: (id) => call(`/api/v1/motions/${encodeURIComponent(id)}`),
    withdraw: (id) => call(`/api/v1/motions/${encodeURIComponent(id)}/withdrawal`, {}),
    vote: (id, ballot) => call(`/api/v1/motions/${encodeURIComponent(id)}/votes`, ballot),
  };
}
