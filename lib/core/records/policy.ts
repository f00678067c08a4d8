import type { Duration } from "./names.ts";
import type { Trigger } from "./rule-map.ts";
import type { Scope } from "./scope.ts";

export const DRIFT_MODES = ["memory", "authority", "flow", "accountability", "utility"] as const;
export type DriftMode = (typeof DRIFT_MODES)[number];

export const RULE_KINDS = ["mandatory", "defeasible", "escalation"] as const;
export type RuleKind = (typeof RULE_KINDS)[number];

/** A rule without its prose: all that a decision reads. */
export interface RuleLogic {
  forbid?: Trigger;
  permit?: Trigger;
  when?: Trigger;
  needs?: string;
  kind?: RuleKind;
  priority?: number;
  until?: string;
  agents?: string[];
  projects?: string[];
  drift?: DriftMode;
  /** For an escalation: how many people it takes, who alone may answer, and whether the agent's owner may too. */
  approvals?: number;
  approvers?: string[];
  ownerApproves?: boolean;
}

export interface Rule extends RuleLogic {
  /** A rule whose condition is a map may leave it out. Read it with `ruleText`. */
  text?: string;
}

export function triggerOf({ forbid, permit, when }: RuleLogic): Trigger | undefined {
  return forbid ?? permit ?? when;
}

/** Who may learn a label, and how often. Without `allow`, nobody may. */
export interface LabelTerms {
  allow?: string[];
  budget?: number;
}

export interface PolicyLabel extends LabelTerms {
  patterns?: string[];
  paths?: string[];
  /** Expressions for stand-ins. A match of `patterns` that one of them matches whole does not count. */
  samples?: string[];
  /** Files that `paths` would take in, and that do not count. */
  except?: string[];
  /** Its files are matched as by a rule map with `named`, and by commands that range over the whole project. */
  named?: boolean;
}

/** Only a task may hold values and facts: the policy stays on the ledger for ever. */
export interface TaskLabel extends Omit<PolicyLabel, "samples" | "except" | "named"> {
  values?: (string | number)[];
  facts?: string[];
}

export interface Role {
  scope: Scope;
  /** Its commands may run confined where their effect is uncertain. */
  confine?: boolean;
  /** An agent's owner may answer for its commands whose effect is uncertain. */
  ownerApproves?: boolean;
}

export interface Agent {
  role: string;
  owner?: string;
  team?: string;
  opensTasks?: boolean;
  mode?: "enforce" | "observe";
  tokens?: string[];
  keys?: string[];
}

export interface Authority {
  name?: string;
  keys: string[];
}

export type Access = "viewer" | "reviewer" | "approver" | "auditor";

export interface Person {
  name?: string;
  access: Access;
  /** They sign in with these, and sign exceptions and enrolments. These never sign for an authority. */
  keys?: string[];
  until?: string;
  /** With these, they see only the agents of these teams, and their own. */
  teams?: string[];
  /** With this, they see only what was recorded from `from` up to but not including `to`. */
  period?: { from: string; to: string };
}

/** How long a trajectory's content is kept, from its last step. */
export interface Retention {
  /** No erasure before this. */
  min?: Duration;
  /** After this the gate erases it. */
  max?: Duration;
}

/** Who may add agents of one role without an amendment. */
export interface Enrolment {
  who: string[] | "everyone";
  /** How long a credential lasts before it must be renewed. */
  lifetime?: Duration;
  /** How many such agents one person may have. */
  most?: number;
}

export interface Ratification {
  quorum: number;
  exceptionQuorum: number;
  expires: Duration;
  selfApproval: boolean;
}

/** The arguments of a tool that are paths, shell commands or URLs. A dotted name reaches into nested arguments. */
export type ToolMap = Partial<Record<"read" | "write" | "delete" | "run" | "fetch", string[]>>;

/** The policy as people wrote it. Defaults are applied when it is read, never stored. */
export interface Policy {
  name?: string;
  authorities?: Record<string, Authority>;
  people?: Record<string, Person>;
  ratification?: Partial<Ratification>;
  retention?: Retention;
  roles?: Record<string, Role>;
  agents?: Record<string, Agent>;
  /** By role. */
  enrolment?: Record<string, Enrolment>;
  tools?: Record<string, ToolMap>;
  labels?: Record<string, PolicyLabel>;
  combinations?: Record<string, { labels: string[]; max: number }>;
  rules?: Record<string, Rule>;
  /** `key` succeeds the gate's key of the founding record. `semantics`, which stored policies may hold, has no effect. */
  gate?: { key?: string; semantics?: number };
}

/** The sections that an agent must have seen. A change to any of them makes its state token stale. */
export const RULE_SECTIONS = ["roles", "tools", "labels", "combinations", "rules"] as const;

export function authorityHolding(policy: Policy, key: string): string | undefined {
  return Object.entries(policy.authorities ?? {}).find(([, { keys }]) => keys.includes(key))?.[0];
}

export function ratificationOf(policy: Policy): Ratification {
  return { quorum: 2, exceptionQuorum: 1, expires: "7d", selfApproval: false, ...policy.ratification };
}
