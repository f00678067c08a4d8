import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { decodeText } from "../core/records/text.ts";
import { inflate, untar } from "./archive.ts";
import { causeOf, collectBytes, MAX_FILE_BYTES, TOO_LARGE } from "./text.ts";

type Listed = { name: string; size: number } | { name: string; problem: string };

const LITTER_ANYWHERE = /(^|\/)(\._[^/]*|~\$[^/]*|__MACOSX|\.git|\.Trashes|\.ipynb_checkpoints)(\/|$)/i;
const LITTER_NAME = /^(\.|readme|licen[cs]e|notice|copying|changelog|thumbs\.db$|desktop\.ini$)|(\.md|~)$/i;
const DATA_NAME = /\.(json|jsonl|ndjson|gz|tgz|tar)$/i;

/** One file's text, or why it could not be read. An archive's entry is named `ARCHIVE:ENTRY`. */
export type Source = { name: string; text: string } | { name: string; problem: string };

/** Bytes read from disk so far, and in all. */
export type OnProgress = (done: number, total: number) => void;

const TAR_BLOCK = 512;
const MAX_WRAPPERS = 4;
const OTHER_ARCHIVES = new Map([
  ["504b0304", "ZIP"],
  ["28b52ffd", "Zstandard"],
  ["fd377a58", "xz"],
  ["377abcaf", "7-Zip"],
]);

/** Reads files, folders and archives one file at a time. Gzip and tar are told by content, whatever the name. */
export async function* readSources(paths: string[], onProgress?: OnProgress): AsyncGenerator<Source> {
  const files = await listFiles(paths);
  const total = files.reduce((sum, file) => sum + ("size" in file ? file.size : 0), 0);
  let done = 0;

  async function* read(name: string): AsyncGenerator<Buffer> {
    for await (const chunk of createReadStream(name) as AsyncIterable<Buffer>) {
      done += chunk.length;
      onProgress?.(Math.min(done, total), total);
      yield chunk;
    }
  }

  for (const file of files) {
    if ("problem" in file) yield file;
    else yield* unwrap({ name: file.name, size: file.size, wrappers: 0 }, read(file.name));
  }
  onProgress?.(total, total);
}

interface Origin {
  name: string;
  size?: number;
  wrappers: number;
}

async function* unwrap(origin: Origin, stream: AsyncGenerator<Buffer>): AsyncGenerator<Source> {
  const { name, size = 0 } = origin;
  const wrappers = origin.wrappers + 1;
  try {
    const head = await readHead(stream);
    const chunks = resume(head, stream);
    const other = OTHER_ARCHIVES.get(head.toString("hex", 0, 4));
    if (other) yield { name, problem: `it is a ${other} archive; unpack it, or use .tar.gz` };
    else if (origin.wrappers > MAX_WRAPPERS) yield { name, problem: "its archives are nested too deeply" };
    else if (head[0] === 0x1f && head[1] === 0x8b) yield* unwrap({ name, wrappers }, inflate(chunks));
    else if (isTar(head)) {
      for await (const entry of untar(chunks, (path) => !isLitter(path))) {
        const inner = `${name}:${entry.path}`;
        if ("problem" in entry) yield { name: inner, problem: entry.problem };
        else yield* unwrap({ name: inner, wrappers }, resume(entry.bytes));
      }
    } else if (size > MAX_FILE_BYTES) yield { name, problem: TOO_LARGE };
    else yield { name, text: decodeText(await collectBytes(chunks)) };
  } catch (error) {
    yield { name, problem: causeOf(error) };
  } finally {
    await stream.return(undefined);
  }
}

/** A tar header has a NUL-padded name and an octal checksum; the oldest kind has no "ustar" mark. */
function isTar(head: Buffer): boolean {
  if (head.length < TAR_BLOCK) return false;
  const checksum = head.toString("latin1", 148, 156);
  return /^ *[0-7]{3,7}[\0 ]+$/.test(checksum) && head.subarray(0, TAR_BLOCK).includes(0);
}

async function readHead(stream: AsyncGenerator<Buffer>): Promise<Buffer> {
  let head: Buffer = Buffer.alloc(0);
  while (head.length < TAR_BLOCK) {
    const next = await stream.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  return head;
}

async function* resume(head: Buffer, rest?: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  yield head;
  if (rest) yield* rest;
}

/** What operating systems, editors and publishers leave beside the data. `path` is relative, with `/`. */
function isLitter(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return LITTER_ANYWHERE.test(path) || (LITTER_NAME.test(name) && !DATA_NAME.test(name));
}

/** The files under `paths`, each folder sorted by name. A path that the user named is never litter. */
async function listFiles(paths: string[]): Promise<Listed[]> {
  const listed: Listed[] = [];
  const folders = new Set<string>();

  async function visit(name: string, inFolder?: string): Promise<void> {
    try {
      const status = await stat(name);
      if (status.isDirectory()) await visitFolder(name);
      else if (inFolder === undefined || (status.isFile() && !isLitter(inFolder))) {
        listed.push({ name, size: status.size });
      }
    } catch (error) {
      if (inFolder === undefined || !isLitter(inFolder)) listed.push({ name, problem: causeOf(error) });
    }
  }

  async function visitFolder(folder: string): Promise<void> {
    const real = await realpath(folder);
    if (folders.has(real)) return;
    folders.add(real);
    for (const child of (await readdir(folder)).sort()) {
      if (!LITTER_ANYWHERE.test(child)) await visit(join(folder, child), child);
    }
  }

  for (const path of paths) await visit(path);
  return listed;
}
