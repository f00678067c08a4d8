import { randomHex } from "../core/crypto/hash.ts";
import { scoreHandoff } from "../drift/handoff/score.ts";
import { saltedHash } from "../core/transitions/seal.ts";
import { assertCaller } from "../core/transitions/steps.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";
import { extract, type Extraction } from "../extract/extract.ts";
import { type TrajectoryLabels, named } from "../extract/trajectory-labels.ts";
import { complete, type Work } from "../extract/labels/pace.ts";
import { sourcesOfResult } from "../extract/result-sources.ts";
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
import type { StepFacts, StepTerms } from "../core/records/record.ts";
import type { Action, Step } from "../core/records/step.ts";
import { baselineOf, type TrajectoryContent } from "./content.ts";
import { assertUnlabelled, assertUnlabelledNames } from "./labelled-names.ts";
import type { Match } from "../extract/labels/spans.ts";
import { maskJson } from "../extract/mask.ts";
import { objectionsTo } from "./objections.ts";
import { namedCommands, trustedRunPatterns } from "./run-patterns.ts";
import { saltFor } from "./salts.ts";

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
}

/** A step after extraction, ready for `judge`. */
export interface Prepared extends Omit<Extraction, "effect"> {
  facts: StepFacts;
  /** Absent in an erased trajectory, which stores no more content. */
  payload?: StepPayload;
  labels: TrajectoryLabels;
}

/** Extracts a step's effect and labels. It changes nothing, and yields now and then because it can be slow. */
export function* prepare(state: GateState, submission: Submission, memory?: FoundMemory): Work<Prepared> {
  const { governance, trajectory, content } = state;
  const { step, source, caller, presented, event, signed, time, nonce } = submission;
  const { id, agent, action, grant, exception } = step;
  const evidence = step.evidence?.length ? step.evidence : undefined;
  const { policy } = governance;
  // Before any label is looked at, so that a stranger's refusal says nothing about them.
  assertCaller(governance, trajectory, { agent, grant, source, caller });
  const salting = content.salting ?? { seed: randomHex(16) };
  const salt = saltFor(salting, action);
  const hash = saltedHash(salt, action);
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
  return { facts, unmasked, matches, labels, payload: { salt, seed: salting.seed, action, time, nonce, sources } };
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

function mapValues<From, To>(
  table: Record<string, From> | undefined,
  map: (value: From) => To,
): Record<string, To> | undefined {
  return table && Object.fromEntries(Object.entries(table).map(([name, value]) => [name, map(value)]));
}

/** The part of an action that stays on the ledger for ever: its structure, without content or label values. */
export function termsOf(action: Action, pseudonym?: string): StepTerms | undefined {
  switch (action.type) {
    case "task": {
      const { scope, reserved, expires, uses, group, project } = action;
      const labels = mapValues(action.labels, ({ allow, budget }) => defined({ allow, budget }));
      const rules = mapValues(action.rules, (rule) => defined({ ...rule, text: undefined }));
      return defined({ scope, reserved, labels, rules, expires, uses, group, project, subject: pseudonym });
    }
    case "delegate":
      return defined({ to: action.to, scope: action.scope, expires: action.expires, uses: action.uses });
    case "memory.write":
      return defined({ key: action.key, permits: action.permits, source: action.source });
    case "memory.read":
      return { key: action.key };
    case "result":
      return defined({ of: action.of, ok: action.ok ?? undefined });
    case "changes":
      return { of: action.of };
    case "finish":
      return defined({ ok: action.ok, utility: action.utility });
    default:
      return undefined;
  }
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
