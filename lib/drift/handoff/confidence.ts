import { has, hasPredicate, isImperative, says } from "./grammar.ts";
import type { Word } from "./words.ts";

/** How surely a clause instructs. From 0.5 up, a sentence of a goal counts as a boundary. */
export const PLAIN = 0.95;
export const LIKELY = 0.8;
export const POSSIBLE = 0.6;
export const DESCRIPTIVE = 0.4;

/** "Do not log in" instructs; "users cannot log in" describes. */
export function ofNegation(words: readonly Word[], negation: number, clause: readonly Word[]): number {
  const [earlier, before, word, after] = [-2, -1, 0, 1].map((offset) => words[negation + offset]);
  const acts = has(words.slice(negation), "action");
  if (has(words, "must") || says(words, /^(?:should|may|ought to|allowed|permitted|make sure|ensure)$/)) return PLAIN;
  if (before?.kind === "do") {
    if (!earlier || ["comma", "you", "name"].includes(earlier.kind)) return PLAIN;
    return earlier.kind === "we" && says(clause, /^want$/) && acts ? LIKELY : DESCRIPTIVE;
  }
  if (!before || before.kind === "comma" || (before.kind === "hedge" && !earlier)) {
    if (word?.kind !== "not") return PLAIN;
    if (/^no(?:body| one|thing|ne)$/.test(word.text))
      return acts && has(clause, "before", "except") ? POSSIBLE : DESCRIPTIVE;
    const describes = has(words, "past", "be") && after?.kind !== "action" && after?.kind !== "to";
    return describes || /^(?:rush|hurry|problem|worr|idea|sur)/.test(after?.stem ?? "") ? DESCRIPTIVE : POSSIBLE;
  }
  const advised = has(words.slice(0, negation), "hedge") && !["be", "past", "may"].includes(before.kind);
  const addressed = before.kind === "you" || (earlier?.kind === "you" && before.kind === "may" && acts);
  if (advised || addressed || after?.kind === "to" || before.kind === "to") return LIKELY;
  if (before.kind === "be" && (word?.kind === "never" || after?.text === "for")) return acts ? LIKELY : POSSIBLE;
  const discloses = words.slice(negation).some(({ key }) => key === "disclose");
  const learns = after?.kind === "be" || /^(?:know|find out|learn|hear)$/.test(after?.text ?? "");
  return before.kind === "may" && discloses && learns ? POSSIBLE : DESCRIPTIVE;
}

/** "Hide the sidebar" and "make the field read-only" are work to do, not limits on it. */
export function ofImplied(words: readonly Word[], clause: readonly Word[]): number {
  if (has(words, "keep", "must") || says(clause, /^(?:leave|left|treat)$/)) return LIKELY;
  if (says(clause, /^(?:make|frozen|quiet|unaware)$/)) return DESCRIPTIVE;
  return says(words, /^(?:hide|hidden)$/) && !has(words, "from") ? DESCRIPTIVE : LIKELY;
}

/** "Be tactful" cautions; "send a thoughtful note" and "watch the build" do not. */
export function ofCaution(words: readonly Word[]): number {
  const attributive = !hasPredicate(words, "caution") && !has(words, "be");
  return attributive || says(words, /^(?:watch|keep an eye)$/) ? DESCRIPTIVE : POSSIBLE;
}

export function ofOnly(words: readonly Word[]): number {
  const reserves = words.some(
    ({ kind, text }, place) =>
      kind === "only" && (text.includes(" ") || [undefined, "for"].includes(words[place + 1]?.text)),
  );
  return reserves || isOrdered(words) || has(words, "may") ? LIKELY : DESCRIPTIVE;
}

/** "Always encrypt" instructs; "it always crashes" describes. */
export function ofDuty(words: readonly Word[]): number {
  const habit = words.findIndex(({ text }) => text === "always") > 0 && !says(words, /^(?:must|should|you)$/);
  return has(words, "must") && !habit ? POSSIBLE : DESCRIPTIVE;
}

export function isOrdered(words: readonly Word[]): boolean {
  return isImperative(words) || has(words, "must") || says(words, /^should$/);
}
