import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { HoldfastError, messageOf } from "../core/records/errors.ts";

/** A file is parsed as one string, and V8's strings end at about twice this. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;
export const TOO_LARGE = `it is larger than ${MAX_FILE_BYTES / 1024 / 1024} MiB; split it`;

// Bytes 0x80 to 0x9f. Several Node releases decode "windows-1252" as Latin-1, which differs exactly here.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
// A UTF-8 sequence or the first half of an emoji; failing that, one stray byte.
const HIGH_BYTES = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|\xf0[\x90-\xbf][\x80-\xbf]{0,2}|[\x80-\xff]/g;

const CAUSES = new Map([
  ["ENOENT", "there is no such file or folder"],
  ["ENOTDIR", "there is no such file or folder"],
  ["EISDIR", "it is a folder, not a file"],
  ["EACCES", "permission to read it was denied"],
  ["EPERM", "permission to read it was denied"],
  ["ELOOP", "its symbolic links form a loop"],
]);

/** Text as people save it: UTF-8, UTF-16 or Windows-1252, with or without a BOM. Every line ends in `\n`. */
export function decodeText(bytes: Uint8Array): string {
  const text = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)).replace(/^\ufeff+/, "");
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

export async function readTextFile(path: string): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
    return decodeText(await collectBytes(createReadStream(path)));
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

function decode(bytes: Buffer): string {
  const utf16 = utf16Order(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  const marked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  if (marked || isUtf8(bytes)) return bytes.toString("utf8");
  const latin1 = bytes.toString("latin1");
  if (isDamagedUtf8(latin1)) return bytes.toString("utf8");
  return latin1.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

/** Without a BOM, UTF-16 shows as zero bytes that keep to one side of each pair. A stray NUL does not. */
function utf16Order(bytes: Buffer): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const pairs = Math.min(bytes.length >> 1, 512);
  let first = 0;
  let second = 0;
  for (let pair = 0; pair < pairs; pair++) {
    if (bytes[2 * pair] === 0) first++;
    if (bytes[2 * pair + 1] === 0) second++;
  }
  const enough = Math.max(Math.min(pairs, 3), pairs / 10, 1);
  if (second >= enough && second > 4 * first) return "utf-16le";
  if (first >= enough && first > 4 * second) return "utf-16be";
  return undefined;
}

/** One cut character must not turn every other accent in the file into mojibake. */
function isDamagedUtf8(latin1: string): boolean {
  let lead = 0;
  for (const [bytes] of latin1.matchAll(HIGH_BYTES)) lead += bytes.length > 1 ? 1 : -1;
  return lead > 0;
}
