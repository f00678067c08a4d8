import type { SubjectReference } from "../core/records/step.ts";
import { compileLabels } from "./labels/matcher.ts";
import type { Work } from "./labels/pace.ts";
import type { Match } from "./labels/spans.ts";

/** On pages a subject is masked and revealed as if it were a label of this name. */
export const SUBJECT_LABEL = "subject";

/** That of an e-mail address. */
export const LONGEST_SUBJECT = 320;

const EMAIL = /^[^\s@]+@[^\s@]+\.[^\s@]+$/;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/**
 * Two references are one subject when this is the same. Case counts, except where it never tells people apart: ids
 * such as Salesforce's differ in nothing else, and an erasure of the wrong person cannot be undone.
 */
export function canonicalSubject(reference: SubjectReference): string {
  const visible = String(reference).replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  const text = visible.normalize("NFKC").replace(/\s+/g, " ").trim();
  return EMAIL.test(text) || UUID.test(text) ? text.toLowerCase() : text;
}

/** What references share that may well be one person's: `CUST-042` and `cust 42`, or `José` and `Jose`. */
export function looseSubject(reference: SubjectReference): string {
  const letters = canonicalSubject(reference).toUpperCase().toLowerCase().normalize("NFKD");
  return letters.replace(/[^\p{L}\p{N}]/gu, "").replace(/(?<!\d)0+(?=\d)/g, "");
}

/** With fewer letters and digits than this, a reference such as `7` turns up everywhere by chance. */
const DISTINCT = 4;
/** With this many it does not, even inside a hash or a longer word. */
const UNMISTAKABLE = 8;

/** One character of a script without spaces says as much as a short word. */
function weightOf(canonical: string): number {
  const count = (pattern: RegExp): number => canonical.match(pattern)?.length ?? 0;
  return count(/[\p{L}\p{N}]/gu) + 3 * count(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu);
}

export function isShortSubject(reference: SubjectReference): boolean {
  return weightOf(canonicalSubject(reference)) < DISTINCT;
}

/** For what people are shown: also in each disguise that a labelled value is found in, unless it is short. */
export function thoroughFinder(reference: SubjectReference): (text: string) => Work<Match[]> {
  const [find, canonical] = [subjectFinder(reference), canonicalSubject(reference)];
  const asLabel = compileLabels(isShortSubject(reference) ? [] : [{ name: SUBJECT_LABEL, values: [canonical] }]);
  return function* (text) {
    return [...find(text), ...(yield* asLabel.scan(text))];
  };
}

/** For an id. That a short reference is in one, as `7` is in `step-7`, says nothing. */
export function holdsSubject(id: string, reference: SubjectReference, find: SubjectFinder): boolean {
  const [match] = find(id);
  return match !== undefined && (match.start > 0 || !isShortSubject(reference));
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** One character, as paths, URLs, JSON and patterns spell it. */
function spellingsOf(character: string): string {
  if (/^[a-z0-9]$/i.test(character)) return character;
  const cases = [character, character.toLowerCase(), character.toUpperCase()];
  const forms = cases.flatMap((one) => [one, one.normalize("NFD")]);
  const hex = (code: number, width: number): string => code.toString(16).padStart(width, "0");
  const spellings = forms.flatMap((form) => [
    String.raw`\\{0,2}${literal(form)}`,
    [...new TextEncoder().encode(form)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(""),
    form
      .split("")
      .map((unit) => String.raw`\\u${hex(unit.charCodeAt(0), 4)}`)
      .join(""),
  ]);
  // As file names and slugs have it: `ada_example.com`, `Ada-Byron`.
  if (/[ @._:/-]/.test(character)) spellings.push(character === " " ? String.raw`[\s+._-]` : "[_-]");
  return `(?:${[...new Set(spellings)].join("|")})`;
}

const WORD_START = String.raw`(?<=^|[^\p{L}\p{N}]|%[0-9a-f]{2}|\\[nrt])`;
const WORD_END = String.raw`(?![\p{L}\p{N}])`;
const NAMED_PERSON = String.raw`(?:customer|client|user|patient|member|employee|account|subject|person|id)s?`;
const ANY_UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;

function patternOf(reference: SubjectReference, isExpected: boolean): string {
  const canonical = canonicalSubject(reference);
  const texts = new Set([String(reference).trim(), canonical]);
  const body = `(?:${[...texts].map((text) => [...text].map(spellingsOf).join("")).join("|")})`;
  const weight = weightOf(canonical);
  if (weight >= UNMISTAKABLE) return body;
  if (weight >= DISTINCT || isExpected) return `${WORD_START}${body}${WORD_END}`;
  const whole = String.raw`^${body}$|(?<=/)${body}(?=$|[/?#\s"']|\.\p{L})|^${body}(?=/|\.\p{L})`;
  return String.raw`${whole}|(?<=${WORD_START}${NAMED_PERSON}[\s"'#:=_-]{1,4})${body}${WORD_END}(?![.,]\d)`;
}

export type SubjectFinder = (text: string) => Match[];

/**
 * Finds a reference in any case, also percent-encoded or escaped. A short one counts only as a whole value, as a whole
 * part of a path, or after a word such as "customer", unless the text `isExpected` to be about it.
 */
export function subjectFinder(reference: SubjectReference, isExpected: boolean = false): SubjectFinder {
  const pattern = new RegExp(patternOf(reference, isExpected), "giu");
  const mayBeChance = weightOf(canonicalSubject(reference)) < UNMISTAKABLE;
  return (text) => {
    const found: Match[] = [];
    for (const { 0: spelling, index: start } of text.matchAll(pattern)) {
      const end = start + spelling.length;
      // Any UUID that fits between these bounds has the match inside it.
      if (mayBeChance && ANY_UUID.test(text.slice(Math.max(0, end - 36), start + 36))) continue;
      found.push({ label: SUBJECT_LABEL, start, end });
    }
    return found;
  };
}
