// Patterns that load, look right and match nothing. Whether a ledger's policy is valid is checked again by every
// verifier, so nothing here reads a runtime's Unicode tables.
import { DIALECTS } from "../glob/syntax.ts";
import type { ListName } from "../cel/syntax.ts";
import { overlaps } from "../glob/glob.ts";

/** Controls, the spaces other than U+0020, and the characters that have no width. Tabs and line ends are apart. */
const INVISIBLE =
  // eslint-disable-next-line no-misleading-character-class -- these are what it looks for
  /[\0-\b\v\f\x0e-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\u3164\ufeff\uffa0\u{e0000}-\u{e007f}]/u;
const CHARACTER_NAMES: ReadonlyMap<string, string> = new Map([
  ["\b", "a backspace"],
  ["\t", "a tab"],
  ["\n", "a line break"],
  ["\r", "a line break"],
  ["\u00a0", "a no-break space"],
  ["\u202f", "a narrow no-break space"],
  ["\u200b", "a zero-width space"],
  ["\ufeff", "a byte-order mark"],
]);

// These two mirror the shell's reading. They are not shared with it: it may improve freely, and validity may not.
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;
const MOST_COMMAND_WORDS = 8;

function hexOf(character: string): string {
  return (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
}

function holding(character: string): string {
  const name = CHARACTER_NAMES.get(character) ?? "an invisible character";
  const cause = character < " " ? " (in double quotes, a \\ before a letter makes one)" : "";
  return `it holds ${name}, U+${hexOf(character)}${cause}`;
}

type Fault = readonly [test: RegExp, message: string];

function firstFault(faults: readonly Fault[], text: string): string | undefined {
  return faults.find(([test]: Fault): boolean => test.test(text))?.[1];
}

const OF_ANY_GLOB: readonly Fault[] = [
  [/^[\u2018\u201c]|[\u2019\u201d]$/, "it is in curly quotes, which are matched as written; use straight ones"],
  [/\{[^{}]*,[^{}]*\}/, "{a,b} is matched as written, not as a choice; write one pattern for each"],
  [/\[[!^]?(?:[0-9]-[0-9]|[a-z]-[a-z]|[A-Z]-[A-Z])+\]/, "[a-z] is matched as written, not as a range; write ? or *"],
  [/^[!^]/, "a leading ! or ^ is matched as written; a pattern cannot be negated, and is no regular expression"],
];

const BACKSLASH = "\\ does not separate folders, and makes a * after it a plain star; write /, as in tests/**";
const OF_PATHS: readonly Fault[] = [
  [
    /^\$\{?(?:HOME|PWD)\b|^%\w+%/,
    "variables are not expanded; write ~ for a home, and start other paths at the workspace",
  ],
  [/^file:\//, "a path pattern is no URL; leave out file:"],
];

function pathProblem(pattern: string): string | undefined {
  // A doubled backslash is one that was meant. `a\*b` is a star that was meant, but `src\*.ts` is a Windows path.
  const isWindows = /\\(?![*?])|\\\*\*|[^/]\\\*(?:$|[./\\])/.test(pattern.replaceAll("\\\\", "_"));
  return isWindows ? BACKSLASH : firstFault(OF_PATHS, pattern);
}

function commandProblem(pattern: string): string | undefined {
  const words = pattern.split(" ").filter((word: string): boolean => word !== "" && word !== "**");
  const [program = ""] = words;
  if (SYSTEM_FOLDER.test(program) && !/[*?]/.test(program)) {
    return "a program in a system folder is known by its name alone; write rm for /bin/rm";
  }
  if (words.some((word: string): boolean => /^(?:\|\|?|&&|>>?|<)$/.test(word))) {
    return "each command of a pipeline or a list is matched alone, without its redirections; write one pattern for each";
  }
  if (words.length > MOST_COMMAND_WORDS)
    return `a command is known by at most ${MOST_COMMAND_WORDS} words; write fewer`;
  return program.includes("\\") ? pathProblem(program) : undefined;
}

const OF_HOSTS: readonly Fault[] = [
  [/^\.|\.\./, "no host has an empty part; write *.example.com for what is below example.com"],
  [/^\[::ffff:/i, "an IPv4 address is matched as such; write it with dots, as in 127.0.0.1"],
  [
    /^(?!\[[\da-f:*?]+\]$).*[^\w.*?-]/i,
    "a host has only letters, digits, dots, - and _, and no user or port; an IPv6 address goes in brackets",
  ],
];

function hostProblem(pattern: string): string | undefined {
  const fault = /^\[[\da-f:]*\*$/i.test(pattern) ? undefined : firstFault(OF_HOSTS, pattern);
  const address = pattern.toLowerCase().replace(/\.$/, "");
  if (fault !== undefined || !/^(?:[\d.]+|\[[\da-f:]+\])$/.test(address)) return fault;
  if (!URL.canParse(`http://${address}`)) return "it is no IP address; write one such as 10.0.0.1, or 10.0.0.*";
  const { hostname } = new URL(`http://${address}`);
  return hostname === address ? undefined : `an address is matched in its usual form; write ${hostname}`;
}

function idProblem(pattern: string): string | undefined {
  if (/^[A-Za-z0-9*?][\w.:@*?-]*$/.test(pattern)) return undefined;
  return "a name starts with a letter or a digit, and has only those and . _ : @ -; write one name to a pattern";
}

function listenerProblem(pattern: string): string | undefined {
  const isHeard = (listener: string): boolean => overlaps("tell", listener, pattern);
  if (!["user", "memory", "log", "agent:*"].some(isHeard))
    return "only user, memory, log and agent:NAME are told; write one of those";
  return idProblem(pattern.replace(/^agent:/, ""));
}

/** What a pattern is matched against: a list of an effect, or the names of agents or projects. */
export type Matched = ListName | "agents" | "projects";

/** Adapters name a project by its remote's host and path alone. */
function projectProblem(pattern: string): string | undefined {
  const isAddress = /:\/\/|^[^/]*@[^/]*:|\.git$|\/$/.test(pattern);
  return isAddress ? "a project has no scheme, user, .git or final /; write it like github.com/acme/shop" : undefined;
}

function causeFor(matched: Matched, pattern: string): string | undefined {
  const hidden = INVISIBLE.exec(pattern)?.[0] ?? /[\t\n\r]/.exec(pattern)?.[0];
  if (hidden !== undefined) return `${holding(hidden)}; type it again without, or write ? where a name really has one`;
  if (matched !== "run" && /^ | $/.test(pattern)) return "it starts or ends with a space; remove that";
  const fault = firstFault(OF_ANY_GLOB, pattern);
  if (fault !== undefined) return fault;
  if (matched === "agents" || matched === "labels") return idProblem(pattern);
  if (matched === "projects") return projectProblem(pattern);
  if (matched === "tell") return listenerProblem(pattern);
  const check = { path: pathProblem, command: commandProblem, host: hostProblem, name: undefined }[DIALECTS[matched]];
  return check?.(pattern);
}

function neverMatches(cause: string | undefined): string | undefined {
  return cause && `the pattern would never match: ${cause}`;
}

/** Why a glob matches nothing that its author can have meant, and what to write. It does not quote the pattern. */
export function deadGlobProblem(matched: Matched, pattern: string): string | undefined {
  return neverMatches(causeFor(matched, pattern));
}

/** An exact name in `tools` may have an odd character, so only the spaces that pasting brings are refused. */
export function deadNameProblem(name: string): string | undefined {
  const hidden = /[\xa0\u2000-\u200b\u202f\u2060]/.exec(name)?.[0];
  return hidden && `the name would never match: ${holding(hidden)}; type it again without`;
}

/** The same for a regular expression. In a class an odd character is one choice among others, and does no harm. */
export function deadExpressionProblem(source: string): string | undefined {
  const hidden = INVISIBLE.exec(source.replace(/\\[^]|\[\^?\]?(?:\\[^]|[^\]\\])*\]/g, ""))?.[0];
  return neverMatches(
    hidden && `${holding(hidden)}; type it again without, or write \\x{${hexOf(hidden)}} if it is meant`,
  );
}

/** The same for a condition's source, where any text may have been pasted with such a character. */
export function deadSourceProblem(source: string): string | undefined {
  const hidden = INVISIBLE.exec(source)?.[0];
  if (hidden === undefined) return undefined;
  const escape = `\\U${hexOf(hidden).padStart(8, "0")}`;
  return `a text in it would never match: ${holding(hidden)}; type it again without, or write ${escape} if it is meant`;
}
