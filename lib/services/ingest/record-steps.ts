import { applyStep } from "../../core/checks/apply-step.ts";
import { isErased } from "../../core/checks/lapse.ts";
import type { Governance } from "../../core/governance/state.ts";
import { hasHappened, isAdmitted } from "../../core/records/decision.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import { type MotionRecord, type Place, RECORD_VERSION, type StepRecord } from "../../core/records/record.ts";
import { isNote } from "../../core/records/step.ts";
import { assertSigner } from "../../core/transitions/signed-steps.ts";
import { emptyTrajectory, type Trajectory } from "../../core/transitions/trajectory.ts";
import { complete } from "../../extract/labels/pace.ts";
import type { TrajectoryContent } from "../../gate/content.ts";
import { reasonOf } from "../../gate/explain.ts";
import type { Judged } from "../../gate/judge.ts";
import { confirmStep, runStep, type StepTarget } from "../../gate/pipeline.ts";
import type { FoundMemory, Prepared, Submission } from "../../gate/prepare.ts";
import type { LoadedTrajectory } from "../../ledger/cache/loaded-trajectory.ts";
import { type MemoryLookup, memoryRowKey } from "../../ledger/cache/memory-lookups.ts";
import { standingKeyOf } from "../../ledger/read/standing-rows.ts";
import { inSlices } from "../../ledger/slices.ts";
import { type SubjectHashes, subjectKeyOf } from "../../ledger/tables/subjects.ts";
import type { Attempt } from "../../ledger/write/attempt.ts";
import { RetryTransaction } from "../../ledger/write/draft.ts";
import { stageWithOpenExceptions } from "../../ledger/write/exception-counts.ts";
import { FairBatcher } from "../../ledger/write/fair-batcher.ts";
import type { Stage } from "../../ledger/write/stage.ts";
import { mayNameSubject, withSubjectsNamed } from "./name-subjects.ts";

/** Up to this many characters are extracted in one go, which takes a few milliseconds. */
const QUICK_LENGTH = 128 * 1024;
/** So many steps take milliseconds too, and get a turn of the event loop to themselves. */
const MANY_STEPS = 64;
const largeBatches = new FairBatcher();

interface Job {
  attempt: Attempt;
  loaded: LoadedTrajectory;
  /** By key. Absent unless a step reads memory. */
  lookups?: Map<string, MemoryLookup>;
  /** By step id: for a task with a subject, and for a write under a key that names it. */
  rows?: Map<string, SubjectHashes>;
}

/** Thrown before anything is staged, when a step would open an exception and its agent's open ones must be counted. */
class ExceptionsNotCounted extends Error {
  readonly owner: string;

  constructor(owner: string) {
    super(`The open exceptions of ${owner} have not been counted.`);
    this.owner = owner;
  }
}

function refuseUncounted(owner: string): never {
  throw new ExceptionsNotCounted(owner);
}

/** Puts the pipeline's records on the ledger's draft. */
class DraftTarget implements StepTarget {
  readonly governance: Governance;
  readonly trajectory: Trajectory;
  readonly content: TrajectoryContent;
  readonly openExceptions: StepTarget["openExceptions"];
  readonly #job: Job;
  readonly #stage: Stage;

  constructor(job: Job, stage: Stage, open?: string[]) {
    this.governance = stage.governance;
    this.trajectory = job.loaded.trajectory;
    this.content = job.loaded.content;
    this.openExceptions = open ? (): string[] => open : refuseUncounted;
    this.#job = job;
    this.#stage = stage;
  }

  nextPlace(): Place {
    return this.#stage.place(this.#job.loaded);
  }

  appendStep({ record, payload }: Judged): void {
    // The agent tried nothing, so a block would give a reviewer a finding about a person's typing.
    if (record.source === "gate" && isNote(record.effect.type) && !isAdmitted(record))
      throw new HoldfastError("closed", `The note was not recorded. ${reasonOf(record, this.governance.policy)}`);
    // The key may have been withdrawn since its signature was checked.
    assertSigner(this.governance, record);
    const clock = record.source === "import" ? this.#stage.commandClock : undefined;
    if (clock !== undefined) record.clock = clock;
    const { attempt, loaded } = this.#job;
    const key = record.effect.type === "memory.write" && hasHappened(record) ? record.terms?.key : undefined;
    const pseudonym = key === undefined ? record.terms?.subject : this.trajectory.subject;
    const hashes = this.#job.rows?.get(record.id);
    this.#stage.toTrajectory(loaded, record, {
      payload,
      key: key === undefined ? (subjectKeyOf(record) ?? standingKeyOf(record)) : memoryRowKey(key),
      subject: hashes && pseudonym !== undefined ? { ...hashes, pseudonym } : undefined,
    });
    if (key === undefined) return;
    const entry = this.trajectory.memory.get(key)!;
    attempt.memory.announce(key, { entry, inherited: payload?.brings, writer: loaded });
  }

  appendException(motion: MotionRecord): void {
    this.#stage.toTrajectory(this.#job.loaded, motion);
  }
}

/** Runs new steps of one locked trajectory through the pipeline, and stages all of them, or none if one is refused. */
export function recordSteps(attempt: Attempt, loaded: LoadedTrajectory, submissions: Submission[]): Promise<Judged[]> {
  const job: Job = { attempt, loaded, lookups: undefined, rows: undefined };
  if (!submissions.some(mayNameSubject)) return recordJob(job, submissions);
  return withSubjectsNamed({ attempt, loaded, submissions }, (named, rows) => recordJob({ ...job, rows }, named));
}

async function recordJob(job: Job, submissions: Submission[]): Promise<Judged[]> {
  const { attempt } = job;
  const { governance } = attempt;
  try {
    for (const { memoryKey } of submissions) {
      if (memoryKey === undefined || job.lookups?.has(memoryKey)) continue;
      (job.lookups ??= new Map()).set(memoryKey, attempt.memory.begin(memoryKey));
    }
    if (job.lookups) await Promise.all([...job.lookups.values()].map((lookup) => attempt.loadMemory(lookup)));
    const length = submissions.reduce((sum, { step }) => sum + lengthOf(step.action), 0);
    if (length > QUICK_LENGTH) return await recordInSlices(job, submissions);
    if (submissions.length >= MANY_STEPS) await largeBatches.join(submissions[0]!.caller ?? "", 1);
    return await stageSteps(job, governance, (target) =>
      submissions.map((submission) => complete(runStep(target, submission, memoryFor(job, submission)))),
    );
  } finally {
    job.lookups?.forEach((lookup) => attempt.memory.end(lookup));
  }
}

/** Staging cannot pause. So large steps first take a dry run on a copy of the trajectory, while other requests go on. */
async function recordInSlices(job: Job, submissions: Submission[]): Promise<Judged[]> {
  const { attempt, loaded } = job;
  const { governance } = attempt;
  const { id, expiry, exceptions, exceptionsByAction, rejections, spentExceptions, standing } = loaded.trajectory;
  // The dry run only reads these, so they need no copy.
  const copy = {
    ...emptyTrajectory(id),
    expiry,
    exceptions,
    exceptionsByAction,
    rejections,
    spentExceptions,
    standing,
  };
  for (const step of loaded.trajectory.steps.values()) applyStep(copy, step);
  const time = new Date(attempt.now).toISOString();
  const allPrepared: Prepared[] = [];
  const dryRun: StepTarget = {
    governance,
    trajectory: copy,
    content: loaded.content,
    nextPlace: () => ({ v: RECORD_VERSION, index: attempt.draft.head.tree.size, time, chain: id, prev: copy.root }),
    appendStep({ record }, prepared) {
      applyStep(copy, record);
      allPrepared.push(prepared);
    },
  };
  try {
    for (const submission of submissions) await inSlices(runStep(dryRun, submission, memoryFor(job, submission)));
    return await stageSteps(job, governance, (target) =>
      allPrepared.map((prepared, index) => confirmStep(target, prepared, memoryFor(job, submissions[index]!))),
    );
  } catch (error) {
    // The content now holds labels from steps that are not recorded.
    if (allPrepared.length > 0) loaded.isDirty = true;
    throw error;
  }
}

/** `readUnder` is the governance under which the steps' content was read. After an erasure it must be read again. */
async function stageSteps(job: Job, readUnder: Governance, write: (target: StepTarget) => Judged[]): Promise<Judged[]> {
  const checked = (stage: Stage, open?: string[]): Judged[] => {
    if (stage.governance.revocations.erased !== readUnder.revocations.erased) throw new RetryTransaction();
    for (const { found } of job.lookups?.values() ?? []) {
      if (!found || !stage.isErased(found.entry.chain)) continue;
      // Its writer expired after the entry was found.
      if (found.inherited || !isErased(stage.governance, found.writer.trajectory)) throw new RetryTransaction();
    }
    return write(new DraftTarget(job, stage, open));
  };
  try {
    return job.attempt.stage(checked);
  } catch (error) {
    // Only the gate enforces, and it takes one step at a time. So nothing was staged, and one count is enough.
    if (!(error instanceof ExceptionsNotCounted) || job.loaded.isDirty) throw error;
    return stageWithOpenExceptions(job.attempt, error.owner, checked);
  }
}

function memoryFor({ lookups }: Job, { memoryKey }: Submission): FoundMemory | undefined {
  const found = memoryKey === undefined ? undefined : lookups?.get(memoryKey)?.found;
  if (found?.writer.isDirty) throw new RetryTransaction();
  return found;
}

function lengthOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 4;
  let length = 0;
  for (const name in value) length += name.length + lengthOf((value as Record<string, unknown>)[name]);
  return length;
}

/** Steps that are sent again, with the payloads that their answers need. */
export async function withRedactions(attempt: Attempt, records: StepRecord[]): Promise<Judged[]> {
  const redacted = records.filter(({ verdict }) => verdict === "redact").map(({ index }) => index);
  if (redacted.length > 0) await attempt.flush();
  const payloads = await attempt.store.payloads<StepPayload>(redacted);
  return records.map((record) => ({ record, payload: payloads.get(record.index) }));
}
