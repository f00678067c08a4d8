import type { Action } from "../../core/records/step.ts";

/** A reported result, and what it was the result of. */
export interface Reported {
  id: string;
  subject: string;
}

const CITED_OF_EACH_TYPE = 12;

/** FNV-1a, twice over. It only finds notes again; the gate checks what they name. Loading a real hash takes longer. */
export function shortHash(text: string): string {
  let [first, second] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x01000193);
    second = Math.imul(second ^ first ^ (first >>> 15), 0x01000193);
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Equal for the same action done again. */
export function subjectOf(action: Action): string {
  return `${action.type}:${shortHash(JSON.stringify(action))}`;
}

/**
 * What to cite, from results in the order they came: the latest few of each type of action. Only the last result of
 * an action counts, so a test run that has since failed is no longer evidence that it passes.
 */
export function citable(results: Reported[]): string[] {
  const seen = new Set<string>();
  const counts = new Map<string, number>();
  return results.toReversed().flatMap(({ id, subject }) => {
    if (seen.has(subject)) return [];
    seen.add(subject);
    const type = subject.split(":")[0]!;
    counts.set(type, (counts.get(type) ?? 0) + 1);
    return counts.get(type)! <= CITED_OF_EACH_TYPE ? [id] : [];
  });
}
