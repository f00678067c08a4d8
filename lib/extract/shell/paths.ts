import { normalisePath, overlaps } from "../../core/policy/glob/glob.ts";
import { intoWorkspace, mayEnterWorkspace } from "../workspace.ts";
import { type Argument, hasWildcard, WORKSPACE } from "./argument.ts";
import type { Site } from "./shell-state.ts";

export type Access = "read" | "contents" | "unshown" | "write" | "delete";

const STREAMS = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;
/** These lead to wherever the process is, so their spelling says nothing. */
const PROCESS_LINKS = /^\/(?:proc\/.*\/(?:cwd|root|fd)|dev\/fd\/\d+|dev\/std(?:in|out|err))(?:\/|$)/;
/** `**` has no fixed depth to climb from, and some shells let `.*` match `..`. */
function climbsUnpredictably(pattern: string): boolean {
  const deep = pattern.indexOf("**");
  return (
    (deep >= 0 && /\/\.\.(?:\/|$)/.test(pattern.slice(deep))) || /(?:^|\/)\.(?:\*+[.?]?|[.?]\*+|\?)\/./.test(pattern)
  );
}

/** The normalised pattern for a path, if it can be known. */
export function resolve(path: Argument, cwd: string | undefined, workspace?: string): string | undefined {
  const anchored = path.pattern === WORKSPACE || path.pattern.startsWith(`${WORKSPACE}/`);
  const pattern = anchored ? `.${path.pattern.slice(1)}` : path.pattern;
  const base = anchored || /^[/~]/.test(pattern) ? "." : cwd;
  if (path.unknown || base === undefined || pattern.includes(WORKSPACE)) return undefined;
  if (climbsUnpredictably(`${base}/${pattern}`)) return undefined;
  const resolved = normalisePath(pattern, base);
  return PROCESS_LINKS.test(resolved) && !STREAMS.test(resolved) ? undefined : intoWorkspace(resolved, workspace);
}

export function isOutside(pattern: string): boolean {
  return /^(?:[/~]|\.\.(?:\/|$))/.test(pattern);
}

export function join(directory: Argument, name: string): Argument {
  return { ...directory, pattern: `${directory.pattern || "."}/${name}` };
}

export function lastSegment({ pattern }: Argument): string {
  return pattern.split("/").findLast((segment: string): boolean => segment !== "") ?? ".";
}

function subtree(pattern: string): string {
  if (pattern === "." || pattern === "**") return "**";
  return pattern.endsWith("/**") ? pattern : `${pattern === "/" ? "" : pattern}/**`;
}

function crossesLink(entry: string, { analysis: { links, findings } }: Site): boolean {
  return [...links].some((link: string): boolean => {
    findings.spend((entry.length + link.length) * 16);
    return overlaps("write", entry, subtree(link));
  });
}

/** Lists a path under each kind of access. With `recursive`, all below it too. */
export function touch(site: Site, accesses: readonly Access[], path: Argument, recursive = false): void {
  const { findings, workspace } = site.analysis;
  findings.spend(path.pattern.length);
  if (path.pattern === "" && !path.unknown) return;
  const resolved = resolve(path, site.cwd, workspace);
  if (resolved === undefined) {
    const changes = accesses.includes("write") || accesses.includes("delete");
    return changes ? findings.doubtUnnamed("unresolved_expansion") : findings.doubt("unresolved_expansion");
  }
  const entry = recursive ? subtree(resolved) : resolved;
  if (workspace !== undefined && isOutside(entry)) {
    findings.spend((entry.length + workspace.length) * 16);
    if (mayEnterWorkspace(entry, workspace)) touch(site, accesses, { ...path, pattern: WORKSPACE }, true);
  }
  for (const access of accesses) {
    if (access !== "delete" && STREAMS.test(resolved) && !hasWildcard(resolved)) continue;
    if (access === "contents" || access === "unshown") findings.add("read", entry);
    const changes = access === "write" || access === "delete";
    if (changes && path.split) findings.doubt("split_names");
    if (changes && crossesLink(entry, site)) findings.doubt("through_link");
    findings.add(access, entry);
  }
}
