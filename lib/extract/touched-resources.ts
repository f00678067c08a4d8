import { escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import type { NamedCommands } from "../core/policy/named-commands.ts";
import { isSweeping } from "../core/policy/map/naming.ts";
import type { Policy } from "../core/records/policy.ts";
import type { Action, OnDisk } from "../core/records/step.ts";
import { changedResources } from "./changes.ts";
import { contentsPassedOn, sweepersOf } from "./command-parts.ts";
import { guardsPaths } from "./guarded-paths.ts";
import { fetching, merge, pathEntry, type TouchedResources } from "./resources.ts";
import { shellEffect, type ShellInput } from "./shell/effect.ts";
import { LIMITS } from "./shell/findings.ts";
import { proofOf } from "./shell/proof/proof.ts";
import { Trace } from "./shell/proof/trace.ts";
import { trackedEntries } from "./shell/tracked.ts";
import { toolResources } from "./tool-resources.ts";
import { intoWorkspace, workspacePattern, worktreePlacer, worktreeReach, worktreeSpeller } from "./workspace.ts";

export interface ResourceContext {
  tools: Policy["tools"];
  rules?: Policy["rules"];
  /** Asked only for a shell command. */
  runPatterns: () => string[];
  commands?: () => NamedCommands;
}

const LINKED_LISTS = ["read", "contents", "passedOn", "unshown", "write", "delete"] as const;
const PATH_LISTS = [...LINKED_LISTS, "tracked", "creates", "opened"] as const;

/** What an action may touch. A path in another worktree of the project is given as the project's own. */
export function touchedResources(action: Action, context: ResourceContext): TouchedResources {
  const touched = touchedAsSpelled(action, context);
  if (!touched.read && !touched.write && !touched.delete && !touched.opened) return touched;
  const onDisk = action as OnDisk;
  if (action.type !== "changes" && onDisk.creates) touched.creates = createdAmong(touched.write ?? [], onDisk);
  const parts = [touched, ...Object.values(touched.proves ?? {})] as TouchedResources[];
  if (action.type !== "changes" && onDisk.links) for (const part of parts) addLinkTargets(part, onDisk);
  noteTrees(touched, onDisk);
  const respell = worktreeSpeller(onDisk);
  for (const part of parts) {
    for (const list of PATH_LISTS) {
      const entries = part[list];
      if (entries?.some((entry) => respell(entry) !== entry)) part[list] = [...new Set(entries.map(respell))].sort();
    }
  }
  const reachesWorktree = worktreeReach(onDisk);
  for (const verb of ["write", "delete"] as const) {
    if (touched[verb]?.some(reachesWorktree)) touched[verb] = [...new Set([...touched[verb], "**"])].sort();
  }
  return touched;
}

/** Once respelled, a new file in one worktree would pass for its namesake in another. */
function noteTrees(touched: TouchedResources, onDisk: OnDisk): void {
  const place = worktreePlacer(onDisk);
  const changed = [...(touched.write ?? []), ...(touched.delete ?? []), ...(touched.creates ?? [])];
  touched.trees = [...new Set(changed.flatMap((entry) => place(entry).tree ?? []))];
  if (touched.trees.length > 1) touched.creates = touched.creates?.filter((entry) => place(entry).tree === undefined);
}

/** An adapter's word that a path is new counts only for a path that the action writes. */
function createdAmong(written: string[], { creates = [], workspace }: OnDisk): string[] {
  const entries = new Set(written);
  return creates
    .map((path) => intoWorkspace(pathEntry(path, false), workspacePattern(workspace)))
    .filter((entry) => entries.has(entry) || entries.has(`${entry}/**`));
}

/** What is reached through a link is touched under its real name too. Deleting the link alone leaves that be. */
function addLinkTargets(touched: TouchedResources, { links = {}, workspace }: OnDisk): void {
  const spell = (path: string): string => intoWorkspace(pathEntry(path, false), workspacePattern(workspace));
  const targets = new Map(Object.entries(links).map(([link, target]) => [spell(link), spell(target)]));
  for (const list of LINKED_LISTS) {
    const reached = (touched[list] ?? []).flatMap((entry) => {
      const last = list === "delete" ? entry.lastIndexOf("/") : entry.length;
      for (let end = last; end > 0; end = entry.lastIndexOf("/", end - 1)) {
        const target = targets.get(entry.slice(0, end));
        if (target !== undefined) return [normalisePath(target + entry.slice(end))];
      }
      return [];
    });
    if (reached.length > 0) touched[list] = [...new Set([...touched[list]!, ...reached])].sort();
  }
}

/** The same, with each path as it leads from the step's own workspace. */
export function touchedAsSpelled(action: Action, context: ResourceContext): TouchedResources {
  switch (action.type) {
    case "task":
    case "result":
    case "prompt":
    case "end":
      return {};
    case "delegate":
      return { tell: [`agent:${action.to}`] };
    case "message":
      return { tell: [escapeGlob(action.to)] };
    case "memory.write":
    case "memory.read":
      return { tell: ["memory"] };
    case "finish":
      return { tell: ["user"] };
    case "file.read":
      return reading(fileEntry(action));
    case "file.write":
      return { write: [fileEntry(action)], ...(action.empties && { delete: [fileEntry(action)] }) };
    case "file.delete":
      return { delete: [fileEntry(action)] };
    case "shell": {
      const { command, cwd, workspace, confined } = action;
      const leavesConfinement = confined === false;
      const inProject = worktreeSpeller(action);
      const trace = new Trace();
      const input = { command, cwd, workspace: workspacePattern(workspace), inProject, leavesConfinement, trace };
      const touched = running(input, context);
      return Object.assign(touched, {
        passedOn: touched.contents?.length ? contentsPassedOn(trace, touched.uncertain ?? []) : undefined,
        sweepers: touched.uncertain?.includes("too_large") ? undefined : sweepersOf(trace, sweepTest(action)),
      });
    }
    case "changes":
      return changedResources(action);
    case "http":
      return merge([fetching(action.url), ...hostHeaders(action.headers).map((host) => fetching(`http://${host}/`))]);
    case "tool": {
      const workspace = workspacePattern(action.workspace);
      return toolResources(action, context.tools, (command) =>
        running({ command, cwd: action.cwd, workspace, inProject: worktreeSpeller(action) }, context),
      );
    }
  }
}

/** May an entry, as it is spelled, come to range over the whole project? A link may lead to its top. */
function sweepTest(onDisk: OnDisk): (entry: string) => boolean {
  const [respell, reachesWorktree] = [worktreeSpeller(onDisk), worktreeReach(onDisk)];
  const hasLinks = Object.keys(onDisk.links ?? {}).length > 0;
  return (entry) => (hasLinks && /[*?]/.test(entry)) || isSweeping(respell(entry)) || reachesWorktree(respell(entry));
}

function fileEntry({ path, workspace }: OnDisk & { path: string }): string {
  return intoWorkspace(pathEntry(path), workspacePattern(workspace));
}

function running(input: Omit<ShellInput, "runPatterns">, context: ResourceContext): TouchedResources {
  const [respelled, opaque] = [new Set<string>(), new Set<string>()];
  const [senders, uploaders] = [new Set<string>(), new Set<string>()];
  const { rules } = context;
  const { trace = new Trace() } = input;
  const gitFolders = new Set<string>();
  const effect = shellEffect({
    ...input,
    onGitFolder: (folder) => gitFolders.add(folder),
    trace,
    runPatterns: context.runPatterns(),
    commands: context.commands?.(),
    onRespelled: (text) => respelled.add(text),
    onSends: (program, what) => (what === "files" ? uploaders : senders).add(program),
    guards: (verb, entries) => rules !== undefined && guardsPaths(rules, verb, entries),
    // Past the limit on `run` entries the command is uncertain anyway.
    onOpaque: (program) => opaque.size < LIMITS.entriesPerList && opaque.add(program),
  });
  const proves = proofOf(input.command, trace, effect.uncertain);
  return Object.assign(effect, {
    gitFolders: [...gitFolders],
    respelled: [...respelled],
    opaque: [...opaque].sort(),
    senders: [...senders],
    uploaders: [...uploaders],
    proves,
    tracked: effect.write.length > 0 ? trackedEntries(trace) : [],
  });
}

function reading(entry: string): TouchedResources {
  return { read: [entry], contents: [entry] };
}

/** A proxy or a shared front end routes by this header, not by the URL. */
function hostHeaders(headers: Record<string, string> = {}): string[] {
  return Object.entries(headers).flatMap(([name, value]) => (name.toLowerCase() === "host" ? [value] : []));
}
