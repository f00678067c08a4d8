import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { generatePrivateKeyPem } from "../../core/crypto/signature.ts";
import { createOnce, makeFolder, syncFolder } from "./durable-files.ts";

const HEADING = "# Holdfast's keys and data";
const EVERYTHING = "*";
const UNWRITABLE = ["EROFS", "EACCES", "EPERM", "ENOSPC", "EDQUOT"];

/**
 * Makes git ignore these patterns in a folder, by its own `.gitignore`, which outranks those above it. Call it before
 * the secret is written. It is done outside a repository too, since one may be made around the folder later. It does
 * nothing for a file that git already tracks.
 */
export function keepOutOfGit(folder: string, patterns: string[]): void {
  const path = join(folder, ".gitignore");
  const text = existsSync(path) ? readFileSync(path, "utf8") : "";
  const lines = text.split(/\r?\n/);
  // A line that starts with `!` may undo any before it.
  const binding = lines.slice(lines.findLastIndex((line) => line.startsWith("!")) + 1);
  const missing = patterns.filter((pattern) => !binding.includes(pattern) && !binding.includes(EVERYTHING));
  if (missing.length === 0) return;
  const heading = lines.includes(HEADING) || missing.includes(EVERYTHING) ? [] : [HEADING];
  const newline = lines.at(-1) === "" ? "" : "\n";
  appendFileSync(path, `${newline}${[...heading, ...missing].join("\n")}\n`, { flush: true });
  syncFolder(folder);
}

/** For secrets that are there already. A read-only or full folder must still open. */
export function keepOutOfGitIfWritable(folder: string, patterns: string[]): void {
  try {
    keepOutOfGit(folder, patterns);
  } catch (error) {
    if (!UNWRITABLE.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

/** For a folder that holds nothing but Holdfast's files. */
export function makeSecretFolder(folder: string): void {
  makeFolder(folder);
  keepOutOfGit(folder, [EVERYTHING]);
}

/** A folder that exists may hold a person's own files, so there each secret is ignored by its name. */
export function makeDataFolder(folder: string): void {
  if (!existsSync(folder)) makeSecretFolder(folder);
}

/** One file, and the temporary files that a crash may leave beside it. */
export function patternsOfFile(name: string): string[] {
  const literal = name.replace(/[\\*?[]| $/g, "\\$&").replace(/[\r\n]/g, "?");
  return [`/${literal}`, `/${literal}.*.tmp`];
}

/** Writes a private key unless the file exists, and says whether it did. */
export function createKeyFile(path: string, privateKey: string = generatePrivateKeyPem()): boolean {
  if (existsSync(path)) return false;
  keepOutOfGit(dirname(path), patternsOfFile(basename(path)));
  return createOnce(path, privateKey, 0o600);
}
