import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { causeOf } from "../../importers/text.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { linesOf } from "../../core/verify/lines.ts";
import { BACKUP_VERSION, type Header, headerSchema } from "./format.ts";
import { parseObject } from "../read/parse.ts";

export interface OpenBackup {
  header: Header;
  /** The header as it was written, for the seal. */
  firstLine: string;
  rest: AsyncIterable<string>;
}

/** Reads only the header, so that a wrong file is refused before any database is made. */
export async function openBackup(lines: AsyncGenerator<string>): Promise<OpenBackup> {
  const first = await lines.next();
  const value = first.done ? undefined : parseObject(first.value);
  const { data: header } = headerSchema.safeParse(value);
  if (header) return { header, firstLine: first.value as string, rest: lines };
  if (Number(value?.holdfastBackup) > BACKUP_VERSION) throw fromLaterRelease();
  const cause = first.done ? "it is empty" : value?.holdfast ? "it is an evidence bundle" : "it has no header";
  throw new HoldfastError("invalid", `This is not a Holdfast backup: ${cause}.`);
}

export function fromLaterRelease(): HoldfastError {
  return new HoldfastError("invalid", "A later release of Holdfast made this backup. Upgrade to restore it.");
}

/** The lines of a file that are not blank, however it was saved, and whether or not it was gzipped. */
export async function* linesOfFile(path: string): AsyncGenerator<string> {
  try {
    for await (const lines of linesOf(unpacked(createReadStream(path)))) {
      for (const line of lines) if (line.trim() !== "") yield line.trim();
    }
  } catch (error) {
    const cause = isHoldfastError(error) ? error.message.replace("evidence bundle", "backup") : undefined;
    throw new HoldfastError("invalid", cause ?? `Cannot read ${path}: ${causeOf(error)}.`);
  }
}

async function* unpacked(file: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const chunks = file[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  const all = (async function* (): AsyncGenerator<Buffer> {
    yield first.value;
    yield* { [Symbol.asyncIterator]: (): AsyncIterator<Buffer> => chunks };
  })();
  const isGzip = first.value[0] === 0x1f && first.value[1] === 0x8b;
  // An error of the pipeline also ends its last stream, where the reader meets it.
  yield* isGzip ? pipeline(Readable.from(all), createGunzip(), () => {}) : all;
}
