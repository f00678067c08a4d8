import { isSweeping } from "../../../core/policy/map/naming.ts";
import { type Argument, exactText, globFromText, type Stream, textOf, withPattern, WORKSPACE } from "../argument.ts";
import { reachHost, remoteOf } from "../hosts.ts";
import { type Access, isOutside, join, lastSegment, resolve, touch } from "../paths.ts";
import { type Call, has, type Role, valuesOf } from "../program.ts";
import { code, inputTree, outputTree, unsupported } from "../roles.ts";
import { namedLength, plainWords } from "../run-entry.ts";
import { absolute } from "../shell-state.ts";

/** The repository's top is taken to be the workspace, unless git runs outside it. */
function top({ cwd }: Call): Argument {
  return cwd !== undefined && !isOutside(cwd) ? { pattern: WORKSPACE } : { pattern: "." };
}

/** git matches wildcards itself, and its `*` crosses directories. */
function wildcards(spec: Argument): Argument[] {
  const wildcardAt = spec.pattern.search(/[*?[\\]/);
  if (wildcardAt < 0) return [spec];
  if (spec.pattern.includes("..", wildcardAt)) return [{ ...spec, unknown: true }];
  const directory = spec.pattern.slice(0, spec.pattern.lastIndexOf("/", wildcardAt) + 1);
  const name = textOf(spec).slice(directory.length);
  if (/^\*[^*?[\\/]+$/.test(name)) return [withPattern(spec, `${directory}**/${name}`)];
  if (/^[^*?[\\/]+\*$/.test(name)) return [withPattern(spec, directory + name)];
  // The second lies inside the first, but rules ask what a command names.
  const named = /^\*+$/.test(name) ? [] : [withPattern(spec, directory + globFromText(name))];
  return [withPattern(spec, `${directory}**`), ...named];
}

function isExclusion({ pattern }: Argument): boolean {
  return /^:(?:\/?[!^]|\([^)]*\bexclude\b)/.test(pattern);
}

/** The paths that a pathspec may match, with its magic such as `:/` or `:(top)`. */
function pathspec(spec: Argument, call: Call): Argument[] {
  const [magic] = /^:(?:\([^)]*\)|\/*:?)/.exec(spec.pattern) ?? [];
  if (magic === undefined) return wildcards(spec);
  const everything = { ...top(call), unknown: spec.unknown };
  if (isExclusion(spec)) return [everything];
  const base = /^:\/|\btop\b/.test(magic) ? top(call).pattern : ".";
  const named = wildcards(withPattern(spec, `${base}/${spec.pattern.slice(magic.length)}`));
  return /^:(?:\/*:?|\((?:top|,)*\))$/.test(magic) ? named : [everything, ...named];
}

export function paths(...accesses: Access[]): Role {
  return (spec: Argument, call: Call): void => {
    for (const path of pathspec(spec, call)) touch(call, accesses, path, true);
  };
}

export function wholeTree(...accesses: Access[]): (call: Call) => void {
  return (call: Call): void => touch(call, accesses, top(call), true);
}

/** Do these pathspecs range over every folder of the project, or of one of its worktrees? */
export function spanTree(specs: Argument[], call: Call): boolean {
  const { workspace, inProject } = call.analysis;
  const included = specs.filter((spec: Argument): boolean => !isExclusion(spec));
  return (included.length > 0 ? included : specs)
    .flatMap((spec: Argument): Argument[] => pathspec(spec, call))
    .some((path: Argument): boolean => {
      // Such as all that `git diff --name-only` prints.
      if (path.unknown && path.many && path.pattern === "") return true;
      const entry = resolve(join(path, "**"), call.cwd, workspace);
      return entry !== undefined && isSweeping(inProject(entry));
    });
}

/** No branch or tag can be spelled like this. */
function isSurelyPath({ pattern, identifier }: Argument): boolean {
  if (identifier && /^\w[\w-]*\/$/.test(pattern)) return false;
  return /^(?:[./~\0])|\/$/.test(pattern) && !/^\.{2,3}[^/.]/.test(pattern);
}

function looksLikeRevision({ pattern }: Argument): boolean {
  return /^(?:(?:[A-Z]+_)?HEAD|@|[\da-f]{7,64})$|[^/.]\.\.|\.\.[^/.]|\^|.~\d*$|@\{/.test(pattern);
}

/** The file in `HEAD:file`, `stash@{0}:file` or `:0:file`. */
function fileInRevision(object: Argument, call: Call): Argument | undefined {
  const file = /^(?::[0-3]:|:(?![/!^(])|(?:[^:{]|\{[^}]*\})+:)(.+)$/s.exec(object.pattern)?.[1];
  if (file === undefined) return undefined;
  return { ...join(/^\.\.?\//.test(file) ? { pattern: "." } : top(call), file), unknown: object.unknown };
}

/** Touches the paths after `--`. Without that, an operand may be a path or a revision, which holds the whole tree. */
export function pathsOrTree(...accesses: Access[]): (call: Call) => void {
  return (call: Call): void => {
    const { operands, dashesAt } = call;
    const [open, specs] = [operands.slice(0, dashesAt), operands.slice(dashesAt ?? operands.length)];
    for (const spec of specs) paths(...accesses)(spec, call);
    if (specs.length === 0 && (dashesAt !== undefined || !open.some(isSurelyPath))) wholeTree(...accesses)(call);
    for (const operand of open) {
      const file = fileInRevision(operand, call);
      if (file) touch(call, accesses, file, true);
      // What is not known may end in `:.env`, or lead `git diff` out of the repository.
      if (operand.unknown && !operand.identifier && !operand.numeric)
        call.analysis.findings.doubt("unresolved_expansion");
      const mayBePath = dashesAt === undefined && !operand.unknown && !looksLikeRevision(operand);
      if (mayBePath || isSurelyPath(operand)) paths(...accesses)(operand, call);
    }
  };
}

/** The call without its first operand, which is a pattern or a type. */
export function afterFirst(call: Call): Call {
  const dashesAt = call.dashesAt === undefined ? undefined : Math.max(call.dashesAt - 1, 0);
  return { ...call, operands: call.operands.slice(1), dashesAt };
}

/** `git show HEAD:file` reads that file; any other object may hold anything. */
export function shownObjects(call: Call): void {
  const files = call.operands.flatMap((object: Argument): Argument | [] => fileInRevision(object, call) ?? []);
  if (files.length < Math.max(call.operands.length, 1) || call.dashesAt !== undefined)
    return pathsOrTree("contents")(call);
  for (const file of files) touch(call, ["contents"], file);
}

/** `git log -L 1,5:file`. The range may hold colons too, so the file is named as well as can be. */
export function tracedLines(call: Call): void {
  wholeTree("contents")(call);
  for (const range of valuesOf(call, "-L"))
    touch(call, ["contents"], withPattern(range, range.pattern.slice(range.pattern.lastIndexOf(":") + 1)));
  for (const spec of call.operands.slice(call.dashesAt ?? 0))
    if (!looksLikeRevision(spec)) paths("contents")(spec, call);
}

/** The operands of `git checkout` that are surely pathspecs. With none, it may switch branches. */
export function checkedOut({ operands, dashesAt }: Call): Argument[] {
  if (dashesAt !== undefined) return operands.slice(dashesAt);
  const isSpec = (one: Argument): boolean => isSurelyPath(one) || /^:|[*?[]/.test(one.pattern);
  return operands.filter((one: Argument, index: number): boolean => index > 0 || isSpec(one));
}

export function checkout(call: Call): void {
  const [first] = call.operands;
  if (has(call, "-b -c --create") && !first && !has(call, "-f --force --discard-changes")) return;
  const specs = call.name === "git checkout" ? checkedOut(call) : [];
  for (const spec of specs) paths("write")(spec, call);
  if (specs.length === 0) wholeTree("write")(call);
  if (!first || call.name !== "git checkout" || call.dashesAt !== undefined || has(call, "-b -B")) return;
  // Alone, a plain word such as `production` or `prod/ABC-1` is taken for a branch. The whole tree is listed in any case.
  const mayBePath = specs.length > 0 || /^(?![A-Z]+-\d).*[A-Z]|\.[a-z]/.test(lastSegment(first));
  if (mayBePath && !first.unknown && !looksLikeRevision(first)) paths("write")(first, call);
}

/** For a command that prints the name of a branch or a commit, when its arguments are of this form. */
export function printsRevision(form: RegExp): (call: Call) => Stream | undefined {
  return ({ words }: Call): Stream | undefined =>
    form.test(words.map((word: Argument): string => exactText(word) ?? "?").join(" "))
      ? { isIdentifier: true }
      : undefined;
}

/** What `git rev-parse --show-toplevel` prints. */
export function repositoryTop({ words, cwd, belowTop }: Call): Stream | undefined {
  if (belowTop === undefined || words.length !== 1 || exactText(words[0]) !== "--show-toplevel") return undefined;
  const text = exactText(absolute(resolve({ pattern: `.${"/..".repeat(belowTop)}` }, cwd)));
  return text === undefined ? undefined : { text };
}

/** Lists a remote given as a URL or a path. One that is only a name needs a run pattern to vouch for it. */
export function remote(direction: "from" | "to"): (call: Call) => void {
  return (call: Call): void => {
    const [address] = call.operands;
    const host = address && remoteOf(address);
    if (address && /^\w+::/.test(address.pattern)) return code(call);
    if (address?.unknown && !host) return call.analysis.findings.doubt("unresolved_expansion");
    // A push to a folder runs that repository's hooks, and a name that is no remote's is taken for a folder.
    const folder = address && !host && call.name === "git push" && resolve(address, call.cwd, call.analysis.workspace);
    if (folder) call.analysis.runsGitIn(folder);
    if (host) reachHost(host, call);
    else if (address && (isSurelyPath(address) || call.name === "git clone"))
      (direction === "to" ? outputTree : inputTree)(address, call);
    else {
      if (namedLength([...call.name.split(" "), ...plainWords(call.words)], call.analysis) === 0)
        call.analysis.findings.doubt("named_remote");
      return;
    }
    if (direction === "to") wholeTree("contents")(call);
  };
}

export function clone(call: Call): void {
  const [address, directory] = call.operands;
  remote("from")(call);
  if (directory) return outputTree(directory, call);
  const name =
    address &&
    lastSegment(address)
      .split(":")
      .at(-1)
      ?.replace(/\.git$/, "");
  outputTree({ pattern: `./${name && !/^\.|@/.test(name) ? name : "*"}`, unknown: address?.unknown }, call);
}

const HARMLESS_KEYS =
  /^(?:user\.(?:name|email)|color\.[\w.]+|advice\.\w+|init\.defaultBranch|core\.(?:quotepath|autocrlf|filemode)|commit\.gpgsign|pull\.(?:rebase|ff)|push\.autoSetupRemote|fetch\.prune)$/i;

/** Most of git's settings can name a program or a host. */
export function checkSetting(key: Argument, value: Argument | undefined, call: Call): void {
  const quiet =
    /^core\.(?:pager|editor)$/i.test(key.pattern) && !value?.unknown && /^(?:|cat|true)$/.test(value?.pattern ?? "");
  if (key.unknown || !(quiet || HARMLESS_KEYS.test(key.pattern))) unsupported(call);
}

/** Metadata has no entries, but a repository outside the workspace must not be reached unseen. */
export function noteRepository(call: Call): void {
  const place = resolve({ pattern: "." }, call.cwd);
  if (place === undefined || isOutside(place)) touch(call, ["read"], { pattern: "." }, true);
}
