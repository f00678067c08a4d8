import type { Ledger } from "../../ledger/ledger.ts";
import { policyProblems } from "../../core/policy/validate/validate.ts";
import type { Judgement, Verdict } from "../../core/records/decision.ts";
import type { JsonObject } from "../../core/records/json.ts";
import { applyMergePatch, mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { judgementsUnder } from "../steps/what-if.ts";
import { type SuggestedFix, suggestFix } from "./suggest-fix.ts";
import { type StepLine, stepLineOf } from "./step-line.ts";

/** A check names only the first thing that it objects to, so lifting one finding can uncover the next. */
const MOST_ROUNDS = 12;

export interface StepDraft {
  step: StepLine;
  patch: JsonObject;
  reliefs: Omit<SuggestedFix, "patch">[];
  /** The step's verdict under the patched policy: tried, not assumed. */
  verdict: Verdict;
}

/** Drafts the narrowest amendment that would have admitted a step. Undefined if no step has that index. */
export async function draftFromStep(ledger: Ledger, index: number): Promise<StepDraft | undefined> {
  const { governance } = await ledger.currentHead();
  const step = Number.isSafeInteger(index) ? (await ledger.store.record(index))?.record : undefined;
  if (step?.kind !== "step") return undefined;
  const judgeUnder = await judgeOf(ledger, step);
  let { policy } = governance;
  let judgement = await judgeUnder(policy);
  const reliefs: StepDraft["reliefs"] = [];
  const tried = new Set<string>();
  while (tried.size < MOST_ROUNDS) {
    const finding = judgement.findings?.find((one) => !tried.has(JSON.stringify(one)));
    if (!finding) break;
    tried.add(JSON.stringify(finding));
    const { patch, sentence, path } = suggestFix(finding, step, policy);
    const amended = patch && (applyMergePatch(policy, patch) as Policy);
    const after =
      amended && policyProblems(amended, { amends: governance.policy }).length === 0
        ? await judgeUnder(amended)
        : undefined;
    const helps = after && !after.findings?.some((one) => JSON.stringify(one) === JSON.stringify(finding));
    if (amended && helps) [policy, judgement] = [amended, after];
    reliefs.push({ path, sentence: patch && !helps ? `Change ${path?.join(".")} by hand: it objects too.` : sentence });
  }
  const patch = mergePatchBetween(governance.policy, policy);
  return { step: stepLineOf(step), patch, reliefs, verdict: judgement.verdict };
}

async function judgeOf(ledger: Ledger, step: StepRecord): Promise<(policy: Policy) => Promise<Judgement>> {
  const chain = await ledger.store.chain(step.chain, step.index + 1);
  return async (policy) => {
    let last: Judgement = step;
    for await ([, last] of judgementsUnder(ledger, policy, chain));
    return last;
  };
}
