// /tmp is a layer too. What a command adds there is kept, but /tmp also holds other people's work, so little else is.
import { chmodSync, cpSync, mkdirSync, renameSync, type Stats, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { shortHash } from "../local/evidence.ts";
import type { Environment } from "./environment.ts";
import { entriesOf, existing, isWithin, projectState, removeTree, statOf, textOf } from "./folders.ts";
import { NotStarted } from "./launch.ts";
import type { Layer, Mounts } from "./mounts.ts";

/** A folder with one of these is a project or a ledger. */
const MARKERS = [
  ...[".git", ".hg", ".claude", ".holdfast", "verifier.key", "pyvenv.cfg", "node_modules", "package.json", "Makefile"],
  ...["pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "Gemfile", "HEAD"],
];
/** Unconfined programs keep code under these names in a temporary folder. */
const PROGRAMS_OWN =
  /^(?:holdfast-confined-|node-compile-cache|v8-compile-cache|tsx-|jest(?:_|$)|claude-shell-snapshot|\.git$)/;
/** Programs look for these in every folder above their own. */
const LOOKED_UP =
  /^\.|^(?:node_modules|package\.json|tsconfig\.json|conftest\.py|go\.work|Cargo\.toml|(?:CLAUDE|AGENTS)\b.*\.md)$|\.config\.\w+$/;
/** The lines that `git init` and `git clone` write. Others can name a program for git to run. */
const PLAIN_GIT_SETTING =
  /^\s*(?:\[(?:core|user|remote "[\w-]+"|branch "[\w./-]+")\]|(?:repositoryformatversion|filemode|bare|logallrefupdates|name|email|fetch|merge) = [^\\]*|remote = [\w-]+|url = (?:https?:\/)?\/[^\\]*|)$/;
/** Where a temporary folder cannot be a layer, this many of its entries are shown, read-only. */
const MOST_SHOWN = 200;

interface Place {
  root: string;
  runFolder: string;
  env: Environment;
  /** What nothing may be put into, or above. */
  guarded: string[];
}

/** Is it a hook or a setting by which a later `git status`, which is not confined, would run a program? */
function armsGit(source: string, target: string, stats: Stats): boolean {
  const name = basename(target);
  const isRepository = (folder: string): boolean =>
    folder.endsWith(".git") || statOf(join(folder, "HEAD")) !== undefined;
  if (name === ".git") return !stats.isDirectory();
  if (![source, target].some((path) => isRepository(dirname(path)))) return false;
  if (name === "hooks" || name === "commondir") return true;
  return (
    name === "config" &&
    !(
      stats.isFile() &&
      textOf(source)
        .split("\n")
        .every((line) => PLAIN_GIT_SETTING.test(line))
    )
  );
}

function move(source: string, target: string): void {
  try {
    renameSync(source, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
    cpSync(source, target, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, force: false });
  }
}

/** Has anything at this path, or under it, changed since then? */
function hasChangedSince(path: string, time: number): boolean {
  const stats = statOf(path);
  if (!stats || stats.ctimeMs > time) return stats !== undefined;
  return stats.isDirectory() && entriesOf(path).some(({ name }) => hasChangedSince(join(path, name), time));
}

export class TemporaryFolders {
  /** By the disk's clock, which lags behind the process's. */
  readonly #started: number;
  readonly #place: Place;
  readonly #layers: Layer[];
  readonly #receipts: string;
  readonly #dropped: string[] = [];
  readonly #shown = new Set<string>();
  readonly #removed = new Map<string, string[]>();

  constructor(mounts: Mounts, place: Place) {
    const { root, runFolder, env } = place;
    this.#place = place;
    this.#started = statSync(runFolder).ctimeMs;
    this.#receipts = join(projectState(root), "left-in-tmp");
    const folders = existing(["/tmp", "/var/tmp", env.TMPDIR]).filter(
      (folder) => !place.guarded.includes(folder) || folder === "/tmp",
    );
    this.#layers = folders
      .filter(
        (folder) => !isWithin(root, folder) && !folders.some((other) => other !== folder && isWithin(other, folder)),
      )
      .map((folder, number) => ({
        folder,
        upper: join(runFolder, `tmp-${number}`),
        work: join(runFolder, `tmp-${number}-work`),
      }));
    for (const layer of this.#layers) this.#mount(mounts, layer);

    // Tools cache compiled code in TMPDIR, so confined runs have one of their own. It is the same folder outside.
    const shared = join(this.#layers[0]?.folder ?? "/tmp", `holdfast-confined-${process.getuid?.()}`);
    mkdirSync(shared, { recursive: true, mode: 0o700 });
    const stats = statOf(shared);
    if (!stats?.isDirectory() || stats.uid !== process.getuid?.())
      throw new NotStarted(`${shared} is not yours. Remove it.`);
    env.TMPDIR = join(shared, shortHash(root).slice(0, 10));
    for (const name of ["TMP", "TEMP"]) if (name in env) env[name] = env.TMPDIR;
    mkdirSync(env.TMPDIR, { recursive: true });
    mounts.replace(env.TMPDIR, env.TMPDIR, "write");
  }

  holds(path: string): boolean {
    return this.#layers.some(({ folder }) => folder !== path && isWithin(folder, path));
  }

  /** A folder that was removed and made again has no mark for each file that it lost. Only the sandbox's view tells. */
  noteRemovals(view: string): void {
    const visit = (upper: string, parent: string): void => {
      for (const entry of entriesOf(upper)) {
        const folder = join(parent, entry.name);
        if (!entry.isDirectory() || !statOf(folder)?.isDirectory() || !statOf(view + folder)) continue;
        const paths = entriesOf(folder).map(({ name }) => join(folder, name));
        this.#removed.set(
          folder,
          paths.filter((path) => !statOf(view + path)),
        );
        visit(join(upper, entry.name), folder);
      }
    };
    for (const { folder, upper } of this.#layers) visit(upper, folder);
  }

  /**
   * Carries the command's changes over to the real folders, and gives the paths of those that it may not make. The
   * sandbox must be gone, or a process in it could put a link in the place of what was just looked at.
   */
  keep(): string[] {
    for (const { folder, upper } of this.#layers) this.#keepFolder(upper, folder, { isTop: true, isOwn: false });
    return this.#dropped;
  }

  #mount(mounts: Mounts, layer: Layer): void {
    const { folder, upper } = layer;
    mkdirSync(upper, { recursive: true });
    chmodSync(upper, 0o1777);
    const entries =
      folder === "/tmp" && !mounts.mountInside(folder)
        ? undefined
        : entriesOf(folder).filter(({ name }) => !name.startsWith("systemd-private-"));
    // An overlay takes longer to make, and /var/tmp is often empty.
    if (!entries || (entries.length > 0 && !mounts.mountInside(folder))) return mounts.overlay(layer);
    mounts.replace(folder, upper, "write");
    const shown = entries
      .filter((entry) => entry.isFile() || entry.isDirectory())
      .map(({ name }) => ({ path: join(folder, name), time: statOf(join(folder, name))?.mtimeMs ?? 0 }))
      .sort((one, other) => other.time - one.time);
    for (const { path } of shown.slice(0, MOST_SHOWN)) {
      mounts.readOnly(path);
      this.#shown.add(path);
    }
  }

  #keepFolder(upper: string, folder: string, at: { isTop: boolean; isOwn: boolean }): void {
    const { isTop } = at;
    const { guarded } = this.#place;
    const isProject = !isTop && !at.isOwn && MARKERS.some((name) => statOf(join(folder, name)));
    const isAboveGuarded = guarded.some((path) => isWithin(folder, path));
    const removed = at.isOwn && !isAboveGuarded ? (this.#removed.get(folder) ?? []) : [];
    for (const path of removed) if (!hasChangedSince(path, this.#started)) removeTree(path);
    for (const { name } of entriesOf(upper)) {
      const [source, target] = [join(upper, name), join(folder, name)];
      const [made, old] = [statOf(source), statOf(target)];
      if (!made || this.#shown.has(target)) continue;
      const isOwn = at.isOwn || (old !== undefined && statOf(this.#receipt(target, old)) !== undefined);
      // Opening a file for writing copies it into the layer, changed or not.
      if (made.isFile() && made.mtimeMs === old?.mtimeMs && made.size === old.size && made.mode === old.mode) continue;
      const isBarred =
        isProject ||
        guarded.some((path) => path !== folder && isWithin(path, target) && this.holds(path)) ||
        (isTop && PROGRAMS_OWN.test(name)) ||
        (isAboveGuarded && LOOKED_UP.test(name));
      const isLoose =
        isTop && old?.isFile() && old.uid === process.getuid?.() && (old.mode & 0o111) === 0 && !made.isSymbolicLink();
      const mayReplace = (!old || isOwn || isLoose) && !guarded.some((path) => isWithin(target, path));
      try {
        if (isBarred || armsGit(source, target, made)) this.#dropped.push(target);
        else if (old?.isDirectory() && made.isDirectory()) this.#keepFolder(source, target, { isTop: false, isOwn });
        else if (!mayReplace || hasChangedSince(target, this.#started)) this.#dropped.push(target);
        else this.#replace(source, target, !at.isOwn && !(isTop && made.isFile() && (made.mode & 0o111) === 0));
      } catch {
        this.#dropped.push(target);
      }
    }
  }

  #replace(source: string, target: string, needsReceipt: boolean): void {
    if (!this.#prune(source, target)) return removeTree(target);
    // The old one goes only once the new one is whole, since /tmp is often small.
    const draft = join(dirname(target), `.holdfast-${basename(this.#place.runFolder)}`);
    try {
      move(source, draft);
      if (statOf(draft)!.isDirectory() || statOf(target)?.isDirectory()) removeTree(target);
      renameSync(draft, target);
    } finally {
      removeTree(draft);
    }
    if (!needsReceipt) return;
    mkdirSync(this.#receipts, { recursive: true });
    writeFileSync(this.#receipt(target, statOf(target)!), "");
  }

  /** Clears a new tree of what is not kept, and says whether anything is left. A deletion is a device. */
  #prune(source: string, target: string): boolean {
    const stats = statOf(source);
    if (!stats) return false;
    const isArmed = armsGit(source, target, stats);
    if (isArmed && !entriesOf(source).some(({ name }) => name.endsWith(".sample"))) this.#dropped.push(target);
    if (isArmed || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) {
      removeTree(source);
      return false;
    }
    // As in the project, a set-id program would hand out the user's rights.
    if (stats.isFile() && stats.mode & 0o6000) chmodSync(source, stats.mode & 0o777);
    if (!stats.isDirectory()) return true;
    chmodSync(source, stats.mode | 0o700);
    for (const { name } of entriesOf(source)) this.#prune(join(source, name), join(target, name));
    return true;
  }

  /** Proof that a confined command of this project made this very file or folder. */
  #receipt(path: string, { ino, birthtimeMs }: Stats): string {
    return join(this.#receipts, `${shortHash(path)}-${ino}-${birthtimeMs}`);
  }
}
