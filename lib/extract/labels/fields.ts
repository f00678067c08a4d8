import { numberKey } from "./numbers.ts";
import type { Pace, Work } from "./pace.ts";
import type { Report } from "./reading.ts";
import { inColumns, type Place } from "./tables.ts";
import { WordIndex, wordSet, wordsOf, type Passage, type Word } from "./words.ts";

/** A value that is too short to tell anything by itself, and counts only beside its field's name. */
export interface Field {
  label: string;
  /** The name's words, joined. */
  name: string;
  /** Its last word, such as the `score` of `credit_score`, if that says something. */
  noun?: string;
  /** A number's key, or else the value in lower case. */
  key: string;
  written: string;
  isNumber: boolean;
}

/** What one text holds of one field, in order. */
export interface Sightings {
  names: (Place & { isWhole: boolean })[];
  values: Place[];
}

const FIELD = /^(\p{L}[\p{L}\d_. -]{0,62}[\p{L}\d])(?:: | ?= ?)(\p{L}[\p{L}\d]{0,2}[+-]?|-?\d{1,4}(?:\.\d{1,2})?)$/u;
/** Without groups of thousands, since in a table `8,712` is two cells. */
const NUMBER = /(?<!\d\.?)\d+(?:\.\d+)?/g;
const VAGUE_NOUNS = wordSet("code count id level name no number real status type value");
const MOST_NAME_WORDS = 6;
/** Words that may stand between a name and its value without changing the subject. */
const LINKS =
  wordSet(`a about an approximately are around as at currently equals field from has her his is it its just key
  label my name now of only s stands td th that the their to value was which your`);
const KEY_WORDS = /\b(?:field|key|label|name)\b/;
const ANOTHER_THING_BEFORE =
  /(?:[$€£¥#] ?|\b(?:line|row|page|room|port|step|item|issue|ticket|order|invoice|flight|suite|unit|error|status|code|id|no|number|version|ext|usd|eur|gbp)s?[\s.:="'*]{0,4})$/;
const ANOTHER_THING_AFTER =
  /^(?: ?(?:[%$€£]|(?:ms|[kmg]b|px|usd|eur|gbp|dollars|euros|seconds|minutes|hours|days|times|lines|rows|records|files|bytes|users|people|customers|accounts)\b)|[-:/]\d{2}[-:/\d])/;
const ENDS_STATEMENT = /[.!?;]["')*]*\s|\n|<\/tr>|\[\s*\[|\) values\b/;
const OTHER_KEY = /[,&|{].*[a-z]["'*]*\s?[:=][\s"'*]*$/;
const NEXT_ROW = /^[^:=\n]*\n(?!\n)/;
const NEXT_CELL = /^(?: *[,;|\t] *[^\s]| {2,}\S)/;
const FARTHEST = 120;
const MOST_WORDS_BETWEEN = 10;

/** The name and value of `credit_score: 712`. */
export function fieldIn(value: string): [name: string, value: string] | undefined {
  const found = FIELD.exec(value);
  return found ? [found[1]!, found[2]!] : undefined;
}

export class Fields {
  private readonly byName = new WordIndex<Field>();
  private readonly byValue = new Map<string, Field[]>();
  /** Every start of a name, so that most words need one look-up. */
  private readonly openings = new Set<string>();
  private readonly nouns = new WordIndex<Field>();

  get isEmpty(): boolean {
    return this.byValue.size === 0;
  }

  /** Both are plain. False if they make no field. */
  add(label: string, name: string, written: string): boolean {
    const words = wordsOf({ written: name, lower: name.toLowerCase() }).map(({ text }) => text);
    if (words.length === 0 || words.length > MOST_NAME_WORDS || !fieldIn(`xx: ${written}`)) return false;
    const number = numberKey(written);
    const last = words.at(-1)!;
    const noun = words.length > 1 && last.length > 3 && !VAGUE_NOUNS.has(last) ? last : undefined;
    const key = number ?? written.toLowerCase();
    const field = { label, name: words.join(""), noun, key, written, isNumber: number !== undefined };
    this.byName.add(field.name, field);
    if (noun !== undefined) this.byName.add(noun, field);
    this.nouns.add(last, field);
    for (let count = 1; count < words.length; count++) this.openings.add(words.slice(0, count).join(""));
    if (!this.byValue.has(key)) this.byValue.set(key, []);
    this.byValue.get(key)!.push(field);
    return true;
  }

  /** False means that no field is named in the text. */
  mayMatch(lower: string): boolean {
    return this.nouns.mayOccurIn(lower);
  }

  /** Notes the names and values in one window of a text. `own` gives a place in the whole text, or none in a margin. */
  sight(passage: Passage, own: (start: number, end: number) => Place | undefined, seen: Map<Field, Sightings>): void {
    const words = wordsOf(passage);
    const of = (field: Field): Sightings => {
      if (!seen.has(field)) seen.set(field, { names: [], values: [] });
      return seen.get(field)!;
    };
    const noteValue = (key: string, start: number, end: number): void => {
      const fields = this.byValue.get(key);
      const place = fields && own(start, end);
      for (const field of place ? fields : []) of(field).values.push(place!);
    };
    for (const { 0: digits, index } of passage.lower.matchAll(NUMBER)) {
      noteValue(digits.includes(".") ? (numberKey(digits) ?? digits) : digits, index, index + digits.length);
    }
    for (let at = 0; at < words.length; at++) {
      const { text, start, end } = words[at]!;
      if (text.length <= 3 && text[0]! > "9") {
        const [whole] = /^[\p{L}\d]+(?:[+-](?![\p{L}\d]))?/u.exec(passage.lower.slice(start, start + 6)) ?? [text];
        noteValue(whole, start, start + whole.length);
      }
      for (let last = at, joined = text, stop = end; ; joined += words[last]!.text, stop = words[last]!.end) {
        const name = this.byName.get(joined) ? joined : joined.replace(/s$/, "");
        const fields = this.byName.get(name);
        const place = fields && own(start, stop);
        for (const field of place ? fields : []) {
          const { names } = of(field);
          if (names.at(-1)?.end !== place!.end) names.push({ ...place!, isWhole: name === field.name });
        }
        if (!this.openings.has(joined) || !follows(words[last]!, words[++last])) break;
      }
    }
  }

  /** Reports the values that belong to their names. */
  *judge(text: string, seen: Map<Field, Sightings>, report: Report, pace: Pace): Work {
    for (const [field, { names, values }] of seen) {
      if (names.length === 0) continue;
      const apart: Place[] = [];
      let next = 0;
      for (const value of values) {
        while (next < names.length && names[next]!.end <= value.start) next++;
        if (isBeside(text, field, value, names[next - 1], names[next])) report(field.label, value.start, value.end);
        else if (next > 0) apart.push(value);
        if (pace.spend(2 * FARTHEST)) yield;
      }
      const headings = names.filter(({ isWhole }) => isWhole);
      yield* inColumns(text, headings, apart, ({ start, end }) => report(field.label, start, end), pace);
    }
  }
}

function follows(word: Word, next: Word | undefined): boolean {
  return next !== undefined && next.start - word.end <= 3;
}

/** The text around a value, in lower case. */
interface Surroundings {
  previous: string;
  following: string;
  /** Between the name before it and the value, if one is near. */
  lead?: string;
  /** Between the value and the name after it. */
  trail?: string;
  /** Is that name written out, and not just its last word? */
  isWholeBefore: boolean;
  isWholeAfter: boolean;
}

type Named = Sightings["names"][number] | undefined;

function isBeside(text: string, field: Field, value: Place, before: Named, after: Named): boolean {
  const lower = (start: number, end: number): string => text.slice(Math.max(0, start), end).toLowerCase();
  const isNear = (gap: number): boolean => gap >= 0 && gap <= FARTHEST;
  const previous = lower(value.start - 24, value.start);
  const following = lower(value.end, value.end + 12);
  const gap = before && isNear(value.start - before.end) ? lower(before.end, value.start) : undefined;
  // The row below a header starts with its first column, whichever name came last.
  const lead = gap !== undefined && NEXT_ROW.test(gap) && NEXT_CELL.test(following) ? undefined : gap;
  const trail = after && isNear(after.start - value.end) ? lower(value.end, after.start) : undefined;
  if (lead === undefined && trail === undefined) return false;
  const around = {
    previous,
    following,
    lead,
    trail,
    isWholeBefore: before?.isWhole === true,
    isWholeAfter: after?.isWhole === true,
  };
  return field.isNumber ? numberBelongs(field, around) : wordBelongs(field, text.slice(value.start, value.end), around);
}

function wordBelongs(field: Field, written: string, around: Surroundings): boolean {
  const { previous, following, lead, trail, isWholeBefore, isWholeAfter } = around;
  // The letter of a grade is written as it was given, except in an address: `rating=a`, but not `rating a film`.
  const isAsGiven = written === field.written;
  if (/[\p{L}\d]'?$/u.test(previous) && lead !== "") return false;
  if (!isAsGiven && (lead === undefined || !/^["']?(?:[=/]|: ?)["']?$/.test(lead) || /^ \w/.test(following)))
    return false;
  if (lead !== undefined && onlyLinks(lead) && !(ENDS_STATEMENT.test(lead) && /^ [a-z]/.test(following))) return true;
  const isQuoted = /["'`*“]$/.test(previous) && /^[,.]?["'`*”]/.test(following);
  if (isQuoted && lead !== undefined && isWholeBefore && isOneStatement(lead)) return true;
  const isAdjective = /^["'*”]{0,3}[ -]\(?$/.test(trail ?? "") && !/^[AI] $/.test(field.written + trail);
  return isAdjective && (isQuoted || isWholeAfter);
}

function numberBelongs(field: Field, around: Surroundings): boolean {
  const { previous, following, lead, trail, isWholeBefore, isWholeAfter } = around;
  if (/^,\d{3}\b/.test(following) || (/\d,$/.test(previous) && !/[[,]\d+,$/.test(previous))) return false;
  // The name itself may end in such a word, as `error_code` does.
  if (lead !== undefined && !/[a-z\d$€£¥#]/.test(lead) && !/\n\s*$/.test(lead) && lead.length <= 8) return true;
  if (ANOTHER_THING_BEFORE.test(lead ?? previous) || ANOTHER_THING_AFTER.test(following)) return false;
  // One number in a thousand is this one by chance, so three digits may stand farther off than one or two.
  const isRare = field.key.length >= 3;
  if (lead !== undefined) {
    const isListItem = /\n\s*$/.test(lead) && /^[.)] /.test(following);
    if (onlyLinks(isRare ? lead.replace(/\d+/g, "") : lead) && !isListItem) return true;
    if (isRare && isWholeBefore && isOneStatement(lead)) return true;
  }
  if (trail === undefined || !onlyLinks(trail) || !(isRare || isWholeAfter)) return false;
  // In a list of fields, the number before a name belongs to the name before that.
  return KEY_WORDS.test(trail) || !(ENDS_STATEMENT.test(trail) || (/[,&|]/.test(trail) && /[:=|]\W*$/.test(previous)));
}

function isOneStatement(gap: string): boolean {
  if ((gap.match(/[a-z]+/g)?.length ?? 0) > MOST_WORDS_BETWEEN || OTHER_KEY.test(gap)) return false;
  return !ENDS_STATEMENT.test(gap.replace(/\b(?:mrs?|ms|dr|e\.g|i\.e|approx)\./g, ""));
}

function onlyLinks(gap: string): boolean {
  return (gap.match(/[\p{L}\d]+/gu) ?? []).every((word) => LINKS.has(word));
}
