import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { configFolder } from "../local/credentials.ts";
import { otherWorktrees, repositoryAround } from "../local/worktrees.ts";
import { parseQuietly } from "../parse-quietly.ts";
import { ISOLATION } from "./availability.ts";
import { mountCaches } from "./caches.ts";
import { credentialPaths } from "./credentials.ts";
import { cleanEnvironment, type Environment } from "./environment.ts";
import { existing, isWithin, projectState, removeTree, stateFolder, textOf } from "./folders.ts";
import { dropMarkedIndex, hideFromGit } from "./git-view.ts";
import { initScript, PROXY_SOCKET } from "./init-script.ts";
import { launch, NotStarted, type Streams } from "./launch.ts";
import { IdleServers } from "./listeners.ts";
import { type Layer, Mounts } from "./mounts.ts";
import { localMirrorPorts, pointAtProxy, serveProxy } from "./network.ts";
import { makeScratch, Placeholders } from "./placeholders.ts";
import type { ProxyRules } from "./proxy.ts";
import { certificateFiles, onlyCertificates, onlyMirrors, readSettings, withoutCredentials } from "./settings.ts";
import { boundPaths, coverSockets, emptyRun, runningLedgers } from "./sockets.ts";
import { TemporaryFolders } from "./temporary.ts";

export type { Layer };

/** bubblewrap takes 9,000 arguments at most, and three hide one path. */
const MOST_HIDDEN = 2000;
const MOST_LISTED = 5;

export interface SandboxRequest extends Streams, Pick<ProxyRules, "mayReach" | "gateUrl"> {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The project first; then a worktree's common git folder. */
  layers: Layer[];
  /** This run's private folder, which holds the layers. The command cannot see it, and the caller removes it. */
  runFolder: string;
  /** Gives the absolute paths of what the policy forbids reading, as `hiddenPaths` does. */
  findHidden: () => Promise<string[]>;
  /** Called while the command runs, for a port on which it listens and has had no caller. */
  onIdleServer?: (port: number) => void;
}

interface Attempt extends SandboxRequest {
  hidden: string[];
  mayStart: () => Promise<boolean>;
}

export interface SandboxResult {
  /** The command's own, or 128 and the number of the signal that ended it. */
  status: number;
  /** The hidden files that it read, and found empty. */
  opened: string[];
  /** Sentences for the agent, on what the sandbox kept from the command. */
  notes: string[];
}

function listed(paths: string[], root: string): string {
  const names = paths.slice(0, MOST_LISTED).map((path) => (isWithin(root, path) ? relative(root, path) : path));
  return names.join(", ") + (paths.length > MOST_LISTED ? ` and ${paths.length - MOST_LISTED} more` : "");
}

/** Mounts the project's layers, and /tmp's. Everything else stays read-only. */
function mountWritable(mounts: Mounts, request: Attempt, env: Environment, homes: string[]): TemporaryFolders {
  const { layers, runFolder } = request;
  const root = layers[0]!.folder;
  const searchPath = [env.PATH, process.env.PATH].flatMap((path) => path?.split(":") ?? []);
  const worktrees = otherWorktrees(root);
  const guarded = [
    ...[...layers.map(({ folder }) => folder), ...worktrees, ...homes, stateFolder(), configFolder(), runFolder],
    ...[...searchPath, ...existing([...searchPath, dirname(process.execPath), process.argv[1]]), ...request.hidden],
  ];
  const temporary = new TemporaryFolders(mounts, { root, runFolder, env, guarded });
  for (const folder of [...homes.filter((home) => temporary.holds(home)), ...worktrees]) mounts.readOnly(folder);
  emptyRun(mounts, searchPath);
  for (const layer of layers) {
    const inner = mounts.mountInside(layer.folder);
    if (inner)
      throw new NotStarted(`${inner} is a mount inside the project, and Linux makes no overlay of such a folder.`);
    mounts.overlay(layer);
  }
  return temporary;
}

/** Covers all that the command may not read, and gives the paths that got a placeholder. */
function mountHidden(
  mounts: Mounts,
  placeholders: Placeholders,
  { request, homes, settings }: { request: Attempt; homes: string[]; settings: Map<string, string> },
): string[] {
  const projects = request.layers.map(({ folder }) => folder);
  const needed = [...projects, ...homes];
  const holdsNeeded = (path: string): boolean => needed.some((one) => isWithin(path, one));
  const bound = boundPaths();
  const always = [...credentialPaths(homes, request.env), ...runningLedgers(bound, needed)];
  const forbidden = existing(request.hidden);
  if (forbidden.length > MOST_HIDDEN) {
    throw new NotStarted(
      `the policy hides ${forbidden.length} paths, and ${MOST_HIDDEN} is the most. Forbid whole folders.`,
    );
  }
  for (const folder of existing([stateFolder(), request.runFolder]))
    if (mounts.shows(folder) !== "blank") mounts.empty(folder);
  // Folders before what they hold, which then needs no mount.
  const hidden = [...new Set([...always, ...forbidden])].filter((path) => !holdsNeeded(path)).sort();
  const trusted = certificateFiles(request.env, [...settings.values()]);
  for (const path of hidden) {
    const shown = settings.has(path)
      ? onlyMirrors(path, settings.get(path)!)
      : trusted.includes(path)
        ? onlyCertificates(path)
        : undefined;
    if (shown !== undefined) placeholders.rewrite(path, Buffer.from(shown, "latin1"));
    else if (!["/dev", "/proc"].some((folder) => isWithin(folder, path))) placeholders.hide(path);
  }
  for (const [file, text] of settings) {
    const clean = withoutCredentials(text);
    if (clean !== text) placeholders.rewrite(file, Buffer.from(clean, "latin1"));
  }
  coverSockets(mounts, bound);
  return hidden;
}

/** Loads and compiles what a first sandbox would have to, for a process that has to wait anyway. */
export function warmUp(): void {
  // Node's servers load it.
  process.getBuiltinModule("node:cluster");
  Object.keys(cleanEnvironment(process.env)).slice(0, 2).forEach(withoutCredentials);
}

async function attempt(request: Attempt): Promise<SandboxResult> {
  const { argv, cwd, layers, mayReach, mayStart, gateUrl, stdin, onOutput, onStart, signal } = request;
  const root = layers[0]!.folder;
  const env = cleanEnvironment(request.env);
  const homes = existing([env.HOME, homedir()]);
  const notes = new Set<string>();
  const mounts = new Mounts();
  const scratch = makeScratch();
  const cleanUps: (() => unknown)[] = [(): void => removeTree(scratch)];
  let unmounted: Promise<unknown> = Promise.resolve();
  try {
    const temporary = mountWritable(mounts, request, env, homes);
    const releaseCaches = await mountCaches(mounts, { root, home: homes[0] ?? homedir(), env });
    cleanUps.push(() => void unmounted.then(releaseCaches));
    const placeholders = new Placeholders(mounts, scratch);
    const settings = readSettings(homes, env);
    const hidden = mountHidden(mounts, placeholders, { request, homes, settings });
    const repository = repositoryAround(root);
    const tracked = repository && hideFromGit(repository, hidden, placeholders);
    // The project's layer is a file system of its own, at whose edge git would stop looking.
    if (repository && repository.top !== root) env.GIT_DISCOVERY_ACROSS_FILESYSTEM = "1";
    const mirrors = localMirrorPorts(env, [...settings.values()]);

    const socket = join(scratch, "proxy");
    cleanUps.push(
      await serveProxy(socket, { mayReach, gateUrl, env: request.env, onRefusal: (note) => notes.add(note) }),
    );
    mounts.replace(PROXY_SOCKET, socket, "read");
    pointAtProxy(env);
    if (env.XDG_RUNTIME_DIR) env.XDG_RUNTIME_DIR = dirname(PROXY_SOCKET);

    const servers = new IdleServers(mirrors);
    let isIndexUntouched = false;
    const script = initScript({ env, tracked, mirrors });
    const variables = Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]);
    const ended = await launch({
      ...{ stdin, onOutput, onStart, signal, mayStart, scratch, projects: layers.map(({ folder }) => folder) },
      options: [...ISOLATION, ...mounts.toArguments(), ...variables, "--chdir", cwd],
      command: ["/bin/sh", "-c", script, "holdfast", ...argv],
      whileRunning: (pid) => servers.look(pid).forEach((port) => request.onIdleServer?.(port)),
      onEnded(view: string, reports: string[]): void {
        temporary.noteRemovals(view);
        isIndexUntouched = reports.includes("untouched");
      },
    });
    unmounted = ended.unmounted;
    const dropped = temporary.keep();
    if (tracked && isIndexUntouched) dropMarkedIndex(tracked, layers);

    const opened = placeholders.opened();
    if (opened.length > 0)
      notes.add(`These files are hidden from confined commands, and read as blank: ${listed(opened, root)}.`);
    if (dropped.length > 0) {
      const rule =
        "A confined command may add files to /tmp, but not change other work there, or what changed meanwhile.";
      notes.add(`${rule} These changes were not kept: ${listed(dropped, root)}.`);
    }
    return { status: ended.status, opened, notes: [...notes] };
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

/**
 * Runs a command whose changes to the project go to its layers. It returns when all of the command's processes are
 * gone. If the sandbox cannot be made it throws, and the command has not run.
 */
export async function runSandboxed(request: SandboxRequest): Promise<SandboxResult> {
  const root = request.layers[0]?.folder;
  if (root === undefined || request.argv.length === 0) throw new NotStarted("it needs a project and a command.");
  mkdirSync(projectState(root), { recursive: true, mode: 0o700 });
  const file = join(projectState(root), "hidden");
  let finding: Promise<string[]> | undefined;
  const findHidden = (): Promise<string[]> => (finding ??= request.findHidden());

  // The list seldom changes, so the sandbox is made with the last one while the new one is found. They must agree.
  const last = parseQuietly(textOf(file));
  if (Array.isArray(last)) {
    const mayStart = async (): Promise<boolean> => JSON.stringify(await findHidden()) === JSON.stringify(last);
    try {
      return await attempt({ ...request, hidden: last.map(String), mayStart });
    } catch (error) {
      if (!(error instanceof NotStarted)) throw error;
    }
  }
  const hidden = await findHidden();
  writeFileSync(file, JSON.stringify(hidden));
  return attempt({ ...request, hidden, mayStart: async () => true });
}
