import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import { closingOf, isAnswered, withdrawCovered } from "../await-answer.ts";
import type { Connection } from "../connection.ts";
import type { Workspace } from "../local/workspace.ts";
import { planStep, readMotion } from "../steps.ts";
import { appliedNotice, droppedNotice } from "./notices.ts";
import { Run } from "./runs.ts";
import { askerFor, discard, judgeAgain, resume, type Settled } from "./settle.ts";

/** A hook call must not run out of time behind another command's long list. The next call tries again. */
const LOCK_MILLISECONDS = 5000;

/** Takes a run as far as it can go. Undefined if there is nothing to tell. */
export async function settleRun(
  listed: Run,
  connection: Connection,
  lockMilliseconds: number = LOCK_MILLISECONDS,
): Promise<Settled | undefined> {
  const { motion, stage } = listed.state;
  const request = stage === "waiting" ? await readMotion(connection, motion!) : undefined;
  if (request && !isAnswered(request)) return undefined;
  return listed.withLock(lockMilliseconds, async () => {
    const run = Run.open(listed.folder);
    // Another process was here first.
    if (run?.state.stage !== stage || run.state.motion !== motion) return undefined;
    const gate = askerFor(run, connection);
    if (stage === "done") return void run.remove();
    if (stage === "running") {
      await discard(run, gate);
      return { changes: "refused", notice: droppedNotice("It was cut off before it ended.") };
    }
    if (stage === "measured" || request?.status === "ratified" || request?.status === "open") {
      const settled = await judgeAgain(run, gate);
      if (request?.status === "open" && settled.motion !== motion) await withdrawCovered(connection, request.id);
      return settled;
    }
    if (!request) return resume(run, gate);
    run.remove();
    return { changes: "refused", notice: droppedNotice(closingOf(request)) };
  });
}

/** A gate may come back on another port. Only the run's own ledger has its grant in its trajectory. */
async function isGateOf({ state: { agent, trajectory, grant } }: Run, connection: Connection): Promise<boolean> {
  const action = { type: "task", goal: "Take up waiting changes." } as const;
  const plan = await planStep(connection, { agent, trajectory, action }).catch(() => undefined);
  return grant !== undefined && plan?.held?.grant === grant;
}

/**
 * Applies the project's waiting changes that have been approved since, and finishes what a killed process left. It
 * gives notices for the agent. With nothing to do, it costs one look at a folder.
 */
export async function settleWaiting(at: { workspace: Workspace; connection: Connection }): Promise<string[]> {
  const notices: string[] = [];
  for (const run of Run.list(at.workspace)) {
    const { url, step, summary } = run.state;
    if (run.isAttended) continue;
    const isElsewhere = url !== at.connection.url && !run.hasTouchedProject;
    if (isElsewhere && !(await isGateOf(run, at.connection))) continue;
    try {
      if (isElsewhere)
        await run.withLock(LOCK_MILLISECONDS, async () => Run.open(run.folder)?.update({ url: at.connection.url }));
      const settled = await settleRun(run, at.connection);
      if (!settled || settled.changes === "none") continue;
      const notice = settled.notice ?? appliedNotice(summary);
      notices.push(notice.replace("the command's", "an earlier command's"));
    } catch (error) {
      // Another agent's run, which waits for that agent's token, or one that another process is busy with.
      if (isHoldfastError(error, "forbidden") || isHoldfastError(error, "busy")) continue;
      if (isHoldfastError(error, "not_found") && !run.hasTouchedProject) run.remove();
      notices.push(`Holdfast: the changes of the earlier command ${step} are not applied. ${messageOf(error)}`);
    }
  }
  return notices;
}

/** Throws away changes that wait for a person, and says so on the ledger. */
export function dropRun(listed: Run, connection: Connection): Promise<void> {
  return listed.withLock(LOCK_MILLISECONDS, async () => {
    const run = Run.open(listed.folder);
    if (run?.state.stage !== "waiting") throw new HoldfastError("conflict", "Those changes no longer wait.");
    await discard(run, askerFor(run, connection), run.readChanges().action);
  });
}
