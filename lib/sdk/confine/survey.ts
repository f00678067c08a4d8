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

/** What is known of one folder. It holds until a name in the folder changes. */
interface Listing {
  stamp?: string;
  folders: string[];
  /** Its files and links that may not be read. */
  refused: [name: string, Refusal][];
  hasReadable: boolean;
  /** What the gate says of a file that might be added. */
  ofAny?: Refusal;
  /** It is a gate's data folder, or cannot be listed. */
  isClosed?: "ledger" | "unreadable";
}

interface Memo {
  listings: Record<string, Listing>;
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

/** Finds the refused files in trees. It remembers each folder, so a later command lists only those that changed. */
export class Survey {
  readonly #file: string;
  readonly #root: string;
  readonly #known: Memo;
  readonly #listings = new Map<string, Listing>();
  readonly #unjudged = new Map<string, string[]>();
  /** The folders with something to hide in or under them. */
  readonly #notable = new Set<string>();
  #files = 0;

  constructor(root: string, basis: string) {
    this.#root = root;
    this.#file = join(projectState(root), "surveys", basis);
    const saved: unknown = parseQuietly(textOf(this.#file));
    this.#known = isJsonObject(saved) && saved.answers ? (saved as unknown as Memo) : { listings: {}, answers: {} };
  }

  walk(folder: string, depth: number = Infinity): void {
    const listing = this.#look(folder, "all");
    if (listing && depth > 0) for (const name of listing.folders) this.walk(`${folder}/${name}`, depth - 1);
  }

  /** Looks a little way into folders that are too large to walk, nearest first. It comes after the walks. */
  glance(tops: { folder: string; depth: number }[]): void {
    const queue = [...tops];
    for (const { folder, depth } of queue) {
      const inner = this.#look(folder, "some")?.folders.filter((name) => depth > 0 && !name.startsWith(".")) ?? [];
      const room = Math.max(0, MOST_GLANCED.folders - queue.length);
      queue.push(...inner.slice(0, room).map((name) => ({ folder: `${folder}/${name}`, depth: depth - 1 })));
    }
  }

  /** Puts what is new in the folders to the gate, and gives its answers on the `others`. */
  async judge(gate: ReadJudge, others: string[]): Promise<Memo["answers"]> {
    const found = [...this.#unjudged].flatMap(([folder, names]) => [
      anyFileIn(folder),
      ...names.map((name) => join(folder, name)),
    ]);
    const unknown = others.filter((path) => this.#known.answers[path] === undefined);
    const refusals = await gate.refusals([...new Set([...found, ...unknown])]);
    for (const [folder, names] of this.#unjudged) {
      const listing = this.#listings.get(folder)!;
      for (const name of names) {
        const refusal = refusals.get(join(folder, name));
        if (refusal) listing.refused.push([name, refusal]);
      }
      listing.hasReadable ||= listing.refused.length < names.length;
      listing.ofAny = refusals.get(anyFileIn(folder));
    }
    this.#listings.forEach(({ refused, ofAny, isClosed }, folder) => {
      if (refused.length === 0 && !ofAny && !isClosed) return;
      for (let one = folder; !this.#notable.has(one); one = dirname(one)) this.#notable.add(one);
    });
    const answers = Object.fromEntries(
      others.map((path) => [path, refusals.get(path) ?? this.#known.answers[path] ?? null]),
    );
    const hasLearnt =
      unknown.length > 0 || [...this.#unjudged.keys()].some((folder) => this.#listings.get(folder)!.stamp);
    if (hasLearnt) this.#save({ listings: Object.fromEntries(this.#listings), answers });
    return answers;
  }

  get ledgers(): string[] {
    return [...this.#notable].filter((folder) => this.#listings.get(folder)?.isClosed === "ledger");
  }

  /** What to hide under a walked folder, with a folder in the place of its files where all of them are refused. */
  refusedIn(top: string, counts: (refusal: Refusal | undefined) => boolean): string[] {
    const visit = (folder: string): { paths: string[]; isWhole: boolean } => {
      const listing = this.#listings.get(folder);
      if (!listing || !this.#notable.has(folder)) return { paths: [], isWhole: false };
      // Its owner could open it up from inside the sandbox.
      if (listing.isClosed === "unreadable") return { paths: [folder], isWhole: true };
      const inner = listing.folders.map((name) => visit(`${folder}/${name}`));
      const files = listing.refused.filter(([, refusal]) => counts(refusal));
      const isRefused = isEntered(folder) ? counts(listing.ofAny) : listing.ofAny === "forbidden";
      const isWhole =
        folder !== top &&
        isRefused &&
        !listing.hasReadable &&
        files.length === listing.refused.length &&
        inner.every((one) => one.isWhole);
      if (isWhole) return { paths: [folder], isWhole };
      return { paths: [...files.map(([name]) => join(folder, name)), ...inner.flatMap(({ paths }) => paths)], isWhole };
    };
    return visit(top).paths;
  }

  hasReadableIn(folder: string): boolean {
    const listing = this.#listings.get(folder);
    return (
      listing !== undefined &&
      (listing.hasReadable || listing.folders.some((name) => this.hasReadableIn(`${folder}/${name}`)))
    );
  }

  /** The walked files that are one of these under another name. */
  hardLinksTo(paths: string[]): string[] {
    const identity = (path: string): string | undefined => {
      const stats = statOf(path);
      return stats?.isFile() && stats.nlink > 1 ? `${stats.dev} ${stats.ino}` : undefined;
    };
    const filesOf = (path: string): string[] => [path, ...entriesOf(path).map(({ name }) => join(path, name))];
    const linked = new Set(paths.flatMap(filesOf).flatMap((path) => identity(path) ?? []));
    if (linked.size === 0) return [];
    return [...this.#listings.keys()]
      .filter(isEntered)
      .flatMap(filesOf)
      .filter((path) => linked.has(identity(path) ?? ""));
  }

  #look(folder: string, files: "all" | "some"): Listing | undefined {
    if (this.#listings.has(folder)) return this.#listings.get(folder);
    const stats = statOf(folder);
    if (!stats?.isDirectory()) return undefined;
    const stamp = `${stats.ino} ${stats.ctimeMs} ${files}`;
    let listing = this.#known.listings[folder];
    if (listing?.stamp !== stamp)
      listing = { ...this.#list(folder, files), ...(Date.now() - stats.ctimeMs > SETTLING_MS && { stamp }) };
    this.#listings.set(folder, listing);
    return listing;
  }

  #list(folder: string, files: "all" | "some"): Listing {
    const listing: Listing = { folders: [], refused: [], hasReadable: false };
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
      if (!entry.isDirectory()) names.push(entry.name);
      else if (!(listing.isClosed && entry.name === "database")) listing.folders.push(entry.name);
    }
    // Names with a dot sort first. What is left unjudged keeps the folder from being hidden whole.
    if (files === "some") listing.hasReadable = names.sort().splice(MOST_GLANCED.files).length > 0;
    this.#files += names.length;
    if (this.#files > MOST_FILES) {
      throw new HoldfastError(
        "too_large",
        `${this.#root} holds over ${MOST_FILES} files, too many to find those to hide.`,
      );
    }
    this.#unjudged.set(folder, names);
    return listing;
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
