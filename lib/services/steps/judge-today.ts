import { semanticsAt } from "../../core/governance/state.ts";
import { reasonOf } from "../../gate/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Verdict } from "../../core/records/decision.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { maskRecord } from "../privacy/mask-step.ts";
import { whatIf } from "./what-if.ts";
import { quotedRules } from "./summarise-step.ts";

export interface TodaysJudgement {
  version: number;
  /** The semantics that this answer uses, if the step was judged under earlier ones. */
  upgradedTo?: number;
  verdict: Verdict;
  reason: string;
}

/** What the policy now in force would have said of a step. */
export async function judgedToday(ledger: Ledger, step: StepRecord): Promise<TodaysJudgement> {
  const { governance } = await ledger.currentHead();
  const { policy, version, semantics } = governance;
  const judgement = (await whatIf(ledger, { policy, trajectory: step.chain })).get(step.index);
  if (!judgement) throw new HoldfastError("corrupt", `Record ${step.index} is missing from its chain.`);
  const secrets = await secretsOf(ledger, step.chain);
  const { findings, waived, standing, rules, drift, basis, under, ...facts } = step;
  const judged = maskRecord(secrets, { ...facts, ...judgement, enforced: false });
  const upgradedTo = semanticsAt(governance, step.index) === semantics ? undefined : semantics.version;
  return {
    version,
    upgradedTo,
    verdict: judged.verdict,
    reason: reasonOf(judged, quotedRules(judged, policy, secrets)),
  };
}
