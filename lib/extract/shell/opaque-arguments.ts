import { type Argument, withPattern } from "./argument.ts";
import { resolve } from "./paths.ts";
import type { Site } from "./shell-state.ts";

/** Options whose value is a file to leave alone, or to load as the program's own settings. */
const NOT_SHOWN = /^--?[\w-]*(?:exclude|ignore|env-file)[\w-]*(?:=|$)/;
/** What may stand before a path in one word: `--key=`, `-f`, `@` or `file://`. */
const LEAD = /^(?:[\w.-]+=|-\w(?=[./~]))?(?:@|file:\/\/)?/;
const WORK_PER_PATH = 400;

function pathIn(word: Argument, before: Argument | undefined, { cwd, analysis }: Site): string[] {
  const isValue = before !== undefined && NOT_SHOWN.test(before.pattern) && !before.pattern.includes("=");
  const pattern = word.pattern.replace(LEAD, "");
  // A plain word is more likely a subcommand than a file.
  if (isValue || NOT_SHOWN.test(word.pattern) || !/[./]/.test(pattern) || /\n|:\/\//.test(pattern)) return [];
  const path = resolve(withPattern(word, pattern), cwd, analysis.workspace);
  return path === undefined ? [] : [analysis.inProject(path)];
}

/** A pattern vouches for a program, but not for handing it a file that may not be read: `python -m base64 .env`. */
export function doubtGuardedArguments(words: Argument[], site: Site): void {
  const { findings, guardsReading } = site.analysis;
  const paths = words.flatMap((word: Argument, at: number): string[] => pathIn(word, words[at - 1], site));
  findings.spend(paths.reduce((sum: number, path: string): number => sum + WORK_PER_PATH + path.length * 16, 0));
  if (paths.length > 0 && guardsReading(paths)) findings.doubt("guarded_argument");
}
