import { chmodSync, existsSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { packageRoot } from "../ledger/package-root.ts";
import { makeSecretFolder } from "../ledger/keys/secret-files.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { Duration } from "../core/records/names.ts";
import type { Grant, Handoff } from "../sdk/grant.ts";
import { Holdfast } from "../sdk/holdfast.ts";
import { configFolder, type Credentials } from "../sdk/local/credentials.ts";
import { realPath } from "../sdk/local/workspace.ts";
import { shellWord } from "./output.ts";

export interface ConnectionOptions {
  url?: string;
  connection?: string;
}

export function withConnectionOptions(command: Command): Command {
  return command
    .option("--url <url>", "the gate's address (default: $HOLDFAST_URL, the saved one, or http://127.0.0.1:3000)")
    .option(
      "--connection <file>",
      'JSON with "url" and "token" (default: $HOLDFAST_TOKEN, your login, or the starter\'s token)',
    );
}

/** The command line that runs this very installation, quoted for a POSIX shell. */
export function shellCommand(args: string[]): string {
  return [process.execPath, join(packageRoot(), "bin", "holdfast.js"), ...args].map(shellWord).join(" ");
}

/** A reader sees the old file or the new one. A link to it stays a link, and its mode stays unless one is given. */
export function replaceFile(path: string, text: string, mode?: number): void {
  const target = realPath(path);
  const draft = `${target}.${process.pid}.tmp`;
  const kept = mode ?? (existsSync(target) ? statSync(target).mode & 0o777 : undefined);
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(draft, text, { mode: kept, flush: true });
  if (kept !== undefined) chmodSync(draft, kept);
  renameSync(draft, target);
}

/** `file` is in the configuration folder, which people do keep in a repository of dotfiles. */
export function saveCredentials(file: string, { url, token, key, isKeyOptional, login }: Credentials): void {
  makeSecretFolder(configFolder());
  // A copy of a login would be dead after its next rotation. A key that was made here is found by its token.
  const saved = login === undefined ? { url, token, key: isKeyOptional ? undefined : key } : { url, login };
  replaceFile(file, `${JSON.stringify(saved, null, 2)}\n`, 0o600);
}

export function clientFor(found: Credentials, timeout?: Duration): Holdfast {
  return new Holdfast({ found, timeout });
}

/** The grant that a file from the SDK's `grant.handoff()` holds. */
export async function resumeFromFile(holdfast: Holdfast, file: string): Promise<Grant> {
  const { readTextFile } = await import("../importers/text.ts");
  const text = await readTextFile(file);
  try {
    return holdfast.resume(JSON.parse(text) as Handoff);
  } catch {
    throw new HoldfastError("invalid", `${file} is not a handoff: JSON with an agent, a trajectory and a grant.`);
  }
}
