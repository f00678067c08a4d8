import { type Argument, exactText, spellings, type Stream, textOf, UNKNOWN } from "./argument.ts";
import { checkVariable, splitSetting } from "./environment.ts";
import { testedFiles } from "./file-tests.ts";
import type { UncertainReason } from "./findings.ts";
import { resolve } from "./paths.ts";
import { absolute, type Analysis, assign, either, type Outcome, type World } from "./world.ts";

/** A command that the shell carries out itself. It starts no program, so it has no `run` entry. */
type Builtin = (words: Argument[], world: World, analysis: Analysis) => Outcome;

const SET_OPTIONS =
  /^(?:[-+][aeEfCmuvxo]+|errexit|errtrace|nounset|pipefail|xtrace|verbose|noglob|noclobber|allexport)$/;
const SHOPT_OPTIONS = /^(?:-[supq]+|nullglob|dotglob|extglob|globstar|failglob|nocasematch|inherit_errexit)$/;

function allMatch(words: Argument[], pattern: RegExp): boolean {
  return words.every((word: Argument): boolean => pattern.test(exactText(word) ?? "\0"));
}

function doubting(reason: UncertainReason, unless?: RegExp): Builtin {
  return (words: Argument[], world: World, { findings }: Analysis): Outcome => {
    if (!unless || !allMatch(words, unless)) findings.doubt(reason);
    return either(world);
  };
}

function moved(world: World, cwd: string | undefined, directories = world.directories): Outcome {
  const variables = new Map(world.variables).set("OLDPWD", absolute(world.cwd));
  return { ok: [{ cwd, variables, directories }], failed: [world] };
}

function destination(words: Argument[], world: World, { workspace }: Analysis): string | undefined {
  const [target = { pattern: "~" }, ...extra] = words.filter(
    (word: Argument): boolean => !/^(?:-[LPe]+|--)$/.test(word.pattern),
  );
  if (target.pattern === "-") return resolve(world.variables.get("OLDPWD") ?? UNKNOWN, world.cwd, workspace);
  return extra.length > 0 || /^[-+]/.test(target.pattern) || target.split
    ? undefined
    : resolve(target, world.cwd, workspace);
}

function pushd(words: Argument[], world: World, analysis: Analysis): Outcome {
  const cwd = words.length === 1 ? destination(words, world, analysis) : undefined;
  return moved(world, cwd, cwd === undefined ? [] : [...world.directories.slice(-8), world.cwd]);
}

function popd(words: Argument[], world: World): Outcome {
  if (words.length > 0) return moved(world, undefined, []);
  // With a saved directory it fails only if that is gone, but the stack is then no longer known.
  return {
    ...moved(world, world.directories.at(-1), world.directories.slice(0, -1)),
    failed: [{ ...world, directories: [] }],
  };
}

function forget(names: Argument[], world: World, analysis: Analysis): World {
  return names.reduce((next: World, name: Argument): World => {
    checkVariable(exactText(name) ?? "", UNKNOWN, analysis);
    return assign(next, name.pattern, UNKNOWN, analysis);
  }, world);
}

function declare(words: Argument[], world: World, analysis: Analysis): Outcome {
  let next = world;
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

function read(words: Argument[], world: World, analysis: Analysis): Outcome {
  const takesValue = (word: Argument | undefined): boolean => /^-[ers]*[dinNptu]$/.test(word?.pattern ?? "");
  const names = words.filter((word: Argument, index: number): boolean => {
    if (takesValue(words[index - 1])) return word.many === true;
    return !/^-[ers]*(?:a|[dinNptu].*)?$/s.test(word.pattern);
  });
  return either(forget([...names, { pattern: "REPLY" }], world, analysis));
}

function withoutPositionals(world: World): World {
  return {
    ...world,
    variables: new Map([...world.variables].filter(([name]: [string, Argument]): boolean => !/^\d/.test(name))),
  };
}

function set(words: Argument[], world: World, analysis: Analysis): Outcome {
  const end = words.findIndex((word: Argument): boolean => exactText(word) === "--");
  if (!allMatch(end < 0 ? words : words.slice(0, end), SET_OPTIONS)) analysis.findings.doubt("redefinition");
  return either(withoutPositionals(world));
}

/** What `echo` prints, where every shell agrees on it. */
function echoed(words: Argument[]): Stream | undefined {
  const texts = words.map(exactText);
  const text = texts.join(" ");
  return texts.includes(undefined) || /^-|\\/.test(text) ? undefined : { text: `${text}\n` };
}

function printf([first, ...rest]: Argument[], world: World, analysis: Analysis): Outcome {
  // Both `-v NAME` and `%n` assign a variable.
  if (first?.unknown && first.pattern === "") analysis.findings.doubt("unresolved_expansion");
  if (first && /^-v|%n/.test(first.pattern)) analysis.findings.doubt("redefinition");
  const text = exactText(first) === "%s\\n" && rest.length > 0 ? rest.map(exactText) : [undefined];
  return either(world, text.includes(undefined) ? undefined : { text: `${text.join("\n")}\n` });
}

function test(words: Argument[], world: World, analysis: Analysis): Outcome {
  testedFiles(words, { analysis, cwd: world.cwd });
  // `-v 'a[$(…)]'` runs a command, and an unquoted expansion could supply both words.
  const risky = (word: Argument, index: number): boolean =>
    (word.unknown === true && word.many === true) ||
    (textOf(word) === "-v" && !allMatch(words.slice(index + 1, index + 2), /^\w+$/));
  if (words.some(risky)) analysis.findings.doubt("unresolved_expansion");
  return either(world);
}

function pwd(_: Argument[], world: World): Outcome {
  const text = exactText(absolute(world.cwd));
  return either(world, text === undefined ? undefined : { text });
}

const TABLE: Record<string, Builtin> = {
  ": true false jobs dirs times type help umask ulimit return exit break continue": (_, world): Outcome =>
    either(world),
  cd: (words, world, analysis): Outcome => moved(world, destination(words, world, analysis)),
  pushd,
  popd,
  pwd,
  echo: (words, world): Outcome => either(world, echoed(words)),
  printf,
  "test [": test,
  export: declare,
  "declare typeset": (words, world, analysis): Outcome => {
    // If the name is an array's, a value in parentheses is expanded once more.
    if (
      words.some(
        (word): boolean => word.pattern.includes("=(") || (word.unknown === true && word.pattern.endsWith("=")),
      )
    )
      analysis.findings.doubt("eval");
    return declare(words, world, analysis);
  },
  read,
  unset: (words, world, analysis): Outcome =>
    either(
      forget(
        words.filter((word): boolean => !/^-[vf]$/.test(word.pattern)),
        world,
        analysis,
      ),
    ),
  set,
  shift: (_, world): Outcome => either(withoutPositionals(world)),
  wait: (words, world, analysis): Outcome =>
    doubting("unknown_option", /^(?:%?\d+|-n)$/)(
      words.filter((word): boolean => !word.numeric),
      world,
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
