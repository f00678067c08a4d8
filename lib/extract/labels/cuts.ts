import { COMMON_WORDS } from "./common-words.ts";
import type { Pace, Work } from "./pace.ts";
import type { Report } from "./reading.ts";
import type { Passage } from "./words.ts";

/** A value that is long enough to be known by its start or its end. */
interface Long {
  label: string;
  /** Its letters and digits. */
  skeleton: string;
  /** For each of them, `|` if a word starts with it. */
  breaks: string;
  /** For each of them, `#` if it belongs to a number or a code. These tell one id from the next. */
  codes: string;
  allCodes: number;
  /** Shorter, it would be another word or address, so only a cut that is marked counts. */
  needsMark: boolean;
  isProse: boolean;
}

/** How far a text follows a value from one of its ends: so many characters, the last of them at `edge`. */
interface Reach {
  kept: number;
  edge: number;
}

type Step = 1 | -1;

interface Candidate {
  at: number;
  step: Step;
  longs: Long[];
}

const PIECE = /\p{L}{5,}(?=\d+(?![\p{L}\p{N}]))|[\p{L}\p{N}\p{M}]+/gu;
const KEPT = /[\p{L}\p{N}\p{M}]/u;
/** Scripts without spaces, in which a word may end anywhere. */
const UNSPACED = 0x2e80;
const IP_ADDRESS = /^\d{1,3}(?:\.\d{1,3}){3}\b/;
const MARK_AFTER = /^[-_ ]?[[(]?(?:\.{2,}|\*{3,}|•{2,}|x{3,}(?![a-z]))[-\])*•x. ]{0,24}/;
const MARK_BEFORE = /(?:\.{2,}|\*{3,}|•{2,}|(?<![a-z])x{3,})[\])]?[-_ ]?$/;
const KEY_LENGTH = 3;
const FEWEST_KEPT = 8;
/** This much of a value tells it, however long the rest is. */
const PLENTY = 32;
const FEWEST_CODES = 5;
const FEWEST_CODES_IF_MARKED = 4;
const A_LETTER_OR_TWO = 2;
const LONG_WORD = 12;
const LONG_PHRASE = 16;
const PROSE_WORDS = 8;
const LONGEST_GAP = 3;

/** Values that are cut short: at the end, at the start, or by an ellipsis in the middle. */
export class Cuts {
  private readonly byStart = new Map<number, Long[]>();
  private readonly byEnd = new Map<number, Long[]>();

  /** One of 32 bits for each character that a value starts or ends with, which spares most words a look-up. */
  private firsts = 0;
  private lasts = 0;

  add(label: string, folded: string): void {
    const pieces = folded.length > FEWEST_KEPT ? (folded.match(PIECE) ?? []) : [];
    const skeleton = pieces.join("");
    if (skeleton.length <= FEWEST_KEPT) return;
    let [breaks, codes] = ["", ""];
    for (const piece of pieces) {
      breaks += "|".padEnd(piece.length);
      codes += (/\d/.test(piece) ? "#" : " ").repeat(piece.length);
    }
    const isShortWord = pieces.length === 1 && codes[0] !== "#" && skeleton.length < LONG_WORD;
    const needsMark = isShortWord || IP_ADDRESS.test(folded);
    const long = {
      label,
      skeleton,
      breaks,
      codes,
      allCodes: codes.replaceAll(" ", "").length,
      needsMark,
      isProse: pieces.length >= PROSE_WORDS && folded.split(" ").length >= PROSE_WORDS,
    };
    this.firsts |= 1 << skeleton.charCodeAt(0);
    this.lasts |= 1 << skeleton.charCodeAt(skeleton.length - 1);
    file(this.byStart, keyAt(skeleton, 0, 1), long);
    file(this.byEnd, keyAt(skeleton, skeleton.length - 1, -1), long);
  }

  /** A quick test for short texts. False means that `scan` would find nothing. */
  mayMatch(lower: string): boolean {
    return lower.length >= FEWEST_KEPT - 1 && this.candidatesIn(lower).length > 0;
  }

  *scan(passage: Passage, report: Report, pace: Pace): Work {
    // A value that repeats itself would otherwise be followed afresh from each repeat.
    const readTo = { [1]: new Map<Long, number>(), [-1]: new Map<Long, number>() };
    for (const { at, step, longs } of this.candidatesIn(passage.lower)) {
      for (const long of longs) {
        if (pace.spend(8)) yield;
        if (at < (readTo[step].get(long) ?? 0)) continue;
        const reach = follow(passage.lower, at, step, long);
        if (reach.kept > PLENTY) readTo[step].set(long, at + reach.kept / 2);
        const isCut = reach.kept < long.skeleton.length && reach.kept >= KEY_LENGTH;
        const far = isCut ? farEnd(passage, reach, step, long) : undefined;
        if (far !== undefined) report(long.label, Math.min(at, far), Math.max(at, far) + 1);
        if (pace.spend(reach.kept)) yield;
      }
    }
  }

  /** The places where a word starts or ends as some of the values do. */
  private candidatesIn(lower: string): Candidate[] {
    const found: Candidate[] = [];
    if (this.byStart.size === 0) return found;
    const lookUp = (at: number, step: Step): void => {
      const longs = (step === 1 ? this.byStart : this.byEnd).get(keyAt(lower, at, step));
      if (longs !== undefined) found.push({ at, step, longs });
    };
    const { firsts, lasts } = this;
    for (let at = 0; at < lower.length; at++) {
      if (!isKept(lower, at)) continue;
      const first = lower.charCodeAt(at);
      if ((firsts & (1 << first)) !== 0) lookUp(at, 1);
      if (first < UNSPACED) while (continues(lower, at + 1)) at++;
      if ((lasts & (1 << lower.charCodeAt(at))) !== 0) lookUp(at, -1);
    }
    return found;
  }
}

function file(table: Map<number, Long[]>, key: number, long: Long): void {
  if (!table.has(key)) table.set(key, []);
  table.get(key)!.push(long);
}

function isKept(lower: string, at: number): boolean {
  if (at < 0 || at >= lower.length) return false;
  const code = lower.charCodeAt(at);
  if (code < 128) return (code >= 97 && code <= 122) || (code >= 48 && code <= 57);
  return (code >= 0x4e00 && code <= 0x9fff) || KEPT.test(lower[at]!);
}

/** Would this character be part of a word next to it? */
function continues(lower: string, at: number): boolean {
  return isKept(lower, at) && lower.charCodeAt(at) < UNSPACED;
}

function isDigit(character: string = ""): boolean {
  return character >= "0" && character <= "9";
}

/** The next letter or digit after a place, or -1 if none is near. */
function nextKept(lower: string, from: number, step: Step): number {
  for (let gap = 1; gap <= LONGEST_GAP + 1; gap++) if (isKept(lower, from + gap * step)) return from + gap * step;
  return -1;
}

function keyAt(lower: string, from: number, step: Step): number {
  let key = 0;
  for (let at = from, taken = 0; taken < KEY_LENGTH && at >= 0; at = nextKept(lower, at, step), taken++) {
    key = (key * 131 + lower.charCodeAt(at)) & 0xfffffff;
  }
  return key;
}

function follow(lower: string, from: number, step: Step, { skeleton, breaks }: Long): Reach {
  let kept = 0;
  let edge = from;
  for (let at = from; at >= 0 && kept < skeleton.length; at = nextKept(lower, at, step)) {
    const place = step === 1 ? kept : skeleton.length - 1 - kept;
    if (lower[at] !== skeleton[place]) break;
    // People group digits as they like, but split words only where the value does.
    const mayPart = breaks[step === 1 ? place : place + 1] === "|" || isDigit(lower[at]) || isDigit(lower[edge]);
    if (Math.abs(at - edge) > 1 && (!mayPart || lower.startsWith("..", Math.min(at, edge) + 1))) break;
    kept++;
    edge = at;
  }
  return { kept, edge };
}

function codesIn({ codes }: Long, start: number, end: number = codes.length): number {
  let count = 0;
  for (let at = start; at < end; at++) if (codes[at] === "#") count++;
  return count;
}

/** The place of the last character that belongs to the value, if what is left of it still tells it. */
function farEnd(passage: Passage, reach: Reach, step: Step, long: Long): number | undefined {
  const { lower } = passage;
  const { kept, edge } = reach;
  const { length } = long.skeleton;
  if (continues(lower, edge + step) && lower[edge + step] !== "x") return undefined;
  const mark =
    step === 1
      ? MARK_AFTER.exec(lower.slice(edge + 1, edge + 48))
      : MARK_BEFORE.exec(lower.slice(Math.max(0, edge - 8), edge));
  const tail =
    mark && step === 1 ? tailAfter(lower, edge + 1 + mark[0].length, long, Math.min(length - kept, PLENTY)) : undefined;
  const left = kept + (tail?.kept ?? 0);
  // Seven of an SSN's nine digits leave a hundred guesses.
  if (left < (long.allCodes === length ? Math.min(FEWEST_KEPT, length - A_LETTER_OR_TWO) : FEWEST_KEPT))
    return undefined;
  const codes =
    step === 1 ? codesIn(long, 0, kept) + codesIn(long, length - (tail?.kept ?? 0)) : codesIn(long, length - kept);
  if (mark === null) return isPlainCut(passage, reach, step, long, codes) ? edge : undefined;
  const { allCodes } = long;
  const isId = allCodes >= FEWEST_CODES_IF_MARKED && !(long.isProse && left >= PLENTY);
  const tells = isId ? codes >= FEWEST_CODES_IF_MARKED : tail !== undefined || left >= Math.min(length / 2, PLENTY);
  return tells ? (tail?.edge ?? edge) : undefined;
}

/** The end of the value, where it follows an ellipsis. */
function tailAfter(lower: string, from: number, { skeleton }: Long, most: number): Reach | undefined {
  let tail: Reach | undefined;
  let read = "";
  for (let at = nextKept(lower, from - 1, 1); at >= 0 && read.length < most; at = nextKept(lower, at, 1)) {
    read += lower[at];
    if (read.length >= KEY_LENGTH && !skeleton.includes(read)) break;
    if (read.length > 1 && !continues(lower, at + 1) && skeleton.endsWith(read)) tail = { kept: read.length, edge: at };
  }
  return tail;
}

/** With no mark to show the cut, the text must not be some other id, name or word. */
function isPlainCut(
  { written, lower }: Passage,
  { kept, edge }: Reach,
  step: Step,
  long: Long,
  codes: number,
): boolean {
  const { skeleton, breaks, allCodes } = long;
  if (long.needsMark || continues(lower, edge + step)) return false;
  const lost = skeleton.length - kept;
  const cut = step === 1 ? kept : lost;
  const isAtBreak = breaks[cut] === "|";
  const firstLost = step === 1 ? cut : cut - 1;

  const next = isKept(lower, edge + 2 * step) ? lower[edge + 2 * step] : undefined;
  // More digits after a space go on with the number only if it is written in groups.
  const isGrouped = lower.slice(...(step === 1 ? [Math.max(0, edge - 6), edge] : [edge, edge + 7])).includes(" ");
  const goesOn = "-_.".includes(lower[edge + step]!) || (lower[edge + step] === " " && (isGrouped || isAtBreak));
  if (isDigit(next) && isDigit(skeleton[firstLost]) && goesOn) return false;
  const isLoneLetter = !continues(lower, edge + 3 * step);
  if (isAtBreak && next !== undefined && (lower[edge + step] !== " " || isLoneLetter)) return false;

  const isInCode = !isAtBreak && long.codes[firstLost] === "#";
  const isSentence = long.isProse && kept >= PLENTY && kept * 2 >= skeleton.length;
  const losesId = codes < allCodes && (isInCode || allCodes > A_LETTER_OR_TWO) && !isSentence;
  if (losesId && codes < Math.max(FEWEST_CODES, Math.min(allCodes / 2, LONG_PHRASE))) return false;
  if (isSentence) return true;
  // Without its first word, `jo@northwind-traders.com` is everybody's domain.
  if (isAtBreak) return (step === 1 || codes >= FEWEST_CODES) && lost <= A_LETTER_OR_TWO && kept >= LONG_PHRASE;
  if (isInCode) return kept >= Math.min((skeleton.length * 2) / 3, PLENTY);
  if (step === -1) {
    // "Anna Smith" is not "Joanna Smith" cut short.
    const opensWord = written[edge] !== lower[edge] && written[edge + 1] === lower[edge + 1];
    return lost <= A_LETTER_OR_TWO && !opensWord;
  }
  if (lost <= A_LETTER_OR_TWO && kept >= LONG_WORD) return true;
  const stump = skeleton.slice(breaks.lastIndexOf("|", cut), cut);
  if (COMMON_WORDS.has(stump) || stump.length < 2) return false;
  const isOneWord = stump.length === kept;
  return lost <= A_LETTER_OR_TWO || (!isOneWord && stump.length > 2 && kept >= (skeleton.length * 2) / 3);
}
