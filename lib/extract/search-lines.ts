import { escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import type { LabelledFiles } from "./labelled-files.ts";
import { Pace, type Work } from "./labels/pace.ts";
import { setsSecret } from "./labels/secrets.ts";
import { worktreeSpeller } from "./workspace.ts";

interface Span {
  start: number;
  end: number;
}

const COLOUR = /\u001b\[[\d;]{0,20}[mK]/g;
/** These head the lines after them: git's and diff's, and that of `head` and `tail`. */
const DIFF_HEADER = /^diff (?:--git "?a\/.+ "?b\/|.* )(\S[^"]*)"?$/;
const FILE_HEADER = /^==> (.+) <==$/;
/** In a diff, `+  case event.key:` names no file. */
const CHANGED = /^[-+@]/;
const NUMBERED = /^\d+[:-]/;
/** These name the file of their own line, in the order in which they are tried. */
const LINE_PREFIXES = [
  // A line of context, with its number.
  /^([^\s:=]{1,300}?)-\d+-/,
  /^([^\s:\0="][^:\0="]{0,300})[:\0]/,
  // git grep in a revision.
  /^[^\s:=]{1,300}:([^\s:="]{1,300}):/,
  // ripgrep's JSON.
  /"path":\{"text":"([^"]{1,300})"\},"lines"/,
];
const LONGEST_LINE = 2000;
const MOST_FOLDERS = 32;

const outOfWorktree = worktreeSpeller({});

/** The folders that a search may have run in: those above what it read. */
function foldersAbove(read: readonly string[]): string[] {
  const folders = read.flatMap((entry) => {
    const names = entry.replace(/[^/]*(?:[*?].*)?$/s, "").split("/");
    return names.map((_, count) => names.slice(0, count).join("/"));
  });
  return [...new Set(["", ...folders])].slice(0, MOST_FOLDERS);
}

/** The project's paths that a printed name may stand for. Records do not say where the project or the command was. */
function pathsOf(name: string, folders: string[]): string[] {
  const path = escapeGlob(normalisePath(name));
  const names = path.split("/").slice(-MOST_FOLDERS);
  const paths = /^(?:[/~]|\.\.\/)/.test(path)
    ? [path, ...names.map((_, skipped) => names.slice(skipped).join("/"))]
    : folders.map((folder) => (folder === "" ? path : `${folder}/${path}`));
  return paths.map(outOfWorktree);
}

/** The lines of a search's output that name a labelled file, or that name no file and set a password or a token. */
export function* linesFrom(content: string, files: LabelledFiles[], read: readonly string[]): Work<Span[]> {
  const [folders, pace] = [foldersAbove(read), new Pace()];
  /** True for a labelled file, false for an excepted one, and undefined for any other text. */
  const known = new Map<string, boolean | undefined>();
  const labelledNames = new Set<string>();
  let work = 0;
  const isLabelled = (name: string | undefined): boolean | undefined => {
    if (name === undefined || known.has(name)) return name === undefined ? undefined : known.get(name);
    const paths = pathsOf(name, folders);
    work += 500 * paths.length;
    const isHeld = files.some((one) => paths.some(one.mayHold));
    if (isHeld) labelledNames.add(name);
    known.set(name, isHeld || (files.some((one) => one.isExcepted(paths[0]!)) ? false : undefined));
    return known.get(name);
  };
  const namesLabelled = (line: string): boolean | undefined =>
    LINE_PREFIXES.reduce<boolean | undefined>(
      (found, prefix) => found ?? isLabelled(prefix.exec(line)?.[1]),
      undefined,
    );
  const isContext = (line: string): boolean =>
    [...line.slice(0, 300).matchAll(/-/g)].some(({ index }) => labelledNames.has(line.slice(0, index)));

  const lines = content.split("\n");
  const plain = (place: number): string => (lines[place] ?? "").slice(0, LONGEST_LINE).replace(COLOUR, "").trimEnd();
  const marks: (boolean | undefined)[] = [];
  let section: { isLabelled: boolean; holds: RegExp } | undefined;
  for (let place = 0; place < lines.length; place++) {
    const line = plain(place);
    const header = (DIFF_HEADER.exec(line) ?? FILE_HEADER.exec(line))?.[1];
    if (section && !section.holds.test(line)) section = undefined;
    if (header !== undefined) {
      const isHeld = isLabelled(header) === true;
      // Another command's output may follow a diff.
      section = { isLabelled: isHeld, holds: isHeld || line.startsWith("==>") ? /^/ : /^(?:[-+@ \\a-z]|$)/ };
      marks.push(false);
    } else if (!section && /^[^\s:=]+$/.test(line) && !NUMBERED.test(line) && NUMBERED.test(plain(place + 1))) {
      // ripgrep's heading.
      section = { isLabelled: isLabelled(line) === true, holds: /^(?:\d+[:-]|--$)/ };
      marks.push(false);
    } else if (!section) marks.push(namesLabelled(line));
    else marks.push(section.isLabelled || (!CHANGED.test(line) && namesLabelled(line) === true));
    if (pace.spend(work + 4 * line.length + 16)) yield;
    work = 0;
  }

  // A line of context may come before the match that shows its file's name.
  const spans: Span[] = [];
  let start = 0;
  for (const [place, { length }] of lines.entries()) {
    const end = start + length;
    if (marks[place] ?? ((labelledNames.size > 0 && isContext(plain(place))) || setsSecret(plain(place)))) {
      const last = spans.at(-1);
      if (last?.end === start - 1) last.end = end;
      else spans.push({ start, end });
    }
    start = end + 1;
    if (pace.spend(4 * Math.min(length, LONGEST_LINE) + 16)) yield;
  }
  return spans;
}
