import { rosterAt } from "../../core/governance/state.ts";
import type { Governance } from "../../core/governance/state.ts";
import { nameAt, nameOf } from "../people/names.ts";
import { statusIn } from "../../core/transitions/exceptions.ts";
import { stateDigest } from "../../core/transitions/seal.ts";
import type { Trajectory } from "../../core/transitions/trajectory.ts";
import { complete } from "../../extract/labels/pace.ts";
import { applyStep } from "../../core/checks/apply-step.ts";
import { linksOf } from "../../core/checks/grants.ts";
import { evidenceNamed } from "../../core/checks/rule-outcomes.ts";
import { emptyTrajectoryState, type TrajectoryState } from "../../core/checks/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Touched } from "../../core/records/effect.ts";
import { type Json, own } from "../../core/records/json.ts";
import type { MotionStatus } from "../../core/records/motion.ts";
import type { Policy, Rule } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { maskedGoals } from "../privacy/mask-content.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { maskRecord } from "../privacy/mask-record.ts";
import { Masker } from "../privacy/mask-text.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";
import { foldChain } from "../../ledger/read/fold-chain.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { readApproval } from "../approvals/read-approval.ts";
import { type GrantLink, HIDDEN, linkOf } from "../trajectories/link-grants.ts";
import { taskWordsOf } from "../trajectories/quote-task.ts";
import { briefOf, type StepBrief } from "./summarise-step.ts";
import { type OversightEntry, oversightOf } from "./oversee-step.ts";
import { checkInclusion, checkSignature, type InclusionCheck, type SignatureCheck } from "./check-proofs.ts";
import { type Confinement, confinementOf } from "./explain-confinement.ts";
import { readStep } from "./read-step.ts";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { policyInSight } from "../policy/policy-in-sight.ts";

const MOST_RULES = 200;

export interface Citation {
  id: string;
  /** What it names is out of the viewer's sight. */
  isHidden?: true;
  /** Absent if no admitted result had that id at the time. */
  result?: { index: number; agent: string; ok?: boolean; of?: { id: string; index: number; effect: Touched } };
}

export interface RelatedMotion {
  id: string;
  /** The step's escalation waits for it, the step presented it, or it stands for the step's kind of action. */
  relation: "awaits" | "presented" | "standing";
  status?: MotionStatus;
  approvedBy: string[];
  /** For a standing approval: what it covers, and why it is over if it is. */
  covers?: string;
  ended?: string;
}

/** A step in full: everything that its verdict rested on, as it stood then. */
export interface StepAccount extends StepBrief {
  place: { position: number; steps: number; previous?: number; next?: number };
  rules: RuleThen[];
  ruleCount: number;
  /** From the step's own grant up to the task. */
  grants: GrantLink[];
  /** What is left out because it is out of the viewer's sight: grants, the task, and any oversight after their period. */
  hidden: { grants: number; task: boolean; laterOversight: boolean };
  goal?: string;
  evidence: Citation[];
  confinement?: Confinement;
  stateDigest: string;
  policy: { version: number; current: number; time?: string; motion?: string; ratifiedBy: string[] };
  motions: RelatedMotion[];
  inclusion: InclusionCheck;
  signature?: SignatureCheck;
  oversight: OversightEntry[];
}

export async function accountOf(ledger: Ledger, index: number): Promise<StepAccount> {
  const { step, row } = await readStep(ledger, index);
  const [{ trajectory, steps }, secrets] = await Promise.all([
    // The state that it was judged in comes of all the steps. `isSeen` keeps the others off the page.
    foldChain(ledger.whole, step.chain),
    secretsOf(ledger, step.chain),
  ]);
  const { governance } = ledger.head;
  const earlier = steps.filter((other) => other.index < index);
  const before = emptyTrajectoryState(step.chain);
  for (const other of earlier) applyStep(before, other);
  const isSeen = (other: StepRecord): boolean => sees(ledger.sight, other);
  const task = before.task && isSeen(before.task.step) ? before.task.step : undefined;
  const links = linksOf(before.grants.get(step.under ?? ""));
  const seenLinks = links.filter(({ id }) => isSeen(before.steps.get(id)!));
  const [brief, inclusion, signature, oversight, words, goals] = await Promise.all([
    briefOf(ledger, step),
    checkInclusion(ledger, row),
    checkSignature(ledger, step, trajectory),
    oversightOf(ledger, step),
    taskWordsOf(ledger, task, secrets),
    maskedGoals(ledger, task ? [task] : []),
  ]);
  const { policy = {}, time, motion, ratifiedBy = [] } = governance.history[step.version - 1] ?? {};
  const ofTask = Object.entries((task && maskRecord(secrets, task).terms?.rules) ?? {}).map(
    ([id, logic]): [string, Rule] => [id, { ...logic, text: words.rules.get(id)?.text ?? "(content erased)" }],
  );
  const rules = rulesThen(step, {
    then: policyInSight(ledger, policy),
    now: policyInSight(ledger, governance.policy),
    ofTask,
  });
  const ratifiers = governance.history[step.version - 2]?.policy ?? {};
  function statusOf(id: string): MotionStatus | undefined {
    const exception = trajectory.exceptions.get(id);
    return exception && statusIn({ governance, trajectory }, exception, ledger.now);
  }
  return {
    ...brief,
    place: {
      position: earlier.length,
      steps: steps.length,
      previous: earlier.findLast(isSeen)?.index,
      next: steps.find((other) => other.index > index && isSeen(other))?.index,
    },
    rules: rules.slice(0, MOST_RULES).map((one) => (one.ofTask ? one : maskRule(one, secrets))),
    ruleCount: rules.length,
    grants: seenLinks.map((grant) => ({
      ...linkOf(grant, { trajectory: before, roster: rosterAt(governance, step), secrets }),
      ...(grant.parent && !seenLinks.includes(grant.parent) && { parent: HIDDEN }),
      lapse: step.findings?.find((finding) => finding.check === "capability" && finding.grant === grant.id),
    })),
    hidden: {
      grants: links.length - seenLinks.length,
      task: before.task !== undefined && !task,
      laterOversight: ledger.sight?.period !== undefined,
    },
    goal: task && goals.get(task.index),
    evidence: (step.evidence ?? []).map((id) => citationOf(id, { before, secrets, isSeen })),
    confinement: confinementOf(step, {
      steps: steps.filter(isSeen),
      secrets,
      statusOf,
      rulesOf: ({ version }) => ({ policy: governance.history[version - 1]?.policy ?? {}, task: before.task?.step }),
    }),
    stateDigest: stateDigest(step),
    policy: {
      version: step.version,
      current: governance.version,
      time,
      motion,
      ratifiedBy: ratifiedBy.map((id) => nameOf(ratifiers, id)),
    },
    motions: [...motionsOf(step, trajectory, governance, statusOf), ...(await approvalBehind(ledger, step))],
    inclusion,
    signature,
    oversight,
  };
}

function maskRule(one: RuleThen, secrets: Secrets): RuleThen {
  const rule = { ...one.rule };
  for (const field of ["text", "forbid", "permit", "when", "needs"] as const) {
    const value = rule[field] as Json | undefined;
    if (value === undefined) continue;
    const masker = new Masker(secrets.ofPolicy);
    Object.assign(rule, { [field]: complete(typeof value === "string" ? masker.text(value) : masker.json(value)) });
  }
  return { ...one, rule };
}

function citationOf(
  id: string,
  { before, secrets, isSeen }: { before: TrajectoryState; secrets: Secrets; isSeen: (step: StepRecord) => boolean },
): Citation {
  const result = evidenceNamed(before, id);
  if (!result) return { id };
  const subject = before.steps.get(result.terms?.of ?? "");
  if (!isSeen(result) || (subject && !isSeen(subject))) return { id, isHidden: true };
  const of = subject && { id: subject.id, index: subject.index, effect: maskRecord(secrets, subject).effect };
  return { id, result: { index: result.index, agent: result.agent, ok: result.terms?.ok, of } };
}

function motionsOf(
  step: StepRecord,
  trajectory: Trajectory,
  governance: Governance,
  statusOf: (id: string) => MotionStatus | undefined,
): RelatedMotion[] {
  const named = [
    ["awaits", step.motion],
    ["presented", step.exception],
  ] as const;
  return named.flatMap(([relation, id]) => {
    if (id === undefined) return [];
    const motion = trajectory.exceptions.get(id);
    const approvedBy = (motion?.votes ?? []).flatMap(({ vote, authority, index }) =>
      vote === "approve" ? [nameAt(governance, authority, index)] : [],
    );
    return [{ id, relation, status: statusOf(id), approvedBy }];
  });
}

async function approvalBehind(ledger: Ledger, { standing: id }: StepRecord): Promise<RelatedMotion[]> {
  if (id === undefined) return [];
  // The trajectory where it was given may be damaged or out of sight, and this page must still open.
  const approval = await readApproval(ledger, id).catch((error: unknown) => {
    if (!isHoldfastError(error, "corrupt") && !(ledger.sight && isHoldfastError(error, "not_found"))) throw error;
    return undefined;
  });
  const approvedBy = approval?.givenBy.map(({ name }) => name) ?? [];
  return [{ id, relation: "standing", approvedBy, covers: approval?.coverage[0], ended: approval?.ended?.why }];
}

/** What a rule said of a step. `outranked`: it objected, and a permit of higher priority prevailed. */
export type RuleOutcome = "forbade" | "unmet" | "threw" | "excepted" | "basis" | "outranked" | "permitted" | "silent";

export interface RuleThen {
  id: string;
  ofTask: boolean;
  rule: Rule;
  bearing: RuleOutcome;
  /** What amendments have done to it since. */
  since?: "changed" | "removed";
}

interface Rulebooks {
  then: Policy;
  now: Policy;
  ofTask: [id: string, rule: Rule][];
}

/** Every rule that the step was judged by, as it read then. Those that had something to say come first. */
function rulesThen(step: StepRecord, { then, now, ofTask }: Rulebooks): RuleThen[] {
  const all = [
    ...Object.entries(then.rules ?? {}).map(([id, rule]): RuleThen => {
      const current = own(now.rules, id);
      const isSame = current === rule || canonicalJson(current ?? null) === canonicalJson(rule);
      const since = isSame ? undefined : current ? "changed" : "removed";
      return { id, ofTask: false, rule, bearing: bearingOf(step, { id, rule, ofTask: false }), since };
    }),
    ...ofTask.map(([id, rule]): RuleThen => ({
      id,
      ofTask: true,
      rule,
      bearing: bearingOf(step, { id, rule, ofTask: true }),
    })),
  ];
  return [...all.filter(({ bearing }) => bearing !== "silent"), ...all.filter(({ bearing }) => bearing === "silent")];
}

function bearingOf(step: StepRecord, { id, rule, ofTask }: Pick<RuleThen, "id" | "rule" | "ofTask">): RuleOutcome {
  if (!step.rules?.includes(id)) return "silent";
  const [found, waived] = [step.findings, step.waived].map((findings) =>
    findings?.find((finding) => finding.rule === id && Boolean(finding.ofTask) === ofTask),
  );
  if (found) return found.code === "rule_threw" ? "threw" : found.code === "unmet" ? "unmet" : "forbade";
  if (waived) return "excepted";
  if (rule.permit !== undefined) return step.basis === id ? "basis" : "permitted";
  // The task and the policy may each have a rule of this name, and only the other one may have matched.
  return rule.kind === "defeasible" && step.basis !== undefined ? "outranked" : "silent";
}
