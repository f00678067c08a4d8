import { spawnSync } from "node:child_process";
import { findProgram } from "../availability.ts";

/** A program that the repository's settings name must not run outside the confinement. */
const SETTINGS = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "protocol.allow=never"];

/** What a git command that only looks prints, one character for each byte. Undefined if it fails. */
export function askGit(
  gitFolder: string,
  args: string[],
  { env, input }: { env?: Record<string, string>; input?: string } = {},
): string | undefined {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  const { status, stdout } = spawnSync(
    findProgram("git") ?? "/usr/bin/git",
    [`--git-dir=${gitFolder}`, "--no-replace-objects", ...settings, ...args],
    {
      cwd: gitFolder,
      env: { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv,
      input,
      encoding: "latin1",
      maxBuffer: Infinity,
      timeout: 30_000,
    },
  );
  return status === 0 ? stdout : undefined;
}
