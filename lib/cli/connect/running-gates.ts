import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { configFolder } from "../../sdk/local/credentials.ts";
import { realPath } from "../../sdk/local/workspace.ts";
import { parseQuietly } from "../../sdk/parse-quietly.ts";
import { replaceFile } from "../adapters.ts";

export interface RunningGate {
  url: string;
  /** Its data folder. */
  data: string;
  pid: number;
}

function gatesFolder(): string {
  return join(configFolder(), "gates");
}

/** Lets `connect` find this server from any folder. A server's account, which has no agent's token, gets no note. */
export function noteRunningGate({ url, data }: { url: string; data: string }): void {
  if (!existsSync(configFolder())) return;
  try {
    const reachable = url.replace(/\/\/(?:0\.0\.0\.0|\[::\]):/, "//127.0.0.1:");
    const gate: RunningGate = { url: reachable, data: realPath(resolve(data)), pid: process.pid };
    const file = join(gatesFolder(), `${sha256Hex(gate.data).slice(0, 16)}.json`);
    mkdirSync(gatesFolder(), { recursive: true, mode: 0o700 });
    replaceFile(file, `${JSON.stringify(gate)}\n`, 0o600);
    process.on("exit", () => rmSync(file, { force: true }));
  } catch {
    // `connect` then needs --url.
  }
}

function readIfRunning(file: string): RunningGate[] {
  try {
    const gate = parseQuietly(readFileSync(file, "utf8"));
    if (!isJsonObject(gate) || typeof gate.url !== "string" || typeof gate.data !== "string") return [];
    // A killed server leaves its note, and whatever has its port now must not be sent the token.
    process.kill(Number(gate.pid), 0);
    return [{ url: gate.url, data: gate.data, pid: Number(gate.pid) }];
  } catch {
    return [];
  }
}

/** The gates that this user is running with `holdfast serve`. */
export function runningGates(): RunningGate[] {
  const names = existsSync(gatesFolder()) ? readdirSync(gatesFolder()) : [];
  return names.flatMap((name) => readIfRunning(join(gatesFolder(), name)));
}
