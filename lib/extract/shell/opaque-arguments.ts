import { type Argument, withPattern } from "./argument.ts";
import { isOutside, resolve } from "./paths.ts";
import type { Site } from "./shell-state.ts";

/** Options whose value is a file to leave alone, or to load as the program's own settings. */
const NOT_SHOWN = /^--?[\w-]{0,32}(?:exclude|ignore|env-file)[\w-]*$/;
/** By convention, these name a file to write, and those make a program rewrite the files that it is given. */
const OUTPUT = /^(?:-o|--out(?:put)?(?:-?(?:file|dir))?)$/i;
const REWRITES = /^--(?:write|fix|in-place)$/;
/** What may stand before a path in one word: `--key=`, `-f`, `@` or `file://`. */
const LEAD = /^(?:([\w.-]+)=|(-\w)(?=[./~]))?(?:@|file:\/\/)?/;
/** Such a word is more likely a subcommand than a file. */
const PLAIN_WORD = /^[a-z:-]+$/i;
const WORK_PER_PATH = 400;

/**
 * A pattern vouches for a program, but not for handing it a file that a rule guards, as in `python -m base64 .env` or
 * `go build -o .git/hooks/pre-commit`.
 */
export function doubtGuardedArguments(words: Argument[], { cwd, analysis }: Site): void {
  const [read, write]: [string[], string[]] = [[], []];
  const rewrites = words.some(({ pattern }: Argument): boolean => REWRITES.test(pattern));
  for (const [at, word] of words.entries()) {
    const [lead = "", long, short] = LEAD.exec(word.pattern) ?? [];
    const [option, pattern] = [long ?? short ?? words[at - 1]?.pattern ?? "", word.pattern.slice(lead.length)];
    if (NOT_SHOWN.test(option) || /^$|^-|\n|:\/\//.test(pattern)) continue;
    analysis.findings.spend(WORK_PER_PATH + pattern.length * 16);
    const resolved = resolve(withPattern(word, pattern), cwd, analysis.workspace);
    if (resolved === undefined || resolved.startsWith("/dev/")) continue;
    const path = analysis.inProject(resolved);
    if (OUTPUT.test(option) || (rewrites && !isOutside(path))) write.push(path);
    if (!PLAIN_WORD.test(pattern)) read.push(path);
  }
  if (analysis.guards("read", read) || analysis.guards("write", write)) analysis.findings.doubt("guarded_argument");
}
