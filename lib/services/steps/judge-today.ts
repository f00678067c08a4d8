import { semanticsAt } from "../../core/governance/state.ts";
import { reasonOf } from "../../gate/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Verdict } from "../../core/records/decision.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { needsHiddenValue } from "./needs-hidden-value.ts";
import { whatIfOf } from "./what-if.ts";
import { quotedRules } from "./summarise-step.ts";

export interface TodaysJudgement {
  version: number;
  /** The semantics that this answer uses, if the step was judged under earlier ones. */
  upgradedTo?: number;
  /** Absent if only a labelled value could tell. */
  verdict?: Verdict;
  reason: string;
}

const UNJUDGED =
  "The policy has changed in a way that depends on a masked or erased value of this step, and this check never reads those.";

/** What the policy now in force would have said of a step. */
export async function judgedToday(ledger: Ledger, step: StepRecord): Promise<TodaysJudgement> {
  const { governance } = await ledger.currentHead();
  const { policy, version, semantics } = governance;
  const { judgement, ...seen } = await whatIfOf(ledger, step, policy);
  if (needsHiddenValue(governance, { after: policy })({ ...seen, judgements: [judgement] })) {
    return { version, reason: UNJUDGED };
  }
  const { findings, waived, standing, rules, drift, basis, under, ...facts } = seen.step.record;
  const judged = { ...facts, ...judgement, enforced: false };
  const upgradedTo = semanticsAt(governance, step.index) === semantics ? undefined : semantics.version;
  return {
    version,
    upgradedTo,
    verdict: judged.verdict,
    reason: reasonOf(judged, quotedRules(judged, policy, await secretsOf(ledger, step.chain))),
  };
}
