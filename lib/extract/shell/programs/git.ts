import { type Argument, exactText, type Stream } from "../argument.ts";
import { splitSetting } from "../environment.ts";
import { applyProgram } from "../options.ts";
import type { Call, Program, Programs } from "../program.ts";
import { directory, unsupported } from "../roles.ts";
import { addRun, doubtHiddenCommands, plainWords } from "../run-entry.ts";
import type { Site } from "../shell-state.ts";
import { GIT_COMMANDS } from "./git-commands.ts";
import { checkSetting, noteRepository } from "./git-paths.ts";

const SUBCOMMANDS = [...GIT_COMMANDS.keys()].map((path: string): string => `git ${path.replace("/", " ")}`);

function setting(word: Argument, call: Call): void {
  const found = splitSetting(word);
  checkSetting(found ? { pattern: found.name } : word, found?.value, call);
}

function subcommand(call: Call): Stream | undefined | void {
  const { analysis, operands } = call;
  if (call.cwd !== undefined) analysis.runsGitIn(call.cwd);
  const [first, second] = plainWords(operands);
  if (first === undefined) {
    if (operands.length > 0) analysis.findings.doubtUnnamed("unresolved_expansion");
    return addRun(["git"], 1, analysis);
  }
  const path = second !== undefined && GIT_COMMANDS.has(`${first}/${second}`) ? [first, second] : [first];
  const command = GIT_COMMANDS.get(path.join("/"));
  analysis.findings.rename(["git", ...path]);
  // One that is not listed may be an alias or an extension, so it is an unknown program.
  addRun(["git", ...plainWords(operands)], 1 + path.length, analysis, command ? undefined : "unknown_program");
  const rest = operands.slice(path.length);
  const known = command ? [...SUBCOMMANDS, ...Object.keys(command.forms ?? {})] : [];
  doubtHiddenCommands(["git", ...path], rest, analysis, known);
  noteRepository(call);
  if (command) return applyProgram(command, `git ${path.join(" ")}`, rest, call);
  if (rest.some((word: Argument): boolean => /^(?:foreach|run|--\w+-filter|--extcmd.*)$/.test(exactText(word) ?? "")))
    analysis.findings.doubt("inline_code");
}

const GLOBAL_OPTIONS: Program = {
  stopsAtOperand: true,
  flags: "-P -v --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects",
  values: { "-C": directory, "-c": setting, "--git-dir --work-tree --namespace --config-env": unsupported },
  then: subcommand,
};

export const GIT: Programs = {
  git: {
    analyse: (name: string, words: Argument[], site: Site): Stream | undefined =>
      applyProgram(GLOBAL_OPTIONS, name, words, site),
  },
};
