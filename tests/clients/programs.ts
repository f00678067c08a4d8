import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const HERE = import.meta.dirname;
const installed = (path) => join(HERE, "node_modules", path);
const packagesIn = (lock) => JSON.parse(readFileSync(lock, "utf8")).packages;

/** The program and leading arguments of each client: always this folder's copy, never one that the machine has. */
export const CLAUDE = [installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`)];
export const CODEX = [process.execPath, installed("@openai/codex/bin/codex.js")];

function isInstalled() {
  // npm writes this last, so an install that was interrupted has none.
  if (!existsSync(installed(".package-lock.json"))) return false;
  const present = packagesIn(installed(".package-lock.json"));
  return Object.entries(packagesIn(join(HERE, "package-lock.json"))).every(
    ([path, { version, optional }]) => path === "" || optional || present[path]?.version === version,
  );
}

/** Installs the locked clients (700 MB) unless they are there. Of two test files at once, the second finds them. */
export function install() {
  if (isInstalled()) return;
  const once = "[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts --loglevel=error";
  execFileSync("flock", ["package.json", "sh", "-c", once], { cwd: HERE, stdio: "inherit" });
}

export function hasNamespaces() {
  try {
    execFileSync("bwrap", ["--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "true"], { stdio: "ignore" });
    return true;
  } catch {
    return false;
  }
}
