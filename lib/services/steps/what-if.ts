import { versionOf } from "../../core/governance/state.ts";
import { compileRules, type RuleSet } from "../../core/policy/rules.ts";
import type { Judgement } from "../../core/records/decision.ts";
import type { RealOutcome } from "../../core/records/effect.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { Policy, RuleLogic } from "../../core/records/policy.ts";
import { isTrajectoryChain, type StepRecord } from "../../core/records/record.ts";
import { applyToTrajectory, emptyTrajectory } from "../../core/transitions/trajectory.ts";
import { applyPayload, emptyContent } from "../../gate/content.ts";
import { rejudge } from "../../gate/rejudge.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { revocationsByRoot } from "../../ledger/read/revocation-history.ts";
import { inSlices } from "../../ledger/slices.ts";
import { hasMarker } from "../privacy/mask-record.ts";
import { argumentsOf, type VisibleRecord, visibleRecords, type VisibleStep } from "../privacy/visible-steps.ts";
import { holdsMask } from "./needs-hidden-value.ts";

const compiled = new WeakMap<Policy, RuleSet>();

function rulesOf(policy: Policy): RuleSet {
  if (!compiled.has(policy)) compiled.set(policy, compileRules(policy.rules ?? {}));
  return compiled.get(policy)!;
}

/** Takes a chain's records in order, and gives the judgement of each that is a step. */
export type Judge = (record: VisibleRecord) => Promise<Judgement | undefined>;

/**
 * Judges one trajectory's steps under a valid `policy`. It writes nothing.
 *
 * Each step is judged in the history as it really was: the grants, evidence, approvals, stops and clock of its moment.
 * So one changed verdict does not cascade. Freshness is left out. A step that holds a labelled value is judged by its
 * record, and `needsHiddenValue` says whether that is enough. Pass the same policy object again to reuse its compilation.
 */
export async function judgeUnder(
  ledger: Ledger,
  { policy, rules = rulesOf(policy), trajectory: id }: { policy: Policy; rules?: RuleSet; trajectory: string },
): Promise<Judge> {
  const real = ledger.head.governance;
  const revocationsAt = await revocationsByRoot(ledger);
  const [trajectory, content] = [emptyTrajectory(id), emptyContent()];
  return async ({ sealed, step }) => {
    if (!step) return void applyToTrajectory(trajectory, sealed, real);
    const record = recordToJudge(step, versionOf(real, step.record.version).policy);
    const revocations = revocationsAt.get(record.governance) ?? real.revocations;
    const state = { governance: { ...real, policy, rules, revocations, before: record.index }, trajectory, content };
    const { payload, inherited } = step;
    const isWhole = step.content === "whole";
    const past = { record, payload: isWhole ? payload : undefined, inherited, real };
    const { judgement, effect } = await inSlices(rejudge(state, past));
    if (payload && !isWhole) await inSlices(applyPayload(content, { record, payload, inherited }));
    // The recorded verdict with the new effect: what really passed, counted under this policy's labels.
    applyToTrajectory(trajectory, { ...sealed, record: { ...record, effect } }, real);
    return judgement;
  };
}

/** The judgement that a valid `policy` gives each step of a trajectory, by the step's index. */
export async function whatIf(
  ledger: Ledger,
  question: { policy: Policy; trajectory: string },
): Promise<Map<number, Judgement>> {
  const { tree } = await ledger.currentHead();
  const chain = isTrajectoryChain(question.trajectory) ? await ledger.store.chain(question.trajectory, tree.size) : [];
  const judge = await judgeUnder(ledger, question);
  const judgements = new Map<number, Judgement>();
  for await (const one of visibleRecords(ledger, chain)) {
    const judgement = await judge(one);
    if (judgement) judgements.set(one.sealed.record.index, judgement);
  }
  return judgements;
}

/** One step under a policy, with the records before it. */
export async function whatIfOf(
  ledger: Ledger,
  { chain: trajectory, index }: StepRecord,
  policy: Policy,
): Promise<{ step: VisibleStep; judgement: Judgement; hidesProject: boolean }> {
  const judge = await judgeUnder(ledger, { policy, trajectory });
  let hidesProject = false;
  for await (const one of visibleRecords(ledger, await ledger.store.chain(trajectory, index + 1))) {
    const judgement = await judge(one);
    hidesProject ||= holdsMask(one.step?.record.terms?.project);
    if (one.step?.record.index === index) return { step: one.step, judgement: judgement!, hidesProject };
  }
  throw new HoldfastError("corrupt", `Record ${index} is missing from its chain.`);
}

function recordToJudge(step: VisibleStep, then: Policy): StepRecord {
  const { record } = step;
  if (step.content === "whole") return record;
  // A new rule may read an argument that no rule read then.
  const effect = defined({ ...record.effect, args: argumentsOf(step) ?? record.effect.args });
  if (!step.isRecordMasked) return { ...record, effect };
  const outcomes = Object.entries(then.rules ?? {}).map(([id, rule]) => [id, recordedOutcome(record, id, rule)]);
  effect.realOutcomes = { ...effect.realOutcomes, ...Object.fromEntries(outcomes) };
  // With a mask in it, a task's rule may not even compile.
  const rules = Object.entries(record.terms?.rules ?? {}).filter(([, rule]) => !hasMarker(rule));
  return {
    ...record,
    effect,
    ...(record.terms?.rules && { terms: { ...record.terms, rules: Object.fromEntries(rules) } }),
  };
}

/** What a rule of the policy said of the values that are now masked. */
function recordedOutcome({ rules, findings = [], waived = [] }: StepRecord, id: string, rule: RuleLogic): RealOutcome {
  if ([...findings, ...waived].some((one) => one.rule === id && one.code === "rule_threw")) return "threw";
  if (!rules?.includes(id)) return "none";
  return rule.permit !== undefined ? "permits" : rule.forbid !== undefined ? "forbids" : "unmet";
}
