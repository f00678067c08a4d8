import { type Decision, hasHappened } from "../../core/records/decision.ts";
import { isHoldfastError, messageOf } from "../../core/records/errors.ts";
import type { Action, ChangesAction } from "../../core/records/step.ts";
import type { Connection } from "../connection.ts";
import { sendStep } from "../steps.ts";
import { applyStaged, applyTimes, type Journal, readOnlyFolders, stage, undo } from "./changes/apply.ts";
import { conflictsOf, isIntact } from "./changes/conflicts.ts";
import { toText } from "./changes/disk.ts";
import { flushAll } from "./changes/flush.ts";
import { conflictNotice, droppedNotice, partlyAppliedNotice, refusedNotice, someOf, waitingNotice } from "./notices.ts";
import type { Run, RunChanges } from "./runs.ts";

const NOT_INTACT = "Their saved copy is no longer what was measured.";

export interface Settled {
  changes: "applied" | "none" | "refused" | "waiting" | "conflict";
  notice?: string;
  /** The exception that the changes wait for. */
  motion?: string;
  /** The decision that made them wait. */
  decision?: Decision;
}

export interface Asker {
  connection: Connection;
  ask(action: Action): Promise<Decision>;
}

/** Speaks for a run from any process. Neither changes nor results need a state token. */
export function askerFor({ state }: Run, connection: Connection): Asker {
  const { agent, trajectory, grant, evidence, motion } = state;
  return {
    connection,
    ask(action: Action): Promise<Decision> {
      const id = `${action.type}-${Date.now().toString(36)}${Math.random().toString(36).slice(2, 10)}`;
      const grounds = action.type === "changes" && !action.discarded && { evidence, exception: motion };
      return sendStep(connection, { id, agent, trajectory, grant, action, ...grounds });
    },
  };
}

/** Puts on the ledger that the command's copy was thrown away unjudged, and throws it away. */
export async function discard(run: Run, gate: Asker, action?: ChangesAction): Promise<void> {
  // First, since the command may have filled the disk that the gate writes to.
  if (run.state.stage === "running") run.removeLayers();
  await gate.ask({ ...action, type: "changes", of: run.state.step, discarded: true });
  run.remove();
}

/** Asks about measured changes, and applies them if they are admitted. The caller holds the lock. */
export async function judgeAndApply(run: Run, measured: RunChanges, gate: Asker): Promise<Settled> {
  const { action, changes } = measured;
  const decision = await gate.ask(action);
  if (hasHappened(decision)) {
    run.update({ stage: "admitted", admitted: decision.id });
    return carryOut(run, measured, gate);
  }
  const { motion } = decision;
  if (motion !== undefined && changes.length > 0) {
    flushAll([run.folder]);
    run.commit({ stage: "waiting", motion, link: decision.link });
    return { changes: "waiting", motion, decision, notice: waitingNotice(action, decision, gate.connection.url) };
  }
  run.remove();
  return changes.length === 0 ? { changes: "none" } : { changes: "refused", notice: refusedNotice(action, decision) };
}

/** The same for changes that were measured a while ago. */
export async function judgeAgain(run: Run, gate: Asker): Promise<Settled> {
  const measured = run.readChanges();
  const { layers } = run.state;
  const conflicts = conflictsOf(measured.changes, layers).map(({ path }) => toText(path));
  if (conflicts.length === 0 && isIntact(measured.changes, layers)) return judgeAndApply(run, measured, gate);
  await discard(run, gate, measured.action);
  if (conflicts.length > 0) return { changes: "conflict", notice: conflictNotice(conflicts) };
  return { changes: "refused", notice: droppedNotice(NOT_INTACT) };
}

/** Takes up admitted changes whose process was killed. The caller holds the lock. */
export async function resume(run: Run, gate: Asker): Promise<Settled> {
  const measured = run.readChanges();
  const { layers, stage, summary = "" } = run.state;
  // Until they are staged, nothing has flushed their bytes.
  const isSound = stage === "admitted" ? isIntact(measured.changes, layers) : run.hasStaging(measured);
  if (isSound) return carryOut(run, measured, gate);
  const notice = stage === "admitted" ? droppedNotice(NOT_INTACT) : partlyAppliedNotice(summary, run.staging);
  await gate.ask({ type: "result", of: run.state.admitted!, ok: false, content: notice });
  if (stage === "admitted") await discard(run, gate, measured.action);
  else run.remove();
  return { changes: "refused", notice };
}

/** Applies admitted changes whole or not at all, from whichever stage the run is in. The caller holds the lock. */
export async function carryOut(run: Run, measured: RunChanges, gate: Asker): Promise<Settled> {
  const { changes, readOnly } = measured;
  if (changes.length === 0) {
    applyTimes(measured.retimed, run.state.layers);
    run.remove();
    return { changes: "none" };
  }
  const journal: Journal = { layers: run.state.layers, staging: run.staging, changes, readOnly };
  let failure: unknown = "Applying them failed.";
  try {
    if (run.state.stage === "admitted") {
      run.removeStaging();
      stage(journal);
      journal.readOnly = readOnlyFolders(journal);
      run.saveChanges({ ...measured, readOnly: journal.readOnly });
      run.commit({ stage: "applying" });
    }
    if (run.state.stage === "applying") {
      applyStaged(journal);
      applyTimes(measured.retimed, journal.layers);
      run.commit({ stage: "done" });
    }
  } catch (error) {
    failure = error;
    if (run.state.stage === "applying") run.commit({ stage: "undoing" });
  }
  if (run.state.stage === "done") {
    run.remove();
    return { changes: "applied" };
  }
  const left = run.state.stage === "undoing" ? undo(journal).map(toText) : [];
  const except = left.length > 0 ? ` Only ${someOf(left)} could not be put back, because of later work there.` : "";
  const notice = droppedNotice(messageOf(failure) + except);
  await gate.ask({ type: "result", of: run.state.admitted!, ok: false, content: notice });
  await discard(run, gate, measured.action);
  return { changes: isHoldfastError(failure, "conflict") ? "conflict" : "refused", notice };
}
