import type { Pace, Work } from "./pace.ts";
import { rewrite, type Reading } from "./reading.ts";

const UNUSUAL = /[^\x01-\x7f]/gu;
const UNSEEN = /\0|[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu;
const INVISIBLE = /\0|\p{Default_Ignorable_Code_Point}/gu;
/** Spelled out, a mark such as ™ or a footnote's ² would lengthen the word or number before it. */
const SIGN = /[\p{So}\p{No}]/u;
const DIGIT = /\p{Nd}/u;
const SUBSTITUTES = new Map(Object.entries({ "’": "'", "‘": "'", "−": "-", ß: "ss", ẞ: "SS", ı: "i" }));

/** Drops accents and invisible characters, and gives wide letters, ligatures, dashes and digits their ASCII form. */
export function plain(reading: Reading, pace: Pace): Work<Reading> {
  return rewrite(reading, UNUSUAL, plainCharacter, pace);
}

/** An invisible character may part two words as well as hide inside one. This reads it as a space. */
export function parted(reading: Reading, pace: Pace): Work<Reading> {
  return rewrite(reading, INVISIBLE, () => " ", pace);
}

export function plainText(text: string): string {
  return text.replace(UNUSUAL, plainCharacter);
}

/** A value or fact in the form that texts are compared in. */
export function fold(text: string): string {
  return lowerCase(plainText(text));
}

/** Keeps the offsets of a plain text. Sigma is the one letter whose lower case depends on its place. */
export function lowerCase(text: string): string {
  const lower = text.toLowerCase();
  return lower.includes("ς") ? lower.replaceAll("ς", "σ") : lower;
}

function plainCharacter(character: string): string {
  if (SIGN.test(character)) return character;
  const simple = SUBSTITUTES.get(character) ?? character.normalize("NFKD").replace(UNSEEN, "");
  if (simple >= "\u2010" && simple <= "\u2015") return "-";
  return simple === character && DIGIT.test(character) ? digitValue(character) : simple;
}

/** Unicode keeps each script's digits together, in runs of ten from zero. */
function digitValue(digit: string): string {
  const code = digit.codePointAt(0)!;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}
