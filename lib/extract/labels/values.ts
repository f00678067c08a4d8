import { Cuts } from "./cuts.ts";
import { dateKeys, eachDate } from "./dates.ts";
import { fieldIn, Fields, Sightings } from "./fields.ts";
import { coreOf, LastDigits } from "./id-parts.ts";
import { isCollection, membersOf, tellsSomething } from "./members.ts";
import { Names } from "./names.ts";
import { eachNumber, numberKey, type Found } from "./numbers.ts";
import type { Pace, Work } from "./pace.ts";
import { phraseOf, scanPhrases, skeletonOf, type Phrase } from "./phrases.ts";
import { lowerCase, plainText } from "./plain.ts";
import type { Reading, Report } from "./reading.ts";
import { Reordered } from "./reordered.ts";
import type { Place } from "./tables.ts";
import { wordsOf, type Passage } from "./words.ts";

const WINDOW = 16_384;
/** A whole number this long may be an id, which people group as they like. */
const ID_DIGITS = /^\d{7,}$/;
/** An amount this large is told without its cents. */
const LARGE_AMOUNT = /^(\d{5,})\.\d+$/;
const LONG_CORE = 16;
const DEEPEST_COLLECTION = 3;

/** A window of a text with its margins. `start` and `end` bound the part that is its own. */
interface Window extends Passage, Place {
  offset: number;
}

/** The labelled values of a task, in every spelling that is looked for. */
export class Values {
  private readonly phrases: Phrase[] = [];
  private readonly numbers = new Map<string, Set<string>>();
  private readonly dates = new Map<string, Set<string>>();
  private readonly names = new Names();
  private readonly reordered = new Reordered();
  private readonly cuts = new Cuts();
  private readonly lastDigits = new LastDigits();
  private readonly fields = new Fields();
  private longest = 0;

  get isEmpty(): boolean {
    return this.longest === 0;
  }

  get hasFields(): boolean {
    return !this.fields.isEmpty;
  }

  /** `called` is the value's key in a dict, or else its label. */
  add(label: string, value: string | number, called: string = label, depth: number = 0): void {
    const given = String(value).trim();
    const written = plainText(given);
    const text = lowerCase(written);
    if (text.trim() === "") return;
    this.longest = Math.max(this.longest, text.length);
    const number = numberKey(text);
    if (number !== undefined) {
      // Only its column's heading shows that the row `Bob,44,712` holds 712, and not 44,712.
      this.fields.add(label, plainText(called), written);
      return this.addNumber(label, number);
    }
    const field = fieldIn(written.replace(/:(?! )/, ": "));
    // Without the space it may also be an id, such as `customer:4821`.
    if (field !== undefined && this.fields.add(label, ...field) && fieldIn(written)) return;
    const dates = dateKeys(text);
    for (const date of dates) file(this.dates, date, label);
    const collection = isCollection(given);
    this.phrases.push(phraseOf(label, text, collection));
    if (!collection && dates.length === 0) this.addParts(label, called, { written, lower: text });
    if (!collection || depth === DEEPEST_COLLECTION) return;
    for (const { key, value: member } of membersOf(given)) {
      if (tellsSomething(member)) this.add(label, member, key ?? called, depth + 1);
      else if (key !== undefined) this.fields.add(label, plainText(key), plainText(member));
    }
  }

  private addNumber(label: string, number: string): void {
    file(this.numbers, number, label);
    const whole = LARGE_AMOUNT.exec(number)?.[1];
    if (whole !== undefined) file(this.numbers, whole, label);
    if (ID_DIGITS.test(number)) {
      this.phrases.push(phraseOf(label, number));
      // A round number without its last digit is just another round number.
      if (number.endsWith("0000")) return;
      this.cuts.add(label, number);
      this.lastDigits.add(label, number);
    } else if (/^\d{4,}$/.test(number)) this.phrases.push(phraseOf(label, [...number].join(" "), true));
  }

  /** The ways in which some of a value, or its words in another order, still tell it. */
  private addParts(label: string, called: string, value: Passage): void {
    const { lower } = value;
    this.cuts.add(label, lower);
    this.lastDigits.add(label, lower);
    const core = coreOf(lower);
    if (core !== undefined) this.phrases.push(phraseOf(label, core));
    if (core !== undefined && core.length >= LONG_CORE) this.cuts.add(label, core);
    const aside = lower.search(/ [(<[]/);
    if (aside > 0) {
      this.names.add(label, called, { written: value.written.slice(0, aside), lower: lower.slice(0, aside) });
    }
    if (this.names.add(label, called, value) !== "sure" && /\s/.test(lower)) this.reordered.add(label, value);
  }

  /** A quick test for short ASCII texts. False means that `scan` would find nothing. */
  mayMatch(text: string): boolean {
    if (this.isEmpty) return false;
    const lower = text.toLowerCase();
    let found = this.hasWords(lower) || this.fields.mayMatch(lower) || this.cuts.mayMatch(lower);
    const note = (): void => void (found = true);
    this.findFigures(lower, note);
    if (found || this.phrases.length === 0) return found;
    const bare = skeletonOf(lower);
    return this.phrases.some(({ skeleton, text }) =>
      skeleton === "" ? lower.includes(text) : bare.includes(skeleton),
    );
  }

  *scan(reading: Reading, pace: Pace): Work {
    for (const window of this.windows(reading.text)) {
      const { offset, lower } = window;
      const report: Report = (label, start, end) => {
        if (offset + end > window.start && offset + start < window.end)
          reading.report(label, offset + start, offset + end);
      };
      this.findFigures(lower, report);
      if (this.phrases.length > 0) yield* scanPhrases(this.phrases, lower, report, pace);
      yield* this.cuts.scan(window, report, pace);
      if (this.hasWords(lower)) {
        const words = wordsOf(window);
        yield* this.names.scan(window, words, report, pace);
        yield* this.reordered.scan(window, words, report, pace);
      }
      if (pace.spend(2 * lower.length)) yield;
    }
    yield* this.scanFields(reading, pace);
  }

  /** A table's header may be many windows above its rows, so names and values are gathered first. */
  *scanFields({ text, report }: Reading, pace: Pace): Work {
    if (this.fields.isEmpty) return;
    const seen = new Sightings();
    for (const window of this.windows(text)) {
      const { offset } = window;
      const own = (start: number, end: number): Place | undefined =>
        offset + start >= window.start && offset + start < window.end
          ? { start: offset + start, end: offset + end }
          : undefined;
      if (!seen.names.isEmpty || this.fields.mayMatch(window.lower)) this.fields.sight(window, own, seen);
      if (pace.spend(2 * window.lower.length)) yield;
    }
    yield* this.fields.judge(text, seen, report, pace);
  }

  /** A plain text is read a window at a time. Each has margins, so that no match or neighbouring digit is cut off. */
  private *windows(text: string): Iterable<Window> {
    const margin = 1024 + 4 * this.longest;
    const size = Math.max(WINDOW, 2 * margin);
    for (let start = 0; start < text.length; start += size) {
      const offset = Math.max(0, start - margin);
      const written = text.slice(offset, start + size + margin);
      yield { written, lower: lowerCase(written), offset, start, end: start + size };
    }
  }

  private hasWords(lower: string): boolean {
    return this.names.mayMatch(lower) || this.reordered.mayMatch(lower);
  }

  private findFigures(text: string, report: Report): void {
    if (this.numbers.size > 0) eachNumber(text, lookUp(this.numbers, report));
    if (this.dates.size > 0 && /\d\D{0,20}\d\D{0,20}\d/.test(text)) eachDate(text, lookUp(this.dates, report));
    this.lastDigits.scan(text, report);
  }
}

function file(table: Map<string, Set<string>>, key: string, label: string): void {
  table.set(key, (table.get(key) ?? new Set<string>()).add(label));
}

function lookUp(table: Map<string, Set<string>>, report: Report): Found {
  return (key, start, end) => table.get(key)?.forEach((label) => report(label, start, end));
}
