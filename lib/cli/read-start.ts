import { createReadStream } from "node:fs";
import { decodeText } from "../core/records/text.ts";
import { causeOf } from "../importers/text.ts";
import { HoldfastError } from "../core/records/errors.ts";

/** Enough for a key, a checkpoint, or the first line of a bundle of 100,000 chains. */
const START_BYTES = 32 * 1024 * 1024;

/** A file's bytes as they are needed. A fault in reading names the file. */
export async function* readChunks(path: string, limit: number = Infinity): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path, { end: limit - 1 }) as AsyncIterable<Buffer>;
  } catch (error) {
    throw new HoldfastError("invalid", `Cannot read ${path}: ${causeOf(error)}.`);
  }
}

export async function readStart(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of readChunks(path, START_BYTES)) chunks.push(chunk);
  return decodeText(Buffer.concat(chunks), { file: path, isSigned: true });
}
