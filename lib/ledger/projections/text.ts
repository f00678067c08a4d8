const LONGEST = 200;

/** Text that PostgreSQL can hold and index: no NUL, no half of a pair, and of bounded length. */
export function storable(text: string): string {
  return text.slice(0, LONGEST).replace(/[\0\p{Surrogate}]/gu, "\ufffd");
}

/** An effect's entry as a person would type it. */
export function unescaped(entry: string): string {
  return entry.replace(/\\(.)/gs, "$1");
}
