import type { Match } from "./spans.ts";
import { CELL_BREAK } from "./tables.ts";

const PARAGRAPH = "\n\n";

/** What parts each key, string and number from the one before, and then its text: two pieces for each. */
function piecesOf(root: unknown): string[] {
  const pieces: string[] = [];
  let gap = "";
  const walk = (value: unknown): void => {
    if (typeof value === "string" || typeof value === "number") {
      pieces.push(gap, String(value));
      gap = PARAGRAPH;
    } else if (Array.isArray(value)) {
      const isRow = value !== root && value.every((item) => typeof item !== "object" || item === null);
      const before = pieces.length;
      let breaks = "";
      for (const item of value) {
        // A null has no text, but it takes up a column.
        const hasText = typeof item === "string" || typeof item === "number";
        if (isRow && hasText) [gap, breaks] = [(pieces.length === before ? gap : "") + breaks, ""];
        walk(item);
        if (isRow) breaks += CELL_BREAK;
      }
    } else if (typeof value === "object" && value !== null) {
      for (const [key, item] of Object.entries(value)) {
        walk(key);
        walk(item);
      }
    }
  };
  walk(root);
  return pieces;
}

/** Every key, string and number in a value, each in a paragraph of its own. */
export function flatten(value: unknown): string {
  return piecesOf(value).join("");
}

/** Sorts ordered matches in `flatten(value)` by the key, string or number that each is in. */
export function byLeaf(value: unknown, matches: readonly Match[]): Map<string, Match[]> {
  const sorted = new Map<string, Match[]>();
  const pieces = matches.length === 0 ? [] : piecesOf(value);
  for (let at = 0, end = 0, next = 0; at < pieces.length; at += 2) {
    const leaf = pieces[at + 1]!;
    const start = end + pieces[at]!.length;
    end = start + leaf.length;
    const found: Match[] = [];
    for (; next < matches.length && matches[next]!.start < end; next++) {
      const match = matches[next]!;
      found.push({ label: match.label, start: match.start - start, end: match.end - start });
    }
    if (found.length > (sorted.get(leaf)?.length ?? 0)) sorted.set(leaf, found);
  }
  return sorted;
}
