import { inOrder, type Match } from "./spans.ts";

/** Each match becomes `[redacted:LABEL]`. Matches that overlap go as one stretch, which names each label once. */
export function redact(text: string, matches: readonly Match[]): string {
  const pieces: string[] = [];
  const named = new Set<string>();
  let covered = 0;
  for (const { label, start, end } of matches.toSorted(inOrder)) {
    if (start >= covered) {
      pieces.push(text.slice(covered, start));
      named.clear();
    }
    if (!named.has(label)) pieces.push(`[redacted:${label}]`);
    named.add(label);
    covered = Math.max(covered, end);
  }
  return pieces.join("") + text.slice(covered);
}
