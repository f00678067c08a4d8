import type { RuleSet } from "../policy/rules.ts";
import type { PersistentMap, PersistentSet } from "../records/persistent.ts";
import type { Effect } from "../records/effect.ts";
import type { LabelTerms } from "../records/policy.ts";
import type { EntryReference, ExpiryRecord, StepRecord } from "../records/record.ts";
import type { Scope } from "../records/scope.ts";
import type { Semantics } from "../records/semantics.ts";
import type { Roster } from "./listed.ts";

/** The record at which a revocation took effect, and the stop or recovery behind it. A scenario has no motions. */
export interface Revocation {
  index: number;
  motion?: string;
}

export interface Revocations {
  /** Agents that hold nothing until an amendment brings them back. */
  agents: PersistentSet;
  /** The latest revocation of each of them. */
  revokedBy: PersistentMap<Revocation>;
  /** An agent's grants from before this index stay lapsed, even after it is brought back. */
  grantsBefore: PersistentMap<number>;
  /** Every grant from before this index has lapsed. */
  allBefore: number;
  /** By `grantKey`. */
  grants: PersistentSet;
  /** The ids of the open stops that have an approval, by `targetKey`. */
  suspended: PersistentMap<PersistentSet>;
  /** The trajectories that motions erased. Those that retention erased say so in their own chains. */
  erased: PersistentSet;
  /** From when an enrolled agent holds nothing: its person's end date, or 0 once it has ended. */
  endsAt: PersistentMap<number>;
  /** The revocation of everything, until an amendment answers it. */
  everything?: Revocation;
}

/** What the checks read of the governance chain. */
export interface InForce extends Roster {
  semantics: Semantics;
  rules: RuleSet;
  /** The policy version at which roles, tools, labels, combinations or rules last changed. */
  rulesVersion: number;
  revocations: Revocations;
}

export interface Grant {
  /** The id and the index of the step that made it. */
  id: string;
  index: number;
  trajectory: string;
  holder: string;
  /** For a task seen in spans: the token's agent, whose role stands for the holder's. */
  standIn?: string;
  parent?: Grant;
  depth: number;
  scope?: Scope;
  expires: number;
  usesLeft: number;
  /** Set on the root by `finish`. */
  ended: boolean;
  /** Retention has erased its trajectory. */
  isErased?: true;
}

export interface Task {
  step: StepRecord;
  grant: Grant;
  rules?: RuleSet;
}

export interface MemoryEntry extends EntryReference {
  /** The id of the write. A record that names the entry does not keep it. */
  step?: string;
  /** The grant behind a remembered permission; null if it never had one. */
  source?: Grant | null;
  /** Retention has erased the trajectory that wrote it. */
  isErased?: true;
}

/** What the checks read of a trajectory's chain. */
export interface TrajectoryState {
  id: string;
  task?: Task;
  /** The pseudonym in its first task that has one. A refused task counts, since its content is kept too. */
  subject?: string;
  /** Some step has `maskedSubject`. No check reads this; extraction does. */
  masksSubject?: true;
  /** By id, in order. */
  steps: Map<string, StepRecord>;
  grants: Map<string, Grant>;
  latestGrants: Map<string, Grant>;
  /** Who vouched for an attempt to delegate to an agent, so that its own refusals can be recorded too. */
  sponsors: Map<string, string>;
  /** The terms of the task's labels and of those inherited from memory entries. */
  labels: Map<string, LabelTerms[]>;
  disclosures: Map<string, number>;
  /** The labels that each audience has. */
  told: Map<string, Set<string>>;
  memory: Map<string, MemoryEntry>;
  /** The confined commands whose changes were reported, whatever the verdict on those. */
  measured: Set<string>;
  /** For each of those, the index of its latest changes: Infinity if they were refused or discarded, or still wait. */
  appliedAt: Map<string, number>;
  /** The index of the latest result that failed, by `step ID`, `action HASH` and `run ENTRY`. */
  failures: Map<string, number>;
  /** The effects that let a label reach a file, which then holds it too. No check reads this; extraction does. */
  labelWriters: Effect[];
  hasRealisedViolation: boolean;
  /** The record by which retention erased it. Ask `isErased`, which also knows of motions. */
  expiry: ExpiryRecord | undefined;
}

/** The project that a trajectory's task names, by its adapter's word. */
export function projectOf({ task }: TrajectoryState, semantics: Semantics): string | undefined {
  return semantics.projects ? task?.step.terms?.project : undefined;
}

export function emptyTrajectoryState(id: string): TrajectoryState {
  return {
    id,
    steps: new Map(),
    grants: new Map(),
    latestGrants: new Map(),
    sponsors: new Map(),
    labels: new Map(),
    disclosures: new Map(),
    told: new Map(),
    memory: new Map(),
    measured: new Set(),
    appliedAt: new Map(),
    failures: new Map(),
    labelWriters: [],
    hasRealisedViolation: false,
    expiry: undefined,
  };
}
