import { concatBytes } from "../crypto/encoding.ts";
import { HoldfastError } from "../records/errors.ts";
import { type Decoder, decoderFor, decodeText } from "../records/text.ts";

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const MAX_LINE_LENGTH = 256 * 1024 * 1024;
const START_BYTES = 4;
const SIGNED = { file: "the file", isSigned: true };

async function* textOf(bytes: Bytes): AsyncGenerator<string> {
  let start: Uint8Array = new Uint8Array();
  let decoder: Decoder | undefined;
  for await (const chunk of bytes) {
    if (decoder) yield decoder.decode(chunk, { stream: true });
    else if ((start = concatBytes(start, chunk)).length >= START_BYTES) {
      decoder = decoderFor(start, SIGNED);
      yield decoder.decode(start, { stream: true });
    }
  }
  yield decoder ? decoder.decode() : decodeText(start, SIGNED);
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
