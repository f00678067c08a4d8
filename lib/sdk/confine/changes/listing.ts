import { readdirSync } from "node:fs";
import { type BytePath, childOf, fileAt, parentOf, statOf } from "./disk.ts";

/** Large, and not edited by a person. */
const UNLISTED = /(?:^|\/)(?:node_modules|\.git\/objects|__pycache__|site-packages)$/;
const MOST_NAMES = 500_000;
const SLICE_MILLISECONDS = 4;

/**
 * The names that a folder holds as a command starts. Times show what was edited meanwhile, but not what was removed.
 * It is made while the command runs, from the top down, so a short command does not wait for a large project.
 */
export class Listing {
  readonly #root: string;
  readonly #folders = new Map<BytePath, { inode: bigint; names: Set<BytePath> }>();
  readonly #queue: BytePath[] = [""];
  #next = 0;
  #count = 0;
  #timer: NodeJS.Timeout;

  constructor(root: string) {
    this.#root = root;
    this.#timer = setTimeout(() => this.#work());
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  had(path: BytePath): boolean {
    return this.#folders.get(parentOf(path))?.names.has(path.slice(path.lastIndexOf("/") + 1)) ?? false;
  }

  /** Is this folder another than the one that was there? */
  isReplaced(path: BytePath, inode: bigint): boolean {
    return (this.#folders.get(path)?.inode ?? inode) !== inode;
  }

  #work(): void {
    for (const end = Date.now() + SLICE_MILLISECONDS; Date.now() < end;) {
      const path = this.#queue[this.#next++];
      if (path === undefined || this.#count > MOST_NAMES) return;
      try {
        this.#list(path);
      } catch {
        // The command cannot read this folder either.
      }
    }
    this.#timer = setTimeout(() => this.#work());
  }

  #list(path: BytePath): void {
    const folder = fileAt(this.#root, path);
    const entries = readdirSync(folder, { encoding: "latin1", withFileTypes: true });
    this.#folders.set(path, { inode: statOf(folder)!.ino, names: new Set(entries.map(({ name }) => name)) });
    this.#count += entries.length;
    for (const entry of entries) {
      if (entry.isDirectory() && !UNLISTED.test(childOf(path, entry.name))) this.#queue.push(childOf(path, entry.name));
    }
  }
}
