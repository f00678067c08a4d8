import { type Argument, exactText, textOf } from "../argument.ts";
import { lastSegment } from "../paths.ts";
import { byName } from "../program.ts";
import type { Visit } from "./trace.ts";

const INFORMS = /^(?:--?(?:help|version)(?:=.*)?|--usage|-[hV?])$/;
/** In these, `-h` and `-V` are options like any other. */
const USE_SHORT_OPTIONS =
  /^(?:[ef]?grep|ls|du|df|sort|tar|ch(?:own|grp)|psql|pg_\w+|mysql\w*|mariadb|mongo\w*|redis-cli)$/;

/** With one of these, a program succeeds without doing its job, or whatever came of it. */
const REHEARSES =
  /^--(?:dry-?run|just-print|recon|no-run|collect-?only|co|list(?:-?tests)?|show-?config|print-config|exit-zero|if-present|ignore-errors|pass-?with-?no-?tests|script-shell)(?:=.*)?$/i;
const REHEARSALS = byName<RegExp>({
  "make gmake": /^(?:-[BeikrRsSw]*[inqtv][A-Za-z]*|--(?:touch|question)|\.?SHELL(?:FLAGS)?=.*)$/,
  "npm pnpm yarn bun jest vitest tsc eslint prettier rspec ruby perl php": /^-v$/,
  node: /^(?:-[cv]|--check|--v8-options)$/,
  "pytest py.test": /^--(?:fixtures.*|markers|setup-(?:only|plan)|cache-show.*)$/,
  "tox nox": /^(?:-[al]|--notest)$/,
  go: /^-(?:[cn]|list(?:=.*)?|exec(?:=.*)?|count=0)$/,
  "mvn mvnw": /^(?:-v|-fn|--fail-never|-D(?:skip\w*|maven\.test\.(?:skip|failure\.ignore))(?:=true)?)$/,
  "gradle gradlew": /^(?:-[mvx]|--exclude-task|--test-dry-run)$/,
  ctest: /^(?:-N|--show-only.*)$/,
  "sh bash dash zsh just ninja rake rsync": /^-n$/,
});
/** How far into its words a runner names its program, as in `uv run python -m pytest`. */
const RUNNER_WORDS = 6;

/** The options with which a wrapper still waits for its program, and ends with that program's status. */
const WRAPPERS = byName<RegExp>({
  "env nice ionice stdbuf time nohup command busybox": /^-(?:[-acefinopt]|[CuvL0]|\d+|[eio]\w+|-[a-z-]+(?:=.*)?)$/,
  "sudo doas": /^(?:-[-EHngu]|--(?:preserve-env|non-interactive|user|group)(?:=.*)?)$/,
  "timeout gtimeout": /^(?:-[-ksv]|--(?:foreground|kill-after|signal)(?:=.*)?)$/,
  "npx bunx uvx npm pnpm yarn bun uv poetry pipenv pdm hatch bundle mise conda": /^-(?!-?(?:detach|no-bail))/,
});

export function nameOf({ words = [] }: Visit): string {
  return words[0] ? lastSegment(words[0]) : "";
}

function mayBeOption(word: Argument): boolean {
  return word.unknown === true && !word.numeric && (word.pattern === "" || word.pattern.startsWith("-"));
}

/** May the program have been asked only to describe itself, or to rehearse? `words` leave out a program that it runs. */
export function mayBeIdle(visit: Visit, words: Argument[]): boolean {
  if (words.some(mayBeOption)) return true;
  const texts = words.slice(1).map(textOf);
  const informs = (text: string): boolean =>
    INFORMS.test(text) && !(text.length === 2 && USE_SHORT_OPTIONS.test(nameOf(visit)));
  if (texts.some(informs)) return true;
  // A rule may ask for the rehearsal itself, and the entry then says that it was one.
  const shown = new Set(visit.entries.flatMap(([list, entry]) => (list === "run" ? entry.split(" ") : [])));
  const isRunner = WRAPPERS.has(nameOf(visit)) || nameOf(visit).startsWith("python");
  const named = words.slice(0, isRunner ? RUNNER_WORDS : 1);
  const patterns = [REHEARSES, ...named.flatMap((word) => REHEARSALS.get(lastSegment(word)) ?? [])];
  return texts.some((text) => !shown.has(text) && patterns.some((pattern) => pattern.test(text)));
}

/** Is its status that of the one program which it runs? `own` are its words before that program. */
export function passesStatusOn(visit: Visit, own: Argument[]): boolean {
  const options = WRAPPERS.get(nameOf(visit));
  const isKnown = (word: Argument): boolean => !word.pattern.startsWith("-") || options!.test(exactText(word) ?? "");
  return options !== undefined && own.every(isKnown);
}

/** It may fail for a reason of its own, such as that time ran out or a password is needed. */
export function mayFailItself(visit: Visit): boolean {
  return /^(?:g?timeout|sudo|doas)$/.test(nameOf(visit));
}

export function isShell(visit: Visit): boolean {
  return /^(?:sh|bash|dash|ash|ksh|zsh)$/.test(nameOf(visit));
}
