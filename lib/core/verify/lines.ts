import { concatBytes } from "../crypto/encoding.ts";
import { HoldfastError } from "../records/errors.ts";

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const MAX_LINE_LENGTH = 256 * 1024 * 1024;
const SNIFFED_BYTES = 4;

/** A bundle, a key and a checkpoint all start with ASCII, so UTF-16 without a BOM shows by its first zero byte. */
function decoderFor([first, second]: Uint8Array): InstanceType<typeof TextDecoder> {
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder("utf-16be");
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder("utf-16le");
  return new TextDecoder("utf-8");
}

/** A small file, such as a key or a checkpoint, however it was saved. */
export function decodeSaved(bytes: Uint8Array): string {
  return decoderFor(bytes).decode(bytes).replace(/\r\n?/g, "\n");
}

async function* textOf(bytes: Bytes): AsyncGenerator<string> {
  let start: Uint8Array = new Uint8Array();
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of bytes) {
    if (decoder) yield decoder.decode(chunk, { stream: true });
    else if ((start = concatBytes(start, chunk)).length >= SNIFFED_BYTES) {
      decoder = decoderFor(start);
      yield decoder.decode(start, { stream: true });
    }
  }
  yield decoder ? decoder.decode() : decodeSaved(start);
}

/** The lines of a bundle, a chunk's worth at a time. A file that does not start as JSON is refused at once. */
export async function* linesOf(bytes: Bytes): AsyncGenerator<string[]> {
  let unfinished = "";
  let hasBegun = false;
  let followsReturn = false;
  for await (const piece of textOf(bytes)) {
    if (piece === "") continue;
    const text: string = followsReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    followsReturn = text.endsWith("\r");
    if (!hasBegun && text.trim() !== "") {
      if (!text.trimStart().startsWith("{")) throw notABundle(whatItIs(text));
      hasBegun = true;
    }
    const lines = text.includes("\r") ? text.split(/\r\n?|\n/) : text.split("\n");
    lines[0] = unfinished + lines[0]!;
    unfinished = lines.pop()!;
    if (unfinished.length > MAX_LINE_LENGTH) throw notABundle("it has a line of more than 256 MiB");
    yield lines;
  }
  if (unfinished !== "") yield [unfinished];
}

function whatItIs(start: string): string {
  if (start.startsWith("\u001f\ufffd") || start.startsWith("PK\u0003\u0004"))
    return "it is compressed; unpack it first";
  if (start.startsWith("holdfast/")) return "it is a verifier key or a checkpoint";
  return "it does not start with a JSON object";
}

export function notABundle(because: string): HoldfastError {
  return new HoldfastError("invalid", `This is not a Holdfast evidence bundle: ${because}.`);
}
