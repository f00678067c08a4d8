import { type Argument, exactText, type Stream, textOf } from "../argument.ts";
import type { UncertainReason } from "../findings.ts";
import { doubtGuardedArguments } from "../opaque-arguments.ts";
import { resolve } from "../paths.ts";
import { byName, type Programs } from "../program.ts";
import { addGuardedProgram, addRun, doubtHiddenCommands, plainWords } from "../run-entry.ts";
import { assign, initialState, type Site, type ShellState } from "../shell-state.ts";

interface Interpreter {
  /** An option or subcommand whose value is code. */
  inline: RegExp;
  /** Options whose value is the next word. */
  takesValue?: RegExp;
  /** Options that give it something to do without a script. */
  complete?: RegExp;
  /** Options with which it only prints its version or help, if not the usual ones. */
  informs?: RegExp;
  /** An option that names a module to run, and ends the interpreter's own options. */
  module?: RegExp;
}

const SHELLS = "sh bash dash ash ksh zsh";
const SHELL_OPTIONS = /^(?:-[celuvxo]+|--login|--noprofile|--norc|pipefail|errexit|nounset)$/;
const INFORMATION = /^(?:--version|--help|-V|-h)$/;

const LANGUAGES: Record<string, Interpreter> = {
  "python python2 python3 pypy pypy3 ipython": {
    inline: /^-[A-VYZa-z]*[ci]/,
    takesValue: /^-[bBdEIOqsSuv]*[WX]$/,
    module: /^-[bBdEIOPqsSuv]*m/,
  },
  "node nodejs tsx ts-node": {
    inline: /^(?:-[a-z]*[epi]|--(?:eval|print|interactive)\b)|data:/,
    takesValue:
      /^(?:-r|-C|--require|--import|--loader|--experimental-loader|--conditions|--env-file|--input-type|--title)$/,
    complete: /^(?:-v|--test|--run)$/,
  },
  perl: { inline: /^-(?:[\dA-HJ-Za-z]*[eEMmdxF]|i.*\s)/, takesValue: /^-I$/, complete: /^-v$/ },
  ruby: { inline: /^-[\da-zA-Z]*e/, takesValue: /^-[CEIr]$/, complete: /^-v$/ },
  php: {
    inline: /^(?:-[a-z]*[rBREad]|--(?:run|process-|interactive|define))/,
    takesValue: /^-c$/,
    complete: /^-[vmi]$/,
  },
  "lua luajit Rscript julia osascript": {
    inline: /^(?:-[a-z]*[eEi]|--eval|--print)/,
    takesValue: /^-l$/,
    complete: /^-v$/,
  },
  "pwsh powershell": { inline: /^-(?:c|e)/i },
  [`${SHELLS} fish csh tcsh`]: {
    inline: /^(?:-[A-Za-z]*[cCis]|--(?:init-)?command)/,
    // With `-h` or `-V`, a shell goes on to run its input.
    informs: /^--(?:version|help)$/,
    takesValue: /^(?:[-+][a-z]*[oO]|--rcfile|--init-file)$/,
  },
  "source .": { inline: /^-./ },
};
const BY_NAME = byName(LANGUAGES);

/** A script on standard input or from `<(…)` is inline code by another route. */
function isStream(script: Argument, cwd: string | undefined): boolean {
  return script.pattern === "-" || /^\/(?:dev|proc)\//.test(resolve(script, cwd) ?? script.pattern);
}

/** Why an interpreter's arguments are uncertain, whatever the run patterns say. */
function doubtAbout(language: Interpreter, words: Argument[], cwd: string | undefined): UncertainReason | undefined {
  const isInline = (word: Argument | undefined): boolean => language.inline.test(word?.pattern.slice(0, 256) ?? "");
  let complete = false;
  for (let at = 0; at < words.length; at += 1) {
    const word = words[at] as Argument;
    const text = textOf(word).slice(0, 256);
    if (word.unknown) return "unresolved_expansion";
    if (!/^[-+]./s.test(text)) {
      // After an option that is not known, this word may be its value, with code still to come.
      const codeFollows = /^--[\w-]+$/.test(words[at - 1]?.pattern ?? "") && words.slice(at + 1).some(isInline);
      return codeFollows || isStream(word, cwd) ? "inline_code" : undefined;
    }
    if (language.module?.test(text)) return undefined;
    if (isInline(word)) return "inline_code";
    complete ||= (language.informs ?? INFORMATION).test(text) || language.complete?.test(text) === true;
    if (language.takesValue?.test(text) && words[++at]?.pattern.startsWith("data:")) return "inline_code";
  }
  return complete ? undefined : "inline_code";
}

function languageOf(name: string): Interpreter | undefined {
  return BY_NAME.get(name) ?? BY_NAME.get(name.replace(/\d[\d.]{0,8}$/, ""));
}

export function isInterpreter(name: string): boolean {
  return languageOf(name) !== undefined;
}

/** Doubts inline code, also for an interpreter at a path or with a version, such as `.venv/bin/python3.12`. */
export function checkInterpreter(name: string, words: Argument[], site: Site): UncertainReason | undefined {
  const language = languageOf(name);
  const reason = language && doubtAbout(language, words, site.cwd);
  const isScript = (word: Argument, at: number): boolean =>
    !word.pattern.startsWith("-") && !language?.takesValue?.test(words[at - 1]?.pattern ?? "");
  if (language && words.some(isScript)) addGuardedProgram(words.slice(words.findIndex(isScript)), site.analysis);
  if (reason) site.analysis.findings.doubt(reason);
  return reason;
}

function interpreter(name: string, words: Argument[], site: Site): void {
  const plain = plainWords(words);
  const informs = words.length === 1 && INFORMATION.test(plain[0] ?? "");
  const doubted = checkInterpreter(name, words, site) !== undefined;
  doubtGuardedArguments(words, site);
  // A module is a subcommand, and `python -m pip install` has one of its own.
  const shown = plain[0] === "-m" && BY_NAME.get(name)?.module ? (plain[1] === "pip" ? 4 : 3) : 1;
  site.analysis.findings.rename([name, ...plain.slice(0, shown - 1)]);
  addRun([name, ...plain], shown, site.analysis, informs || doubted ? undefined : "project_code");
  doubtHiddenCommands([name, ...plain.slice(0, shown - 1)], words.slice(shown - 1), site.analysis);
}

/** `bash -c '…'` is looked through. With a script file, a shell is an interpreter like any other. */
function shell(name: string, words: Argument[], site: Site): Stream | undefined {
  const count = words.findIndex((word: Argument): boolean => !SHELL_OPTIONS.test(exactText(word) ?? ""));
  const options = words.slice(0, Math.max(count, 0)).map(textOf);
  const [script, ...parameters] = words.slice(count);
  const valued = options.every(
    (option: string, at: number): boolean => /^-[a-z]*o/.test(options[at - 1] ?? "") !== option.startsWith("-"),
  );
  const source = exactText(script);
  if (
    !valued ||
    /^-[a-z]*o/.test(options.at(-1) ?? "") ||
    !options.some((option: string): boolean => /^-[a-z]*c/.test(option)) ||
    /^[-+]/.test(source ?? "")
  ) {
    return void interpreter(name, words, site);
  }
  addRun([name], 1, site.analysis);
  if (source === undefined) return void site.analysis.findings.doubtUnnamed("inline_code");
  let state: ShellState = initialState(site.cwd);
  for (const [position, value] of parameters.slice(0, 10).entries()) {
    if (value.many) break;
    state = assign(state, String(position), value, site.analysis);
  }
  return site.analysis.script(source, state);
}

export const INTERPRETERS: Programs = {
  [Object.keys(LANGUAGES).join(" ")]: { analyse: interpreter },
  [SHELLS]: { analyse: shell },
};
