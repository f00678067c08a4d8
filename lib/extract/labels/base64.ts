import type { Pace, Work } from "./pace.ts";
import type { Reading } from "./reading.ts";

const SEXTETS = new Int8Array(128).fill(-1);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach((digit, value) => {
  SEXTETS[digit.charCodeAt(0)] = value;
});
SEXTETS["-".charCodeAt(0)] = 62;
SEXTETS["_".charCodeAt(0)] = 63;

const SHORTEST_RUN = 6;
/** Encoders wrap at 64 or 76 characters. A shorter line ends its run. */
const SHORTEST_WRAPPED_LINE = 32;
/** Any bytes hold a few printable ones in a row, so more are asked for in the middle of a run than at its ends. */
const SHORTEST_TEXT = { atAnEnd: 4, inside: 8 };
const LINE_BREAK = /\r?\n[ \t]{0,32}(?=[\w+/-])/y;
const ENCODED_LOOK = /[\w+/-](?:[A-Z][\w+/-]{0,2}[a-z0-9]|[A-Z]{3})|[a-z0-9][A-Z]|[0-9][a-z]|[a-z][0-9]|[\w+/-]=/;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** False for ordinary words and paths, which are not worth decoding. */
export function mayHoldBase64(text: string): boolean {
  return text.length >= SHORTEST_RUN && ENCODED_LOOK.test(text);
}

/** Visits the text inside each run of base64, at all four alignments. A match in it covers the whole run. */
export function* eachBase64(from: Reading, pace: Pace, visit: (decoded: Reading) => Work): Work {
  const { text } = from;
  for (let at = 0; at < text.length; at++) {
    const start = at;
    for (let line = at; ; line = at = LINE_BREAK.lastIndex) {
      while (sextetAt(text, at) >= 0) at++;
      LINE_BREAK.lastIndex = at;
      if (at - line < SHORTEST_WRAPPED_LINE || !LINE_BREAK.test(text)) break;
    }
    if (pace.spend(at - start + 1)) yield;
    if (at - start < SHORTEST_RUN) continue;
    const end = at + (text[at] !== "=" ? 0 : text[at + 1] === "=" ? 2 : 1);
    if (!ENCODED_LOOK.test(text.slice(start, end))) continue;
    for (let skipped = 0; skipped < 4; skipped++) {
      for (const decoded of yield* decodeRun(text, start + skipped, at, pace)) {
        yield* visit({ text: decoded, report: (label) => from.report(label, start, end) });
      }
    }
  }
}

function sextetAt(text: string, at: number): number {
  const code = at < text.length ? text.charCodeAt(at) : 128;
  return code < 128 ? SEXTETS[code]! : -1;
}

/** The stretches of a run that decode to printable UTF-8. */
function* decodeRun(text: string, start: number, end: number, pace: Pace): Work<string[]> {
  const texts: string[] = [];
  const bytes = new Uint8Array(((end - start) * 3) >>> 2);
  let length = 0;
  let stretch = 0;
  let whole = 0;
  let awaited = 0;
  const close = (atAnEnd: boolean): void => {
    if (whole - stretch < (atAnEnd || stretch === 0 ? SHORTEST_TEXT.atAnEnd : SHORTEST_TEXT.inside)) return;
    texts.push(utf8.decode(bytes.subarray(stretch, whole)));
  };
  for (let at = start, bits = 0, held = 0; at < end; at++) {
    if ((at & 1023) === 0 && pace.spend(1024)) yield;
    const sextet = sextetAt(text, at);
    if (sextet < 0) continue;
    bits = (bits << 6) | sextet;
    if ((held += 6) < 8) continue;
    const byte = (bits >>> (held -= 8)) & 0xff;
    bytes[length++] = byte;
    if (awaited > 0 && byte >>> 6 === 2) awaited--;
    else {
      const follows = bytesAfter(byte);
      if (awaited > 0 || follows < 0) {
        close(false);
        stretch = whole = follows < 0 ? length : length - 1;
      }
      awaited = Math.max(follows, 0);
    }
    if (awaited === 0) whole = length;
  }
  close(true);
  return texts;
}

/** How many more bytes the character has that starts with this one; -1 if no printable character does. */
function bytesAfter(byte: number): number {
  if (byte < 0x7f) return byte >= 0x20 || byte === 9 || byte === 10 || byte === 13 ? 0 : -1;
  if (byte < 0xc2 || byte > 0xf4) return -1;
  return byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
}
