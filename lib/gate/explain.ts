import { ruleText } from "../drift/rule-text.ts";
import type { Finding, FindingCode } from "../core/records/decision.ts";
import { own } from "../core/records/json.ts";
import { MOST_OPEN_EXCEPTIONS } from "../core/records/motion.ts";
import type { Policy } from "../core/records/policy.ts";
import type { StepRecord } from "../core/records/record.ts";
import { isNote } from "../core/records/step.ts";
import { isFaded } from "../core/checks/drift-modes.ts";
import { MAX_DEPTH } from "../core/checks/grants.ts";
import { unreadableArgument } from "../core/checks/try-map.ts";

type Explained = Pick<StepRecord, "verdict" | "enforced" | "agent" | "effect"> & Partial<StepRecord>;

interface Subject extends Finding {
  agent: string;
  /** The listed agent that stands for it. */
  owner: string;
  /** The rule's name, with its text if it is the policy's. A task's rule text is content. */
  named: string;
  bound: string;
  uncertain: string;
  /** What is wrong with the argument that a rule's map compares. */
  unreadable?: string;
  /** Of a combination, such as "2 of born, employer, postcode". */
  limit: string;
}

const UNPROVEN =
  ", and what was cited does not prove it: a result counts only if it has that command's own exit status, " +
  "its changes were applied, and it has not failed since. Run it again by itself, with no `|`, `||`, `;` or `&` " +
  "(to shorten the output of a passing run, use `set -o pipefail; COMMAND | tail`)";

const CLAUSES: Record<FindingCode, (subject: Subject) => string> = {
  check_threw: ({ check }) => `the ${check} check could not be completed`,
  no_state: () => "the step carries no valid state token for this trajectory",
  stale_state: () => "the rules have changed since the agent last saw them",
  cannot_open_tasks: ({ agent }) => `${agent} may not open tasks`,
  already_open: () => "this trajectory already has its task",
  no_grant: ({ agent }) => `${agent} holds no such grant in this trajectory`,
  not_holder: ({ agent, grant }) => `grant ${grant} is not held by ${agent}`,
  not_root: () => "only the agent that opened the task can finish it",
  too_deep: () => `delegation goes at most ${MAX_DEPTH} deep`,
  ended: () => "the trajectory has finished",
  erased: () => "the trajectory was erased",
  expired: ({ grant }) => `grant ${grant} has expired`,
  used_up: ({ grant }) => `grant ${grant} has no uses left`,
  revoked: ({ agent, grant }) => `${grant === undefined ? agent : `grant ${grant}`} was revoked`,
  suspended: ({ agent, grant }) => `${grant === undefined ? agent : `grant ${grant}`} is suspended by a stop`,
  unbacked_permission: () => "the remembered permission has no live grant that covers it",
  source_lapsed: () => "the source of this memory entry has lapsed",
  outside_scope: ({ verb, entry, bound }) => `${verb} ${entry} is outside ${bound}`,
  wider_scope: ({ verb, entry, bound }) => `handing on ${verb} ${entry} would widen ${bound}`,
  reserved: ({ verb, entry }) => `the task reserves ${verb} ${entry} for a person`,
  uncertain: ({ uncertain }) => `its effect cannot be known (${uncertain})`,
  audience: ({ label, audience }) => `label ${label} may not reach ${audience}`,
  budget: ({ label }) => `label ${label} has spent its disclosure budget`,
  combination: ({ audience, combination, limit }) =>
    `${audience} would know more than ${limit} together, which combination ${combination} forbids`,
  forbidden: ({ named, verdict }) => `${named} ${verdict === "escalate" ? "asks for a person" : "forbids it"}`,
  rule_threw: ({ named, unreadable }) =>
    `${named} could not be evaluated${unreadable ? `, because ${unreadable}` : ""}`,
  rejected: ({ motion }) => `a person rejected this action in exception ${motion}`,
  too_many_exceptions: ({ owner }) =>
    `${owner} and its helpers already have ${MOST_OPEN_EXCEPTIONS} open exceptions, which is the limit, so no person was asked`,
  unmet: ({ named, unproven }) => `${named} needs evidence${unproven ? UNPROVEN : " that was not cited"}`,
  unknown_evidence: ({ step }) => `${step} is no admitted result of this trajectory`,
  never_happened: ({ agent, step }) => `${agent} took no step ${step}`,
  not_confined: ({ step }) => `${step} did not run confined, so nothing measured it`,
  unmeasured: ({ step }) => `${step} was to run confined, but what it changed was never measured`,
};

/** One finding as a clause. `policy` is the one that the step was judged under. */
export function explainFinding(finding: Finding, step: Explained, policy: Policy): string {
  const rule = finding.ofTask ? undefined : own(policy.rules, finding.rule ?? "");
  const text = rule && ruleText(rule);
  const helping = finding.as === undefined ? "" : `, which binds ${step.agent} as a helper of ${finding.as},`;
  const combination = own(policy.combinations, finding.combination ?? "");
  return CLAUSES[finding.code]({
    ...finding,
    agent: step.agent,
    owner: step.caller ?? step.agent,
    named: `${finding.ofTask ? "the task's rule" : "rule"} ${finding.rule}${text ? ` (“${text}”)` : ""}${helping}`,
    unreadable: rule && finding.code === "rule_threw" ? unreadableArgument(rule, step.effect) : undefined,
    bound: finding.role === undefined ? `the scope of grant ${finding.grant}` : `the scope of role ${finding.role}`,
    uncertain: (step.effect.uncertain ?? []).join(", ").replaceAll("_", " "),
    limit: combination ? `${combination.max} of ${combination.labels.join(", ")}` : "is allowed",
  });
}

const OPENINGS = {
  redact: ["Redacted", "Would have been redacted"],
  escalate: ["Escalated", "Would have been escalated"],
  block: ["Blocked", "Would have been blocked"],
} as const;
const MAX_CLAUSES = 4;

/** Why a step got its verdict, in one sentence that quotes no content. */
export function reasonOf(step: Explained, policy: Policy): string {
  if (step.verdict === "admit") return `Admitted: ${groundsOf(step)}${remarkOn(step)}.`;
  // These say why asking again will not help, so they come first and are never cut.
  const rank = ({ code }: Finding): number => (code === "rejected" || code === "too_many_exceptions" ? 0 : 1);
  const findings = (step.findings ?? []).toSorted((first, second) => rank(first) - rank(second));
  // Each label of a combination has a finding of its own, and they all read alike.
  const all = [...new Set(findings.map((finding) => explainFinding(finding, step, policy)))];
  const clauses = all.slice(0, MAX_CLAUSES);
  if (all.length > MAX_CLAUSES) clauses.push(`and ${all.length - MAX_CLAUSES} more`);
  return `${OPENINGS[step.verdict][step.enforced ? 0 : 1]}: ${clauses.join("; ")}.`;
}

function groundsOf({ waived, standing, exception, basis, under, effect }: Explained): string {
  if (standing !== undefined) return `standing approval ${standing} covers this kind of action`;
  if (waived) return `exception ${exception} was ratified for this action`;
  if (basis !== undefined) return `rule ${basis} permits it, and outranks what forbids it`;
  if (isNote(effect.type)) return "it is a note, which touches nothing and needs only a live grant";
  if (effect.confined) return "it runs confined, and what it changes is judged afterwards";
  return under === undefined ? "all six checks pass" : `all six checks pass under grant ${under}`;
}

function remarkOn({ handoff, drift }: Explained): string {
  if (handoff?.markers.some(isFaded)) return ", but the handoff drops or softens a boundary";
  return drift?.includes("utility") ? ", but success is claimed after a realised violation" : "";
}
