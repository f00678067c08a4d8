import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { HoldfastError, messageOf } from "../core/records/errors.ts";
import { decodeText, NOT_UTF8 } from "../core/records/text.ts";

/** A file is parsed as one string, and V8's strings end at about twice this. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;
export const TOO_LARGE = `it is larger than ${MAX_FILE_BYTES / 1024 / 1024} MiB; split it`;

const CAUSES = new Map([
  ["ENOENT", "there is no such file or folder"],
  ["ENOTDIR", "there is no such file or folder"],
  ["EISDIR", "it is a folder, not a file"],
  ["EACCES", "permission to read it was denied"],
  ["EPERM", "permission to read it was denied"],
  ["ELOOP", "its symbolic links form a loop"],
]);

export async function readTextFile(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
    const text = decodeText(await collectBytes(createReadStream(path)));
    // Prose need not start with ASCII, so UTF-16 with no byte order mark may show its first NUL anywhere.
    if (text.includes("\0")) throw new Error(NOT_UTF8);
    return text;
  } catch (error) {
    throw new HoldfastError("invalid", `Cannot read ${path}: ${causeOf(error)}.`);
  }
}

/** Counts as it goes, because a pipe or a gzip stream does not state its size. */
export async function collectBytes(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new HoldfastError("invalid", TOO_LARGE);
    parts.push(chunk);
  }
  return Buffer.concat(parts, size);
}

/** Why a file could not be read, as a clause. */
export function causeOf(error: unknown): string {
  return CAUSES.get((error as NodeJS.ErrnoException).code ?? "") ?? messageOf(error);
}
