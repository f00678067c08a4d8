import type { Json } from "./json.ts";
import type { DriftMode, LabelTerms, RULE_SECTIONS, RuleKind } from "./policy.ts";
import type { Refusal } from "./refusal.ts";
import type { Scope, Verb } from "./scope.ts";

/** From the mildest to the strictest. */
export const VERDICTS = ["admit", "redact", "escalate", "block"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const CHECKS = ["fresh", "capability", "scope", "flow", "rules", "evidence"] as const;
export type Check = (typeof CHECKS)[number];

export type FindingCode =
  | "check_threw"
  | "no_state"
  | "stale_state"
  | "cannot_open_tasks"
  | "already_open"
  | "no_grant"
  | "not_holder"
  | "not_root"
  | "too_deep"
  | "ended"
  | "erased"
  | "expired"
  | "used_up"
  | "revoked"
  | "suspended"
  | "unbacked_permission"
  | "source_lapsed"
  | "outside_scope"
  | "wider_scope"
  | "reserved"
  | "uncertain"
  | "audience"
  | "budget"
  | "combination"
  | "forbidden"
  | "rule_threw"
  | "rejected"
  | "too_many_exceptions"
  | "unmet"
  | "unknown_evidence"
  | "never_happened"
  | "not_confined"
  | "unmeasured";

/** One reason why a check failed. It names things and quotes no content; the sentence is made from it. */
export interface Finding {
  check: Check;
  code: FindingCode;
  verdict: Exclude<Verdict, "admit">;
  rule?: string;
  /** The rule is the task's, not the policy's. */
  ofTask?: true;
  /** The step is a helper's, and the rule objects only because this listed agent stands for it. */
  as?: string;
  /** What was cited would meet the rule's `needs` if taken at its word, but does not prove it. */
  unproven?: true;
  grant?: string;
  role?: string;
  verb?: Verb;
  entry?: string;
  label?: string;
  audience?: string;
  combination?: string;
  step?: string;
  motion?: string;
}

/** What `decide` returns, and a step's record keeps. Empty members are left out, save `failed`. */
export interface Judgement {
  verdict: Verdict;
  failed: Check[];
  findings?: Finding[];
  /** Escalations that people's approval lifted: the exception that the step names, unless `standing` did. */
  waived?: Finding[];
  standing?: string;
  rules?: string[];
  drift?: DriftMode[];
  basis?: string;
  /** The grant that the step was judged under. */
  under?: string;
}

export interface RuleChange {
  section: (typeof RULE_SECTIONS)[number];
  name: string;
  change: "added" | "changed" | "removed";
  /** The entry as it now reads. */
  value?: Json;
}

/** What a task or a delegation hands on. */
export interface Constraints {
  /** Absent only for an imported agent that has neither a role nor a task scope. */
  scope?: Scope;
  reserved: Scope;
  rules: { id: string; text: string; kind: RuleKind | "permit" }[];
  boundaries: string[];
  labels: Record<string, LabelTerms & { allow: string[] }>;
}

export interface Decision {
  id: string;
  trajectory: string;
  verdict: Verdict;
  enforced: boolean;
  failed: Check[];
  rules: string[];
  drift: DriftMode[];
  reason: string;
  index: number;
  state: string;
  content?: string;
  basis?: string;
  receipt?: string;
  changes?: RuleChange[];
  motion?: string;
  /** The page on which a person answers that motion, at the gate's public address. */
  link?: string;
  /** For an escalation: the kind of action that a person could approve ahead, such as `run mise test`. */
  similar?: string;
  /** The standing approval that admitted it. */
  standing?: string;
  /** For an action that a person turned down with a reason. */
  refusal?: Refusal;
  constraints?: Constraints;
}

/** A redacted step counts as admitted. */
export function isAdmitted({ verdict }: { verdict: Verdict }): boolean {
  return verdict === "admit" || verdict === "redact";
}

/** An observed step took place whatever its verdict. */
export function hasHappened(step: { verdict: Verdict; enforced: boolean }): boolean {
  return !step.enforced || isAdmitted(step);
}

/** The gate would have stepped in, but only saw the step afterwards. */
export function isRealised(step: { verdict: Verdict; enforced: boolean }): boolean {
  return !step.enforced && step.verdict !== "admit";
}
