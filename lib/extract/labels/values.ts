import { COMMON_WORDS } from "./common-words.ts";
import { dateKeys, eachDate } from "./dates.ts";
import { unescapeText } from "./escapes.ts";
import { eachNumber, numberKey, type Found } from "./numbers.ts";
import type { Pace, Work } from "./pace.ts";
import { phraseOf, scanPhrases, skeletonOf, type Phrase } from "./phrases.ts";
import { fold, lowerCase } from "./plain.ts";
import type { Reading, Report } from "./reading.ts";

const COLLECTION = /^(?:\[.*\]|\{.*\}|\(\s*['"].*\))$/s;
const CONSTANT = /^(?:true|false|null|none)$/i;
const DELIMITERS = "[]{}(),:";
const SHORTEST_MEMBER = 3;

const WINDOW = 16_384;
/** A whole number this long may be an id, which people group as they like. */
const ID_DIGITS = /^\d{7,}$/;
const DEEPEST_COLLECTION = 3;

/** The labelled values of a task, in every spelling that is looked for. */
export class Values {
  private readonly phrases: Phrase[] = [];
  private readonly numbers = new Map<string, Set<string>>();
  private readonly dates = new Map<string, Set<string>>();
  private longest = 0;

  get isEmpty(): boolean {
    return this.longest === 0;
  }

  add(label: string, value: string | number, depth: number = 0): void {
    const given = String(value).trim();
    const text = fold(given);
    if (text.trim() === "") return;
    this.longest = Math.max(this.longest, text.length);
    const number = numberKey(text);
    if (number !== undefined) {
      file(this.numbers, number, label);
      if (ID_DIGITS.test(number)) this.phrases.push(phraseOf(label, number));
      else if (/^\d{4,}$/.test(number)) this.phrases.push(phraseOf(label, [...number].join(" "), true));
      return;
    }
    for (const date of dateKeys(text)) file(this.dates, date, label);
    const collection = isCollection(given);
    this.phrases.push(phraseOf(label, text, collection));
    if (!collection || depth === DEEPEST_COLLECTION) return;
    for (const member of new Set(membersOf(given))) this.add(label, member, depth + 1);
  }

  /** A quick test for short ASCII texts. False means that `scan` would find nothing. */
  mayMatch(text: string): boolean {
    if (this.isEmpty) return false;
    const lower = text.toLowerCase();
    let found = false;
    const note = (): void => void (found = true);
    this.findFigures(lower, note);
    if (found || this.phrases.length === 0) return found;
    const bare = skeletonOf(lower);
    return this.phrases.some(({ skeleton, text }) =>
      skeleton === "" ? lower.includes(text) : bare.includes(skeleton),
    );
  }

  /** Reads a plain text a window at a time. Each has margins, so that no match or neighbouring digit is cut off. */
  *scan(reading: Reading, pace: Pace): Work {
    const margin = 1024 + 4 * this.longest;
    const size = Math.max(WINDOW, 2 * margin);
    for (let own = 0; own < reading.text.length; own += size) {
      const offset = Math.max(0, own - margin);
      const text = lowerCase(reading.text.slice(offset, own + size + margin));
      const report: Report = (label, start, end) => {
        if (offset + end > own && offset + start < own + size) reading.report(label, offset + start, offset + end);
      };
      this.findFigures(text, report);
      if (this.phrases.length > 0) yield* scanPhrases(this.phrases, text, report, pace);
      if (pace.spend(2 * text.length)) yield;
    }
  }

  private findFigures(text: string, report: Report): void {
    if (this.numbers.size > 0) eachNumber(text, lookUp(this.numbers, report));
    if (this.dates.size > 0 && /\d\D{0,20}\d\D{0,20}\d/.test(text)) eachDate(text, lookUp(this.dates, report));
  }
}

function file(table: Map<string, Set<string>>, key: string, label: string): void {
  table.set(key, (table.get(key) ?? new Set<string>()).add(label));
}

function lookUp(table: Map<string, Set<string>>, report: Report): Found {
  return (key, start, end) => table.get(key)?.forEach((label) => report(label, start, end));
}

function isCollection(value: string): boolean {
  return COLLECTION.test(value);
}

/** The members, at any depth, of a list or dict written as JSON or by Python. Keys are names, not members. */
function membersOf(collection: string): string[] {
  const members: string[] = [];
  const open: string[] = [];
  let last = "";
  for (let at = 0; at < collection.length;) {
    const character = collection[at]!;
    if (DELIMITERS.includes(character)) {
      if (character !== ":" && tellsSomething(last)) members.push(last);
      if ("[{(".includes(character)) open.push(character);
      else if ("]})".includes(character)) open.pop();
      last = "";
      at++;
    } else if (character.trim() === "") at++;
    else if (character === '"' || character === "'") {
      const end = closingQuote(collection, at);
      last = unescapeText(collection.slice(at + 1, end));
      at = end + 1;
    } else {
      const start = at;
      const ends = open.at(-1) === "{" ? DELIMITERS : DELIMITERS.replace(":", "");
      while (at < collection.length && !ends.includes(collection[at]!)) at++;
      const bare = collection.slice(start, at).trim();
      // A word before a bracket is a constructor, such as Decimal('1.50').
      last = CONSTANT.test(bare) || collection[at] === "(" ? "" : bare;
    }
  }
  return members;
}

function closingQuote(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== text[opening]) at += text[at] === "\\" ? 2 : 1;
  return at;
}

/** A member such as `1` or `the` would match nearly every message. Two characters of Chinese are a whole name. */
function tellsSomething(member: string): boolean {
  if (member.length < SHORTEST_MEMBER) return member.length === 2 && member >= "\u2e80";
  if (/^-?\d{1,2}(?:\.0+)?$/.test(member)) return false;
  // "Will" is a name, and "WHO" an organisation.
  return !COMMON_WORDS.has(member);
}
