import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { constants as system } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { HoldfastError } from "../../core/records/errors.ts";
import { findProgram, forgetProbe } from "./availability.ts";
import { NO_ENVIRONMENT } from "./environment.ts";

const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const STREAMS = ["stdout", "stderr"] as const;

export interface Streams {
  /** The caller's own, nothing, or these bytes. The default is the caller's own. */
  stdin?: "inherit" | "ignore" | string | Uint8Array;
  /** Without it, the command writes to the caller's own streams. */
  onOutput?: (chunk: Buffer, stream: "stdout" | "stderr") => void;
  /** Kills the sandbox. The run then fails, since the command's work was not finished. */
  signal?: AbortSignal;
}

interface Launch extends Streams {
  projects: string[];
  options: string[];
  command: string[];
  scratch: string;
  /** Called once the command is over, with the path at which the sandbox's file system can still be seen. */
  onEnded: (view: string, reports: string[]) => void;
}

export function cannotStart(cause: string): HoldfastError {
  return new HoldfastError("unavailable", `The command was not run, because its sandbox did not start: ${cause}`);
}

/** Node's own pipes are sockets, which a script cannot open again as /dev/stdout. */
function outputPipes({ onOutput, scratch, projects }: Launch): { ends: number[]; drained: Promise<unknown> } | undefined {
  if (!onOutput) return undefined;
  const paths = STREAMS.map((name) => join(scratch, name));
  if (spawnSync(findProgram("mkfifo", projects) ?? "/usr/bin/mkfifo", paths, { env: NO_ENVIRONMENT, stdio: "ignore" }).status !== 0) {
    throw cannotStart("mkfifo could not make its pipes.");
  }
  const readers = paths.map((path) => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  const ends = paths.map((path) => openSync(path, constants.O_WRONLY));
  const closings = STREAMS.map((name, place) => {
    const reader = new Socket({ fd: readers[place], writable: false }).on("data", (chunk: Buffer) => onOutput(chunk, name));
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

/** Runs bubblewrap, and gives the command's status once all of its processes are gone. */
export async function launch(run: Launch): Promise<number> {
  const bubblewrap = findProgram("bwrap", run.projects);
  if (bubblewrap === undefined) throw cannotStart("bubblewrap (bwrap) is not on the PATH.");
  // Options are parted by NUL, so one inside a value would start an option of its own.
  if ([...run.options, ...run.command].some((word) => word.includes("\0"))) throw cannotStart("a value holds a NUL.");
  const { stdin = "inherit" } = run;
  const input = stdin === "inherit" || stdin === "ignore" ? stdin : "pipe";
  const output = outputPipes(run);
  const [stdout, stderr] = output?.ends ?? [1, 2];
  let child: ChildProcess;
  try {
    // A session of its own keeps a terminal's Ctrl-C from killing bubblewrap.
    child = spawn(bubblewrap, ["--args", "3", "--info-fd", "6", "--", ...run.command], {
      cwd: "/",
      env: NO_ENVIRONMENT,
      detached: true,
      stdio: [input, stdout, "pipe", "pipe", "pipe", stderr, "pipe"],
    });
  } finally {
    output?.ends.forEach((end) => closeSync(end));
  }
  const pipe = (descriptor: number): Duplex => (child.stdio[descriptor] as Duplex).on("error", () => {});
  pipe(3).end(run.options.map((word) => `${word}\0`).join(""));
  if (input === "pipe") pipe(0).end(stdin);

  const heard = { complaint: "", info: "", reports: "" };
  const pending: NodeJS.Signals[] = [];
  let hasEnded = false;
  let failure: unknown;
  const hasStarted = (): boolean => heard.reports.startsWith("started\n");
  const advance = (): void => {
    const leader = Number(/"child-pid": *(\d+)\D/.exec(heard.info)?.[1]);
    if (!leader || !hasStarted() || hasEnded) return;
    hasEnded = heard.reports.endsWith("ended\n");
    if (!hasEnded) return pending.splice(0).forEach((signal) => signalGroup(leader, signal));
    try {
      run.onEnded(`/proc/${leader}/root`, heard.reports.split("\n"));
    } catch (error) {
      failure = error;
    }
    pipe(4).end("\n");
  };
  for (const [name, descriptor] of [["complaint", 2], ["reports", 4], ["info", 6]] as const) {
    pipe(descriptor).on("data", (chunk: Buffer) => {
      heard[name] += chunk.toString();
      advance();
    });
  }
  const forward = (signal: NodeJS.Signals): void => {
    pending.push(signal);
    advance();
  };
  const abort = (): void => forward("SIGKILL");
  for (const signal of FORWARDED) process.on(signal, forward);
  if (run.signal?.aborted) abort();
  run.signal?.addEventListener("abort", abort);

  try {
    const status = await new Promise<number>((settle, fail) => {
      child.on("error", (error) => fail(cannotStart(error.message)));
      child.on("close", (code, signal) => settle(code ?? 128 + system.signals[signal!]));
    });
    await output?.drained;
    if (failure) throw failure;
    if (hasEnded) return status;
    if (hasStarted()) throw new HoldfastError("unavailable", "The sandbox was killed before the command ended.");
    forgetProbe();
    throw cannotStart(heard.complaint.trim() || `bubblewrap ended with status ${status}.`);
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
    run.signal?.removeEventListener("abort", abort);
  }
}
