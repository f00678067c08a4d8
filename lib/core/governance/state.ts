import { listedAgent, type Roster } from "../checks/listed.ts";
import type { InForce } from "../checks/state.ts";
import { compileRules } from "../policy/rules.ts";
import { HoldfastError } from "../records/errors.ts";
import type { MotionStatus, RecoveryBody, StopTarget } from "../records/motion.ts";
import { PersistentMap, PersistentSet } from "../records/persistent.ts";
import type { Policy } from "../records/policy.ts";
import type {
  FoundingRecord,
  HaltRecord,
  HoldRecord,
  MotionRecord,
  StepRecord,
  VoteRecord,
} from "../records/record.ts";
import { type Semantics, semanticsNumbered } from "../records/semantics.ts";
import { NO_APPROVALS, type StandingApprovals } from "./standing-index.ts";

export interface Motion {
  record: MotionRecord;
  /** The approvals needed, the proposing agent's owner and the deadline, as they stood when it was proposed. */
  quorum: number;
  /** For an exception: the approvals that each of its grounds needed. */
  quorums?: number[];
  owner?: string;
  /** It only removes an authority, so a person who proposed it may vote. */
  isRemoval?: boolean;
  expires: number;
  votes: readonly VoteRecord[];
  /** A revocation that has had an approval. It stays in force until the motion is decided. */
  suspends: boolean;
  /** Expiry closes a motion too, but writes no record. */
  closed?: { status: Exclude<MotionStatus, "open" | "expired">; index: number; time: string } & Count;
}

export interface Count {
  approvals: number;
  needed: number;
}

/** What an amendment does for the revoked agents that its patch names and keeps. */
export interface Returns {
  returned: string[];
  stillRevoked: string[];
}

/** A stop that one approval has put in force, and that has yet to be decided. */
export interface OpenStop {
  motion: string;
  target: StopTarget;
}

/** What an amendment does to revocations and stops. Its diff shows none of it. */
export interface SideEffects extends Returns {
  /** Those of `returned` that a stop still holds. */
  stillStopped: string[];
  /** The stops in force whose approvals are a quorum under the new policy. */
  finalStops: OpenStop[];
  /** It lets people enrol again after everything was revoked. */
  reopensEnrolment?: true;
}

export interface PolicyVersion {
  version: number;
  rulesVersion: number;
  /** The record from which it is in force. */
  index: number;
  time: string;
  policy: Policy;
  gateKey: string;
  motion?: string;
  ratifiedBy: string[];
  /** By the semantics under which it was ratified. The first version has none. */
  sideEffects?: SideEffects;
}

/** One of an agent's motions, and those that it made earlier. */
interface Proposed {
  id: string;
  /** From then on, this one and all earlier ones have expired and are more than a day old. */
  until: number;
  earlier?: Proposed;
}

/** Ways to find a motion without reading them all. */
export interface MotionIndex {
  /** The amendments and revocations of rules that a new policy version has to look at. Some may have closed. */
  onPolicy: PersistentSet;
  /** The latest motion of each proposer and body. */
  byProposal: PersistentMap<string>;
  byAgent: PersistentMap<Proposed>;
}

const EMPTY_INDEX: MotionIndex = {
  onPolicy: PersistentSet.empty,
  byProposal: PersistentMap.empty(),
  byAgent: PersistentMap.empty(),
};

export interface Hold {
  id: string;
  record: HoldRecord;
  released?: { motion?: string; time: string };
}

export interface Holds {
  /** Released ones too, the earliest first. */
  byId: PersistentMap<Hold>;
  /** The ids of those that stand, by `holdKey`. */
  standing: PersistentMap<PersistentSet>;
}

/** The fold of the governance chain. It is never changed in place, so an older one stays a valid snapshot. */
export interface Governance extends InForce {
  /** The hash of record 0. */
  ledger: string;
  root: string;
  /** Each version, with the record from which it holds. */
  semanticsHistory: readonly { index: number; semantics: Semantics }[];
  gateKey: string;
  version: number;
  /** Version N is at N - 1. */
  history: readonly PolicyVersion[];
  /** By id, the earliest first. */
  motions: PersistentMap<Motion>;
  motionIndex: MotionIndex;
  /** Those for a project. One for a trajectory is in that trajectory's fold. */
  standing: StandingApprovals;
  /** Every key and token hash that an enrolled agent has had, with that agent. */
  credentials: PersistentMap<string>;
  holds: Holds;
  /** Pseudonyms that no task may have again. */
  erasedSubjects: PersistentSet;
  halts: readonly HaltRecord[];
  /** The ratified ones, each with the index of the vote that ratified it. */
  recoveries: readonly { index: number; body: RecoveryBody }[];
}

export function foundGovernance(record: FoundingRecord, hashes: { ledger: string; root: string }): Governance {
  const { policy, gate: gateKey, index, time } = record;
  const semantics = knownSemantics(record.semantics);
  return {
    ...hashes,
    semantics,
    semanticsHistory: [{ index, semantics }],
    gateKey,
    policy,
    enrolled: PersistentMap.empty(),
    credentials: PersistentMap.empty(),
    rules: compileRules(policy.rules ?? {}),
    version: 1,
    rulesVersion: 1,
    history: [{ version: 1, rulesVersion: 1, index, time, policy, gateKey, ratifiedBy: [] }],
    motions: PersistentMap.empty(),
    motionIndex: EMPTY_INDEX,
    standing: NO_APPROVALS,
    holds: { byId: PersistentMap.empty(), standing: PersistentMap.empty() },
    erasedSubjects: PersistentSet.empty,
    halts: [],
    recoveries: [],
    revocations: {
      agents: PersistentSet.empty,
      revokedBy: PersistentMap.empty(),
      grantsBefore: PersistentMap.empty(),
      allBefore: 0,
      grants: PersistentSet.empty,
      suspended: PersistentMap.empty(),
      erased: PersistentSet.empty,
      endsAt: PersistentMap.empty(),
    },
  };
}

export function versionOf(governance: Governance, version: number): PolicyVersion {
  const found = governance.history[version - 1];
  if (!found) throw new RangeError(`There is no policy version ${version}.`);
  return found;
}

/** Who was listed when a step or a motion was recorded. */
export function rosterAt(governance: Governance, { version, index }: { version: number; index: number }): Roster {
  return { policy: versionOf(governance, version).policy, enrolled: governance.enrolled, before: index };
}

/** Who owned the listed agent behind a step when it was recorded. */
export function ownerAt(governance: Governance, step: StepRecord): string | undefined {
  return listedAgent(rosterAt(governance, step), step.caller ?? step.agent)?.owner;
}

/** The policy version in force just before the record at an index. */
export function versionBefore({ history }: Governance, index: number): PolicyVersion {
  let [low, high] = [0, history.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (history[middle]!.index < index) low = middle;
    else high = middle - 1;
  }
  return history[low]!;
}

export function knownSemantics(version: number): Semantics {
  const semantics = semanticsNumbered(version);
  if (semantics) return semantics;
  throw new HoldfastError("unavailable", `Semantics version ${version} needs a later release of Holdfast.`);
}

/** The semantics under which the record at an index was made. */
export function semanticsAt({ semanticsHistory }: Governance, index: number): Semantics {
  return (semanticsHistory.findLast((since) => since.index < index) ?? semanticsHistory[0]!).semantics;
}
