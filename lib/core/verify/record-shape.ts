import { isEd25519Key } from "../crypto/signature.ts";
import type { ExceptionBody, MotionBody, RecoveryBody } from "../records/motion.ts";
import { LAPTOP_NAME, TOKEN_HASH } from "../records/enrolment.ts";
import { DISPOSITIONS, GOVERNANCE_CHAIN, type LedgerRecord, OVERSIGHT_CHAIN } from "../records/record.ts";
import { type LostGovernance, type Place, RECORD_VERSION } from "../records/record.ts";
import type { Ground } from "../records/standing.ts";
import { anyObject, byKind, count, either, flag, hash, like, listOf, type Members, object } from "./shape-parts.ts";
import { number, oneOf, optional, type Shape, such, text, time } from "./shape-parts.ts";
import { id, pseudonym, STEP_MEMBERS } from "./step-shape.ts";

type Kind = LedgerRecord["kind"];
type Own<Of extends Kind> = Omit<Extract<LedgerRecord, { kind: Of }>, keyof Place | "kind">;

function record<Of extends Kind>(chain: Shape, members: Members<Own<Of>>): Shape {
  const place: Members<Place> = { v: oneOf(RECORD_VERSION), index: count, time, chain, prev: hash };
  return object<object>({ ...place, kind: text, ...members });
}

const governance = oneOf(GOVERNANCE_CHAIN);
const oversight = oneOf(OVERSIGHT_CHAIN);
const eitherChain = either(governance, id);
const proposer = either(object({ agent: id }), object({ person: id }));
const byPerson = { person: optional(id), text: optional(hash), clock: optional(time) };
const recovery = { kind: text, checkpoint: text, nonce: like(/^[0-9a-f]{32}$/) };

const holdTarget = either(object({ trajectory: id }), object({ subject: pseudonym }), object({ agent: id }));

const credential = { agent: id, key: text, token: like(TOKEN_HASH), signature: text, proof: text };

const undone = object<{ version?: number; erased: string[] }>({ version: optional(count), erased: listOf(id) });

const ground = object<Ground>({
  code: oneOf("uncertain", "reserved", "forbidden", "unmet"),
  rule: optional(text),
  ofTask: optional(oneOf(true)),
  roles: optional(listOf(text)),
  about: optional(listOf(text)),
  limits: optional(
    listOf(object({ arg: text, is: oneOf("at most", "at least", "exactly"), value: either(text, number, flag) })),
  ),
});

const exception = object<ExceptionBody>({
  kind: oneOf("exception"),
  trajectory: id,
  step: id,
  agent: id,
  action: hash,
  grounds: optional(listOf(ground)),
  owner: optional(id),
  likeness: optional(hash),
  similar: optional(text),
  project: optional(text),
});

const standing = either(
  object({ reach: oneOf("trajectory"), similar: text, until: time }),
  object({ reach: oneOf("project"), similar: text, until: time, project: text }),
);

const body = byKind<MotionBody["kind"]>({
  amendment: object({ kind: text, patch: anyObject }),
  revocation: object({
    kind: text,
    target: either(
      object({ agent: id }),
      object({ trajectory: id, grant: id }),
      object({ all: oneOf(true) }),
      object({ rule: id }),
    ),
  }),
  exception,
  release: object({ kind: text, hold: id }),
  erasure: either(object({ kind: text, trajectory: id }), object({ kind: text, subject: pseudonym })),
  recovery: either(
    object<RecoveryBody & { cause: "rollback" }>({
      ...recovery,
      cause: oneOf("rollback"),
      revoke: listOf(id),
      end: optional(listOf(id)),
      undone: optional(undone),
    }),
    object({ ...recovery, cause: oneOf("clock"), time }),
  ),
});

export const recordShape = byKind<Kind>({
  founding: record<"founding">(governance, {
    policy: anyObject,
    gate: such((key) => typeof key === "string" && isEd25519Key(key)),
    semantics: count,
  }),
  upgrade: record<"upgrade">(governance, { semantics: count }),
  halt: record<"halt">(governance, {
    checkpoint: text,
    lost: optional(
      object<LostGovernance>({
        version: optional(count),
        agents: optional(listOf(id)),
        enrolled: optional(listOf(id)),
        erased: optional(listOf(id)),
        holds: optional(listOf(object({ target: holdTarget, person: id }))),
        partial: optional(oneOf(true)),
      }),
    ),
  }),
  step: record<"step">(id, STEP_MEMBERS),
  fork: record<"fork">(id, {
    agent: id,
    caller: id,
    from: count,
    hashes: listOf(hash),
    head: hash,
    key: text,
    signature: text,
  }),
  redemption: record<"redemption">(id, { step: id, caller: id }),
  expiry: record<"expiry">(id, { version: count, lost: optional(oneOf(true)) }),
  hold: record<"hold">(governance, {
    target: holdTarget,
    person: id,
    text: hash,
    clock: optional(time),
  }),
  motion: record<"motion">(eitherChain, {
    id,
    body,
    proposer,
    version: count,
    text: optional(hash),
    digest: hash,
    clock: optional(time),
  }),
  vote: record<"vote">(eitherChain, {
    motion: id,
    authority: id,
    vote: oneOf("approve", "reject"),
    standing: optional(standing),
    text: optional(hash),
    key: text,
    signature: text,
    outcome: oneOf("open", "ratified", "rejected"),
    erases: optional(listOf(id)),
  }),
  withdrawal: record<"withdrawal">(eitherChain, { motion: id, by: proposer }),
  standing: record<"standing">(eitherChain, {
    motion: object({ id, version: count, body: exception, proposer: object({ agent: id }) }),
    approvals: listOf(object({ authority: id, standing, key: text, signature: text })),
  }),
  retraction: record<"retraction">(eitherChain, { motion: id, person: id }),
  enrolment: record<"enrolment">(governance, {
    ...credential,
    person: id,
    role: id,
    name: optional(like(LAPTOP_NAME)),
    resumes: optional(id),
    until: time,
    signer: text,
    handover: optional(text),
  }),
  renewal: record<"renewal">(governance, { ...credential, serial: count }),
  unenrolment: record<"unenrolment">(governance, { agent: id, person: optional(id), signature: optional(text) }),
  disposition: record<"disposition">(oversight, {
    ...byPerson,
    disposition: oneOf(...DISPOSITIONS),
    steps: listOf(count),
  }),
  reveal: record<"reveal">(oversight, { ...byPerson, step: count, label: text }),
  lookup: record<"lookup">(oversight, { ...byPerson, subject: optional(pseudonym), agent: optional(id) }),
  comment: record<"comment">(oversight, { ...byPerson, motion: id }),
  export: record<"export">(oversight, { ...byPerson, format: text, selection: anyObject, content: flag }),
  date: record<"date">(oversight, { ...byPerson, since: time }),
  invite: record<"invite">(oversight, {
    ...byPerson,
    invited: id,
    stage: oneOf("issued", "accepted", "withdrawn"),
    motion: optional(id),
    replaces: optional(oneOf(true)),
    founding: optional(oneOf(true)),
  }),
});
