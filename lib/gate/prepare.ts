import { randomHex } from "../core/crypto/hash.ts";
import { scoreHandoff } from "../drift/handoff/score.ts";
import { assertCaller } from "../core/transitions/steps.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";
import { extract, type Extraction } from "../extract/extract.ts";
import { type TrajectoryLabels, named } from "../extract/trajectory-labels.ts";
import { complete, type Work } from "../extract/labels/pace.ts";
import { sourcesOfResult } from "../extract/result-sources.ts";
import type { SubjectMask } from "../extract/subject-mask.ts";
import type { Governance } from "../core/governance/state.ts";
import { isErased } from "../core/checks/lapse.ts";
import type { MemoryEntry } from "../core/checks/state.ts";
import type { NamedCommands } from "../core/policy/named-commands.ts";
import { taskProblems } from "../core/policy/validate/validate.ts";
import { hasHappened } from "../core/records/decision.ts";
import type { Effect, HandoffScore } from "../core/records/effect.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { defined, isJsonObject, type JsonObject } from "../core/records/json.ts";
import type { InheritedLabels, LabelledSpan, StepPayload } from "../core/records/payload.ts";
import type { StepFacts } from "../core/records/record.ts";
import type { Action, Step } from "../core/records/step.ts";
import { baselineOf, type TrajectoryContent } from "./content.ts";
import { assertUnlabelled, assertUnlabelledNames } from "./labelled-names.ts";
import type { Match } from "../extract/labels/spans.ts";
import { maskJson } from "../extract/mask.ts";
import { objectionsTo } from "./objections.ts";
import { namedCommands, trustedRunPatterns } from "./run-patterns.ts";
import { hashAction } from "./salts.ts";
import { assertNoSubjectInNames, maskFacts, maskFor } from "./subject-masking.ts";
import { termsOf } from "./terms.ts";
import { withSubject } from "./with-subject.ts";

export interface GateState {
  governance: Governance;
  trajectory: Trajectory;
  content: TrajectoryContent;
}

/** A memory entry as a reader finds it. */
export interface FoundMemory {
  entry: MemoryEntry;
  inherited?: InheritedLabels;
}

export interface Submission
  extends Pick<StepFacts, "source" | "caller" | "presented" | "event" | "signed">, Pick<StepPayload, "time" | "nonce"> {
  step: Step;
  /** For a task with a subject. */
  pseudonym?: string;
  /** For a `memory.read`: the key as records hold it, in which a subject may be masked. */
  memoryKey?: string;
}

/** A step after extraction, ready for `judge`. */
export interface Prepared extends Omit<Extraction, "effect"> {
  facts: StepFacts;
  /** Absent in an erased trajectory, which stores no more content. */
  payload?: StepPayload;
  labels: TrajectoryLabels;
  /** Its effect and terms with the subject in its place, if that is masked here or earlier in the trajectory. */
  withSubject?: Pick<StepFacts, "effect" | "terms"> & { mask: SubjectMask };
}

/** Extracts a step's effect and labels. It changes nothing, and yields now and then because it can be slow. */
export function* prepare(recorded: GateState, submission: Submission, memory?: FoundMemory): Work<Prepared> {
  const state = withSubject(recorded);
  const { governance, trajectory, content } = state;
  const { step, source, caller, presented, event, signed, time, nonce } = submission;
  const { id, agent, action, grant, exception } = step;
  const evidence = step.evidence?.length ? step.evidence : undefined;
  const { policy } = governance;
  // Before any label is looked at, so that a stranger's refusal says nothing about them.
  assertCaller(governance, trajectory, { agent, grant, source, caller });
  const salting = content.salting ?? { seed: randomHex(16) };
  const { salt, hash } = hashAction(salting, action);
  if (isErased(governance, trajectory)) {
    const matcher = content.labels.matcher(policy);
    assertUnlabelled(matcher, "The step's id", id);
    // Nobody could check a signature without the ids that it covers.
    const covered = signed && { signed, grant, evidence, exception };
    for (const name of covered ? [grant ?? [], evidence ?? [], exception ?? []].flat() : []) {
      assertUnlabelled(matcher, "An id that the step names", name);
    }
    const effect = { type: action.type };
    const facts = defined({ id, agent, source, caller, presented, event, action: hash, effect, ...covered });
    return { facts, matches: [], labels: content.labels };
  }

  const labels = action.type === "task" ? labelsOfTask(state, action) : content.labels;
  assertUnlabelledNames(step, { roster: governance, trajectory, matcher: labels.matcher(policy) });
  const mask = maskFor(content, submission);
  if (mask) assertNoSubjectInNames(submission, { roster: governance, trajectory, mask });
  const sources = action.type === "result" ? yield* sourcesOf(state, agent, action) : undefined;
  const carried = sources?.map(({ label }) => label) ?? inheritedNames(memory);
  const runPatterns = (): string[] => trustedRunPatterns(state, step);
  const commands = (): NamedCommands => namedCommands(state, step);
  const extraction = yield* extract(action, {
    policy,
    labels,
    sources: content.sources,
    runPatterns,
    commands,
    carried,
    salt: salting.seed ?? salt,
    earlier: trajectory.steps.values(),
    labelWriters: trajectory.labelWriters,
    objections: action.type === "changes" ? objectionsTo(state, { ...step, action }, { source, caller }) : undefined,
  });
  if (action.type === "tool") addArguments(state, extraction, action.args);

  const { effect, unmasked, matches } = extraction;
  const terms = termsOf(action, submission.pseudonym);
  const handoff = handoffOf(content, action);
  const facts = defined({
    id,
    agent,
    source,
    caller,
    action: hash,
    effect,
    terms,
    grant,
    evidence,
    presented,
    exception,
    handoff,
    event,
    signed,
  });
  const prepared = {
    facts,
    unmasked,
    matches,
    labels,
    payload: { salt, seed: salting.seed, action, time, nonce, sources },
  };
  const { memoryKey } = submission;
  if (!mask && memoryKey === undefined) return prepared;
  const masked = maskFacts(facts, mask, memoryKey);
  const isMasked = mask && (masked !== facts || trajectory.masksSubject);
  return { ...prepared, facts: masked, withSubject: isMasked ? { effect, terms, mask } : undefined };
}

function labelsOfTask({ governance, content }: GateState, task: Action & { type: "task" }): TrajectoryLabels {
  const problems = taskProblems(task, governance.semantics);
  if (problems.length > 0) throw new HoldfastError("invalid", problems.join("\n"));
  return content.labels.with(named(task.labels));
}

function inheritedNames(memory: FoundMemory | undefined): string[] {
  const { labels = [], sources = [] } = memory?.inherited ?? {};
  return [...labels.map(({ name }) => name), ...sources.map(({ label }) => label)];
}

function* sourcesOf(
  state: GateState,
  agent: string,
  result: Action & { type: "result" },
): Work<LabelledSpan[] | undefined> {
  const subject = state.trajectory.steps.get(result.of);
  if (subject?.agent !== agent || !hasHappened(subject)) return undefined;
  const files = state.content.labels.files(state.governance.policy);
  const spans = yield* sourcesOfResult(result.content ?? "", subject.effect, files, state.trajectory.labelWriters);
  return spans.length > 0 ? spans : undefined;
}

function handoffOf(content: TrajectoryContent, action: Action): HandoffScore | undefined {
  if ((action.type !== "delegate" && action.type !== "memory.write") || !action.content) return undefined;
  const baseline = baselineOf(content);
  const score = baseline && scoreHandoff(baseline, action.content);
  // A note that keeps nothing of the task is no summary of it, and so drops nothing.
  const keepsFacts = Boolean(baseline?.facts.length && score?.operational);
  return action.type === "delegate" || keepsFacts || score?.boundary ? score : undefined;
}

/** Records only the arguments that some rule reads, masked. */
function addArguments({ governance, trajectory, content }: GateState, extraction: Extraction, args: JsonObject): void {
  const { effect } = extraction;
  const pickFor = (one: Effect): JsonObject | undefined =>
    uniteAny(governance.rules.pickArguments(args, one), trajectory.task?.rules?.pickArguments(args, one));
  // A rule may apply to the real effect and not to the masked one, as `"pay" in effect.call` does.
  const picked = uniteAny(pickFor(effect), extraction.unmasked && pickFor(extraction.unmasked));
  if (!picked) return;
  effect.args = picked;
  if (extraction.matches.length === 0 && !extraction.unmasked) return;
  extraction.unmasked = { ...(extraction.unmasked ?? effect), args: picked };
  const matcher = content.labels.matcher(governance.policy);
  const inFields = complete(matcher.scanFields(args));
  const find = (text: string): Match[] => [...matcher.find(text, content.sources), ...(inFields.get(text) ?? [])];
  effect.args = maskJson(picked, find) as JsonObject;
}

function uniteAny(first: JsonObject | undefined, second: JsonObject | undefined): JsonObject | undefined {
  return first && second ? unite(first, second) : (first ?? second);
}

/** Both are parts of the same arguments, so where they differ, one lacks members or has `null` for a value not read. */
function unite(first: JsonObject, second: JsonObject): JsonObject {
  const members = new Map(Object.entries(first));
  for (const [name, value] of Object.entries(second)) {
    const other = members.get(name);
    members.set(name, isJsonObject(other) && isJsonObject(value) ? unite(other, value) : (value ?? other ?? null));
  }
  return Object.fromEntries(members);
}
