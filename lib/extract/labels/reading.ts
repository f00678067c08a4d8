import type { Pace, Work } from "./pace.ts";

export type Report = (label: string, start: number, end: number) => void;

/** One way to read a text, such as with its escapes undone. `report` takes offsets in this reading. */
export interface Reading {
  text: string;
  report: Report;
}

/** Four numbers an edit: its start and end in the new text, then in the old. */
type Edits = number[];

/** Replaces what a global pattern finds, and keeps the way back. Returns the same reading if nothing changed. */
export function* rewrite(
  from: Reading,
  pattern: RegExp,
  replace: (found: string) => string,
  pace: Pace,
): Work<Reading> {
  const edits: Edits = [];
  const joined: string[] = [];
  let pieces: string[] = [];
  let copied = 0;
  let length = 0;
  for (let at = 0; ;) {
    // Another scan may have used the pattern during a pause.
    pattern.lastIndex = at;
    const found = pattern.exec(from.text);
    if (found === null) break;
    if (pace.spend(pattern.lastIndex - at + 8)) {
      joined.push(pieces.join(""));
      pieces = [];
      yield;
    }
    at = found.index + found[0].length;
    const replacement = replace(found[0]);
    if (replacement === found[0]) continue;
    pieces.push(from.text.slice(copied, found.index), replacement);
    length += found.index - copied;
    if (replacement.length !== 1 || found[0].length !== 1)
      edits.push(length, length + replacement.length, found.index, at);
    length += replacement.length;
    copied = at;
  }
  if (copied === 0) return from;
  return {
    text: joined.join("") + pieces.join("") + from.text.slice(copied),
    report: (label, start, end) => from.report(label, origin(edits, start, "start"), origin(edits, end - 1, "end")),
  };
}

/** Where the character at `offset` started or ended before the edits. */
function origin(edits: Edits, offset: number, side: "start" | "end"): number {
  let low = 0;
  for (let high = edits.length / 4; low < high;) {
    const middle = (low + high) >>> 1;
    if (edits[middle * 4]! <= offset) low = middle + 1;
    else high = middle;
  }
  const past = side === "end" ? 1 : 0;
  if (low === 0) return offset + past;
  const edit = (low - 1) * 4;
  if (offset < edits[edit + 1]!) return edits[edit + 2 + past]!;
  return edits[edit + 3]! + offset - edits[edit + 1]! + past;
}
