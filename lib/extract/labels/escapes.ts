import type { Pace, Work } from "./pace.ts";
import { rewrite, type Reading } from "./reading.ts";

const PERCENT =
  /%(?:[0-7][0-9a-f]|[cd][0-9a-f]%[89ab][0-9a-f]|e[0-9a-f](?:%[89ab][0-9a-f]){2}|f[0-4](?:%[89ab][0-9a-f]){3})/;
const BACKSLASH = /\\(?:u[0-9a-f]{4}|x[0-9a-f]{2}|["'\\/bfnrt])/;
const ENTITY = /&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|amp|lt|gt|quot|apos|nbsp);/;
const ESCAPE = new RegExp(`${PERCENT.source}|${BACKSLASH.source}|${ENTITY.source}`, "gi");

const NAMED = new Map(
  Object.entries({
    "\\b": "\b",
    "\\f": "\f",
    "\\n": "\n",
    "\\r": "\r",
    "\\t": "\t",
    '\\"': '"',
    "\\'": "'",
    "\\\\": "\\",
    "\\/": "/",
    "&amp;": "&",
    "&lt;": "<",
    "&gt;": ">",
    "&quot;": '"',
    "&apos;": "'",
    "&nbsp;": " ",
  }),
);

/** Undoes one layer of URL encoding, JSON escapes and HTML character references. */
export function unescaped(reading: Reading, pace: Pace): Work<Reading> {
  return rewrite(reading, ESCAPE, decodeEscape, pace);
}

export function unescapeText(text: string): string {
  return text.replace(ESCAPE, decodeEscape);
}

function decodeEscape(escape: string): string {
  if (escape[0] === "%") return decodePercent(escape);
  if (escape[0] === "\\" && escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
  if (escape[1] !== "#") return NAMED.get(escape) ?? escape;
  const code = Number(`0${escape.slice(2, -1)}`);
  return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
}

function decodePercent(escape: string): string {
  try {
    return decodeURIComponent(escape);
  } catch {
    // Shaped like UTF-8, but an overlong form or a surrogate.
    return escape;
  }
}
