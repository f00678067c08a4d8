import type { Judgement } from "./decision.ts";
import type { Effect, HandoffScore } from "./effect.ts";
import type { EnrolmentTerms, RenewalRequest } from "./enrolment.ts";
import type { JsonObject } from "./json.ts";
import type { MotionBody, Proposer, VoteChoice } from "./motion.ts";
import type { LabelTerms, Policy, RuleLogic } from "./policy.ts";
import type { Scope } from "./scope.ts";
import type { StandingTerms } from "./standing.ts";
import type { GrantLimits } from "./step.ts";

export const RECORD_VERSION = 1;

/** No id starts with `#`, so these never collide with a trajectory's chain. */
export const GOVERNANCE_CHAIN = "#governance";
export const OVERSIGHT_CHAIN = "#oversight";

/** Where a record stands in the ledger and in its chain. */
export interface Place {
  v: typeof RECORD_VERSION;
  index: number;
  /** ISO 8601 in UTC, with milliseconds. */
  time: string;
  chain: string;
  prev: string;
}

export interface FoundingRecord extends Place {
  kind: "founding";
  policy: Policy;
  gate: string;
  semantics: number;
}

/** From here on, records have the meaning of a later semantics version. */
export interface UpgradeRecord extends Place {
  kind: "upgrade";
  semantics: number;
}

/** What governance had settled in records that are gone, as far as the data folder remembers. */
export interface LostGovernance {
  /** The policy version that was in force, where it was another policy. */
  version?: number;
  /** Agents that were stopped, revoked or removed, and that the records left would admit. */
  agents?: string[];
  /** Enrolled agents that had ended or replaced their credential, and whose earlier one would work again. */
  enrolled?: string[];
  /** Trajectories that motions had erased. The halt erases them again. */
  erased?: string[];
  /** Holds that stood. The halt places them again. */
  holds?: Pick<HoldRecord, "target" | "person">[];
  /** The folder knew only of those erasures, and not what else was lost. */
  partial?: true;
}

/** The gate found a checkpoint of its own that the ledger does not hold. No step is recorded until a recovery. */
export interface HaltRecord extends Place {
  kind: "halt";
  checkpoint: string;
  /** Absent where only the checkpoint is known. */
  lost?: LostGovernance;
}

/**
 * A command's clock never moves the ledger's time. Where it was later, it is noted here, for people to read, and for a
 * motion's deadline and an import's age to count from.
 */
export interface CommandClock {
  clock?: string;
}

/** How a step reached the ledger. Only `gate` can be enforced. `events` is signed by its agent, and `gate` may be. */
export type StepSource = "gate" | "events" | "spans" | "import";

/** The memory entry that a read relied on, with the terms of the task labels that it brings along. */
export interface EntryReference {
  chain: string;
  index: number;
  labels?: Record<string, LabelTerms[]>;
}

/** The fields of an action that are structure rather than content. */
export interface StepTerms extends GrantLimits {
  reserved?: Scope;
  labels?: Record<string, LabelTerms>;
  rules?: Record<string, RuleLogic>;
  group?: string;
  project?: string;
  /** A random pseudonym, which the tasks of one subject share. */
  subject?: string;
  to?: string;
  key?: string;
  permits?: Scope;
  source?: string;
  entry?: EntryReference;
  of?: string;
  ok?: boolean;
  utility?: number;
}

export interface BatchSignature {
  head: string;
  key: string;
  signature: string;
}

/** A signed event's place in its agent's chain. The last event of a batch carries the signature. */
export interface EventProof extends Partial<BatchSignature> {
  position: number;
  hash: string;
}

/** An agent's signature on a step that it sent to the gate. */
export interface StepProof {
  key: string;
  /** H(nonce ‖ JCS(action)), with the agent's nonce. */
  action: string;
  signature: string;
}

/** All that is known of a step before it is judged. */
export interface StepFacts {
  id: string;
  agent: string;
  source: StepSource;
  /** The listed agent whose token or key vouched for the step. */
  caller?: string;
  /** H(salt ‖ JCS(action)). */
  action: string;
  effect: Effect;
  terms?: StepTerms;
  grant?: string;
  evidence?: string[];
  /** The version of the rules that the step's state token was issued under. */
  presented?: number;
  exception?: string;
  /** H(salt ‖ JCS([action without `worktrees`, effect])), for an action on a disk that needs an approval. */
  likeness?: string;
  handoff?: HandoffScore;
  event?: EventProof;
  signed?: StepProof;
}

export interface StepRecord extends Place, CommandClock, StepFacts, Judgement {
  kind: "step";
  enforced: boolean;
  /** The governance chain's root, and the policy version there. */
  governance: string;
  version: number;
  /** The salted hash of the action as redacted: the only one that its receipt redeems. */
  passed?: string;
  /** The salted hash of where the gate found labels, which is kept in the payload. */
  notes?: string;
  /** The exception motion that an escalation waits for. */
  motion?: string;
  /** The open exceptions, of any trajectory, because of which it was blocked and not escalated. */
  waiting?: string[];
}

/** A second signed history for an agent's event chain. */
export interface ForkRecord extends Place, BatchSignature {
  kind: "fork";
  agent: string;
  caller: string;
  from: number;
  hashes: string[];
}

export interface RedemptionRecord extends Place {
  kind: "redemption";
  step: string;
  caller: string;
}

/** The policy's `retention.max` erases the trajectory whose chain this is on. */
export interface ExpiryRecord extends Place {
  kind: "expiry";
  /** The policy version in force. */
  version: number;
  /** It repeats an expiry that a rollback lost, whatever the policy now says. */
  lost?: true;
}

/** `subject` is a pseudonym. */
export type HoldTarget = { trajectory: string } | { subject: string } | { agent: string };

/** Nothing that it covers is erased until a motion releases it. */
export interface HoldRecord extends Place, CommandClock {
  kind: "hold";
  target: HoldTarget;
  person: string;
  /** H(salt ‖ JCS(reason)). */
  text: string;
}

export interface MotionRecord extends Place, CommandClock {
  kind: "motion";
  id: string;
  body: MotionBody;
  proposer: Proposer;
  version: number;
  /** H(salt ‖ JCS(text)). The gate's own exception motions have no text. */
  text?: string;
  digest: string;
}

export interface VoteRecord extends Place {
  kind: "vote";
  motion: string;
  /** On an exception, anybody who may answer it. */
  authority: string;
  vote: VoteChoice;
  standing?: StandingTerms;
  /** H(salt ‖ JCS(reason)), for a no with a reason. */
  text?: string;
  key: string;
  signature: string;
  /** The motion's status after this vote. */
  outcome: "open" | "ratified" | "rejected";
  /** On the vote that ratifies a subject's erasure: all its trajectories, sorted. The gate adds it, and no voter signs it. */
  erases?: string[];
}

export interface WithdrawalRecord extends Place {
  kind: "withdrawal";
  motion: string;
  by: Proposer;
}

/**
 * Follows the vote that ratified an exception with terms. One for a project is on the governance chain, where every
 * step sees it.
 */
export interface StandingRecord extends Place {
  kind: "standing";
  /** All that its digest covers. */
  motion: Pick<MotionRecord, "id" | "version" | "body" | "proposer">;
  approvals: Required<Pick<VoteRecord, "authority" | "standing" | "key" | "signature">>[];
}

/** Takes a standing approval back, in the chain that holds it. */
export interface RetractionRecord extends Place {
  kind: "retraction";
  motion: string;
  person: string;
}

/** A person adds an agent, or gives an earlier one the credential of a new login. */
export interface EnrolmentRecord extends Place, EnrolmentTerms {
  kind: "enrolment";
  agent: string;
  /** The person's key, and its signature over the terms. */
  signer: string;
  signature: string;
  /** By the agent's new key. */
  proof: string;
  /** With `resumes`: by the agent's earlier key. */
  handover?: string;
}

export interface RenewalRecord extends Place, RenewalRequest {
  kind: "renewal";
}

/** Either a signed-in person ended the agent, or its own key did. */
export interface UnenrolmentRecord extends Place {
  kind: "unenrolment";
  agent: string;
  person?: string;
  signature?: string;
}

export const DISPOSITIONS = ["correct_block", "false_alarm", "incident"] as const;
export type Disposition = (typeof DISPOSITIONS)[number];

/** What a signed-in person did. `steps` are record indexes. */
export type OversightAct =
  | { kind: "disposition"; disposition: Disposition; steps: number[] }
  | { kind: "reveal"; step: number; label: string }
  | { kind: "comment"; motion: string }
  | { kind: "export"; format: string; selection: JsonObject; content: boolean }
  /** An authority says that this record's time is true. `since` is the last one that the gate had reason to trust. */
  | { kind: "date"; since: string }
  | LookupAct
  | InviteAct;

/** The `format` of an export of all that is held on one subject. */
export const SUBJECT_FORMAT = "subject";

/** Somebody asked whether a subject is known. */
export interface LookupAct {
  kind: "lookup";
  /** The pseudonym that they found. */
  subject?: string;
  /** An agent asks by proposing the subject's erasure. */
  agent?: string;
}

/** An invite that a person makes, in the dashboard, lets nobody in: its link only proposes a passkey. */
export interface InviteAct {
  kind: "invite";
  invited: string;
  stage: "issued" | "accepted" | "withdrawn";
  /** They had a sign-in, which this ends. */
  replaces?: true;
  /** A founding link asked, and not the command line. */
  founding?: true;
  /** The motion that the use of a person's invite opened. */
  motion?: string;
}

export type OversightRecord = Place &
  CommandClock &
  OversightAct & {
    /** Absent when the operator acted from the command line. */
    person?: string;
    /** H(salt ‖ JCS(note)). */
    text?: string;
  };

export type LedgerRecord =
  | FoundingRecord
  | UpgradeRecord
  | HaltRecord
  | StepRecord
  | ForkRecord
  | RedemptionRecord
  | ExpiryRecord
  | HoldRecord
  | MotionRecord
  | VoteRecord
  | WithdrawalRecord
  | StandingRecord
  | RetractionRecord
  | EnrolmentRecord
  | RenewalRecord
  | UnenrolmentRecord
  | OversightRecord;

export function isTrajectoryChain(chain: string): boolean {
  return !chain.startsWith("#");
}
