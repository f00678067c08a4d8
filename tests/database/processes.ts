import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished, vi } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";

export const INSERT = "INSERT INTO payloads (index, trajectory, key, body) VALUES ($1, $2, 0, '')";

export const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 10 });

/** Opens a Database that is closed when the test ends. */
export async function open(location) {
  const database = await openDatabase(location);
  onTestFinished(() => database.close());
  return database;
}

/** Runs child.ts, which is killed when the test ends. */
export function startChild(task, location) {
  const script = resolve(import.meta.dirname, "child.ts");
  const args = ["--import", "tsx", script, task, JSON.stringify(location)];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  const lines = [];
  let errors = "";
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  child.stderr.on("data", (text) => (errors += text));
  const kill = () => (child.kill("SIGKILL"), closed);
  onTestFinished(kill);

  async function printed(count = 1) {
    await eventually(() => {
      if (lines.length < count && child.exitCode === null) throw new Error("The child is silent.");
    });
    if (lines.length < count) throw new Error(`The child ended early: ${errors}`);
    return lines[count - 1];
  }
  return { lines, closed, kill, printed, freeze: () => child.kill("SIGSTOP") };
}
