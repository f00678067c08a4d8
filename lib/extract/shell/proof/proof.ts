import type { Proof } from "../../../core/records/effect.ts";
import type { UncertainReason } from "../findings.ts";
import { NothingProven } from "./builtins.ts";
import { anyStatus, either, FactTable, UNREACHED } from "./facts.ts";
import { script } from "./follow.ts";
import { NEW_SHELL, SimpleCommands } from "./simple-command.ts";
import type { Trace } from "./trace.ts";

/** With one of these doubts, a program's name may stand for anything. */
const VOIDING: readonly UncertainReason[] = ["environment", "eval", "redefinition", "parse_error", "too_large"];
/** Variables that choose another program for a name, or give it options that the command does not show. */
const SHADOWING =
  /\b(?:PATH|BASH_ENV|SHELLOPTS|MAKEFLAGS|GOFLAGS|\w{1,32}_ADDOPTS|npm_config_\w{1,32}|NPM_CONFIG_\w{1,32})\+?=/;

/** What a command's exit status proves. `trace` has watched `shellEffect` read it, and `uncertain` is from there. */
export function proofOf(command: string, trace: Trace, uncertain: readonly UncertainReason[]): Proof {
  const parsed = trace.root.inner[0]?.script;
  if (!parsed || uncertain.some((reason) => VOIDING.includes(reason)) || SHADOWING.test(command)) return {};
  const table = new FactTable();
  const { follow } = new SimpleCommands(trace, table);
  try {
    const shell = { exits: either(UNREACHED), errexit: "acts", isInLoop: false, command: follow } as const;
    const status = script(parsed, NEW_SHELL, shell);
    return {
      passed: table.entriesOf(status.ok, "passed"),
      failed: table.entriesOf(status.failed, "failed"),
      ran: table.entriesOf(anyStatus(status), "started"),
      reached: table.entriesOf(status.ok, "started"),
    };
  } catch (error) {
    if (error instanceof NothingProven) return {};
    throw error;
  }
}
