import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const BIN = join(import.meta.dirname, "../../bin/holdfast.js");

/** Founds and serves the starter policy in a new folder, and puts its address in `env` while `measure` runs. */
export async function withStarterGate(
  cwd: string,
  env: NodeJS.ProcessEnv,
  measure: () => Promise<void>,
): Promise<void> {
  mkdirSync(cwd);
  execFileSync(process.execPath, [BIN, "init", "--starter", "--plain-key"], { cwd, env });
  const server = spawn(process.execPath, [BIN, "serve", "--port", "0"], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  try {
    for await (const line of createInterface(server.stdout)) {
      env.HOLDFAST_URL = /^Listening on (\S+)/.exec(line)?.[1];
      if (env.HOLDFAST_URL) break;
    }
    if (!env.HOLDFAST_URL) throw new Error("The gate did not start.");
    await measure();
  } finally {
    server.kill();
    await exited;
  }
}
