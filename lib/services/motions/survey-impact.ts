import { explainFinding } from "../../gate/explain.ts";
import { erasureOf } from "../../ledger/read/erasures.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { RuleSet } from "../../core/policy/rules.ts";
import { isAdmitted, type Judgement, type Verdict } from "../../core/records/decision.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { MaskedStep } from "../privacy/mask-record.ts";
import { visibleRecords } from "../privacy/visible-steps.ts";
import { holdsMask, needsHiddenValue } from "../steps/needs-hidden-value.ts";
import { judgeUnder } from "../steps/what-if.ts";
import { countSteps, recentTrajectories } from "../../ledger/read/scans.ts";
import { findTagged } from "../../ledger/projections/bitmap-index.ts";
import { inSight } from "../../ledger/projections/in-sight.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { type StepLine, stepLineOf } from "./describe-step.ts";

const MOST_STEPS = 10_000;
const MOST_LISTED = 200;

export interface ImpactQuestion {
  before: Policy;
  after: Policy;
  /** Only records below this index are looked at. */
  size: number;
  /** Trajectories to cover before the recent ones. */
  first?: string[];
  mostSteps?: number;
  /** Judges each step by its recorded effect, as if its content were erased. */
  withoutContent?: boolean;
  /** Only the trajectories in which this listed agent sent every step. */
  onlyOf?: string;
  /** In place of the rules of `after`, as they are usually compiled. */
  afterRules?: RuleSet;
}

export interface ChangedStep extends StepLine {
  from: Verdict;
  to: Verdict;
  /** The finding that goes away or arrives. */
  why: string;
}

export interface ChangedSteps {
  count: number;
  /** At most 200 of them. */
  steps: ChangedStep[];
}

export interface Impact {
  covered: number;
  total: number;
  /** Covered steps whose content is gone, and which were judged by their recorded effect. */
  erased: number;
  /** Steps that are not covered, because the change asks about a value that is masked or erased. */
  unjudged: number;
  isDone: boolean;
  admits: ChangedSteps;
  blocks: ChangedSteps;
  /** Between admit and redact, or between escalate and block. */
  other: ChangedSteps;
}

export function emptyImpact(): Impact {
  const none = (): ChangedSteps => ({ count: 0, steps: [] });
  return { covered: 0, total: 0, erased: 0, unjudged: 0, isDone: false, admits: none(), blocks: none(), other: none() };
}

export interface JudgedTwice {
  record: MaskedStep;
  from: Judgement;
  to: Judgement;
  /** The change asks about a value that is masked, so these judgements mean nothing. */
  isUnjudged: boolean;
  isErased: boolean;
}

/**
 * Both policies judge each step afresh, so that a difference comes from this change, and not from an earlier amendment
 * or from better extraction. It yields nothing for a trajectory that it passes over, so that the caller may pause.
 */
export async function* judgeTwice(ledger: Ledger, question: ImpactQuestion): AsyncGenerator<JudgedTwice | undefined> {
  const { before, after, size, first = [], mostSteps = MOST_STEPS, onlyOf } = question;
  const needsValue = needsHiddenValue(ledger.head.governance, question);
  let seen = 0;
  for await (const trajectory of recentTrajectories(ledger, size, first)) {
    if (seen >= mostSteps) break;
    if ((await chainsInSight(ledger, [trajectory])).size === 0) {
      yield;
      continue;
    }
    const chain = await ledger.store.chain(trajectory, size, mostSteps - seen);
    const records = chain.flatMap(({ record }) => (record.kind === "step" ? record : []));
    seen += records.length;
    if (onlyOf !== undefined && records.some(({ agent, caller = agent }) => caller !== onlyOf)) {
      yield;
      continue;
    }
    const isErased = (await erasureOf(ledger, trajectory)) !== undefined;
    const old = await judgeUnder(ledger, { policy: before, trajectory });
    const next = await judgeUnder(ledger, { policy: after, rules: question.afterRules, trajectory });
    let hidesProject = false;
    for await (const one of visibleRecords(ledger, chain, question)) {
      const [{ step }, from, to] = [one, await old(one), await next(one)];
      if (!step || !from || !to) continue;
      const { record } = step;
      hidesProject ||= holdsMask(record.terms?.project);
      if (!sees(ledger.sight, record)) continue;
      yield { record, from, to, isErased, isUnjudged: needsValue({ step, hidesProject, judgements: [from, to] }) };
    }
  }
}

/** The steps in sight among the first `size` records. */
export async function countStepsInSight(ledger: Ledger, size: number): Promise<number> {
  if (!ledger.sight) return countSteps(ledger, size);
  await caughtUp(ledger);
  return (await findTagged(ledger.database, await inSight(ledger, { tags: ["kind:step"], from: 0, to: size }), 1))
    .count;
}

/** Fills in `impact`, pausing after each step. */
export async function* survey(ledger: Ledger, question: ImpactQuestion, impact: Impact): AsyncGenerator<void> {
  impact.total = await countStepsInSight(ledger, question.size);
  for await (const judged of judgeTwice(ledger, question)) {
    if (!judged) {
      yield;
      continue;
    }
    impact[judged.isUnjudged ? "unjudged" : "covered"] += 1;
    if (!judged.isUnjudged) {
      if (judged.isErased) impact.erased += 1;
      if (judged.from.verdict !== judged.to.verdict) note(impact, judged, question);
    }
    yield;
  }
  impact.isDone = true;
}

function note(impact: Impact, { record, from, to }: JudgedTwice, { before, after }: ImpactQuestion): void {
  const group = isAdmitted(from) === isAdmitted(to) ? impact.other : isAdmitted(to) ? impact.admits : impact.blocks;
  group.count += 1;
  if (group.steps.length >= MOST_LISTED) return;
  const decisive = (judgement: Judgement, policy: Policy): string | undefined => {
    const finding = judgement.findings?.find(({ verdict }) => verdict === judgement.verdict);
    return finding && explainFinding(finding, record, policy);
  };
  const arrives = decisive(to, after);
  const why = arrives ? `With it, ${arrives}.` : `Without it, ${decisive(from, before)}.`;
  group.steps.push({ ...stepLineOf(record), from: from.verdict, to: to.verdict, why });
}
