import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import type { Signer } from "../../core/crypto/signature.ts";
import type { Ballot } from "../../authoring/ballot.ts";
import { HoldfastError, messageOf, type ErrorCode } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { MotionRequest } from "../../gate/schemas/motion.ts";
import type { HoldRequest } from "../../gate/schemas/retention.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seenBy } from "../../ledger/sight/seen-by.ts";
import { requestProof } from "../../server/api/request-proof.ts";
import type { DryRun } from "../../services/motions/dry-run.ts";
import type { MotionAnswer } from "../../services/motions/locate-motion.ts";
import type { MotionDraft } from "../../services/motions/preview-draft.ts";
import type { Caller } from "../../services/motions/propose-motion.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import type { Comparison, Copy } from "../../services/policy/compare-copy.ts";
import type { PersonsRequests } from "../../services/requests/list-for-person.ts";
import type { ClockJump } from "../../services/retention/confirm-date.ts";
import type { PlacedHold } from "../../services/retention/place-hold.ts";
import type { RetentionView } from "../../services/retention/read-retention.ts";

/** A ledger's motions, in a data folder or behind a URL. */
export interface MotionClient {
  ledger: string;
  version: number;
  policy: Policy;
  propose: (request: MotionRequest) => Promise<MotionAnswer>;
  read: (id: string) => Promise<FullAnswer>;
  reveal: (id: string) => Promise<Pick<MotionAnswer, "body">>;
  withdraw: (id: string) => Promise<MotionAnswer>;
  vote: (id: string, ballot: Ballot) => Promise<MotionAnswer>;
  requests: (agent?: string) => Promise<PersonsRequests>;
  takeBack: (id: string) => Promise<MotionAnswer>;
  retention: () => Promise<RetentionView>;
  hold: (request: HoldRequest) => Promise<PlacedHold>;
  confirmDate: (date: string) => Promise<ClockJump>;
  receipt: (id: string) => Promise<string>;
  compare: (copy: Copy) => Promise<Comparison>;
  dryRun: (draft: MotionDraft) => Promise<DryRun>;
}

export function assertLedger(ledger: string, options: { ledger?: string }): void {
  if (options.ledger === undefined || options.ledger === ledger) return;
  throw new HoldfastError("forbidden", `This is the ledger ${ledger}, not the one that --ledger names.`);
}

/** Whoever can open the data folder may read all of it. Only a `caller` may propose. */
export async function localMotionClient(opened: Ledger, caller: Caller | undefined): Promise<MotionClient> {
  const [{ proposerOf, submitMotion }, { readInFull }, { castVote, withdrawMotion }] = await Promise.all([
    import("../../services/motions/propose-motion.ts"),
    import("../../services/motions/read-in-full.ts"),
    import("../../services/motions/cast-vote.ts"),
  ]);
  const { governance } = opened.head;
  const { ledger, version, policy } = governance;
  function named(): Caller {
    if (caller) return caller;
    throw new HoldfastError("unauthenticated", "Say who proposes, with --key FILE or an agent's HOLDFAST_TOKEN.");
  }
  function person(): string {
    if (caller && "person" in caller) return caller.person;
    throw new HoldfastError("unauthenticated", "Say who you are, with --key FILE.");
  }
  return {
    ledger,
    version,
    policy,
    propose: async (request) => (await submitMotion(opened, named(), request)).motion,
    read: (id) => readInFull(opened, id, named()),
    withdraw: (id) => withdrawMotion(opened, id, named()),
    vote: (id, ballot) => castVote(opened, id, ballot),
    async requests(agent): Promise<PersonsRequests> {
      const { listForPerson } = await import("../../services/requests/list-for-person.ts");
      return listForPerson(opened, { viewer: person(), agent });
    },
    async reveal(id): Promise<Pick<MotionAnswer, "body">> {
      const { revealToSign } = await import("../../services/requests/reveal-to-sign.ts");
      return revealToSign(opened, { id, person: person() });
    },
    async takeBack(id): Promise<MotionAnswer> {
      await (await import("../../services/approvals/retract-approval.ts")).retractApproval(opened, id, person());
      return readInFull(opened, id);
    },
    retention: async () =>
      (await import("../../services/retention/read-retention.ts")).readRetention(seenBy(opened, person())),
    hold: async (request) =>
      (await import("../../services/retention/place-hold.ts")).placeHold(seenBy(opened, person()), person(), request),
    confirmDate: async (date) =>
      (await import("../../services/retention/confirm-date.ts")).confirmDate(opened, { person: person(), date }),
    receipt: async (id) => (await import("../../services/subjects/make-receipt.ts")).makeReceipt(opened, id),
    async compare(copy): Promise<Comparison> {
      const { compareCopy } = await import("../../services/policy/compare-copy.ts");
      return compareCopy(opened, caller && proposerOf(caller, governance), copy);
    },
    dryRun: async (draft) => (await import("../../services/motions/dry-run.ts")).dryRun(opened, draft, undefined),
  };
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

export async function remoteCaller(
  origin: string,
  credential: Signer | { token: string },
): Promise<{ ledger: string; call: <Answer>(path: string, payload?: unknown) => Promise<Answer> }> {
  const ledger = parseCheckpoint(await exchange(`${origin}/checkpoint`)).origin.replace(/^holdfast\//, "");
  async function call<Answer>(path: string, payload?: unknown): Promise<Answer> {
    const [method, body] = payload === undefined ? ["GET", undefined] : ["POST", JSON.stringify(payload)];
    const authorization =
      "token" in credential
        ? `Bearer ${credential.token}`
        : requestProof({ ledger, method, path, body: body ?? "" }, credential, Math.floor(Date.now() / 1000));
    const headers = { authorization, "content-type": "application/json" };
    return parse<Answer>(origin + path, await exchange(origin + path, { method, headers, body }));
  }
  return { ledger, call };
}

/** Nothing that the server says is trusted with a signature: see `checkedDigest`. */
export async function remoteMotionClient(
  origin: string,
  credential: Signer | { token: string },
): Promise<MotionClient> {
  const { ledger, call } = await remoteCaller(origin, credential);
  const { version, policy } = await call<Pick<MotionClient, "version" | "policy">>("/api/v1/policy");
  return {
    ledger,
    version,
    policy,
    propose: (request) => call("/api/v1/motions", request),
    read: (id) => call(`/api/v1/motions/${encodeURIComponent(id)}`),
    reveal: (id) => call(`/api/v1/motions/${encodeURIComponent(id)}/reveal`, {}),
    withdraw: (id) => call(`/api/v1/motions/${encodeURIComponent(id)}/withdrawal`, {}),
    vote: (id, ballot) => call(`/api/v1/motions/${encodeURIComponent(id)}/votes`, ballot),
    requests: (agent) => call(`/api/v1/requests${agent === undefined ? "" : `?${new URLSearchParams({ agent })}`}`),
    takeBack: (id) => call(`/api/v1/motions/${encodeURIComponent(id)}/retraction`, {}),
    retention: () => call("/api/v1/retention"),
    hold: (request) => call("/api/v1/holds", request),
    confirmDate: (date) => call("/api/v1/retention/date", { date }),
    receipt: async (id) => (await call<{ text: string }>(`/api/v1/motions/${encodeURIComponent(id)}/receipt`)).text,
    compare: (copy) => call("/api/v1/policy/comparisons", copy),
    dryRun: (draft) => call("/api/v1/previews", draft),
  };
}
