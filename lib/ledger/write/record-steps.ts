import { opensException, proposeException } from "../../core/transitions/steps.ts";
import { emptyTrajectory } from "../../core/transitions/trajectory.ts";
import { complete, type Work } from "../../extract/labels/pace.ts";
import { applyPayload, addsLabels } from "../../gate/content.ts";
import { judge, type Judged } from "../../gate/judge.ts";
import { prepare, type Prepared, type Recalled, type Submission } from "../../gate/prepare.ts";
import { applyStep } from "../../core/checks/apply-step.ts";
import { hasHappened } from "../../core/records/decision.ts";
import type { PersistentSet } from "../../core/records/persistent.ts";
import { RECORD_VERSION } from "../../core/records/record.ts";
import type { Step } from "../../core/records/step.ts";
import { RetryTransaction, type Attempt } from "./attempt.ts";
import { stageWithOpenExceptions } from "./exception-counts.ts";
import { memoryRowKey, type MemoryLookup } from "../cache/memory-lookups.ts";
import { inSlices } from "../slices.ts";
import type { Stage } from "./stage.ts";
import { FairBatcher } from "./fair-batcher.ts";
import type { LoadedTrajectory } from "../cache/loaded-trajectory.ts";

/** Up to this many characters are extracted in one go, which takes a few milliseconds. */
const QUICK_LENGTH = 128 * 1024;
/** So many steps take milliseconds too, and get a turn of the event loop to themselves. */
const MANY_STEPS = 64;
const longRuns = new FairBatcher();

interface Job {
  attempt: Attempt;
  workspace: LoadedTrajectory;
  recalls: Map<string, MemoryLookup>;
  /** The open exceptions of the step's listed agent, once they have been counted. */
  open?: string[];
}

/** Leaves the stage, before anything is on it, when a step turns out to need a count that has to be waited for. */
class Uncounted extends Error {
  readonly owner: string;

  constructor(owner: string) {
    super(`The open exceptions of ${owner} have not been counted.`);
    this.owner = owner;
  }
}

/** Stages new steps of one locked trajectory: all of them, or none if one is refused. */
export async function recordSteps(
  attempt: Attempt,
  workspace: LoadedTrajectory,
  submissions: Submission[],
): Promise<Judged[]> {
  const job: Job = { attempt, workspace, recalls: new Map() };
  const { erased } = attempt.governance.revocations;
  try {
    for (const { step } of submissions) {
      if (step.action.type !== "memory.read" || job.recalls.has(step.action.key)) continue;
      job.recalls.set(step.action.key, attempt.recalls.begin(step.action.key));
    }
    if (job.recalls.size > 0)
      await Promise.all([...job.recalls.values()].map((recall) => attempt.recalls.load(recall, attempt)));
    const length = submissions.reduce((sum, { step }) => sum + lengthOf(step.action), 0);
    if (length > QUICK_LENGTH) return await recordSlowly(job, submissions);
    if (submissions.length >= MANY_STEPS) await longRuns.join(submissions[0]!.caller ?? "", 1);
    const { trajectory, content } = workspace;
    return await stageSteps(job, erased, (stage) =>
      submissions.map((submission) => {
        const recalled = recalledBy(job, submission.step);
        const prepared = complete(prepare({ governance: stage.governance, trajectory, content }, submission, recalled));
        const judged = append(job, stage, prepared, recalled);
        if (addsLabels(judged.record) || content.salt === undefined)
          complete(learn(workspace, judged, prepared, recalled));
        return judged;
      }),
    );
  } finally {
    for (const recall of job.recalls.values()) attempt.recalls.end(recall);
  }
}

/** `erased` is what had been erased when the steps' content was read. */
async function stageSteps(job: Job, erased: PersistentSet, write: (stage: Stage) => Judged[]): Promise<Judged[]> {
  const checked = (stage: Stage): Judged[] => {
    if (stage.governance.revocations.erased !== erased) throw new RetryTransaction();
    return write(stage);
  };
  try {
    return job.attempt.stage(checked);
  } catch (error) {
    // Only the gate enforces, and it takes one step at a time. So nothing was staged, and one count is enough.
    if (!(error instanceof Uncounted) || job.workspace.isSpoiled) throw error;
    return stageWithOpenExceptions(job.attempt, error.owner, (stage, open) => {
      job.open = open;
      return checked(stage);
    });
  }
}

/** Extracts in slices while others go on, against a rehearsal of the trajectory. Only deciding happens on the stage. */
async function recordSlowly(job: Job, submissions: Submission[]): Promise<Judged[]> {
  const { attempt, workspace } = job;
  const { governance, now } = attempt;
  const { content } = workspace;
  const { id, exceptions, exceptionsByAction, rejections, spentExceptions } = workspace.trajectory;
  // A rehearsal only reads these.
  const rehearsal = { ...emptyTrajectory(id), exceptions, exceptionsByAction, rejections, spentExceptions };
  for (const step of workspace.trajectory.steps.values()) applyStep(rehearsal, step);
  const time = new Date(now).toISOString();
  const all: Prepared[] = [];
  try {
    for (const submission of submissions) {
      const recalled = recalledBy(job, submission.step);
      const prepared = await inSlices(prepare({ governance, trajectory: rehearsal, content }, submission, recalled));
      const index = attempt.draft.head.tree.size;
      const place = { v: RECORD_VERSION, index, time, chain: rehearsal.id, prev: rehearsal.root } as const;
      const judged = judge({ governance, trajectory: rehearsal, entry: recalled?.entry }, prepared, place);
      applyStep(rehearsal, judged.record);
      all.push(prepared);
      await inSlices(learn(workspace, judged, prepared, recalled));
    }
    return await stageSteps(job, governance.revocations.erased, (stage) =>
      all.map((prepared, place) => {
        const recalled = recalledBy(job, submissions[place]!.step);
        const judged = append(job, stage, prepared, recalled);
        if (recalled) complete(learn(workspace, judged, prepared, recalled));
        return judged;
      }),
    );
  } catch (error) {
    // The content has learnt from steps that are now not recorded.
    if (all.length > 0) workspace.isSpoiled = true;
    throw error;
  }
}

function recalledBy({ recalls }: Job, { action }: Step): Recalled | undefined {
  const found = action.type === "memory.read" ? recalls.get(action.key)?.found : undefined;
  if (found?.writer.isSpoiled) throw new RetryTransaction();
  return found;
}

function append(
  { attempt, workspace, open }: Job,
  stage: Stage,
  prepared: Prepared,
  recalled: Recalled | undefined,
): Judged {
  const { trajectory } = workspace;
  const { governance } = stage;
  const openExceptions = (owner: string): string[] => {
    if (!open) throw new Uncounted(owner);
    return open;
  };
  const state = { governance, trajectory, entry: recalled?.entry, openExceptions };
  const judged = judge(state, prepared, stage.place(workspace));
  const { record, payload } = judged;
  const key = record.effect.type === "memory.write" && hasHappened(record) ? record.terms?.key : undefined;
  stage.toTrajectory(workspace, record, { payload, key: key === undefined ? undefined : memoryRowKey(key) });
  if (opensException(record))
    stage.toTrajectory(workspace, proposeException(governance, record, stage.place(workspace)));
  if (key !== undefined) {
    attempt.recalls.announce(key, { entry: trajectory.memory.get(key)!, brought: payload?.brings, writer: workspace });
  }
  return judged;
}

function* learn(
  { content }: LoadedTrajectory,
  { record, payload }: Judged,
  { labels }: Prepared,
  recalled?: Recalled,
): Work {
  if (payload) yield* applyPayload(content, { record, payload, brought: recalled?.brought, labels });
}

function lengthOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 4;
  let length = 0;
  for (const name in value) length += name.length + lengthOf((value as Record<string, unknown>)[name]);
  return length;
}
