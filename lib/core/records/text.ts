import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { HoldfastError } from "./errors.ts";

export const NOT_UTF8 = "it is not UTF-8, or UTF-16 with a byte order mark; save it again as UTF-8";

interface DecodeOptions {
  /** The file that the error names. Without it, the error's message is a clause. */
  file?: string;
  /** For signed text that may be cut short. Damaged bytes become U+FFFD, and its signature then fails. */
  isSigned?: boolean;
}

export type Decoder = InstanceType<typeof TextDecoder>;

/** A decoder for UTF-8, or for what the byte order mark in the first four bytes names. */
export function decoderFor(start: Uint8Array, { file, isSigned }: DecodeOptions): Decoder {
  const encoding = getBOMEncoding(start);
  // JSON and keys start with ASCII, which as UTF-16 with no mark is valid UTF-8 with a NUL in every other byte.
  if (!encoding && [0, 1].some((at) => start[at] === 0 && start[at + 2] === 0)) throw notUtf8(file);
  return new TextDecoder(encoding ?? "utf-8", { fatal: !isSigned });
}

/** Every line of the text ends in `\n`. */
export function decodeText(bytes: Uint8Array, options: DecodeOptions = {}): string {
  let text: string;
  try {
    text = decoderFor(bytes, options).decode(bytes);
  } catch {
    throw notUtf8(options.file);
  }
  return text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
}

function notUtf8(file: string | undefined): HoldfastError {
  return new HoldfastError("invalid", file ? `Cannot read ${file}: ${NOT_UTF8}.` : NOT_UTF8);
}
