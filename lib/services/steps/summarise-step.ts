import { ruleText } from "../../drift/rule-text.ts";
import { complete } from "../../extract/labels/pace.ts";
import { reasonOf } from "../../gate/explain.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { type MaskedContent, maskedContent } from "../privacy/mask-content.ts";
import { secretsOf } from "../privacy/load-secrets.ts";
import { maskRecord } from "../privacy/mask-record.ts";
import { hasMaskedRecords } from "../privacy/mask-request.ts";
import { foldChain } from "../../ledger/read/fold-chain.ts";
import { Masker } from "../privacy/mask-text.ts";
import type { Secrets } from "../privacy/collect-secrets.ts";
import { type CheckResult, checksOf } from "./explain-checks.ts";

/** Enough of a step for the trajectory's detail pane. It needs no other record of the chain. */
export interface StepBrief {
  record: StepRecord;
  /** A label that came later matches part of the record, so `record` is not exactly what was hashed. */
  isRecordMasked: boolean;
  /** `record.action` is empty, since a guess at a masked value could be tested with it. */
  isHashWithheld: boolean;
  reason: string;
  checks: CheckResult[];
  content: MaskedContent;
}

/** Enough of a policy to explain a step: the texts of the rules that it matched, masked. */
export function quotedRules(
  { rules = [], findings = [] }: Partial<StepRecord>,
  policy: Policy,
  secrets: Secrets,
): Policy {
  const ids = new Set([...rules, ...findings.map(({ rule }) => rule)]);
  const quoted = Object.entries(policy.rules ?? {})
    .filter(([id]) => ids.has(id))
    .map(([id, rule]) => [id, { ...rule, text: complete(new Masker(secrets.ofPolicy).text(ruleText(rule))) }]);
  return { combinations: policy.combinations, rules: Object.fromEntries(quoted) as Policy["rules"] };
}

/** The same action has the same hash within a trajectory, so it is also withheld where the action comes again. */
async function withholdsHash(ledger: Ledger, secrets: Secrets, step: StepRecord): Promise<boolean> {
  if (!step.effect.labels && !step.motion && !step.exception) return maskRecord(secrets, step) !== step;
  const { steps, trajectory } = await foldChain(ledger.whole, step.chain);
  return [step, ...steps.filter(({ action }) => action === step.action)].some((one) =>
    hasMaskedRecords(secrets, one, trajectory.exceptions.get(one.motion ?? "")?.record),
  );
}

export async function briefOf(ledger: Ledger, step: StepRecord): Promise<StepBrief> {
  const secrets = await secretsOf(ledger, step.chain);
  const record = maskRecord(secrets, step);
  const policy = quotedRules(step, ledger.head.governance.history[step.version - 1]?.policy ?? {}, secrets);
  const isHashWithheld = await withholdsHash(ledger, secrets, step);
  return {
    record: isHashWithheld ? { ...record, action: "" } : record,
    isHashWithheld,
    isRecordMasked: record !== step,
    reason: reasonOf(record, policy),
    checks: checksOf(record, policy),
    content: await maskedContent(ledger, step),
  };
}
