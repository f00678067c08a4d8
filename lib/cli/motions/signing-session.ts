import { type Command, Option } from "commander";
import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import { type Signer, signerFromPem } from "../../core/crypto/signature.ts";
import type { Ballot } from "../../authoring/ballot.ts";
import { HoldfastError, messageOf, type ErrorCode } from "../../core/records/errors.ts";
import { authorityHolding, type Policy } from "../../core/records/policy.ts";
import type { MotionRequest } from "../../gate/schemas/motion.ts";
import { requestProof } from "../../server/api/request-proof.ts";
import type { MotionAnswer } from "../../services/motions/locate-motion.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import { openKeyFile } from "../keys/key-file.ts";
import { passphraseOption, type PassphraseOptions } from "../keys/passphrase.ts";
import { withUpgradedLedger } from "../location.ts";
import { dataOption } from "../options.ts";
import { parsePublicUrl } from "../serving.ts";

/** A ledger's motions, in a data folder or behind a URL. */
export interface MotionClient {
  ledger: string;
  version: number;
  policy: Policy;
  propose: (request: MotionRequest) => Promise<MotionAnswer>;
  read: (id: string) => Promise<FullAnswer>;
  withdraw: (id: string) => Promise<MotionAnswer>;
  vote: (id: string, ballot: Ballot) => Promise<MotionAnswer>;
}

/** An authority's key file, with a client that reads motions and sends votes. */
export interface SigningSession extends MotionClient {
  authority: string;
  signer: Signer;
}

export interface SigningOptions extends PassphraseOptions {
  key: string;
  data: string;
  url?: string;
  ledger?: string;
  json?: boolean;
}

export function withSigningOptions(command: Command): Command {
  return command
    .requiredOption("--key <file>", "your private key, as holdfast init --starter or keygen made it")
    .addOption(passphraseOption())
    .addOption(new Option("--url <url>", "a running server, in place of --data").argParser(parsePublicUrl))
    .addOption(dataOption())
    .option("--ledger <digest>", "sign only for the ledger with this founding digest")
    .option("--json", "print the motion as JSON");
}

export async function withSigningSession(
  options: SigningOptions,
  work: (session: SigningSession) => Promise<void>,
): Promise<void> {
  const signer = signerFromPem(await openKeyFile(options.key, options));
  const identify = ({ policy, ledger }: Pick<MotionClient, "policy" | "ledger">): string => {
    if (options.ledger !== undefined && options.ledger !== ledger) {
      throw new HoldfastError("forbidden", `This is the ledger ${ledger}, not the one that --ledger names.`);
    }
    const authority = authorityHolding(policy, signer.publicKey);
    if (authority === undefined)
      throw new HoldfastError("not_eligible", `${options.key} is the key of no authority of this ledger.`);
    return authority;
  };
  if (options.url !== undefined) {
    const client = await remoteMotionClient(options.url, signer);
    return work({ ...client, signer, authority: identify(client) });
  }
  const [{ submitMotion }, { readInFull }, { castVote, withdrawMotion }] = await Promise.all([
    import("../../services/motions/propose-motion.ts"),
    import("../../services/motions/read-in-full.ts"),
    import("../../services/motions/cast-vote.ts"),
  ]);
  return withUpgradedLedger(options, (opened) => {
    const { ledger, version, policy } = opened.head.governance;
    const authority = identify({ ledger, policy });
    return work({
      ledger,
      version,
      policy,
      signer,
      authority,
      propose: async (request) => (await submitMotion(opened, { person: authority }, request)).motion,
      read: (id) => readInFull(opened, id, { isAuthority: true }),
      withdraw: (id) => withdrawMotion(opened, id, { person: authority }),
      vote: (id, ballot) => castVote(opened, id, ballot),
    });
  });
}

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
async function remoteMotionClient(origin: string, signer: Signer): Promise<MotionClient> {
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
