import { differences } from "../transitions/repeat.ts";
import { isHoldfastError } from "../records/errors.ts";
import type { LedgerRecord, StepRecord } from "../records/record.ts";
import type { Findings } from "./findings.ts";
import type { Counts, FailureCode } from "./result.ts";

const CODE_OF_KIND: Record<LedgerRecord["kind"], FailureCode> = {
  founding: "founding",
  upgrade: "version",
  halt: "motion",
  step: "decision",
  fork: "fork",
  redemption: "redemption",
  expiry: "retention",
  hold: "retention",
  motion: "motion",
  withdrawal: "motion",
  vote: "vote",
  standing: "vote",
  retraction: "motion",
  enrolment: "enrolment",
  renewal: "enrolment",
  unenrolment: "enrolment",
  disposition: "oversight",
  reveal: "oversight",
  lookup: "oversight",
  comment: "oversight",
  export: "oversight",
  invite: "oversight",
  date: "oversight",
};

const CODE_OF_REFUSED_STEP = new Map<string, FailureCode>([
  ["forbidden", "caller"],
  ["unauthenticated", "caller"],
  ["broken_chain", "event"],
]);

function codeOfRefusal({ source, signed }: StepRecord, refusal: string): FailureCode | undefined {
  if (refusal !== "bad_signature") return CODE_OF_REFUSED_STEP.get(refusal);
  return source === "events" && !signed ? "event" : "agent";
}

function countStep({ event, signed }: StepRecord, counts: Counts): void {
  counts.decisions++;
  if (event?.signature !== undefined) counts.eventSignatures++;
  if (signed) counts.stepSignatures++;
  else if (!event) counts.unsignedSteps++;
}

/** Has the engine make a record again from its inputs, and says whether it came out the same. */
export function judgeAgain(record: LedgerRecord, findings: Findings, repeat: () => LedgerRecord): boolean {
  const { kind, index } = record;
  if (kind === "vote") findings.counts.votes++;
  if (kind === "step") countStep(record, findings.counts);
  let repeated: LedgerRecord;
  try {
    repeated = repeat();
  } catch (error) {
    const isRefusal = isHoldfastError(error);
    const code = (isRefusal && kind === "step" && codeOfRefusal(record, error.code)) || CODE_OF_KIND[kind];
    const reason = isRefusal ? error.message : "It does not fit the records before it.";
    findings.fail(code, `Record ${index} should have been refused. ${reason}`, index);
    return false;
  }
  const names = differences(record, repeated);
  if (names.length === 0) return true;
  if (kind === "step") reportStep(record, repeated as StepRecord, names, findings);
  else if (kind === "vote" && repeated.kind === "vote" && names.includes("outcome")) {
    const counted = `Record ${index} calls motion ${record.motion} ${record.outcome}`;
    findings.fail("vote", `${counted}, but by its votes it is ${repeated.outcome}.`, index);
  } else findings.fail(CODE_OF_KIND[kind], `Record ${index}, a ${kind}, has a false ${names.join(", ")}.`, index);
  return false;
}

function reportStep(recorded: StepRecord, repeated: StepRecord, names: string[], findings: Findings): void {
  const { index, id, chain, verdict } = recorded;
  const step = `Record ${index} (step ${id} of ${chain})`;
  const judged = names.filter((name) => name !== "terms");
  if (judged.length < names.length) {
    const latest = repeated.terms?.entry;
    const truth = latest ? `The latest under its key is record ${latest.index}` : "There is none under its key";
    findings.fail("memory", `${step} misstates the memory entry that it read. ${truth}.`, index);
  }
  if (judged.length === 0) return;
  const fault =
    verdict === repeated.verdict
      ? `has the right verdict, but a false ${judged.join(", ")}`
      : `has the verdict ${verdict}, but the rules in force give ${repeated.verdict}`;
  findings.fail("decision", `${step} ${fault}.`, index);
}
