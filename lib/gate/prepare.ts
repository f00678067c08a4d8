import { randomHex } from "../core/crypto/hash.ts";
import { scoreHandoff } from "../drift/handoff/score.ts";
import { saltedHash } from "../core/transitions/seal.ts";
import { assertCaller } from "../core/transitions/steps.ts";
import type { Trajectory } from "../core/transitions/trajectory.ts";
import { extract, type Extraction } from "../extract/extract.ts";
import { type LabelBook, named } from "../extract/label-book.ts";
import type { Work } from "../extract/labels/pace.ts";
import { sourcesOfResult } from "../extract/result-sources.ts";
import type { Governance } from "../core/governance/state.ts";
import type { MemoryEntry } from "../core/checks/state.ts";
import type { NamedCommands } from "../core/policy/named-commands.ts";
import { taskProblems } from "../core/policy/validate/validate.ts";
import { hasHappened } from "../core/records/decision.ts";
import type { HandoffScore } from "../core/records/effect.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { defined } from "../core/records/json.ts";
import type { InheritedLabels, LabelledSpan, StepPayload } from "../core/records/payload.ts";
import type { StepFacts } from "../core/records/record.ts";
import type { Action, Step } from "../core/records/step.ts";
import { baselineOf, type TrajectoryContent } from "./content.ts";
import { assertUnlabelled, assertUnlabelledNames } from "./labelled-names.ts";
import { addArguments } from "./rule-arguments.ts";
import { namedCommands, trustedRunPatterns } from "./run-patterns.ts";
import { termsOf } from "./terms.ts";

export interface GateState {
  governance: Governance;
  trajectory: Trajectory;
  content: TrajectoryContent;
}

/** A memory entry as a reader finds it. */
export interface Recalled {
  entry: MemoryEntry;
  brought?: InheritedLabels;
}

export interface Submission
  extends Pick<StepFacts, "source" | "caller" | "presented" | "event">, Pick<StepPayload, "time" | "nonce"> {
  step: Step;
}

/** A step after extraction, ready for `judge`. */
export interface Prepared extends Omit<Extraction, "effect"> {
  facts: StepFacts;
  /** Absent in an erased trajectory, which stores no more content. */
  payload?: StepPayload;
  labels: LabelBook;
}

/** The slow part of a step's way. It changes nothing, and yields now and then so that others are not held up. */
export function* prepare(scene: GateState, submission: Submission, recalled?: Recalled): Work<Prepared> {
  const { governance, trajectory, content } = scene;
  const { step, source, caller, presented, event, time, nonce } = submission;
  const { id, agent, action, grant, exception } = step;
  const { policy } = governance;
  // Before any label is looked at, so that a stranger's refusal says nothing about them.
  assertCaller(policy, trajectory, { agent, grant, source, caller });
  const salt = content.salt ?? randomHex(16);
  const hash = saltedHash(salt, action);
  if (governance.revocations.erased.has(trajectory.id)) {
    assertUnlabelled(content.labels.matcher(policy), "The step's id", id);
    const facts = defined({ id, agent, source, caller, presented, event, action: hash, effect: { type: action.type } });
    return { facts, matches: [], labels: content.labels };
  }

  const labels = action.type === "task" ? labelsOfTask(scene, action) : content.labels;
  assertUnlabelledNames(step, { policy, trajectory, matcher: labels.matcher(policy) });
  const sources = action.type === "result" ? sourcesOf(scene, agent, action) : undefined;
  const carried = sources?.map(({ label }) => label) ?? broughtNames(recalled);
  const runPatterns = (): string[] => trustedRunPatterns(scene, step);
  const commands = (): NamedCommands => namedCommands(scene, step);
  const extraction = yield* extract(action, {
    policy,
    labels,
    sources: content.sources,
    runPatterns,
    commands,
    carried,
  });
  if (action.type === "tool") addArguments(scene, extraction, action.args);

  const { effect, unmasked, matches } = extraction;
  const terms = termsOf(action);
  const evidence = step.evidence?.length ? step.evidence : undefined;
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
  });
  return { facts, unmasked, matches, labels, payload: { salt, action, time, nonce, sources } };
}

function labelsOfTask({ governance, content }: GateState, task: Action & { type: "task" }): LabelBook {
  const problems = taskProblems(task, governance.semantics);
  if (problems.length > 0) throw new HoldfastError("invalid", problems.join("\n"));
  return content.labels.with(named(task.labels));
}

function broughtNames(recalled: Recalled | undefined): string[] {
  const { labels = [], sources = [] } = recalled?.brought ?? {};
  return [...labels.map(({ name }) => name), ...sources.map(({ label }) => label)];
}

function sourcesOf(scene: GateState, agent: string, result: Action & { type: "result" }): LabelledSpan[] | undefined {
  const subject = scene.trajectory.steps.get(result.of);
  if (subject?.agent !== agent || !hasHappened(subject)) return undefined;
  const spans = sourcesOfResult(result.content ?? "", subject.effect, scene.content.labels, scene.governance.policy);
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
