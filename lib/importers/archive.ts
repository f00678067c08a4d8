import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { HoldfastError } from "../core/records/errors.ts";
import { MAX_FILE_BYTES, TOO_LARGE } from "./text.ts";

export type ArchiveEntry = { path: string; bytes: Buffer } | { path: string; problem: string };

// Deflate expands at most a thousandfold, so this bounds what one turn can hold in memory.
const INFLATE_SLICE = 32 * 1024;
const FILE_TYPES = new Set(["File", "OldFile", "ContiguousFile"]);

/** Driven by hand: a piped stream drops what it has buffered when it fails, and that part of a cut file is good. */
export async function* inflate(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 256 * 1024 });
  const ready: Buffer[] = [];
  let failure: NodeJS.ErrnoException | undefined;
  let wake = (): void => {};
  gunzip.on("data", (chunk: Buffer) => ready.push(chunk));
  gunzip.on("error", (error) => (failure = error));
  gunzip.on("close", () => wake());

  async function* turn(feed: (done: () => void) => void): AsyncGenerator<Buffer> {
    if (!gunzip.closed) await new Promise<void>((resolve) => feed((wake = resolve)));
    yield* ready.splice(0);
    if (failure) throw damaged(failure.code === "Z_BUF_ERROR" ? "cut short" : "damaged");
  }

  try {
    for await (const chunk of chunks) {
      for (let start = 0; start < chunk.length; start += INFLATE_SLICE) {
        yield* turn((done) => gunzip.write(chunk.subarray(start, start + INFLATE_SLICE), () => done()));
      }
    }
    yield* turn(() => gunzip.end());
  } finally {
    gunzip.destroy();
  }
}

/** The wanted files of a tar stream, in its order. Nothing is written to disk, so an entry's path is only a name. */
export async function* untar(
  chunks: AsyncIterable<Buffer>,
  wanted: (path: string) => boolean,
): AsyncGenerator<ArchiveEntry> {
  const parser = new Parser({ strict: true });
  const ready: ArchiveEntry[] = [];
  let broken = false;
  let complete = false;
  parser.on("error", () => (broken = true));
  parser.on("nullBlock", () => (complete = true));
  parser.on("entry", (entry: ReadEntry) => {
    const { path } = entry;
    complete = false;
    if (!broken && FILE_TYPES.has(entry.type) && wanted(path)) {
      if (entry.size > MAX_FILE_BYTES) ready.push({ path, problem: TOO_LARGE });
      else gather(entry, (bytes) => ready.push({ path, bytes }));
    }
    entry.resume();
  });
  for await (const chunk of chunks) {
    // The parser keeps whatever follows the end marker, so stop feeding it; gzip's checksum is still to come.
    if (!complete) parser.write(chunk);
    yield* ready.splice(0);
    if (broken) throw damaged("damaged");
  }
  if (!complete) throw damaged("cut short");
}

function gather(entry: ReadEntry, done: (bytes: Buffer) => void): void {
  const parts: Buffer[] = [];
  entry.on("data", (part: Buffer) => parts.push(part));
  entry.on("end", () => done(Buffer.concat(parts)));
}

function damaged(how: string): HoldfastError {
  return new HoldfastError("invalid", `the archive is ${how}`);
}
