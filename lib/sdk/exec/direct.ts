import { spawn } from "node:child_process";
import { constants } from "node:os";
import type { SandboxRequest } from "../confine/sandbox.ts";
import { FORWARDED } from "../local/wrapper.ts";
import { withoutCredentials } from "../local/credentials.ts";

export interface Command extends Pick<SandboxRequest, "argv" | "cwd" | "env" | "onOutput"> {
  stdin?: "inherit" | "ignore";
}

/** Runs a command unconfined, and gives its status as a shell would. */
export function runDirectly({
  argv,
  cwd,
  env,
  stdin = "inherit",
  onOutput,
}: Command): Promise<{ status: number; notice?: string }> {
  const [program = "", ...args] = argv;
  const output = onOutput ? "pipe" : "inherit";
  const child = spawn(program, args, {
    cwd,
    env: withoutCredentials(env),
    stdio: [stdin, output, output],
  });
  child.stdout?.on("data", (chunk: Buffer) => onOutput?.(chunk, "stdout"));
  child.stderr?.on("data", (chunk: Buffer) => onOutput?.(chunk, "stderr"));
  const end = (): boolean => child.kill();
  process.on("exit", end);
  // Only where the command stands in for this process. A program that uses the SDK keeps its own signals.
  const forwarded = stdin === "inherit" ? FORWARDED : [];
  const forward = (signal: NodeJS.Signals): void => {
    // A terminal has already sent these two to the command.
    if (!process.getBuiltinModule("node:tty").isatty(0) || (signal !== "SIGINT" && signal !== "SIGQUIT"))
      child.kill(signal);
  };
  for (const signal of forwarded) process.on(signal, forward);
  return new Promise<{ status: number; notice?: string }>((done) => {
    child.on("error", ({ code }: NodeJS.ErrnoException) => {
      const cause = code === "ENOENT" ? "was not found" : `cannot be run (${code})`;
      done({ status: code === "ENOENT" ? 127 : 126, notice: `Holdfast: ${JSON.stringify(program)} ${cause}.` });
    });
    child.on("close", (status, signal) => done({ status: status ?? 128 + constants.signals[signal!] }));
  }).finally(() => {
    process.off("exit", end);
    for (const signal of forwarded) process.off(signal, forward);
  });
}
