import { factsOf } from "../engine/repeat.ts";
import type { Work } from "../extract/labels/pace.ts";
import { maskEntry } from "../extract/mask.ts";
import { type Governance, versionOf } from "../governance/state.ts";
import type { MemoryEntry } from "../kernel/state.ts";
import type { Finding, Judgement } from "../records/decision.ts";
import type { Effect } from "../records/effect.ts";
import { isHoldfastError } from "../records/errors.ts";
import { defined } from "../records/json.ts";
import type { BroughtLabels, StepPayload } from "../records/payload.ts";
import type { StepRecord } from "../records/record.ts";
import { absorb } from "./content.ts";
import { judge } from "./judge.ts";
import { prepare, type Prepared, type Scene } from "./prepare.ts";

export interface PastStep {
  record: StepRecord;
  /** Absent once erased. */
  payload?: StepPayload;
  brought?: BroughtLabels;
  /** The ledger's own governance, whose labels say what must stay masked. */
  real: Governance;
}

/** The gate would not have judged these steps at all, but refused their request. Nothing would have happened. */
const REFUSALS: Partial<Record<string, Finding>> = {
  forbidden: { check: "capability", code: "no_grant", verdict: "block" },
  invalid: { check: "flow", code: "check_threw", verdict: "block" },
};

/** Judges a recorded step again under the scene's policy, and teaches the scene's content what the step showed. */
export function* rejudge(scene: Scene, past: PastStep): Work<{ judgement: Judgement; effect: Effect }> {
  const { record, brought } = past;
  let outcome: { judgement: Judgement; effect: Effect };
  let prepared: Prepared | undefined;
  try {
    prepared = yield* prepareAgain(scene, past);
    const { v, index, time, chain, prev } = record;
    const again = judge({ ...scene, entry: entryOf(record) }, prepared, { v, index, time, chain, prev }).record;
    outcome = { judgement: judgementOf(again), effect: again.effect };
  } catch (error) {
    const finding = isHoldfastError(error) ? REFUSALS[error.code] : undefined;
    if (!finding) throw error;
    outcome = { judgement: { verdict: "block", failed: [finding.check], findings: [finding] }, effect: record.effect };
  }
  const payload = prepared?.payload ?? past.payload;
  if (payload) yield* absorb(scene.content, { record, payload, brought });
  return { ...outcome, judgement: withRealMasks(outcome.judgement, scene, past) };
}

/** New rules may read other arguments and new labels match other text, so the content is read again if it is there. */
function* prepareAgain(scene: Scene, { record, payload, brought }: PastStep): Work<Prepared> {
  const facts = { ...factsOf(record), presented: scene.governance.rulesVersion };
  if (!payload) return { facts, matches: [], labels: scene.content.labels };
  const { id, agent, chain: trajectory, grant, evidence, exception, source, caller } = record;
  const step = defined({ id, agent, trajectory, action: payload.action, grant, evidence, exception });
  const entry = entryOf(record);
  // Without the task no handoff is scored. No policy changes that score, so the recorded one stands.
  const unscored = { ...scene, content: { ...scene.content, task: undefined } };
  const prepared = yield* prepare(unscored, { step, source, caller }, entry && { entry, brought });
  return { ...prepared, facts: { ...facts, effect: prepared.facts.effect } };
}

/** Whether an entry's source had lapsed is history too, and the record says it. */
function entryOf({ terms, findings }: StepRecord): MemoryEntry | undefined {
  const hadLapsed = findings?.some(({ code }) => code === "source_lapsed");
  return terms?.entry && (hadLapsed ? { ...terms.entry, source: null } : terms.entry);
}

function judgementOf({ verdict, failed, findings, waived, rules, drift, basis, under }: StepRecord): Judgement {
  return defined({ verdict, failed, findings, waived, rules, drift, basis, under });
}

/** A policy that drops a label must not show its values in a finding's path or host. */
function withRealMasks(judgement: Judgement, { content }: Scene, { record, real }: PastStep): Judgement {
  if (!judgement.findings && !judgement.waived) return judgement;
  const matchers = [versionOf(real, record.version).policy, real.policy].map((one) => content.labels.matcher(one));
  const mask = (text: string | undefined): string | undefined =>
    text && matchers.reduce((entry, matcher) => maskEntry(entry, matcher), text);
  const masked = (findings: Finding[] | undefined): Finding[] | undefined =>
    findings?.map((finding) => defined({ ...finding, entry: mask(finding.entry), audience: mask(finding.audience) }));
  return defined({ ...judgement, findings: masked(judgement.findings), waived: masked(judgement.waived) });
}
