import type { Assignment, Command, Word } from "unbash";
import { type Argument, exactText, type Stream, UNKNOWN } from "./argument.ts";
import { BUILTINS } from "./builtins.ts";
import { emptied, isBlank, isSilent, NOTHING } from "./emptying.ts";
import { checkVariable } from "./environment.ts";
import { expandValue, expandWord } from "./expand.ts";
import { redirect } from "./redirections.ts";
import { substituteWithin } from "./substitute.ts";
import { type Analysis, assign, either, type Outcome, type ShellState } from "./shell-state.ts";

/** What surrounds a command. */
export interface Frame {
  analysis: Analysis;
  stdin?: Stream;
  /** Collects the states in which `break` and `continue` leave the body of a loop. */
  jumps?: ShellState[];
}

function assignedValue(assignment: Assignment, state: ShellState, analysis: Analysis): Argument {
  const { value, index, append } = assignment;
  if (value.type === "Word" && !index && !append) return expandValue(value, state, analysis);
  substituteWithin(assignment, state, analysis);
  // A subscript is arithmetic, which can run commands.
  const subscripts =
    value.type === "ArrayValue" && value.elements.some((element: Word): boolean => element.text.startsWith("["));
  if (subscripts || (index && !/^\d+$/.test(index.text))) analysis.findings.doubt("unresolved_expansion");
  return UNKNOWN;
}

function expandArguments({ name, args }: Command, state: ShellState, analysis: Analysis): Argument[] {
  return (name ? [name, ...args] : []).flatMap((word: Word | Assignment): Argument[] => {
    if (word.type === "Word") return expandWord(word, state, analysis);
    const value = assignedValue(word, state, analysis);
    return [{ ...value, pattern: `${word.name}=${value.pattern}`, numeric: undefined }];
  });
}

/** `command cd x` and `builtin cd x` are still this shell's `cd`, and `exec` only saves a process. */
function withoutShellPrefixes(words: Argument[]): Argument[] {
  let start = 0;
  while (/^(?:command|builtin|exec)$/.test(exactText(words[start]) ?? "")) {
    start += 1;
    while (/^(?:-p|--)$/.test(exactText(words[start]) ?? "")) start += 1;
    if (/^-[vV]$/.test(exactText(words[start]) ?? "")) return [{ pattern: "type" }];
  }
  return words.slice(start);
}

export function simpleCommand(command: Command, state: ShellState, frame: Frame): Outcome {
  const { analysis } = frame;
  const typed = expandArguments(command, state, analysis);
  const words = withoutShellPrefixes(typed);
  const name = exactText(words[0]) ?? "";
  let assigned = state;
  let forgotten = state;
  for (const assignment of command.prefix) {
    if (assignment.type !== "Assignment") continue;
    const value = assignedValue(assignment, assigned, analysis);
    if (name !== "read" || assignment.name !== "IFS") checkVariable(assignment.name, value, analysis);
    assigned = assign(assigned, assignment.name, value, analysis);
    forgotten = assign(forgotten, assignment.name, UNKNOWN, analysis);
  }
  const site = { analysis, cwd: state.cwd, stdin: frame.stdin, belowTop: state.belowTop };
  // Shells differ on whether a command's redirections see its assignments, and on whether those outlast it.
  const { stdin, keepsOutput, truncated } = redirect(command.redirects, forgotten, site);
  // `exec > file` is for the commands that follow.
  if (typed.length === 0) for (const file of truncated) emptied(file, site);
  if (words.length === 0) return either(assigned);

  const builtin = BUILTINS.get(name);
  if (name === "break" || name === "continue") frame.jumps?.push(forgotten);
  if (name === "exit" && words.length <= 2 && !words[1]?.many && command.redirects.length === 0)
    return { ok: [], failed: [] };
  const outcome =
    builtin?.(words.slice(1), forgotten, analysis) ?? either(forgotten, analysis.invoke(words, { ...site, stdin }));
  const output = outcome.output ?? (/^(?::|true|false)$/.test(name) ? NOTHING : undefined);
  // In `sort a > a`, the shell has emptied the file before the program reads it.
  const isInput = (file: Argument): boolean => !builtin && words.slice(1).some((word) => word.pattern === file.pattern);
  for (const file of truncated) if (isSilent(words) || isBlank(output) || isInput(file)) emptied(file, site);
  // A sourced script may set any variable.
  if (name === "source" || name === ".") return either({ ...state, variables: new Map() });
  // A redirection that fails keeps the command from running.
  const failed = builtin && command.redirects.length > 0 ? [...outcome.failed, forgotten] : outcome.failed;
  return { ok: outcome.ok, failed, output: keepsOutput ? output : undefined };
}
