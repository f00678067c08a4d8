import { createReadStream } from "node:fs";
import { decodeText } from "../core/records/text.ts";
import { inflate, untar } from "./archive.ts";
import { isLitter, listFiles } from "./list-files.ts";
import { causeOf, collectBytes, MAX_FILE_BYTES, TOO_LARGE } from "./text.ts";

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
