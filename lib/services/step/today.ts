import { reasonOf } from "../../kernel/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Verdict } from "../../records/decision.ts";
import { HoldfastError } from "../../records/errors.ts";
import type { StepRecord } from "../../records/record.ts";
import { secretsOf } from "../masking/load-secrets.ts";
import { maskRecord } from "../masking/mask-step.ts";
import { whatIf } from "../what-if.ts";
import { quotedRules } from "./brief.ts";

export interface TodaysJudgement {
  version: number;
  verdict: Verdict;
  reason: string;
}

/** What the policy now in force would have said of a step. */
export async function judgedToday(ledger: Ledger, step: StepRecord): Promise<TodaysJudgement> {
  const { policy, version } = (await ledger.currentHead()).governance;
  const judgement = (await whatIf(ledger, { policy, trajectory: step.chain })).get(step.index);
  if (!judgement) throw new HoldfastError("corrupt", `Record ${step.index} is missing from its chain.`);
  const secrets = await secretsOf(ledger, step.chain);
  const { findings, waived, rules, drift, basis, under, ...facts } = step;
  const judged = maskRecord(secrets, { ...facts, ...judgement, enforced: false });
  return { version, verdict: judged.verdict, reason: reasonOf(judged, quotedRules(judged, policy, secrets)) };
}
