import { inOrder, type Match } from "../../extract/labels/spans.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import { type NamedLabel, TrajectoryLabels, named } from "../../extract/trajectory-labels.ts";
import type { Work } from "../../extract/labels/pace.ts";
import { SourceIndex } from "../../extract/labels/source-index.ts";
import { sourcesOfResult } from "../../extract/result-sources.ts";
import { thoroughFinder } from "../../extract/subject.ts";
import { addsLabels } from "../../gate/content.ts";
import type { PolicyVersion } from "../../core/governance/state.ts";
import { hasHappened, isAdmitted } from "../../core/records/decision.ts";
import type { Effect } from "../../core/records/effect.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";

/** The book holds the labels of every policy version, so no one policy is passed beside it. */
const NO_POLICY: Policy = {};

/** Stands for labels whose definition was altered or lost. */
export const UNKNOWN_LABEL = "unknown";

/** The labels of the policy versions in force at a record or later. From 0, those of every version. */
export type LabelsSince = (index: number) => TrajectoryLabels;

export function labelsSince(history: readonly PolicyVersion[]): LabelsSince {
  let book = TrajectoryLabels.empty;
  const newestFirst = history
    .toReversed()
    .map(({ index, policy }) => ({ index, book: (book = book.with(named(policy.labels))) }));
  return (from) => newestFirst.find(({ index }) => index < from)?.book ?? book;
}

/** All that must be hidden in one trajectory. It is wider than what the gate knew at any one step. */
export class Secrets {
  /** The ledger's size when this was last brought up to date. */
  size = 0;
  /** The index of the last step that added to it. What was masked before that step may now hide more. */
  latest = 0;
  /** Labels whose values were erased, so that they can no longer be found in a text. */
  readonly forgotten = new Set<string>();
  /** The trajectories whose erasure took those values. */
  readonly forgottenFrom = new Set<string>();
  /** The trajectories whose memory entries it read. */
  readonly readFrom = new Set<string>();
  /** The references that its tasks gave. */
  readonly subjects = new Set<string>();
  /** A payload that defines labels is missing or altered, so nothing can be shown safely. */
  masksEverything = false;
  readonly #sources = new SourceIndex();
  readonly #fromFiles = new Map<number, Match[]>();
  /** By step id: reads of files that the policy labelled only at another time. */
  readonly #otherReads = new Map<string, Effect>();
  readonly #ofPolicy: TrajectoryLabels;
  readonly #since: LabelsSince;
  /** By forgotten label: the index from which on the gate knew its values. */
  readonly #knownFrom = new Map<string, number>();
  readonly #knownUntil = new Map<string, number>();
  #hasTask = false;
  #book: TrajectoryLabels;
  #ofTasks = TrajectoryLabels.empty;
  #findSubject?: (text: string) => Work<Match[]>;

  constructor(since: LabelsSince) {
    this.#since = since;
    this.#book = this.#ofPolicy = since(0);
  }

  /** For the policy's own text. That is public, so a task's value masked in it would be given away by its place. */
  get ofPolicy(): Secrets {
    return new Secrets(this.#since);
  }

  /** The labels of its tasks, and those that came with memory entries. */
  get taskLabels(): readonly NamedLabel[] {
    return this.#ofTasks.own;
  }

  get hasFileText(): boolean {
    return this.#sources.size > 0 || this.#sources.secrets.mayMatch();
  }

  scanForFileText(text: string): Work<Match[]> {
    return TrajectoryLabels.empty.matcher(NO_POLICY).scan(text, this.#sources);
  }

  /** The values of these labels went with an erased trajectory. */
  forget(labels: readonly string[], trajectory: string): void {
    for (const label of labels) this.forgotten.add(label);
    if (labels.length > 0) this.forgottenFrom.add(trajectory);
  }

  get weight(): number {
    return 1 + this.#book.own.length + this.#fromFiles.size + Math.ceil(this.#sources.size / 100);
  }

  /** A label that the policy had dropped before the record at `since` finds nothing. */
  *scan(text: string, since: number = 0): Work<Match[]> {
    const kept = this.#since(since);
    const labelled =
      kept === this.#ofPolicy
        ? yield* this.#book.matcher(NO_POLICY).scan(text, this.#sources)
        : [
            ...(yield* kept.matcher(NO_POLICY).scan(text, this.#sources)),
            ...(yield* this.#ofTasks.matcher(NO_POLICY).scan(text)),
          ].sort(inOrder);
    return this.#findSubject ? [...labelled, ...(yield* this.#findSubject(text))].sort(inOrder) : labelled;
  }

  scanFields(value: unknown): Work<Map<string, Match[]>> {
    return this.#book.matcher(NO_POLICY).scanFields(value);
  }

  labelsOfPaths(entries: readonly string[] = []): string[] {
    return this.#book.ofPaths(NO_POLICY, entries);
  }

  /** The parts of a result that came from labelled files. */
  fromFiles(index: number): Match[] {
    return this.#fromFiles.get(index) ?? [];
  }

  /** The forgotten labels whose values the gate did not know at this record, so that any text of it may hold one. */
  forgottenAt(index: number): string[] {
    return [
      ...[...this.#knownFrom].flatMap(([label, from]) => (index < from ? label : [])),
      ...[...this.#knownUntil].flatMap(([label, until]) => (index > until ? label : [])),
    ];
  }

  /** The entry that this step read was erased at `erasedAt`. The agent still knows its values, and the gate does not. */
  noteUnknownAfter({ index, effect, terms }: StepRecord, erasedAt: number): void {
    if (index > erasedAt) return;
    const ofFiles = this.#ofPolicy.own.flatMap(({ name, paths }) =>
      paths && effect.labels?.includes(name) ? name : [],
    );
    for (const label of [...Object.keys(terms?.entry?.labels ?? {}), ...ofFiles]) {
      this.#knownUntil.set(label, Math.min(this.#knownUntil.get(label) ?? Infinity, erasedAt));
    }
  }

  /** The values of the labels that this step brought are erased. Give it a trajectory's tasks in order. */
  noteUnknownBefore(step: StepRecord): void {
    const isTask = step.effect.type === "task";
    const wasLearnt = hasHappened(step) && !(isTask && this.#hasTask);
    this.#hasTask ||= isTask && isAdmitted(step);
    // An entry of its own trajectory brings nothing new.
    const inherited = step.terms?.entry?.chain === step.chain ? undefined : step.terms?.entry?.labels;
    for (const label of Object.keys(step.terms?.labels ?? inherited ?? {})) {
      this.#knownFrom.set(label, Math.max(this.#knownFrom.get(label) ?? 0, wasLearnt ? step.index : Infinity));
    }
  }

  /** Give it the steps in order, each with the policy that judged it. True if `learn` needs the step's payload. */
  notice(step: StepRecord, then: Policy | undefined): boolean {
    const { effect, terms } = step;
    const labels = (effect.read ? this.labelsOfPaths(effect.read) : []).filter(
      (label) => !TrajectoryLabels.empty.ofPaths(then ?? NO_POLICY, effect.read ?? []).includes(label),
    );
    if (labels.length > 0) this.#otherReads.set(step.id, { ...effect, labels });
    return addsLabels(step) || this.#otherReads.has(terms?.of ?? "");
  }

  #add(labels: NamedLabel[]): void {
    this.#book = this.#book.with(labels);
    this.#ofTasks = this.#ofTasks.with(labels);
  }

  /** `entry` is the payload of the memory entry that the step read. Refused steps count like any other. */
  *learn(step: StepRecord, payload: StepPayload | undefined, entry: StepPayload | undefined): Work {
    this.latest = step.index;
    if (step.terms?.entry) {
      this.readFrom.add(step.terms.entry.chain);
      if (!entry) this.forget(step.effect.labels ?? [], step.terms.entry.chain);
      this.#add(entry?.brings?.labels ?? []);
      for (const { label, text } of entry?.brings?.sources ?? []) yield* this.#sources.learn(label, text);
    } else if (!isAuthentic(step, payload)) this.masksEverything = true;
    else if (payload.action.type === "task") {
      this.#add(named(payload.action.labels));
      const { subject } = payload.action;
      if (subject === undefined) return;
      this.subjects.add(String(subject).trim());
      this.#findSubject ??= thoroughFinder(subject);
    } else if (payload.action.type === "result") {
      const { of, content = "" } = payload.action;
      const subject = this.#otherReads.get(of);
      const late = subject ? yield* sourcesOfResult(content, subject, this.#book.files(NO_POLICY)) : [];
      const spans = [...(payload.sources ?? []), ...late];
      if (spans.length > 0) this.#fromFiles.set(step.index, spans);
      for (const { label, start, end } of spans) yield* this.#sources.learn(label, content.slice(start, end));
    }
  }
}
