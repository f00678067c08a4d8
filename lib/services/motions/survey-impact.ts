import { explainFinding } from "../../gate/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { isAdmitted, type Judgement, type Verdict } from "../../core/records/decision.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { judgementsUnder } from "../steps/what-if.ts";
import { countSteps, recentTrajectories } from "../../ledger/read/scans.ts";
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
  isDone: boolean;
  admits: ChangedSteps;
  blocks: ChangedSteps;
  /** Between admit and redact, or between escalate and block. */
  other: ChangedSteps;
}

export function emptyImpact(): Impact {
  const none = (): ChangedSteps => ({ count: 0, steps: [] });
  return { covered: 0, total: 0, erased: 0, isDone: false, admits: none(), blocks: none(), other: none() };
}

/**
 * Fills in `impact`, pausing after each step. Both policies judge each step afresh, so that a difference comes from
 * this change, and not from an earlier amendment or from better extraction.
 */
export async function* survey(ledger: Ledger, question: ImpactQuestion, impact: Impact): AsyncGenerator<void> {
  const { before, after, size, first = [], mostSteps = MOST_STEPS } = question;
  impact.total = await countSteps(ledger, size);
  for await (const trajectory of recentTrajectories(ledger, size, first)) {
    if (impact.covered >= mostSteps) break;
    const chain = await ledger.store.chain(trajectory, size, mostSteps - impact.covered);
    const [old, next] = [judgementsUnder(ledger, before, chain), judgementsUnder(ledger, after, chain)];
    for (const { record } of chain) {
      if (record.kind !== "step") continue;
      const [[, from], [, to]] = [(await old.next()).value, (await next.next()).value] as [Judged, Judged];
      impact.covered += 1;
      if (ledger.head.governance.revocations.erased.has(trajectory)) impact.erased += 1;
      if (from.verdict !== to.verdict) note(impact, record, { from, to }, question);
      yield;
    }
  }
  impact.isDone = true;
}

type Judged = [index: number, judgement: Judgement];

function note(
  impact: Impact,
  record: StepRecord,
  { from, to }: { from: Judgement; to: Judgement },
  { before, after }: ImpactQuestion,
): void {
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
