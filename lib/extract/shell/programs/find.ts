import { type Argument, exactText, globFromText, spellings, type Stream, textOf, UNKNOWN } from "../argument.ts";
import { overlaps } from "../../../core/policy/glob/glob.ts";
import { join, lastSegment, touch } from "../paths.ts";
import { byName, type Programs } from "../program.ts";
import { addRun } from "../run-entry.ts";
import { absolute, type Site } from "../shell-state.ts";
import { fillIn } from "./placeholders.ts";

type Kind = "test" | "test with value" | "reference" | "output" | "action" | "command" | "operator";

const PRIMARIES = byName<Kind>({
  [`-a -and -d -depth -daystart -empty -executable -false -follow -mount -nogroup -noleaf -nouser -nowarn -prune -quit -readable
    -true -warn -writable -xdev -ignore_readdir_race --help --version -help -version`]: "test",
  [`-amin -atime -cmin -ctime -mmin -mtime -Bmin -Btime -used -fstype -gid -group -uid -user -inum -links -perm -size -type -xtype
    -name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype -maxdepth -mindepth -context
    -newermt -newerat -newerct -newerBt -flags`]: "test with value",
  "-newer -anewer -cnewer -samefile -newermm -neweraa -newercc": "reference",
  "-fprint -fprint0 -fls -fprintf": "output",
  "-print -print0 -ls -printf -delete": "action",
  "-exec -execdir -ok -okdir": "command",
  "( ) ! -not -o -or ,": "operator",
});
const LEADING_OPTIONS = new Set(spellings("-H -L -P -E -X -s -x -d -O1 -O2 -O3"));

interface Primary {
  name: string;
  kind: Kind;
  values: Argument[];
  /** `-exec … +` passes many names at once. */
  batched?: boolean;
}

function parseExpression(words: Argument[], { analysis: { findings } }: Site): Primary[] {
  const primaries: Primary[] = [];
  for (let at = 0; at < words.length;) {
    const word = words[at++] as Argument;
    const name = exactText(word) ?? "";
    const kind = PRIMARIES.get(name);
    if (kind === undefined) findings.doubt(word.unknown ? "unresolved_expansion" : "unknown_option");
    const ends = (end: number): boolean =>
      words[end]?.pattern === ";" || (words[end]?.pattern === "+" && words[end - 1]?.pattern === "{}");
    let end = at + (name === "-fprintf" ? 2 : name === "-printf" || /value|reference|output/.test(kind ?? "") ? 1 : 0);
    while (kind === "command" && end < words.length && !ends(end)) end += 1;
    const values = words.slice(at, end);
    // An unknown word could be several, or be the `;` that ends a command.
    if (
      values.some(
        (value: Argument): boolean =>
          value.unknown === true && (value.many || (kind === "command" && value.pattern === "")),
      )
    )
      findings.doubt("unresolved_expansion");
    primaries.push({ name, kind: kind ?? "operator", values, batched: words[end]?.pattern === "+" });
    at = kind === "command" ? end + 1 : end;
  }
  return primaries;
}

/** The glob that a name must match, given the tests before an action. Only a plain conjunction says for sure. */
function requiredName(before: Primary[]): string | undefined {
  let depth = 0;
  let required: string | undefined;
  for (const [index, { name, kind, values }] of before.entries()) {
    depth += name === "(" ? 1 : name === ")" ? -1 : 0;
    if (depth === 0 && kind === "operator" && !/^(?:[()!]|-not)$/.test(name)) required = undefined;
    const negated = /^(?:!|-not)$/.test(before[index - 1]?.name ?? "");
    const [value] = values;
    if (depth > 0 || negated || !value || value.unknown || !/^-i?name$/.test(name)) continue;
    const glob = globFromText(textOf(value));
    if (!/\/|^\.{0,2}$/.test(glob))
      required = (name === "-iname" ? glob.replace(/\p{L}/gu, "?") : glob).replace(/(?<!\\)\*+/g, "*");
  }
  return depth === 0 ? required : undefined;
}

function matches(roots: Argument[], before: Primary[]): Argument[] {
  const name = requiredName(before);
  const shallow =
    before.findLast((primary: Primary): boolean => primary.name === "-maxdepth")?.values[0]?.pattern === "1";
  return roots.flatMap((each: Argument): Argument[] => {
    const root = { ...each, many: undefined };
    if (name === undefined) return [join(root, "**")];
    const last = lastSegment(root);
    const itself = /^(?:~.*|\0)$/.test(last) || overlaps("call", last, name);
    return [join(root, shallow ? name : `**/${name}`), ...(itself ? [root] : [])];
  });
}

function execute({ name, values, batched }: Primary, found: Argument[], site: Site): void {
  for (const path of found) {
    // -execdir runs beside each match: `{}` still names the match, but other relative paths could be anywhere.
    const elsewhere = name.endsWith("dir");
    const anchored =
      elsewhere && site.cwd !== undefined && !/^[/~\0]/.test(path.pattern)
        ? join({ ...path, ...absolute(site.cwd) }, path.pattern)
        : path;
    for (const command of fillIn(values, "{}", anchored)) {
      if (batched && command.length > 0) command.push({ ...(command.pop() as Argument), many: true });
      site.analysis.invoke(command, { analysis: site.analysis, cwd: elsewhere ? undefined : site.cwd });
    }
  }
}

function find(program: string, words: Argument[], site: Site): Stream | undefined {
  addRun([program], 1, site.analysis);
  let start = 0;
  while (LEADING_OPTIONS.has(words[start]?.pattern ?? "")) start += 1;
  let end = start;
  while (end < words.length && !/^(?:-.|[(!]$)/s.test(words[end]?.pattern ?? "")) end += 1;
  const roots = end > start ? words.slice(start, end) : [{ pattern: "." }];
  for (const root of roots) touch(site, ["read"], root, true);

  const primaries = parseExpression(words.slice(end), site);
  const depths = primaries.filter((primary: Primary): boolean => primary.name === "-maxdepth");
  const foundAt = (index: number): Argument[] => {
    site.analysis.findings.spend(index + roots.length * 400);
    return matches(roots, [...primaries.slice(0, index), ...depths]);
  };
  for (const [index, primary] of primaries.entries()) {
    const [value = UNKNOWN] = primary.values;
    if (primary.kind === "reference") touch(site, ["read"], value);
    if (primary.kind === "output") touch(site, ["write"], value);
    if (primary.kind === "command") execute(primary, foundAt(index), site);
    if (primary.name === "-delete") for (const path of foundAt(index)) touch(site, ["delete"], path);
  }

  const [action, ...others] = primaries.filter(({ kind }: Primary): boolean => /action|command|output/.test(kind));
  if (others.length > 0 || (action && !/^-print0?$/.test(action.name))) return undefined;
  // With no action, the whole expression decides what is printed, and `a -o b` needs neither.
  const alternatives = !action && primaries.some(({ name }: Primary): boolean => /^(?:-o|-or|,)$/.test(name));
  const names = alternatives ? foundAt(0) : foundAt(action ? primaries.indexOf(action) : primaries.length);
  return { names, separator: action?.name === "-print0" ? "\0" : "\n" };
}

export const FIND: Programs = { "find gfind": { analyse: find } };
