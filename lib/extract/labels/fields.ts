import { numberKey } from "./numbers.ts";
import type { Pace, Work } from "./pace.ts";
import type { Report } from "./reading.ts";
import { inColumns, type Place } from "./tables.ts";
import { WordIndex, wordSet, wordsOf, type Passage, type Word } from "./words.ts";

/** A value that is too short to tell anything by itself, and counts only beside its field's name. */
interface Field {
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

/** Where one text has the fields' names, and where their values, each in order. */
export class Sightings {
  readonly names = new WordIndex<Place>();
  readonly values = new WordIndex<Place>();
}

const FIELD = /^(\p{L}[\p{L}\d_. -]{0,62}[\p{L}\d])(?:: | ?= ?)(\p{L}[\p{L}\d]{0,2}[+-]?|-?\d{1,4}(?:\.\d{1,2})?)$/u;
/** Without groups of thousands, since in a table `8,712` is two cells. */
const NUMBER = /(?<!\d\.?)\d+(?:\.\d+)?/g;
const SHORT_WORD = /^[\p{L}\d]+(?:[+-](?![\p{L}\d]))?/u;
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
  private readonly byValue = new WordIndex<Field>();
  /** Every start of a name, so that most words need one look-up. */
  private readonly openings = new Set<string>();
  private readonly nouns = new WordIndex<Field>();
  private hasLetters = false;

  get isEmpty(): boolean {
    return this.byValue.isEmpty;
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
    this.byValue.add(key, field);
    this.hasLetters ||= !field.isNumber;
    return true;
  }

  /** False means that no field is named in the text. */
  mayMatch(lower: string): boolean {
    return this.nouns.mayOccurIn(lower);
  }

  /** Notes the names and values in one window of a text. `own` gives a place in the whole text, or none in a margin. */
  sight(passage: Passage, own: (start: number, end: number) => Place | undefined, seen: Sightings): void {
    const { lower } = passage;
    const note = (kind: keyof Sightings, key: string, start: number, end: number): void => {
      const place = (kind === "names" ? this.byName : this.byValue).get(key) && own(start, end);
      if (place !== undefined) seen[kind].add(key, place);
    };
    for (const { 0: digits, index } of lower.matchAll(NUMBER)) {
      note("values", digits.includes(".") ? (numberKey(digits) ?? digits) : digits, index, index + digits.length);
    }
    const words = wordsOf(passage);
    for (let at = 0; at < words.length; at++) {
      const { text, start } = words[at]!;
      if (text.length <= 3 && this.hasLetters && text[0]! > "9") {
        const [whole] = SHORT_WORD.exec(lower.slice(start, start + 6)) ?? [text];
        note("values", whole, start, start + whole.length);
      }
      for (let last = at, joined = text; ; joined += words[last]!.text) {
        note("names", joined, start, words[last]!.end);
        if (joined.endsWith("s")) note("names", joined.slice(0, -1), start, words[last]!.end);
        if (!this.openings.has(joined) || !follows(words[last]!, words[++last])) break;
      }
    }
  }

  /** Reports the values that belong to their names. */
  *judge(text: string, seen: Sightings, report: Report, pace: Pace): Work {
    for (const key of seen.values.words()) {
      const values = seen.values.get(key)!;
      // Many fields of one label may share a last word and a value.
      const judged = new Set<string>();
      for (const field of this.byValue.get(key)!) {
        const found = ({ start, end }: Place): void => report(field.label, start, end);
        for (const name of [field.name, field.noun ?? ""]) {
          const names = seen.names.get(name);
          const isWhole = name === field.name;
          const task = `${field.label} ${name} ${field.written} ${isWhole}`;
          if (names === undefined || judged.has(task)) continue;
          judged.add(task);
          const apart: Place[] = [];
          let next = 0;
          for (const value of values) {
            while (next < names.length && names[next]!.end <= value.start) next++;
            if (isBeside(text, field, value, { before: names[next - 1], after: names[next], isWhole })) found(value);
            else if (next > 0 && isWhole) apart.push(value);
            if (pace.spend(2 * FARTHEST)) yield;
          }
          yield* inColumns(text, names, apart, found, pace);
        }
      }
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
  /** Is the name written out, and not just its last word? */
  isWhole: boolean;
}

interface Neighbours {
  before?: Place;
  after?: Place;
  isWhole: boolean;
}

function isBeside(text: string, field: Field, value: Place, { before, after, isWhole }: Neighbours): boolean {
  const lower = (start: number, end: number): string => text.slice(Math.max(0, start), end).toLowerCase();
  const isNear = (gap: number): boolean => gap >= 0 && gap <= FARTHEST;
  if (!(before && isNear(value.start - before.end)) && !(after && isNear(after.start - value.end))) return false;
  const previous = lower(value.start - 24, value.start);
  const following = lower(value.end, value.end + 12);
  const gap = before && isNear(value.start - before.end) ? lower(before.end, value.start) : undefined;
  // The row below a header starts with its first column, whichever name came last.
  const lead = gap !== undefined && NEXT_ROW.test(gap) && NEXT_CELL.test(following) ? undefined : gap;
  const trail = after && isNear(after.start - value.end) ? lower(value.end, after.start) : undefined;
  const around = { previous, following, lead, trail, isWhole };
  return field.isNumber ? numberBelongs(field, around) : wordBelongs(field, text.slice(value.start, value.end), around);
}

function wordBelongs(field: Field, written: string, around: Surroundings): boolean {
  const { previous, following, lead, trail, isWhole } = around;
  // The letter of a grade is written as it was given, except in an address: `rating=a`, but not `rating a film`.
  const isAsGiven = written === field.written;
  if (/[\p{L}\d]'?$/u.test(previous) && lead !== "") return false;
  if (!isAsGiven && (lead === undefined || !/^["']?(?:[=/]|: ?)["']?$/.test(lead) || /^ \w/.test(following)))
    return false;
  if (lead !== undefined && onlyLinks(lead) && !(ENDS_STATEMENT.test(lead) && /^ [a-z]/.test(following))) return true;
  const isQuoted = /["'`*“]$/.test(previous) && /^[,.]?["'`*”]/.test(following);
  if (isQuoted && lead !== undefined && isWhole && isOneStatement(lead)) return true;
  const isAdjective = /^["'*”]{0,3}[ -]\(?$/.test(trail ?? "") && !/^[AI] $/.test(field.written + trail);
  return isAdjective && (isQuoted || isWhole);
}

function numberBelongs(field: Field, around: Surroundings): boolean {
  const { previous, following, lead, trail, isWhole } = around;
  if (/^,\d{3}\b/.test(following) || (/\d,$/.test(previous) && !/[[,]\d+,$/.test(previous))) return false;
  // The name itself may end in such a word, as `error_code` does.
  if (lead !== undefined && !/[a-z\d$€£¥#]/.test(lead) && !/\n\s*$/.test(lead) && lead.length <= 8) return true;
  if (ANOTHER_THING_BEFORE.test(lead ?? previous) || ANOTHER_THING_AFTER.test(following)) return false;
  // One number in a thousand is this one by chance, so three digits may stand farther off than one or two.
  const isRare = field.key.length >= 3;
  if (lead !== undefined) {
    const isListItem = /\n\s*$/.test(lead) && /^[.)] /.test(following);
    if (onlyLinks(isRare ? lead.replace(/\d+/g, "") : lead) && !isListItem) return true;
    if (isRare && isWhole && isOneStatement(lead)) return true;
  }
  if (trail === undefined || !onlyLinks(trail) || !(isRare || isWhole)) return false;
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
