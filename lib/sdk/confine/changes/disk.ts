import { type BigIntStats, closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from "node:fs";

/** A path with one character for each byte, because a file's name need not be UTF-8. `""` is a layer's top. */
export type BytePath = string;

export interface Entry {
  kind: "file" | "link" | "folder" | "special";
  mode: number;
  /** Differs once it is edited or replaced. Linking or renaming it leaves this as it is. */
  mark: string;
  /** Differs also after an edit that puts the file's time back. Applying changes it, so it counts only before that. */
  changed: string;
  /** A file's SHA-256, or a link's target. */
  content?: string;
}

/** One path that differs. With no `before` it is new, and with no `after` it is gone. */
export interface Change {
  layer: number;
  path: BytePath;
  before?: Entry;
  after?: Entry;
}

/** What was at the path goes, and is not merely written over. */
export function makesWay({ before, after }: Change): boolean {
  return before !== undefined && (!after || (before.kind === "folder") !== (after.kind === "folder"));
}

export function toBytePath(path: string): BytePath {
  return Buffer.from(path).toString("latin1");
}

export function toText(path: BytePath): string {
  return Buffer.from(path, "latin1").toString();
}

/** For the functions of `node:fs`. */
export function fileAt(folder: string, path: BytePath): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, "latin1")]);
}

export function childOf(path: BytePath, name: BytePath): BytePath {
  return path === "" ? name : `${path}/${name}`;
}

export function parentOf(path: BytePath): BytePath {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function namesIn(folder: Buffer): BytePath[] {
  return readdirSync(folder, "latin1").sort();
}

export function statOf(file: Buffer | string): BigIntStats | undefined {
  try {
    return lstatSync(file, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw error;
  }
}

export function entryOf(stat: BigIntStats): Entry {
  const kind = stat.isFile() ? "file" : stat.isDirectory() ? "folder" : stat.isSymbolicLink() ? "link" : "special";
  // A confined command cannot hand out its user's rights with a set-id program.
  const mode = Number(stat.mode) & (kind === "folder" ? 0o7777 : 0o777);
  if (kind === "folder") return { kind, mode, mark: kind, changed: "" };
  return { kind, mode, mark: [stat.ino, stat.size, stat.mtimeNs, stat.mode].join(":"), changed: String(stat.ctimeNs) };
}

export function markOf(file: Buffer): string | undefined {
  const stat = statOf(file);
  return stat && entryOf(stat).mark;
}

let chunk: Buffer | undefined;

export function hashOf(file: Buffer, algorithm: string = "sha256", prefix: string = ""): string {
  const hash = process.getBuiltinModule("node:crypto").createHash(algorithm).update(prefix);
  const descriptor = openSync(file, "r");
  try {
    chunk ??= Buffer.allocUnsafe(1 << 20);
    for (let length; (length = readSync(descriptor, chunk)) > 0;) hash.update(chunk.subarray(0, length));
    return hash.digest("hex");
  } finally {
    closeSync(descriptor);
  }
}

export function contentOf(file: Buffer, { kind }: Entry): string | undefined {
  return kind === "file" ? hashOf(file) : kind === "link" ? readlinkSync(file, "latin1") : undefined;
}
