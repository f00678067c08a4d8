import { chmodSync, mkdirSync, mkdtempSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { entriesOf, removeTree, statOf } from "./folders.ts";
import type { Mounts } from "./mounts.ts";

/** How many names a hidden folder still shows, so that an attempt to read one of them is seen. */
const MOST_NAMES = 40;

const DAY_MILLISECONDS = 86_400_000;

/** Memory notes when a file is read, which a disk may be mounted not to. Its path is short enough for a socket, too. */
export function makeScratch(): string {
  try {
    removeLeftovers("/dev/shm");
    return mkdtempSync(`/dev/shm/holdfast-${process.pid}-`);
  } catch {
    return mkdtempSync(join(tmpdir(), "holdfast-confined-"));
  }
}

/** Of wrappers that were killed. One in another container looks dead from here, so they get a day. */
function removeLeftovers(folder: string): void {
  for (const { name } of entriesOf(folder)) {
    const owner = /^holdfast-(\d+)-/.exec(name)?.[1];
    const stats = owner === undefined ? undefined : statOf(join(folder, name));
    const isOld =
      stats !== undefined && stats.uid === process.getuid?.() && Date.now() - stats.mtimeMs > DAY_MILLISECONDS;
    if (isOld && !statOf(`/proc/${owner}`)) removeTree(join(folder, name));
  }
}

/** Blank files in the place of hidden ones. Each starts as last read in 1970, so the kernel notes the next read. */
export class Placeholders {
  readonly #mounts: Mounts;
  readonly #folder: string;
  readonly #watched: { path: string; placeholder: string; changed: number | undefined }[] = [];
  #count = 0;

  constructor(mounts: Mounts, folder: string) {
    this.#mounts = mounts;
    this.#folder = folder;
  }

  hide(path: string): void {
    const stats = statOf(path);
    if (!stats || this.#mounts.shows(path) === "blank") return;
    const placeholder = this.#next();
    if (stats.isDirectory()) this.#makeFolder(path, placeholder, MOST_NAMES);
    else this.#makeFile(path, placeholder);
    // A read-only mount would note no reads. The mode refuses writes, and none could reach the real file.
    this.#mounts.replace(path, placeholder, "write");
  }

  /** Shows other bytes, read-only. */
  rewrite(path: string, bytes: Uint8Array): void {
    if (this.#mounts.shows(path) === "blank") return;
    const placeholder = this.#next();
    writeFileSync(placeholder, bytes);
    this.#mounts.replace(path, placeholder, "read");
  }

  /** The hidden files that were read or meddled with. Putting a time back changes another. */
  opened(): string[] {
    const touched = this.#watched.filter(({ placeholder, changed }) => {
      const stats = statOf(placeholder);
      return stats?.atimeMs !== 0 || stats.ctimeMs !== changed;
    });
    return touched.map(({ path }) => path).sort();
  }

  #next(): string {
    return join(this.#folder, String(this.#count++));
  }

  #makeFile(path: string, placeholder: string): void {
    // Some programs, such as curl and tar, do not read a file that has no bytes.
    writeFileSync(placeholder, "\n", { mode: 0o400 });
    utimesSync(placeholder, 0, 0);
    this.#watched.push({ path, placeholder, changed: statOf(placeholder)?.ctimeMs });
  }

  /** Files come before folders. Returns the room that is left. */
  #makeFolder(path: string, placeholder: string, room: number): number {
    mkdirSync(placeholder);
    const all = room > 0 ? entriesOf(path) : [];
    // Each name costs every command some time, and of a gate's data only the keys are worth watching.
    const isLedger = all.some(({ name }) => name === "verifier.key");
    const entries = all.filter(({ name }) => (isLedger ? name.endsWith(".key") : !/^\.git|\ufffd/.test(name)));
    for (const entry of entries.sort((one, other) => Number(one.isDirectory()) - Number(other.isDirectory()))) {
      if (room-- <= 0) break;
      const [inner, standIn] = [join(path, entry.name), join(placeholder, entry.name)];
      if (entry.isDirectory()) room = this.#makeFolder(inner, standIn, room);
      else this.#makeFile(inner, standIn);
    }
    chmodSync(placeholder, 0o500);
    return room;
  }
}
