import { type Argument, exactText, spellings, type Stream, textOf, UNKNOWN } from "./argument.ts";
import { checkVariable, printsEnvironment, splitSetting } from "./environment.ts";
import { testedFiles } from "./file-tests.ts";
import type { UncertainReason } from "./findings.ts";
import { resolve } from "./paths.ts";
import { absolute, type Analysis, assign, either, type Outcome, type ShellState } from "./shell-state.ts";

/** A command that the shell carries out itself. It starts no program, so it has no `run` entry. */
type Builtin = (words: Argument[], state: ShellState, analysis: Analysis) => Outcome;

const SET_OPTIONS =
  /^(?:[-+][aeEfCmuvxo]+|errexit|errtrace|nounset|pipefail|xtrace|verbose|noglob|noclobber|allexport)$/;
const SHOPT_OPTIONS = /^(?:-[supq]+|nullglob|dotglob|extglob|globstar|failglob|nocasematch|inherit_errexit)$/;

function allMatch(words: Argument[], pattern: RegExp): boolean {
  return words.every((word: Argument): boolean => pattern.test(exactText(word) ?? "\0"));
}

function doubting(reason: UncertainReason, unless?: RegExp): Builtin {
  return (words: Argument[], state: ShellState, { findings }: Analysis): Outcome => {
    if (!unless || !allMatch(words, unless)) findings.doubt(reason);
    return either(state);
  };
}

function moved(state: ShellState, cwd: string | undefined, directories = state.directories): Outcome {
  const variables = new Map(state.variables).set("OLDPWD", absolute(state.cwd));
  return { ok: [{ cwd, variables, directories }], failed: [state] };
}

function destination(words: Argument[], state: ShellState, { workspace }: Analysis): string | undefined {
  const [target = { pattern: "~" }, ...extra] = words.filter(
    (word: Argument): boolean => !/^(?:-[LPe]+|--)$/.test(word.pattern),
  );
  if (target.pattern === "-") return resolve(state.variables.get("OLDPWD") ?? UNKNOWN, state.cwd, workspace);
  return extra.length > 0 || /^[-+]/.test(target.pattern) || target.split
    ? undefined
    : resolve(target, state.cwd, workspace);
}

function pushd(words: Argument[], state: ShellState, analysis: Analysis): Outcome {
  const cwd = words.length === 1 ? destination(words, state, analysis) : undefined;
  return moved(state, cwd, cwd === undefined ? [] : [...state.directories.slice(-8), state.cwd]);
}

function popd(words: Argument[], state: ShellState): Outcome {
  if (words.length > 0) return moved(state, undefined, []);
  // With a saved directory it fails only if that is gone, but the stack is then no longer known.
  return {
    ...moved(state, state.directories.at(-1), state.directories.slice(0, -1)),
    failed: [{ ...state, directories: [] }],
  };
}

function forget(names: Argument[], state: ShellState, analysis: Analysis): ShellState {
  return names.reduce((next: ShellState, name: Argument): ShellState => {
    checkVariable(exactText(name) ?? "", UNKNOWN, analysis);
    return assign(next, name.pattern, UNKNOWN, analysis);
  }, state);
}

function declare(words: Argument[], state: ShellState, analysis: Analysis): Outcome {
  if (allMatch(words, /^(?:-[xp]+|--)$/)) printsEnvironment(analysis);
  let next = state;
  for (const word of words) {
    const setting = splitSetting(word);
    if (setting) {
      checkVariable(setting.name, setting.value, analysis);
      next = assign(next, setting.name, word.many ? UNKNOWN : setting.value, analysis);
    }
    // Other attributes (-i, -n, -r, -u) change what later assignments do.
    if (setting ? word.many : !allMatch([word], /^(?:-[xp]+|--|\w+)$/)) analysis.findings.doubt("redefinition");
  }
  return either(next);
}

function read(words: Argument[], state: ShellState, analysis: Analysis): Outcome {
  const takesValue = (word: Argument | undefined): boolean => /^-[ers]*[dinNptu]$/.test(word?.pattern ?? "");
  const names = words.filter((word: Argument, index: number): boolean => {
    if (takesValue(words[index - 1])) return word.many === true;
    return !/^-[ers]*(?:a|[dinNptu].*)?$/s.test(word.pattern);
  });
  return either(forget([...names, { pattern: "REPLY" }], state, analysis));
}

function withoutPositionals(state: ShellState): ShellState {
  return {
    ...state,
    variables: new Map([...state.variables].filter(([name]: [string, Argument]): boolean => !/^\d/.test(name))),
  };
}

function set(words: Argument[], state: ShellState, analysis: Analysis): Outcome {
  if (words.length === 0) printsEnvironment(analysis);
  const end = words.findIndex((word: Argument): boolean => exactText(word) === "--");
  if (!allMatch(end < 0 ? words : words.slice(0, end), SET_OPTIONS)) analysis.findings.doubt("redefinition");
  return either(withoutPositionals(state));
}

/** What `echo` prints, where every shell agrees on it. */
function echoed(words: Argument[]): Stream | undefined {
  const texts = words.map(exactText);
  const text = texts.join(" ");
  return texts.includes(undefined) || /^-|\\/.test(text) ? undefined : { text: `${text}\n` };
}

function printf([first, ...rest]: Argument[], state: ShellState, analysis: Analysis): Outcome {
  // Both `-v NAME` and `%n` assign a variable.
  if (first?.unknown && first.pattern === "") analysis.findings.doubt("unresolved_expansion");
  if (first && /^-v|%n/.test(first.pattern)) analysis.findings.doubt("redefinition");
  const text = exactText(first) === "%s\\n" && rest.length > 0 ? rest.map(exactText) : [undefined];
  return either(state, text.includes(undefined) ? undefined : { text: `${text.join("\n")}\n` });
}

function test(words: Argument[], state: ShellState, analysis: Analysis): Outcome {
  testedFiles(words, { analysis, cwd: state.cwd });
  // `-v 'a[$(…)]'` runs a command, and an unquoted expansion could supply both words.
  const risky = (word: Argument, index: number): boolean =>
    (word.unknown === true && word.many === true) ||
    (textOf(word) === "-v" && !allMatch(words.slice(index + 1, index + 2), /^\w+$/));
  if (words.some(risky)) analysis.findings.doubt("unresolved_expansion");
  return either(state);
}

function pwd(_: Argument[], state: ShellState): Outcome {
  const text = exactText(absolute(state.cwd));
  return either(state, text === undefined ? undefined : { text });
}

const TABLE: Record<string, Builtin> = {
  ": true false jobs dirs times type help umask ulimit return exit break continue": (_, state): Outcome =>
    either(state),
  cd: (words, state, analysis): Outcome => moved(state, destination(words, state, analysis)),
  pushd,
  popd,
  pwd,
  echo: (words, state): Outcome => either(state, echoed(words)),
  printf,
  "test [": test,
  export: declare,
  "declare typeset": (words, state, analysis): Outcome => {
    // If the name is an array's, a value in parentheses is expanded once more.
    if (
      words.some(
        (word): boolean => word.pattern.includes("=(") || (word.unknown === true && word.pattern.endsWith("=")),
      )
    )
      analysis.findings.doubt("eval");
    return declare(words, state, analysis);
  },
  read,
  unset: (words, state, analysis): Outcome =>
    either(
      forget(
        words.filter((word): boolean => !/^-[vf]$/.test(word.pattern)),
        state,
        analysis,
      ),
    ),
  set,
  shift: (_, state): Outcome => either(withoutPositionals(state)),
  wait: (words, state, analysis): Outcome =>
    doubting("unknown_option", /^(?:%?\d+|-n)$/)(
      words.filter((word): boolean => !word.numeric),
      state,
      analysis,
    ),
  shopt: doubting("redefinition", SHOPT_OPTIONS),
  history: doubting("unknown_option", /^\d+$/),
  "alias unalias": doubting("redefinition", /^[\w-]+$/),
  hash: doubting("redefinition", /^-r$/),
  "enable bind readonly local let mapfile readarray getopts": doubting("redefinition"),
  "eval trap fc compgen complete": doubting("eval"),
};

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries(TABLE).flatMap(([names, builtin]): [string, Builtin][] =>
    spellings(names).map((name): [string, Builtin] => [name, builtin]),
  ),
);
