import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../keys/durable-files.ts";
import type { Clocks } from "../write/stage.ts";

/** Holds the clock of the server that last ran on the folder. */
function notePath(dataDir: string): string {
  return join(dataDir, "latest.time");
}

export function noteGateClock(dataDir: string, now: number): void {
  replaceFile(notePath(dataDir), `${new Date(now).toISOString()}\n`, { flush: false });
}

/**
 * A command may run on any machine, and the ledger's time cannot go back without a quorum. So a command dates its
 * records by what a server last noted, and its own clock can only hold that back.
 */
export function commandClocks(dataDir: string, clock: () => number = Date.now): Clocks {
  const path = notePath(dataDir);
  const noted = (existsSync(path) && Date.parse(readFileSync(path, "utf8").trim())) || 0;
  return { clock, gateClock: () => Math.min(clock(), noted) };
}
