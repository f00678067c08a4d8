import { type Argument, textOf, withPattern, WORKSPACE } from "../argument.ts";
import { reachHost, remoteOf } from "../hosts.ts";
import { type Access, isOutside, join, lastSegment, resolve, touch } from "../paths.ts";
import type { Call, Role } from "../program.ts";
import { code, inputTree, outputTree, unsupported } from "../roles.ts";
import { namedLength, plainWords } from "../run-entry.ts";

/** The repository's top is taken to be the workspace, unless git runs outside it. */
function top({ cwd }: Call): Argument {
  return cwd !== undefined && !isOutside(cwd) ? { pattern: WORKSPACE } : { pattern: "." };
}

/** git matches wildcards itself, and its `*` crosses directories. */
function pathspec(spec: Argument, call: Call): Argument {
  const text = textOf(spec);

  if (text.startsWith(":")) return { ...top(call), unknown: spec.unknown };
  const wildcardAt = spec.pattern.search(/[*?[\\]/);
  if (wildcardAt < 0) return spec;
  if (spec.pattern.includes("..", wildcardAt)) return { ...spec, unknown: true };
  const directory = spec.pattern.slice(0, spec.pattern.lastIndexOf("/", wildcardAt) + 1);
  const name = text.slice(directory.length);
  return withPattern(spec, /^\*[^*?[\\/]+$/.test(name) ? `${directory}**/${name}` : `${directory}**`);
}

export function paths(...accesses: Access[]): Role {
  return (spec: Argument, call: Call): void => touch(call, accesses, pathspec(spec, call), true);
}

export function wholeTree(...accesses: Access[]): (call: Call) => void {
  return (call: Call): void => touch(call, accesses, top(call), true);
}

/** No branch or tag can be spelled like this. */
function isSurelyPath({ pattern }: Argument): boolean {
  return /^(?:[./~\0])|\/$/.test(pattern) && !/^\.{2,3}[^/.]/.test(pattern);
}

/** Touches the paths after `--`. Other operands may be revisions, and then the whole tree is meant. */
export function pathsOrTree(...accesses: Access[]): (call: Call) => void {
  return (call: Call): void => {
    const specs = call.dashesAt === undefined ? call.operands.filter(isSurelyPath) : call.operands.slice(call.dashesAt);
    for (const spec of specs) paths(...accesses)(spec, call);
    if (specs.length === 0) return wholeTree(...accesses)(call);
    if (call.dashesAt === undefined) for (const operand of call.operands) paths(...accesses)(operand, call);
  };
}

/** `git show HEAD:file` reads that file; any other object may hold anything. */
export function shownObjects(call: Call): void {
  const files = call.operands.map(
    ({ pattern }: Argument): string | undefined => /^[^:{]*:(?![/\d])(.+)$/s.exec(pattern)?.[1],
  );
  if (files.length === 0 || files.includes(undefined)) return pathsOrTree("contents")(call);
  for (const [index, file = ""] of files.entries()) {
    const base = /^\.\.?\//.test(file) ? { pattern: "." } : top(call);
    touch(call, ["contents"], { ...join(base, file), unknown: call.operands[index]?.unknown });
  }
}

/** Lists a remote given as a URL or a path. One that is only a name needs a run pattern to vouch for it. */
export function remote(direction: "from" | "to"): (call: Call) => void {
  return (call: Call): void => {
    const [address] = call.operands;
    const host = address && remoteOf(address);
    if (address && /^\w+::/.test(address.pattern)) return code(call);
    if (address?.unknown && !host) return call.analysis.findings.doubt("unresolved_expansion");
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
  /^(?:user\.(?:name|email)|color\.[\w.]+|advice\.\w+|init\.defaultBranch|core\.(?:quotepath|autocrlf|filemode)|commit\.gpgsign|pull\.(?:rebase|ff))$/i;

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
