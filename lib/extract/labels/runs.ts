import type { Pace, Work } from "./pace.ts";

export const RUN = 40;
/** Every run holds one whole anchor, if an anchor of 21 characters starts at every 20th. */
const STRIDE = 20;
const ANCHOR = RUN - STRIDE + 1;
/** An anchor that occurs more often than this tells too little, so the runs around it are filed one by one. */
const CROWDED = 4;
/** Rulers and indentation are in every file. A run counts from this many characters that are neither space nor repeat. */
const FEWEST_MARKS = 6;
const MULTIPLIER = 0x01000193;
const TEXT_SPAN = 2 ** 30;

/** Places (a text's number times TEXT_SPAN, plus an offset) by the hash of what stands there. */
type Table = Map<number, number | number[]>;

/** Finds runs shared with known texts. Hashes only propose; the texts themselves decide, so no match is by chance. */
export class Runs {
  private readonly texts: string[] = [];
  private readonly anchors: Table = new Map();
  private readonly crowded: Table = new Map();

  *add(text: string, pace: Pace): Work {
    const base = (this.texts.push(text) - 1) * TEXT_SPAN;
    for (let at = 0; at + ANCHOR <= text.length; at += STRIDE) {
      if (pace.spend(STRIDE)) yield;
      const key = hash(text, at, ANCHOR) >> 2;
      if (placesIn(this.anchors, key).length < CROWDED && marks(text, at, at + ANCHOR) >= FEWEST_MARKS) {
        file(this.anchors, key, base + at);
        continue;
      }
      for (let start = Math.max(0, at - STRIDE + 1); start <= at && start + RUN <= text.length; start++) {
        if (marks(text, start, start + RUN) < FEWEST_MARKS) continue;
        const runKey = hash(text, start, RUN) >> 2;
        const run = text.slice(start, start + RUN);
        const known = placesIn(this.crowded, runKey).some((place) =>
          this.textAt(place).startsWith(run, place % TEXT_SPAN),
        );
        if (!known) file(this.crowded, runKey, base + start);
      }
      if (pace.spend(8 * STRIDE)) yield;
    }
  }

  *scan(text: string, found: (start: number, end: number) => void, pace: Pace): Work {
    if (this.anchors.size > 0) yield* this.scanTable(this.anchors, ANCHOR, text, found, pace);
    if (this.crowded.size > 0) yield* this.scanTable(this.crowded, RUN, text, found, pace);
  }

  private *scanTable(
    table: Table,
    width: number,
    text: string,
    found: (start: number, end: number) => void,
    pace: Pace,
  ): Work {
    let leaving = 1;
    for (let count = 0; count < width; count++) leaving = Math.imul(leaving, MULTIPLIER);
    // The latest unbroken stretch that was found. A place is skipped only if every run around it lies within that.
    let [coveredFrom, covered] = [0, 0];
    for (let at = 0, rolling = hash(text, 0, width); at + width <= text.length; at++) {
      const isCovered = at + RUN <= covered && at + width - RUN >= coveredFrom;
      if (!isCovered && table.has(rolling >> 2)) {
        for (const place of placesIn(table, rolling >> 2)) {
          const [start, end] = sharedAround(text, at, this.textAt(place), place % TEXT_SPAN);
          if (end - start < RUN || marks(text, start, end) < FEWEST_MARKS) continue;
          found(start, end);
          coveredFrom = start > covered ? start : Math.min(coveredFrom, start);
          covered = Math.max(covered, end);
        }
        if (pace.spend(RUN)) yield;
      }
      if ((at & 255) === 0 && pace.spend(256)) yield;
      rolling =
        (Math.imul(rolling, MULTIPLIER) + text.charCodeAt(at + width) - Math.imul(text.charCodeAt(at), leaving)) | 0;
    }
  }

  private textAt(place: number): string {
    return this.texts[Math.floor(place / TEXT_SPAN)]!;
  }
}

function sharedAround(text: string, at: number, known: string, place: number): [number, number] {
  let before = 0;
  let after = 0;
  while (before < RUN && text.charCodeAt(at - before - 1) === known.charCodeAt(place - before - 1)) before++;
  while (after < 2 * RUN && text.charCodeAt(at + after) === known.charCodeAt(place + after)) after++;
  return [at - before, at + after];
}

function hash(text: string, start: number, width: number): number {
  let sum = 0;
  for (let at = start; at < start + width; at++) sum = (Math.imul(sum, MULTIPLIER) + text.charCodeAt(at)) | 0;
  return sum;
}

function marks(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = start, last = 0; at < end && count < FEWEST_MARKS; at++) {
    const code = text.charCodeAt(at);
    if (code <= 32 || code === last) continue;
    last = code;
    count++;
  }
  return count;
}

function placesIn(table: Table, key: number): number[] {
  const places = table.get(key) ?? [];
  return typeof places === "number" ? [places] : places;
}

function file(table: Table, key: number, place: number): void {
  table.set(key, table.has(key) ? [...placesIn(table, key), place] : place);
}
