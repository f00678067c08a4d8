import { type Argument, exactText, literal, type Stream } from "./argument.ts";
import { doubtGuardedArguments } from "./opaque-arguments.ts";
import { applyProgram } from "./options.ts";
import { isOutside, lastSegment, resolve } from "./paths.ts";
import { byName } from "./program.ts";
import { APPLY_PATCH } from "./programs/apply-patch.ts";
import { ARCHIVES } from "./programs/archives.ts";
import { FILES } from "./programs/files.ts";
import { FIND } from "./programs/find.ts";
import { GH } from "./programs/gh.ts";
import { GIT } from "./programs/git.ts";
import { checkInterpreter, INTERPRETERS, isInterpreter } from "./programs/interpreters.ts";
import { NETWORK } from "./programs/network.ts";
import { PROJECT_TOOLS } from "./programs/project-tools.ts";
import { SCRIPTED } from "./programs/scripted.ts";
import { SYSTEM } from "./programs/system.ts";
import { TEXT } from "./programs/text.ts";
import { WRAPPERS } from "./programs/wrappers.ts";
import { addGuardedProgram, addRun, doubtHiddenCommands, namedLength, plainWords } from "./run-entry.ts";
import type { Site } from "./shell-state.ts";

const PROGRAMS = byName(
  APPLY_PATCH,
  ARCHIVES,
  FILES,
  FIND,
  GH,
  GIT,
  INTERPRETERS,
  NETWORK,
  PROJECT_TOOLS,
  SCRIPTED,
  SYSTEM,
  TEXT,
  WRAPPERS,
);
const RUN_PROJECT_CODE = byName(INTERPRETERS, PROJECT_TOOLS);
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;
/** In a program that is not known, a first argument of this form is taken for a subcommand: `s3`, but no `a1b2c3`. */
const SUBCOMMAND = /^[a-z]+(?:\d\d?[a-z]*)?(?:[-:_][a-z]+(?:\d\d?[a-z]*)?){0,3}$/;

/** A name, or a normalised path that keeps a slash, so that `./rm` is never taken for `rm`. */
function programName(word: Argument, { cwd, analysis }: Site): string | undefined {
  if (!word.pattern.includes("/")) return plainWords([word])[0];
  const path = resolve(word, cwd, analysis.workspace);
  if (path === undefined) return undefined;
  const pattern = isOutside(path) || path.startsWith("./") ? path.replace(SYSTEM_FOLDER, "") : `./${path}`;
  return plainWords([{ pattern }])[0];
}

function unknownProgram(name: string, words: Argument[], site: Site): void {
  const rest = plainWords(words);
  const [subcommand = ""] = rest;
  if (SUBCOMMAND.test(subcommand) && !isInterpreter(lastSegment({ pattern: name })))
    site.analysis.findings.rename([name, subcommand]);
  // People write both `./scripts/test.sh` and `scripts/test.sh`.
  const bare = name.replace(/^\.\/(?=.*\/)/, "");
  const spelled =
    namedLength([bare, ...rest], site.analysis) > namedLength([name, ...rest], site.analysis) ? bare : name;
  addRun([spelled, ...rest], 1, site.analysis, "unknown_program");
  doubtHiddenCommands([spelled], words, site.analysis);
  addGuardedProgram([literal(name), ...words], site.analysis);
  doubtGuardedArguments(words, site);
  checkInterpreter(lastSegment({ pattern: name }), words, site);
}

/** Lists what starting a program does. Gives its output, where that is known. */
export function invoke([first, ...words]: Argument[], site: Site): Stream | undefined {
  if (first === undefined) return undefined;
  const { findings } = site.analysis;
  findings.spend(words.length * 8);
  const name = programName(first, site);
  if (name === undefined)
    return void findings.doubtUnnamed(
      exactText(first) === undefined || !site.cwd ? "unresolved_expansion" : "unknown_program",
    );
  const program = PROGRAMS.get(name);
  const analyse = (): Stream | undefined => {
    if (program === undefined) return void unknownProgram(name, words, site);
    if (program.analyse) return program.analyse(name, words, site) ?? undefined;
    addRun([name, ...plainWords(words)], 1, site.analysis);
    doubtHiddenCommands([name], words, site.analysis, Object.keys(program.forms ?? {}));
    return applyProgram(program, name, words, site);
  };
  return findings.under(name, (): Stream | undefined => findings.deeper(analyse));
}

export function started(name: string, words: Argument[], site: Site): void {
  const isStarted = !PROGRAMS.has(name) || RUN_PROJECT_CODE.has(name);
  invoke([{ pattern: name }, ...words], { ...site, analysis: { ...site.analysis, isStarted } });
}
