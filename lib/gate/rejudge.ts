import { canonicalJson } from "../core/crypto/canonical.ts";
import { factsOf } from "../core/transitions/repeat.ts";
import type { Work } from "../extract/labels/pace.ts";
import { termsOfLabel } from "../core/checks/flow.ts";
import { type Governance, semanticsAt, versionOf } from "../core/governance/state.ts";
import type { MemoryEntry } from "../core/checks/state.ts";
import type { Finding, Judgement } from "../core/records/decision.ts";
import type { Effect } from "../core/records/effect.ts";
import { isHoldfastError } from "../core/records/errors.ts";
import { defined, own } from "../core/records/json.ts";
import type { InheritedLabels, StepPayload } from "../core/records/payload.ts";
import type { Policy } from "../core/records/policy.ts";
import type { StepRecord } from "../core/records/record.ts";
import { applyPayload } from "./content.ts";
import { runStep, type StepTarget } from "./pipeline.ts";
import { type FoundMemory, type GateState, prepare, type Prepared } from "./prepare.ts";

export interface PastStep {
  record: StepRecord;
  /** Absent if it is erased, or holds a labelled value. */
  payload?: StepPayload;
  inherited?: InheritedLabels;
  /** The ledger's own governance, which has the policy that judged it then. */
  real: Governance;
}

/** The gate would not have judged these steps at all, but refused their request. Nothing would have happened. */
const REFUSALS: Partial<Record<string, Finding>> = {
  forbidden: { check: "capability", code: "no_grant", verdict: "block" },
  invalid: { check: "flow", code: "check_threw", verdict: "block" },
};

/** Judges a recorded step again under the policy in `state`, and adds the step's labels to `state.content`. */
export function* rejudge(state: GateState, past: PastStep): Work<{ judgement: Judgement; effect: Effect }> {
  const { record, inherited } = past;
  const { v, index, time, chain, prev } = record;
  const place = { v, index, time, chain, prev };
  const dryRun: StepTarget = { ...state, recorded: record, nextPlace: () => place, appendStep: () => {} };
  const entry = entryOf(record);
  const memory = entry && { entry, inherited };
  let prepared: Prepared | undefined;
  let again: StepRecord;
  try {
    prepared = yield* prepareAgain(state, past, memory);
    again = (yield* runStep(dryRun, prepared, memory)).record;
  } catch (error) {
    const finding = isHoldfastError(error) ? REFUSALS[error.code] : undefined;
    if (!finding) throw error;
    // The step really happened, so later steps are still judged with its labels.
    const payload = prepared?.payload ?? past.payload;
    if (payload) yield* applyPayload(state.content, { record, payload, inherited });
    return { judgement: { verdict: "block", failed: [finding.check], findings: [finding] }, effect: record.effect };
  }
  return { judgement: judgementOf(again), effect: again.effect };
}

/** New rules may read other arguments and new labels match other text, so the content is read again if it is there. */
function* prepareAgain(state: GateState, past: PastStep, memory?: FoundMemory): Work<Prepared> {
  const { record, payload, real } = past;
  const facts = { ...factsOf(record), presented: state.governance.rulesVersion };
  if (!payload) {
    const effect = withoutDroppedLabels(effectUnder(state.governance.policy, past), state, past);
    return { facts: { ...facts, effect }, matches: [], labels: state.content.labels };
  }
  const { id, agent, chain: trajectory, grant, evidence, exception, source, caller } = record;
  const step = defined({ id, agent, trajectory, action: payload.action, grant, evidence, exception });
  // Without the task no handoff is scored. No policy changes that score, so the recorded one stands.
  const content = { ...state.content, task: undefined };
  // A task that was valid when it was written stays so.
  const { checksWrittenEntries } = semanticsAt(real, record.index);
  const governance = { ...state.governance, semantics: { ...state.governance.semantics, checksWrittenEntries } };
  const prepared = yield* prepare(
    { ...state, governance, content },
    { step, source, caller, pseudonym: record.terms?.subject },
    memory,
  );
  return { ...prepared, facts: { ...facts, effect: prepared.facts.effect } };
}

/** What a rule said of values that are masked or erased holds only while the rule reads as it did. */
function effectUnder(policy: Policy, { record: { effect, version }, real }: PastStep): Effect {
  if (!effect.realOutcomes && !effect.realFindings) return effect;
  const logicIn = ({ rules }: Policy, id: string): string => {
    const { forbid, permit, when, needs, agents, projects, until } = own(rules, id) ?? {};
    return canonicalJson(defined({ forbid, permit, when, needs, agents, projects, until }));
  };
  const then = versionOf(real, version).policy;
  const kept = Object.entries(effect.realOutcomes ?? {}).filter(
    ([name]) => logicIn(then, name) === logicIn(policy, name),
  );
  const patternsOf = ({ roles, labels }: Policy): string => canonicalJson({ roles, labels });
  const realFindings = patternsOf(then) === patternsOf(policy) ? effect.realFindings : undefined;
  return defined({ ...effect, realOutcomes: Object.fromEntries(kept), realFindings });
}

/** A label that the policy no longer has holds nothing back. */
function withoutDroppedLabels(
  effect: Effect,
  { governance, trajectory }: GateState,
  { record, real }: PastStep,
): Effect {
  const then = versionOf(real, record.version).policy;
  const flows = effect.flows?.filter(
    ({ label }) => !own(then.labels, label) || termsOfLabel(governance.policy, trajectory, label).length > 0,
  );
  return defined({ ...effect, flows: flows?.length ? flows : undefined });
}

/** Whether an entry's source had lapsed is history too, and the record says it. */
function entryOf({ terms, findings }: StepRecord): MemoryEntry | undefined {
  const hadLapsed = findings?.some(({ code }) => code === "source_lapsed");
  return terms?.entry && (hadLapsed ? { ...terms.entry, source: null } : terms.entry);
}

function judgementOf(step: StepRecord): Judgement {
  const { verdict, failed, findings, waived, standing, rules, drift, basis, under } = step;
  return defined({ verdict, failed, findings, waived, standing, rules, drift, basis, under });
}
