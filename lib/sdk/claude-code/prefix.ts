// Claude Code starts every process through the program that CLAUDE_CODE_SHELL_PREFIX names, with one shell string.
import { basename } from "node:path";
import { quoteForShell, shellWords } from "../hooks/shell-words.ts";

export const PREFIX_VARIABLE = "CLAUDE_CODE_SHELL_PREFIX";
/** The prefix sets this to its own path for a hook, which so learns that the client really uses it. */
const PASSED_VARIABLE = "HOLDFAST_PASSED_PREFIX";

/**
 * The prefix. The client puts its own text before and after an agent's command, so the model cannot disguise one.
 * Hooks and MCP servers have neither part, and start without Node.
 */
export function prefixScript({ path, command }: { path: string; command: string }): string {
  return `#!/bin/sh
# Written by holdfast connect claude-code.
case $1 in
*" && pwd -P >| "* | */shell-snapshots/snapshot-*) exec ${command} "$1" ;;
esac
export ${PASSED_VARIABLE}=${quoteForShell(path)}
exec /bin/sh -c "$1"
`;
}

/** Was this hook started through Holdfast's prefix? Then the commands of its conversation will be too. */
export function cameThroughPrefix(): boolean {
  const passed = process.env[PASSED_VARIABLE];
  return Boolean(passed) && passed === process.env[PREFIX_VARIABLE];
}

/** The agent's command, from `… && eval COMMAND [< /dev/null] && pwd -P >| FILE`. Undefined for any other form. */
export function commandIn(line: string): string | undefined {
  for (const { index } of line.matchAll(/(?<=^|&& |\n)eval /g)) {
    const [, command, ...rest] = shellWords(line.slice(index)) ?? [];
    if (/^(?:< \/dev\/null )?&& pwd -P >\|$/.test(rest.slice(0, -1).join(" "))) return command;
  }
  return undefined;
}

/** The shell that the client would have used. Its snapshot's name says which kind. */
export function shellFor(line: string): string {
  const named = [process.env.CLAUDE_CODE_SHELL, process.env.SHELL].flatMap((path) => path || []);
  const kind = /\/shell-snapshots\/snapshot-(bash|zsh)-/.exec(line)?.[1];
  return named.find((path) => new RegExp(kind ?? "bash|zsh").test(basename(path))) ?? kind ?? "bash";
}
