import type { Pace, Work } from "./pace.ts";
import type { Report } from "./reading.ts";

/** A value as its letters and digits, so that it is found however they are spaced and separated. */
export interface Phrase {
  label: string;
  /** Folded, as it was given. */
  text: string;
  /** Empty for a value that is mostly symbols, or very short: that must occur as it is. */
  skeleton: string;
}

const SEPARATORS = /[^\p{L}\p{N}\p{M}]+/gu;
const ASCII_SEPARATORS = /[^a-z0-9]+/g;
const NOT_ASCII = /[\u0080-\uffff]/;
const KEPT = /[\p{L}\p{N}\p{M}]+/gu;
/** Letters of scripts that put spaces between words. In the others a word may end anywhere. */
const SPACED_LETTER = /[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]/u;
const PLURAL = /e?s(?![a-z])/y;
const THOUSANDS = /^\d{1,3}([,.])\d{3}(?:\1\d{3})*$/;
const ONE_WORD = /^\p{L}+$/u;
/** From this many letters and digits on, a value does not turn up by chance, across words or inside one. */
const DISTINCTIVE = 8;
const LONGEST_SEPARATOR = 3;

export function phraseOf(label: string, text: string, literal: boolean = false): Phrase {
  const skeleton = skeletonOf(text);
  const short = skeleton.length < DISTINCTIVE;
  const asItIs = skeleton.length < 3 || (short && (literal || skeleton.length * 2 < text.length));
  return { label, text, skeleton: asItIs ? "" : skeleton };
}

export function skeletonOf(folded: string): string {
  return folded.replace(NOT_ASCII.test(folded) ? SEPARATORS : ASCII_SEPARATORS, "");
}

export function* scanPhrases(phrases: Phrase[], text: string, report: Report, pace: Pace): Work {
  const skeleton = skeletonOf(text);
  let places: number[] | undefined;
  for (const phrase of phrases) {
    const [haystack, needle] = phrase.skeleton === "" ? [text, phrase.text] : [skeleton, phrase.skeleton];
    let own: number[] | undefined;
    for (let at = haystack.indexOf(needle); at >= 0;) {
      let [start, end] = [at, at + needle.length];
      if (phrase.skeleton !== "") {
        places ??= placesOf(text);
        [start, end] = [places[at]!, places[end - 1]! + 1];
      }
      let fits = standsAlone(phrase, text, start, end);
      if (fits && phrase.skeleton !== "") {
        own ??= placesOf(phrase.text);
        fits = gapsFit(phrase, own, text, places!.slice(at, at + needle.length));
        const [lead, trail] = [phrase.text.slice(0, own[0]), phrase.text.slice(own.at(-1)! + 1)];
        if (text.endsWith(lead, start)) start -= lead.length;
        if (text.startsWith(trail, end)) end += trail.length;
      }
      if (fits) report(phrase.label, start, end);
      if (pace.spend(needle.length + 8)) yield;
      at = haystack.indexOf(needle, at + (fits ? needle.length : 1));
    }
    if (pace.spend(1 + (text.length >>> 4))) yield;
  }
}

/** Where each character of a text's skeleton stands in it. */
function placesOf(text: string): number[] {
  const places: number[] = [];
  KEPT.lastIndex = 0;
  for (let word = KEPT.exec(text); word !== null; word = KEPT.exec(text)) {
    for (let at = word.index; at < KEPT.lastIndex; at++) places.push(at);
  }
  return places;
}

function isDigit(character: string = ""): boolean {
  return character >= "0" && character <= "9";
}

function isLetter(character: string = ""): boolean {
  return SPACED_LETTER.test(character);
}

/** Not part of a longer number, nor of a longer word unless it is too distinctive to be there by chance. */
function standsAlone(phrase: Phrase, text: string, start: number, end: number): boolean {
  if (isDigit(text[start]) && isDigit(text[start - 1])) return false;
  if (isDigit(text[end - 1]) && isDigit(text[end]))
    return phrase.skeleton.length >= DISTINCTIVE * 2 && /\D/.test(phrase.skeleton);
  if (phrase.skeleton.length >= DISTINCTIVE * 2) return true;
  const found = text.slice(start, end);
  if (found !== phrase.text && inLongerNumber(text, found, start)) return false;
  const asGiven = found === phrase.text || found === phrase.skeleton;
  if (phrase.skeleton.length >= DISTINCTIVE && asGiven && !ONE_WORD.test(phrase.text)) return true;
  if (isLetter(text[start]) && isLetter(text[start - 1])) return false;
  if (!isLetter(text[end - 1]) || !isLetter(text[end])) return true;
  PLURAL.lastIndex = end;
  return phrase.skeleton.length >= 4 && PLURAL.test(text);
}

function inLongerNumber(text: string, found: string, start: number): boolean {
  const mark = THOUSANDS.exec(found)?.[1];
  const end = start + found.length;
  return (
    mark !== undefined &&
    ((text[start - 1] === mark && isDigit(text[start - 2])) || (text[end] === mark && isDigit(text[end + 1])))
  );
}

/** A short value may be broken only where it was given so, or after every character: `not able` is not `notable`. */
function gapsFit(phrase: Phrase, own: number[], text: string, places: number[]): boolean {
  let gaps = 0;
  let added = 0;
  for (let index = 1; index < places.length; index++) {
    if (places[index] === places[index - 1]! + 1) continue;
    const gap = text.slice(places[index - 1]! + 1, places[index]);
    const given = own[index]! - own[index - 1]! - 1;
    if (gap.replace(/\s+/g, "").length > (given === 0 ? LONGEST_SEPARATOR : given + 2 * LONGEST_SEPARATOR))
      return false;
    gaps++;
    const parts = isDigit(phrase.skeleton[index - 1]) !== isDigit(phrase.skeleton[index]);
    if (given === 0 && !parts) added++;
  }
  if (added === 0 || gaps === places.length - 1) return true;
  return places.length >= (/\d/.test(phrase.skeleton) ? DISTINCTIVE - 1 : DISTINCTIVE + 2);
}
