import { isContent, type Word, type WordKind } from "./words.ts";

export const NEGATIONS: readonly WordKind[] = ["not", "never", "avoid"];
export const SUBORDINATORS: readonly WordKind[] = ["when", "except", "before"];

export function has(words: readonly Word[], ...kinds: WordKind[]): boolean {
  return words.some(({ kind }) => kinds.includes(kind));
}

export function says(words: readonly Word[], pattern: RegExp): boolean {
  return words.some(({ text }) => pattern.test(text));
}

export function isImperative(words: readonly Word[]): boolean {
  const first = words.find(({ kind }) => !["only", "filler", "comma", "hedge", "to"].includes(kind));
  return (
    first !== undefined && ["action", "keep", "approval"].includes(first.kind) && !/(?:ing|[^s]s)$/.test(first.text)
  );
}

/** Leaves out conditions and reported speech, whose negations are their own: "if it is not urgent, tell them". */
export function mainPart(clause: readonly Word[]): Word[] {
  const imperative = isImperative(clause);
  let aside = -1;
  const main = clause.filter(({ kind, text }, place) => {
    if (SUBORDINATORS.includes(kind) || (text === "that" && imperative)) aside = place;
    else if (kind === "comma" || kind === "do" || kind === "must" || kind === "banned") aside = -1;
    else if (aside > 0 && !imperative && ["be", "need", "may"].includes(kind) && isSubject(clause.slice(0, aside)))
      aside = -1;
    return aside < 0 && kind !== "filler";
  });
  return main.length > 0 ? main : [...clause];
}

/** In "nobody outside HR may see it", the verb is still to come when the aside starts. */
function isSubject(words: readonly Word[]): boolean {
  return words.every((word) => isContent(word) || word.kind === "article" || /^no(?:body| one)$/.test(word.text));
}

/** "It is confidential", not "the confidential report". */
export function hasPredicate(words: readonly Word[], kind: WordKind): boolean {
  return words.some((word, place) => {
    const next = words[place + 1];
    if (word.kind !== kind) return false;
    if (place === 0) return !has(words, "be");
    return (!next || !isContent(next)) && (words[place - 1]?.kind !== "article" || has(words, "be", "keep"));
  });
}
