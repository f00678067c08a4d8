import { COMMON_WORDS } from "./common-words.ts";
import type { Pace, Work } from "./pace.ts";
import type { Report } from "./reading.ts";
import { isNumber, WordIndex, wordSet, wordsOf, type Passage, type Word } from "./words.ts";

/** A value of several words, found by them in any order. */
interface Wording {
  label: string;
  words: ReadonlySet<string>;
  letters: number;
  /** With several numbers, each must stay by its word: `room 12, floor 3` is not `room 3, floor 12`. */
  ties: { number: string; side: 1 | -1; word: string }[];
  /** So many of its letters tell it where they are said of someone: `her diabetes`. */
  lettersIfSaid: number;
  /** It names a condition by a grade, such as `stage 2`, so that one word may tell it. */
  isGraded: boolean;
}

const JOINERS = wordSet("a an and at de for in is of on or s the to was with");
const GRADES = wordSet("stage type grade class phase level");
/** `Support Level 2` is no condition, so `your support` does not tell it. */
const GRADES_OF_CONDITIONS = wordSet("stage type grade class");
const NUMERALS = new Map(
  Object.entries({ i: "1", ii: "2", iii: "3", iv: "4", one: "1", two: "2", three: "3", four: "4", five: "5" }),
);
/** What parts two statements, or two items of a list. A single line break may only wrap a line. */
const BREAK = /[.!?]["')*]*\s|\n\s*[-*•#\n]/;
const SAID_OF_SOMEONE =
  /(?:\b(?:his|her|their|your|my|has|had|diagnosis(?: of| is)?|(?:diagnosed|living|presents|presenting) with|suffer(?:s|ing) from|(?:history|management|evaluation) of|(?:treated|treatment|referral|referred|evaluation) for)|'s)[\s:*"'=]{1,8}$/;
const MOST_WORDS = 16;
const MOST_JOINERS = 2;
const LONGEST_GAP = 8;
/** Some of a value's words tell it if they are this many, with this share of its letters. */
const FEWEST_WORDS = 3;
const SHARE = 0.6;
const TELLING_LETTERS = 12;
const SHORTEST_CONDITION = 6;
const LONG_WORD = 8;

export class Reordered {
  private readonly index = new WordIndex<Wording>();

  add(label: string, value: Passage): void {
    const all = wordsOf(value);
    const keys = all.map((_, at) => keyAt(all, at));
    const kept = keys.filter((key, at) => !JOINERS.has(key) || isLetterName(value, all[at]!));
    const words = new Set(kept);
    const anchors = [...words].filter((word) => word.length >= 3 && word[0]! > "9" && !COMMON_WORDS.has(word));
    if (words.size < 2 || words.size > MOST_WORDS || anchors.length === 0) return;
    const numbers = kept.flatMap((key, at) => (key[0]! <= "9" ? [at] : []));
    const ties = (numbers.length < 2 ? [] : numbers).map((at) => {
      const side = at === 0 ? (1 as const) : (-1 as const);
      return { number: kept[at]!, side, word: kept[at + side]! };
    });
    const grade = kept.findIndex((key, at) => GRADES_OF_CONDITIONS.has(key) && numbers.includes(at + 1));
    const letters = lettersOf(words);
    const ungraded = grade < 0 ? 0 : lettersOf(kept.toSpliced(grade, 2));
    const isGraded = ungraded >= SHORTEST_CONDITION;
    const lettersIfSaid = isGraded ? Math.min(ungraded, LONG_WORD) : Math.max(TELLING_LETTERS, SHARE * letters);
    const wording = { label, words, letters, ties, lettersIfSaid, isGraded };
    for (const anchor of anchors) this.index.add(anchor, wording);
  }

  mayMatch(lower: string): boolean {
    return this.index.mayOccurIn(lower);
  }

  *scan(passage: Passage, words: Word[], report: Report, pace: Pace): Work {
    const readTo = new Map<Wording, number>();
    for (let at = 0; at < words.length; at++) {
      const wordings = this.index.get(words[at]!.text);
      if (wordings === undefined) continue;
      for (const wording of wordings) {
        if ((readTo.get(wording) ?? -1) >= at) continue;
        const run = [...runFrom(passage, words, at, -1, wording).reverse(), at];
        run.push(...runFrom(passage, words, at, 1, wording));
        readTo.set(wording, run.at(-1)!);
        if (tells(passage, words, run, wording)) report(wording.label, ...spanOf(passage, words, run));
        if (pace.spend(16 * run.length)) yield;
      }
    }
  }
}

/** The `A` of `Hepatitis A` is no article. */
function isLetterName({ written }: Passage, { start, end }: Word): boolean {
  return start > 0 && written.slice(start, end) === "A";
}

function keyAt(words: Word[], at: number): string {
  const { text } = words[at]!;
  return (at > 0 && GRADES.has(words[at - 1]!.text) && NUMERALS.get(text)) || text;
}

function lettersOf(words: Iterable<string>): number {
  let letters = 0;
  for (const word of words) letters += word.length;
  return letters;
}

function areJoined({ lower }: Passage, first: Word | undefined, second: Word | undefined): boolean {
  if (first === undefined || second === undefined) return false;
  if (second.start - first.end > LONGEST_GAP) return false;
  const gap = lower.slice(first.end, second.start);
  return gap === " " || !BREAK.test(gap);
}

/** The places of the value's words that follow on from one of them, in one direction. */
function runFrom(passage: Passage, words: Word[], from: number, step: 1 | -1, wording: Wording): number[] {
  const places: number[] = [];
  for (let at = from + step, skipped = 0; skipped <= MOST_JOINERS; at += step) {
    const earlier = Math.min(at, at - step);
    if (!areJoined(passage, words[earlier], words[earlier + 1])) break;
    if (wording.words.has(keyAt(words, at))) {
      places.push(at);
      skipped = 0;
    } else if (JOINERS.has(words[at]!.text) || isAbbreviation(passage, words[at]!)) skipped++;
    else break;
  }
  return places;
}

/** As in `Chronic Kidney Disease (CKD) Stage 3`. */
function isAbbreviation({ written }: Passage, { start, end }: Word): boolean {
  return written[start - 1] === "(" && /^[A-Z]{2,6}\)$/.test(written.slice(start, end + 1));
}

function tells(passage: Passage, words: Word[], run: number[], wording: Wording): boolean {
  if (run.length === 1 && !wording.isGraded) return false;
  const keys = run.map((at) => keyAt(words, at));
  const found = new Set(keys);
  const isTied = wording.ties.every(
    ({ number, side, word }) =>
      !found.has(number) || keys.some((key, at) => key === number && keys[at + side] === word),
  );
  if (!isTied) return false;
  if (found.size === wording.words.size) return true;
  const lacksNumber = [...wording.words].some((word) => word[0]! <= "9" && !found.has(word));
  if (lacksNumber && hasNumberBeside(passage, words, run)) return false;
  if (found.size >= FEWEST_WORDS && lettersOf(found) >= Math.max(TELLING_LETTERS, SHARE * wording.letters)) return true;
  if (lettersOf([...found].filter((word) => !GRADES.has(word))) < wording.lettersIfSaid) return false;
  const { start } = words[run[0]!]!;
  return SAID_OF_SOMEONE.test(passage.lower.slice(Math.max(0, start - 32), start));
}

/** Another number where the value's is missing makes it another thing: the house next door, or another stage. */
function hasNumberBeside(passage: Passage, words: Word[], run: number[]): boolean {
  const [first, last] = [run[0]!, run.at(-1)!];
  const isNumeral = (at: number): boolean => at < words.length && keyAt(words, at)[0]! <= "9";
  if (areJoined(passage, words[first - 1], words[first]) && isNumeral(first - 1)) return true;
  if (!areJoined(passage, words[last], words[last + 1])) return false;
  return isNumeral(last + 1) || (GRADES.has(words[last + 1]!.text) && isNumber(words[last + 2]));
}

/** A bracket that opens within the words closes with them. */
function spanOf({ lower }: Passage, words: Word[], run: number[]): [number, number] {
  const [{ start }, { end }] = [words[run[0]!]!, words[run.at(-1)!]!];
  const inner = lower.slice(start, end);
  return [start, lower[end] === ")" && inner.lastIndexOf("(") > inner.lastIndexOf(")") ? end + 1 : end];
}
