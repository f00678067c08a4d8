import { type Dirent, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { parseQuietly } from "../parse-quietly.ts";
import { entriesOf, projectState, statOf, textOf } from "./folders.ts";
import type { ReadJudge, Refusal } from "./read-judge.ts";

/** Other people's code, and git's store. These are judged as a whole, and their files are not looked at. */
const NOT_ENTERED = new Set([
  ".git",
  "node_modules",
  "site-packages",
  "__pycache__",
  ".mypy_cache",
  ".pnpm-store",
  ".gradle",
]);
const MOST_FILES = 1_000_000;
/** A folder that changed this lately could change again within one tick of its file system's clock. */
const SETTLING_MS = 2000;
const MOST_MEMOS = 8;
/** Limits on a glance, which each command pays for. */
const MOST_GLANCED = { folders: 300, files: 100 };

/** What is known of one folder. It holds until a name in the folder changes. Most members are left out, to be read fast. */
interface Listing {
  name: string;
  inode?: number;
  changed?: number;
  folders?: Listing[];
  /** Its files and links that may not be read. */
  refused?: [name: string, Refusal][];
  /** Set if it holds no other files, and the gate refuses one that might be added. */
  ofAny?: Refusal;
  /** It is a gate's data folder, or cannot be listed. */
  isClosed?: "ledger" | "unreadable";
}

interface Memo {
  /** By the depth and path of each walk or glance. */
  tops: Record<string, Listing>;
  /** On paths that were asked about one by one. */
  answers: Record<string, Refusal | null>;
}

/** A name that no rule is likely to single out. */
export function anyFileIn(folder: string): string {
  return join(folder, "file");
}

function isEntered(folder: string): boolean {
  const name = basename(folder);
  // A mark alone would not do, since a command could put one beside a secret.
  return !NOT_ENTERED.has(name) && !(name === "target" && statOf(join(folder, "CACHEDIR.TAG")));
}

/** Does a walked folder hold a file that is not refused? One that was not reached has no inode. */
function hasReadable({ inode, ofAny, folders = [] }: Listing): boolean {
  return inode !== undefined && (ofAny === undefined || folders.some(hasReadable));
}

function isNotable({ refused, ofAny, isClosed, folders }: Listing): boolean {
  return Boolean(refused ?? ofAny ?? isClosed ?? folders?.some(isNotable));
}

/** Finds the refused files in trees. It remembers each folder, so a later command lists only those that changed. */
export class Survey {
  /** The data folders of gates that it came across. */
  readonly ledgers: string[] = [];
  readonly #file: string;
  readonly #root: string;
  readonly #known: Memo;
  readonly #tops = new Map<string, { folder: string; listing: Listing }>();
  readonly #unjudged: { folder: string; listing: Listing; names: string[]; isWhole: boolean }[] = [];
  #files = 0;

  constructor(root: string, basis: string) {
    this.#root = root;
    this.#file = join(projectState(root), "surveys", basis);
    const saved: unknown = parseQuietly(textOf(this.#file));
    this.#known = isJsonObject(saved) && saved.tops ? (saved as unknown as Memo) : { tops: {}, answers: {} };
  }

  walk(top: string, depth: number = Infinity): void {
    const visit = (folder: string, listing: Listing, left: number): void => {
      this.#refresh(folder, listing, Infinity);
      if (left > 0) listing.folders?.forEach((inner) => visit(`${folder}/${inner.name}`, inner, left - 1));
    };
    visit(top, this.#top(top, depth), depth);
  }

  /** Looks a little way into folders that are too large to walk, nearest first. It comes after the walks. */
  glance(tops: { folder: string; depth: number }[]): void {
    const depths = new Map([...this.#tops.values()].map(({ folder }) => [folder, Infinity]));
    const isNew = (folder: string, depth: number): boolean =>
      (depths.get(folder) ?? -1) < depth && Boolean(depths.set(folder, depth));
    const queue = tops
      .toSorted((one, other) => other.depth - one.depth)
      .filter(({ folder, depth }) => isNew(folder, depth))
      .map(({ folder, depth }) => ({ folder, depth, listing: this.#top(folder, depth) }));
    for (const { folder, depth, listing } of queue) {
      this.#refresh(folder, listing, MOST_GLANCED.files);
      for (const inner of depth > 0 ? (listing.folders ?? []) : []) {
        const next = { folder: `${folder}/${inner.name}`, depth: depth - 1, listing: inner };
        if (queue.length < MOST_GLANCED.folders && !inner.name.startsWith(".") && isNew(next.folder, next.depth))
          queue.push(next);
      }
    }
  }

  /** Puts what is new in the folders to the gate, and gives its answers on the `others`. */
  async judge(gate: ReadJudge, others: string[]): Promise<Memo["answers"]> {
    const found = this.#unjudged.flatMap(({ folder, names }) => [
      anyFileIn(folder),
      ...names.map((name) => join(folder, name)),
    ]);
    const unknown = others.filter((path) => this.#known.answers[path] === undefined);
    const refusals = await gate.refusals([...new Set([...found, ...unknown])]);
    for (const { folder, listing, names, isWhole } of this.#unjudged) {
      for (const name of names) {
        const refusal = refusals.get(join(folder, name));
        if (refusal) (listing.refused ??= []).push([name, refusal]);
      }
      if (isWhole && (listing.refused?.length ?? 0) === names.length) listing.ofAny = refusals.get(anyFileIn(folder));
    }
    const answers = Object.fromEntries(
      others.map((path) => [path, refusals.get(path) ?? this.#known.answers[path] ?? null]),
    );
    if (unknown.length > 0 || this.#unjudged.some(({ listing }) => listing.changed)) {
      this.#save({ tops: Object.fromEntries([...this.#tops].map(([key, { listing }]) => [key, listing])), answers });
    }
    return answers;
  }

  hasReadableIn(top: string): boolean {
    return this.#listingsOf(top).some(hasReadable);
  }

  /** What to hide under a surveyed folder, with a folder in the place of its files where all of them are refused. */
  refusedIn(top: string, counts: (refusal: Refusal | undefined) => boolean): string[] {
    const visit = (folder: string, listing: Listing): { paths: string[]; isWhole: boolean } => {
      if (!isNotable(listing)) return { paths: [], isWhole: false };
      // Its owner could open it up from inside the sandbox.
      if (listing.isClosed === "unreadable") return { paths: [folder], isWhole: true };
      const { folders = [], refused = [], ofAny } = listing;
      const inner = folders.map((one) => visit(`${folder}/${one.name}`, one));
      const files = refused.filter(([, refusal]) => counts(refusal));
      const isRefused = isEntered(folder) ? counts(ofAny) : ofAny === "forbidden";
      const isWhole = isRefused && files.length === refused.length && inner.every((one) => one.isWhole);
      if (isWhole && folder !== top) return { paths: [folder], isWhole };
      return { paths: [...files.map(([name]) => join(folder, name)), ...inner.flatMap(({ paths }) => paths)], isWhole };
    };
    return this.#listingsOf(top).flatMap((listing) => visit(top, listing).paths);
  }

  /** The files in the surveyed folders that are one of these under another name. */
  hardLinksTo(paths: string[]): string[] {
    const identity = (path: string): string | undefined => {
      const stats = statOf(path);
      return stats?.isFile() && stats.nlink > 1 ? `${stats.dev} ${stats.ino}` : undefined;
    };
    const filesOf = (path: string): string[] => [path, ...entriesOf(path).map(({ name }) => join(path, name))];
    const linked = new Set(paths.flatMap(filesOf).flatMap((path) => identity(path) ?? []));
    if (linked.size === 0) return [];
    const under = (folder: string, { folders = [] }: Listing): string[] => [
      folder,
      ...folders.flatMap((inner) => (inner.inode ? under(`${folder}/${inner.name}`, inner) : [])),
    ];
    return [...this.#tops.values()]
      .flatMap(({ folder, listing }) => under(folder, listing))
      .filter(isEntered)
      .flatMap(filesOf)
      .filter((path) => linked.has(identity(path) ?? ""));
  }

  #listingsOf(top: string): Listing[] {
    return [...this.#tops.values()].flatMap(({ folder, listing }) => (folder === top ? [listing] : []));
  }

  #top(folder: string, depth: number): Listing {
    const key = `${depth} ${folder}`;
    if (!this.#tops.has(key)) this.#tops.set(key, { folder, listing: this.#known.tops[key] ?? { name: "" } });
    return this.#tops.get(key)!.listing;
  }

  #refresh(folder: string, listing: Listing, mostFiles: number): void {
    const stats = statOf(folder);
    if (!stats || stats.ino !== listing.inode || stats.ctimeMs !== listing.changed) {
      const known = new Map(listing.folders?.map((inner) => [inner.name, inner]));
      listing.folders =
        listing.refused =
        listing.ofAny =
        listing.isClosed =
        listing.inode =
        listing.changed =
          undefined;
      if (!stats?.isDirectory()) return;
      listing.inode = stats.ino;
      if (Date.now() - stats.ctimeMs > SETTLING_MS) listing.changed = stats.ctimeMs;
      this.#list(folder, listing, { known, mostFiles });
    }
    if (listing.isClosed === "ledger") this.ledgers.push(folder);
  }

  #list(
    folder: string,
    listing: Listing,
    { known, mostFiles }: { known: Map<string, Listing>; mostFiles: number },
  ): void {
    let entries: Dirent[] = [];
    try {
      if (folder === this.#root || isEntered(folder)) entries = readdirSync(folder, { withFileTypes: true });
    } catch {
      listing.isClosed = "unreadable";
    }
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (has("gate.key") && has("verifier.key")) listing.isClosed = "ledger";
    const names: string[] = [];
    for (const entry of entries) {
      const { name } = entry;
      if (!entry.isDirectory()) names.push(name);
      else if (!(listing.isClosed && name === "database")) (listing.folders ??= []).push(known.get(name) ?? { name });
    }
    // Names with a dot sort first.
    const isWhole = names.sort().splice(mostFiles).length === 0;
    this.#files += names.length;
    if (this.#files > MOST_FILES) {
      const message = `${this.#root} holds over ${MOST_FILES} files, too many to find those to hide.`;
      throw new HoldfastError("too_large", message);
    }
    this.#unjudged.push({ folder, listing, names, isWhole });
  }

  #save(memo: Memo): void {
    const folder = dirname(this.#file);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const draft = `${folder}-${process.pid}`;
    writeFileSync(draft, JSON.stringify(memo));
    renameSync(draft, this.#file);
    const memos = entriesOf(folder).map(({ name }) => ({ name, time: statOf(join(folder, name))?.mtimeMs ?? 0 }));
    for (const { name } of memos.sort((one, other) => other.time - one.time).slice(MOST_MEMOS)) {
      rmSync(join(folder, name), { force: true });
    }
  }
}
