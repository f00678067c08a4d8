import { type Decision, hasHappened } from "../../core/records/decision.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import type { ChangesAction } from "../../core/records/step.ts";
import { askAndWait, awaitMotion, isAnswered } from "../await-answer.ts";
import { linkOf } from "../local/denial.ts";
import { meanwhile } from "../local/meanwhile.ts";
import type { Workspace } from "../local/workspace.ts";
import { foldersToCopy, type Measured, ProjectCopy, workspaceAt } from "./copy.ts";
import { removeTree, stateFolder } from "./folders.ts";
import type { ConfinedGate } from "./gate.ts";
import { hiddenPaths } from "./hidden.ts";
import { hintFor, OutputTail } from "./hints.ts";
import { appliedNotice, conflictNotice, droppedNotice, idleServerNotice, someOf, summaryOf } from "./notices.ts";
import { Run } from "./runs.ts";
import { runSandboxed, type SandboxRequest } from "./sandbox.ts";
import { discard, judgeAndApply, type Settled } from "./settle.ts";
import { settleRun } from "./waiting.ts";

export interface ConfinedRun extends Pick<SandboxRequest, "argv" | "cwd" | "stdin" | "onOutput" | "signal"> {
  /** The command's admitted step. The sandbox is made while a promise is open, and nothing runs if it rejects. */
  step: string | Promise<string>;
  workspace: Workspace;
  gate: ConfinedGate;
  /** By default this process's own. */
  env?: NodeJS.ProcessEnv;
  /** What `gate.ask` cites, for when waiting changes are put to the gate again. */
  evidence?: string[];
  /** How long to wait for a person if a host or the changes escalate. By default it does not wait. */
  waitMilliseconds?: number;
  /** Called before such a wait, and for a host even if there is none. */
  onEscalation?: (decision: Decision) => unknown;
  /** Gets what cannot wait for the command's end, since a server has none. */
  onNotice?: (notice: string) => unknown;
  /** A sentence on how this adapter's agent asks to run a command outside. */
  outsideAdvice?: string;
}

export interface ConfinedOutcome extends Settled {
  /** The command's own, whatever became of its changes. */
  status: number;
}

const LOCK_MILLISECONDS = 300_000;
/** What the gate takes in one step. */
const [MOST_PATHS, MOST_BYTES, MOST_OPENED] = [200_000, 8_000_000, 1000];

/**
 * Runs an admitted command confined, puts its hosts and changes to the gate, and applies the changes if they are
 * admitted. It writes nothing but the command's output. The caller reports the result, and shows the agent `notice`.
 */
export async function runConfined(request: ConfinedRun): Promise<ConfinedOutcome> {
  const { gate, cwd, evidence, outsideAdvice = "" } = request;
  const { agent, trajectory, grant, connection } = gate;
  const workspace = workspaceAt(cwd, request.workspace);
  const state = { url: connection.url, agent, trajectory, grant, evidence, step: "" };
  const run = Run.begin(workspace, state, foldersToCopy(workspace));
  const admitted = Promise.resolve(request.step).then((step) => run.update({ step }));
  const isAdmitted = admitted.then(
    () => true,
    () => false,
  );
  try {
    const ran = await runInCopy(run, { ...request, workspace, outsideAdvice }, admitted).catch(
      async (error: unknown) => {
        if (!(await isAdmitted)) removeTree(run.folder);
        await admitted;
        // If the gate cannot be told now, the run stays, and the next call tells it.
        await discard(run, gate).catch(() => undefined);
        throw error;
      },
    );
    const { copy, status, opened, notes } = ran;
    const bare: ChangesAction = {
      type: "changes",
      of: run.state.step,
      ...workspace.folders,
      ...(opened.length > 0 && { opened }),
    };
    let settled = await settleCopy(run, { copy, bare, gate, outsideAdvice });
    if (settled.decision && request.waitMilliseconds) settled = await awaitChanges(run, settled, request);
    const notice = [...notes, settled.notice ?? ""].join("\n").trim();
    return { ...settled, status, notice: notice || undefined };
  } finally {
    // This process may live on, as a program that uses the SDK does.
    Run.open(run.folder)?.update({ owner: undefined });
  }
}

async function awaitChanges(run: Run, waiting: Settled, request: ConfinedRun): Promise<Settled> {
  const { gate, waitMilliseconds = 0, onEscalation } = request;
  const until = Date.now() + waitMilliseconds;
  await onEscalation?.(waiting.decision!);
  const motion = await awaitMotion(gate.connection, waiting.motion!, { until });
  if (!motion || !isAnswered(motion)) return waiting;
  const settled = (await settleRun(run, gate.connection, LOCK_MILLISECONDS)) ?? waiting;
  return settled.changes === "applied" ? { ...settled, notice: appliedNotice(run.state.summary) } : settled;
}

async function runInCopy(
  run: Run,
  request: ConfinedRun,
  admitted: Promise<void>,
): Promise<{ copy: ProjectCopy; status: number; opened: string[]; notes: string[] }> {
  const { argv, cwd, env = process.env, stdin, onOutput, onNotice, signal, workspace, gate, outsideAdvice } = request;
  const { waitMilliseconds = 0, onEscalation } = request;
  if (workspace.root === "/")
    throw new HoldfastError("invalid", "The whole disk is no project. Run the command in a project's folder.");
  const notes = new Set<string>();
  const tail = new OutputTail();
  const copy = new ProjectCopy(run, workspace);

  async function mayReach(
    {
      host,
      port,
      method,
    }: {
      host: string;
      port: number;
      method: string;
    },
    isWanted: () => boolean,
  ): Promise<string | undefined> {
    const name = host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
    const url = `${method === "CONNECT" ? "https" : "http"}://${name}:${port}/`;
    const decision = await askAndWait(() => gate.ask({ type: "http", method, url }), gate.connection, {
      until: Date.now() + waitMilliseconds,
      onEscalation,
      isWanted,
    });
    if (hasHappened(decision)) return undefined;
    const link =
      decision.motion && !decision.closed ? ` A person can approve it at ${linkOf(decision, gate.connection.url)}` : "";
    notes.add(`Holdfast: the command was kept from ${someOf([host])}. ${decision.reason}${link}`);
    return decision.reason;
  }

  const ended = await runSandboxed({
    ...{ argv, cwd, env, stdin, signal, mayReach, layers: run.state.layers, runFolder: run.folder },
    // The command does not start until this has answered.
    findHidden: () => admitted.then(() => hiddenPaths(workspace, gate)),
    onStart: () => copy.open(),
    onIdleServer: (port) => void onNotice?.(`${idleServerNotice(port)} ${outsideAdvice}`.trim()),
    gateUrl: gate.connection.url,
    onOutput: onOutput && ((chunk, stream): void => (tail.add(chunk), onOutput(chunk, stream))),
  }).finally(() => copy.close());

  const opened = ended.opened.slice(0, MOST_OPENED).map((path) => workspace.spell(path));
  for (const note of ended.notes) notes.add(`Holdfast: ${note}`);
  const hint = hintFor(ended.status, tail.text, cwd);
  if (hint !== undefined) notes.add(`Holdfast: ${hint} ${outsideAdvice}`.trim());
  return { copy, status: ended.status, opened, notes: [...notes] };
}

function isTooLong(action: ChangesAction): boolean {
  const isMany = [action.creates, action.writes, action.deletes].some((paths = []) => paths.length > MOST_PATHS);
  return isMany || Buffer.byteLength(JSON.stringify(action)) > MOST_BYTES;
}

async function settleCopy(
  run: Run,
  {
    copy,
    bare,
    gate,
    outsideAdvice,
  }: { copy: ProjectCopy; bare: ChangesAction; gate: ConfinedGate; outsideAdvice: string },
): Promise<Settled> {
  if (copy.isUntouched) {
    run.forget();
    await meanwhile(gate.ask(bare), () => removeTree(run.folder));
    return { changes: "none" };
  }
  async function refuse(cause: string): Promise<Settled> {
    await discard(run, gate, bare);
    return { changes: "refused", notice: droppedNotice(`${cause} ${outsideAdvice}`.trim()) };
  }
  // From measuring to applying, so that the gate never admits changes that another command's have overtaken.
  return run.withLock(LOCK_MILLISECONDS, async () => {
    let measured: Measured;
    try {
      measured = copy.measure();
    } catch (error) {
      return refuse(`They could not be measured (${messageOf(error).slice(0, 300)}).`);
    }
    const { changes, retimed, paths, contested } = measured;
    const action = { ...bare, ...paths };
    if (isTooLong(action)) return refuse(`They are too many to judge in one step (${changes.length} paths).`);
    if (contested.length > 0) {
      await discard(run, gate, action);
      return { changes: "conflict", notice: conflictNotice(contested) };
    }
    try {
      run.saveChanges({ action, changes, retimed });
      run.update({ stage: "measured", summary: summaryOf(action) });
      return await judgeAndApply(run, { action, changes, retimed }, gate);
    } catch (error) {
      if (run.state.stage !== "running" && run.state.stage !== "measured") throw error;
      if (!isHoldfastError(error)) return refuse(`They could not be kept in ${stateFolder()} (${messageOf(error)}).`);
      if (error.code === "invalid" || error.code === "too_large") return refuse(error.message);
      const notice = `Holdfast: the command's changes are not applied yet. ${error.message} They are kept, and put to the gate again before the next call.`;
      return { changes: "waiting", notice };
    }
  });
}
