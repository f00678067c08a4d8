import { type ChildProcess, type IOType, spawn, spawnSync } from "node:child_process";
import { closeSync, constants, openSync, readdirSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { HoldfastError } from "../../core/records/errors.ts";
import { FORWARDED } from "../local/wrapper.ts";
import { findProgram, forgetProbe } from "./availability.ts";
import { NO_ENVIRONMENT } from "./environment.ts";
import { entriesOf, textOf } from "./folders.ts";

/** Ctrl-Z, `fg` and a resized window, which do not reach the sandbox's session by themselves. */
const FROM_TERMINAL = ["SIGTSTP", "SIGCONT", "SIGWINCH"] as const;
const LOOK_MILLISECONDS = 2000;
const CLOSE_ON_EXEC = 0o2000000;
const STREAMS = ["stdout", "stderr"] as const;

export interface Streams {
  /** The caller's own, nothing, or these bytes. The default is the caller's own. */
  stdin?: "inherit" | "ignore" | string | Uint8Array;
  /** Without it, the command writes to the caller's own streams. */
  onOutput?: (chunk: Buffer, stream: "stdout" | "stderr") => void;
  /** Called as the command is let go. */
  onStart?: () => void;
  /** Kills the sandbox. The run then fails, since the command's work was not finished. */
  signal?: AbortSignal;
}

interface Launch extends Streams {
  projects: string[];
  options: string[];
  command: string[];
  scratch: string;
  /** Asked while the sandbox is being made. If it gives false, the command is not run. */
  mayStart: () => Promise<boolean>;
  /** Called now and then while the command runs, with a process of the sandbox. */
  whileRunning: (pid: number) => void;
  /** Called once the command is over, with the path at which the sandbox's file system can still be seen. */
  onEnded: (view: string, reports: string[]) => void;
}

export interface Ended {
  status: number;
  /** Linux writes each layer's file system to the disk as it unmounts it, which the caller need not wait for. */
  unmounted: Promise<unknown>;
}

/** The command has not run. */
export class NotStarted extends HoldfastError {
  constructor(cause: string) {
    super("unavailable", `The command was not run, because its sandbox did not start: ${cause}`);
  }
}

/** Node's own pipes are sockets, which a script cannot open again as /dev/stdout. */
function outputPipes({
  onOutput,
  scratch,
  projects,
}: Launch): { ends: number[]; drained: Promise<unknown> } | undefined {
  if (!onOutput) return undefined;
  const paths = STREAMS.map((name) => join(scratch, name));
  if (
    spawnSync(findProgram("mkfifo", projects) ?? "/usr/bin/mkfifo", paths, { env: NO_ENVIRONMENT, stdio: "ignore" })
      .status !== 0
  ) {
    throw new NotStarted("mkfifo could not make its pipes.");
  }
  const readers = paths.map((path) => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  const ends = paths.map((path) => openSync(path, constants.O_WRONLY));
  const closings = STREAMS.map((name, place) => {
    const reader = new Socket({ fd: readers[place], writable: false }).on("data", (chunk: Buffer) =>
      onOutput(chunk, name),
    );
    return new Promise((closed) => reader.on("close", closed));
  });
  return { ends, drained: Promise.all(closings) };
}

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // It has just ended.
  }
}

/** The descriptors that this process was left by its parent. A file that is open outside would be writable inside. */
function inheritedDescriptors(): number[] {
  // Node has seen to the first sixteen.
  const numbers = readdirSync("/proc/self/fd")
    .map(Number)
    .filter((number) => number >= 16);
  return numbers.filter((number) => {
    const flags = /^flags:\s*(\d+)/m.exec(textOf(`/proc/self/fdinfo/${number}`))?.[1];
    return flags !== undefined && (parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
  });
}

function startBubblewrap(run: Launch): { child: ChildProcess; drained?: Promise<unknown> } {
  const bubblewrap = findProgram("bwrap", run.projects);
  if (bubblewrap === undefined) throw new NotStarted("bubblewrap (bwrap) is not on the PATH.");
  // Options are parted by NUL, so one inside a value would start an option of its own.
  if ([...run.options, ...run.command].some((word) => word.includes("\0")))
    throw new NotStarted("a value holds a NUL.");
  const { stdin = "inherit" } = run;
  const input = stdin === "inherit" || stdin === "ignore" ? stdin : "pipe";
  const output = outputPipes(run);
  const [stdout = 1, stderr = 2] = output?.ends ?? [];
  const stdio: (IOType | number)[] = [input, stdout, "pipe", "pipe", "pipe", stderr, "pipe"];
  const nothing = openSync("/dev/null", "r");
  for (const number of inheritedDescriptors()) stdio[number] = nothing;
  try {
    // A session of its own keeps a terminal's Ctrl-C from killing bubblewrap.
    const child = spawn(bubblewrap, ["--args", "3", "--info-fd", "6", "--", ...run.command], {
      cwd: "/",
      env: NO_ENVIRONMENT,
      detached: true,
      stdio: Array.from(stdio, (one) => one ?? "ignore"),
    });
    child.stdin?.on("error", () => {}).end(stdin);
    return { child, drained: output?.drained };
  } finally {
    for (const descriptor of [nothing, ...(output?.ends ?? [])]) closeSync(descriptor);
  }
}

function hasOneProcess(view: string): boolean {
  return entriesOf(`${view}/proc`).filter(({ name }) => /^\d+$/.test(name)).length === 1;
}

/** Runs bubblewrap, and gives the command's status once none of its processes can run any more. */
export async function launch(run: Launch): Promise<Ended> {
  const { child, drained } = startBubblewrap(run);
  const pipe = (descriptor: number): Duplex => (child.stdio[descriptor] as Duplex).on("error", () => {});
  const control = pipe(4);
  const heard = { complaint: "", info: "", reports: "" };
  const pending: NodeJS.Signals[] = [];
  let isAllowed = false;
  let status: number | undefined;
  let failure: unknown;
  let leaveEarly: () => void;
  const isOver = new Promise<void>((settle) => (leaveEarly = settle));
  const unmounted = new Promise<number | null>((settle) => {
    child.on("close", settle).on("error", (error) => (heard.complaint = error.message));
  });

  function runningLeader(): number | undefined {
    const leader = Number(/"child-pid": *(\d+)\D/.exec(heard.info)?.[1]);
    return leader && heard.reports.startsWith("started\n") && status === undefined ? leader : undefined;
  }
  function advance(): void {
    const leader = runningLeader();
    if (!leader) return;
    const ending = /^ended (\d+)\n/m.exec(heard.reports);
    if (!ending) return pending.splice(0).forEach((signal) => signalGroup(leader, signal));
    status = Number(ending[1]);
    const view = `/proc/${leader}/root`;
    try {
      run.onEnded(view, heard.reports.split("\n"));
    } catch (error) {
      failure = error;
    }
    if (hasOneProcess(view)) leaveEarly();
    signalGroup(leader, "SIGKILL");
  }
  function forward(signal: NodeJS.Signals): void {
    pending.push(signal);
    if (isAllowed) return advance();
    failure ??= new HoldfastError("unavailable", "The command was stopped before it began.");
    control.end();
  }
  function followTerminal(signal: NodeJS.Signals): void {
    const leader = runningLeader();
    // A group with no terminal ignores SIGTSTP.
    if (leader) signalGroup(leader, signal === "SIGTSTP" ? "SIGSTOP" : signal);
    if (signal === "SIGTSTP") process.kill(process.pid, "SIGSTOP");
  }
  function begin(mayStart: boolean): void {
    isAllowed = mayStart && !failure;
    if (!isAllowed) return void control.end();
    control.write("\n");
    run.onStart?.();
  }

  pipe(3).end(
    run.options.map((word) => `${word}\0`).join(""),
    () => void run.mayStart().then(begin, () => begin(false)),
  );
  for (const [name, descriptor] of [
    ["complaint", 2],
    ["reports", 4],
    ["info", 6],
  ] as const) {
    pipe(descriptor).on("data", (chunk: Buffer) => {
      heard[name] += chunk.toString();
      advance();
    });
  }
  const abort = (): void => forward("SIGKILL");
  for (const signal of FORWARDED) process.on(signal, forward);
  const followed = (run.stdin ?? "inherit") === "inherit" ? FROM_TERMINAL : [];
  for (const signal of followed) process.on(signal, followTerminal);
  const looking = setInterval(() => {
    const leader = runningLeader();
    if (leader) run.whileRunning(leader);
  }, LOOK_MILLISECONDS);
  if (run.signal?.aborted) abort();
  run.signal?.addEventListener("abort", abort);

  try {
    const code = await Promise.race([isOver, unmounted]);
    await drained;
    if (failure) throw failure;
    if (status !== undefined) return { status, unmounted };
    if (heard.reports !== "")
      throw new HoldfastError("unavailable", "The sandbox was killed before the command ended.");
    if (heard.complaint !== "") forgetProbe();
    throw new NotStarted(heard.complaint.trim() || `bubblewrap ended with status ${code}.`);
  } finally {
    clearInterval(looking);
    for (const signal of FORWARDED) process.off(signal, forward);
    for (const signal of followed) process.off(signal, followTerminal);
    run.signal?.removeEventListener("abort", abort);
  }
}
