import type { ErrorCode } from "../../../core/records/errors.ts";
import type { SchemaName } from "./json-schemas.ts";

/** What a route's own entry does not say. Its path, credential and size limit come from the route. */
export interface Operation {
  id: string;
  summary: string;
  description?: string;
  /** `otlp` is OTLP's ExportTraceServiceRequest, with OTLP's own form for a refusal. */
  request?: SchemaName | "otlp";
  answer: SchemaName | "text" | "document";
  /** By status. */
  successes: Record<number, string>;
  /** Beside the refusals that any route may give. */
  refusals?: Partial<Record<ErrorCode, string>>;
}

const NO_MOTION = { not_found: "there is no such motion" };

const NO_LOGIN = { invalid: "that is no code", not_found: "no login has this code" };
const NO_AGENT = { not_found: "no such agent was enrolled", bad_signature: "the agent's present key did not sign it" };

function document(id: string, summary: string): Operation {
  return { id, summary, answer: "document", successes: { 200: "The document." } };
}

export const OPERATIONS: Record<string, Operation> = {
  "POST /api/v1/actions": {
    id: "submitStep",
    summary: "Ask before an action",
    description: "The decision is on disk before it is answered. The same step sent again gets the same answer.",
    request: "Step",
    answer: "Decision",
    successes: { 200: "The decision, whatever its verdict." },
    refusals: {
      bad_signature: "the signature is wrong, its key is not the agent's, or an enrolled agent did not sign",
      forbidden: "the token does not stand for this agent",
      conflict: "another step has this id",
    },
  },
  "POST /api/v1/plans": {
    id: "planStep",
    summary: "Learn how an action reads, before asking",
    description: "For an adapter that confines commands or looks at the disk. Nothing is decided or recorded.",
    request: "PlanRequest",
    answer: "Plan",
    successes: { 200: "What the gate reads in the action." },
    refusals: { forbidden: "the token does not stand for this agent" },
  },
  "POST /api/v1/reads": {
    id: "judgeReads",
    summary: "Learn which files an agent may not read",
    description: "For an adapter that hides them from a confined command. Nothing is recorded.",
    request: "ReadsRequest",
    answer: "ReadsAnswer",
    successes: { 200: "The files that a `file.read` would not be admitted to." },
    refusals: { forbidden: "the token does not stand for this agent" },
  },
  "POST /api/v1/events": {
    id: "submitEvents",
    summary: "Report signed events",
    description:
      "Steps that already happened, in one chain for each agent and trajectory. The signature is the credential.",
    request: "EventBatch",
    answer: "EventsAnswer",
    successes: { 200: "The batch is stored, or already was." },
    refusals: {
      bad_signature: "no key that stands for the agent signed `head`",
      broken_chain: "the events do not lead to `head`",
      gap: "earlier events are missing, and `error.expected` says where to resume",
      fork: "the agent signed another history, which is recorded",
      not_yet: "an event's grant has not arrived",
      conflict: "another step has an event's id",
    },
  },
  "POST /api/v1/receipts/redeem": {
    id: "redeemReceipt",
    summary: "Spend a receipt at the point of effect",
    description: "It succeeds once. A refusal spends nothing.",
    request: "Redemption",
    answer: "Redeemed",
    successes: { 200: "Carry the action out." },
    refusals: { conflict: "it was used or has expired, the action differs, the grant lapsed, or the rules changed" },
  },
  "GET /api/v1/policy": {
    id: "readPolicy",
    summary: "Read the policy in force",
    answer: "PolicyAnswer",
    successes: { 200: "The policy and its version." },
  },
  "POST /api/v1/policy/comparisons": {
    id: "comparePolicy",
    summary: "Ask what proposing a whole copy of the policy would undo",
    request: "Copy",
    answer: "Comparison",
    successes: { 200: "How the copy stands to the policy's history. Nothing is recorded." },
    refusals: { conflict: "`version` is not the one in force" },
  },
  "POST /api/v1/previews": {
    id: "previewMotion",
    summary: "Check a draft, and count the past verdicts that it would change",
    description: "For an agent's token, no step's content is read.",
    request: "Draft",
    answer: "Preview",
    successes: { 200: "The draft could be proposed. Nothing is recorded." },
  },
  "POST /api/v1/motions": {
    id: "proposeMotion",
    summary: "Propose a motion",
    description: "The credential fixes the proposer.",
    request: "MotionRequest",
    answer: "Motion",
    successes: { 201: "The new motion.", 200: "The same motion is already open." },
    refusals: {
      conflict:
        "the patch writes an entry that has changed since its `version`, or `retention.min` forbids the erasure",
    },
  },
  "GET /api/v1/motions/{id}": {
    id: "readMotion",
    summary: "Read a motion",
    answer: "Motion",
    successes: { 200: "The motion. An agent gets only its own motions whole, and a person only those in their sight." },
    refusals: { ...NO_MOTION, forbidden: "it is no exception, and the key is not an authority's" },
  },
  "POST /api/v1/motions/{id}/votes": {
    id: "castVote",
    summary: "Cast a signed vote",
    description: "The signature is the credential. A motion that the vote ratifies takes effect at once.",
    request: "Ballot",
    answer: "Motion",
    successes: { 200: "The motion after the vote." },
    refusals: {
      ...NO_MOTION,
      bad_signature: "no key of this authority signed the vote",
      not_eligible: "this person may not vote on it",
      already_voted: "this authority has voted",
      conflict: "it would ratify an erasure that a hold or `retention.min` stops, or another stop is in force",
      closed: "the motion is no longer open",
    },
  },
  "GET /api/v1/motions/{id}/receipt": {
    id: "getErasureReceipt",
    summary: "Get the signed receipt of a ratified erasure",
    answer: "ErasureReceipt",
    successes: { 200: "Save its text as a file, which `holdfast verify` checks offline." },
    refusals: {
      ...NO_MOTION,
      invalid: "the motion is no erasure",
      forbidden: "the caller is an agent that did not propose it",
      conflict: "the motion is not ratified",
    },
  },
  "POST /api/v1/motions/{id}/withdrawal": {
    id: "withdrawMotion",
    summary: "Withdraw a motion",
    answer: "Motion",
    successes: { 200: "The withdrawn motion." },
    refusals: {
      ...NO_MOTION,
      forbidden: "the caller did not propose it, or it is a stop in force",
      closed: "the motion is no longer open",
    },
  },
  "POST /api/v1/motions/{id}/reveal": {
    id: "revealRequest",
    summary: "Get a masked exception's body, to sign an answer",
    description: "It records a reveal of each label that hides some of the body.",
    answer: "RevealedRequest",
    successes: { 200: "The body that the digest covers." },
    refusals: {
      not_found: "no exception has this id",
      forbidden: "the caller is an agent, or a person who may not reveal",
      not_eligible: "it does not wait for this person",
      closed: "it is no longer open",
    },
  },
  "POST /api/v1/motions/{id}/retraction": {
    id: "retractApproval",
    summary: "Take a standing approval back",
    answer: "Motion",
    successes: { 200: "Its exception." },
    refusals: {
      not_found: "no exception of this id gave a standing approval",
      forbidden: "the caller is an agent, or a person who may not take it back",
      closed: "it was already taken back",
    },
  },
  "POST /api/v1/logins": {
    id: "startLogin",
    summary: "Ask to enrol a laptop",
    description: "Nothing is recorded until a person confirms it. The same request gets the same answer.",
    request: "LoginRequest",
    answer: "LoginStarted",
    successes: { 201: "The code for the person to compare, and where they confirm it." },
    refusals: {
      bad_signature: "`key` did not sign `proof`",
      forbidden: "the policy has no `enrolment`",
      conflict: "the ledger has had this key or token before",
    },
  },
  "GET /api/v1/logins/{code}": {
    id: "pollLogin",
    summary: "Learn whether a login was confirmed",
    answer: "LoginState",
    successes: { 200: "How it stands." },
    refusals: NO_LOGIN,
  },
  "GET /api/v1/logins/{code}/offer": {
    id: "readLoginOffer",
    summary: "Read what a person would sign for a login",
    description: "It takes the key of an authority or of one of the people, and no token.",
    answer: "LoginOffer",
    successes: { 200: "The terms, and the roles that are open to the key's holder." },
    refusals: NO_LOGIN,
  },
  "POST /api/v1/logins/{code}/confirmation": {
    id: "confirmLogin",
    summary: "Enrol a laptop",
    description: "The signature is the credential.",
    request: "Confirmation",
    answer: "Credential",
    successes: { 200: "The enrolled agent." },
    refusals: {
      ...NO_LOGIN,
      bad_signature: "no key of this person signed the terms",
      not_eligible: "this person may not enrol such an agent now",
      closed: "the login was denied, has expired, or was confirmed otherwise",
      conflict: "the laptop cannot go on as its earlier agent",
    },
  },
  "GET /api/v1/credential": {
    id: "readCredential",
    summary: "Learn when an enrolled agent's credential expires",
    answer: "Credential",
    successes: { 200: "The token's own credential." },
    refusals: { not_found: "the agent is one of the policy's" },
  },
  "POST /api/v1/renewals": {
    id: "renewCredential",
    summary: "Renew or rotate an enrolled agent's credential",
    description: "The signature is the credential. It is safe to send again.",
    request: "Renewal",
    answer: "Credential",
    successes: { 200: "The credential as it now is." },
    refusals: {
      ...NO_AGENT,
      unauthenticated: "the credential has expired, or the agent has ended",
      forbidden: "the agent is stopped or revoked",
      conflict: "`serial` is out of date, or the ledger has had the new key or token before",
      not_yet: "it was rotated less than an hour ago",
    },
  },
  "POST /api/v1/logouts": {
    id: "logOut",
    summary: "End an enrolled agent",
    description: "The signature is the credential.",
    request: "Logout",
    answer: "LoggedOut",
    successes: { 200: "It has ended, now or earlier." },
    refusals: NO_AGENT,
  },
  "GET /api/v1/requests": {
    id: "listRequests",
    summary: "List waiting requests and standing approvals",
    description: "It takes a person's key, and no token. `?agent=ID` narrows both lists to one listed agent.",
    answer: "Requests",
    successes: { 200: "Both lists, as the caller sees them." },
  },
  "GET /api/v1/retention": {
    id: "readRetention",
    summary: "Read the retention in force, what is due, and the holds",
    description: "It takes a person's key, and no token.",
    answer: "Retention",
    successes: { 200: "As the caller sees it." },
  },
  "POST /api/v1/holds": {
    id: "placeHold",
    summary: "Keep a trajectory, or a subject's or an agent's, from being erased",
    description: "It takes a reviewer's or an authority's key. A motion of the kind `release` ends the hold.",
    request: "HoldRequest",
    answer: "Hold",
    successes: { 200: "The hold is in force. The same request sent again gets the same hold." },
    refusals: { forbidden: "this person may not place holds", conflict: "the trajectory is erased" },
  },
  "POST /api/v1/retention/date": {
    id: "confirmDate",
    summary: "Confirm the date after the gate's clock has jumped",
    description: "It takes an authority's key.",
    request: "DateConfirmation",
    answer: "ClockJump",
    successes: { 200: "It is recorded, and retention goes on." },
    refusals: { forbidden: "this person is no authority", conflict: "the clock has not jumped, or says another date" },
  },
  "POST /v1/traces": {
    id: "submitTraces",
    summary: "Send OpenTelemetry spans",
    description: "OTLP/HTTP, as JSON or protobuf, plain or gzipped. Spans are stored before the answer, and observed.",
    request: "otlp",
    answer: "OtlpAnswer",
    successes: { 200: "The spans are stored." },
  },
  "GET /checkpoint": {
    id: "readCheckpoint",
    summary: "Read the signed checkpoint",
    answer: "text",
    successes: { 200: "A C2SP signed note that covers everything acknowledged." },
  },
  "GET /healthz": {
    id: "readHealth",
    summary: "Check that steps are being judged",
    answer: "Health",
    successes: { 200: "It is not halted, and can record." },
  },
  "GET /livez": {
    id: "readLiveness",
    summary: "Check that the server is serving",
    answer: "Health",
    successes: { 200: "It is serving, and its database answers. The gate may be halted." },
  },
  "GET /api/v1/openapi.json": document("readOpenApi", "Read this document"),
  "GET /api/v1/schemas/policy.json": document("readPolicySchema", "Read the JSON Schema of a policy"),
  "GET /api/v1/schemas/scenario.json": document("readScenarioSchema", "Read the JSON Schema of a scenario"),
};
