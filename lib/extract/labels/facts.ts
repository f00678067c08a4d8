import { COMMON_WORDS } from "./common-words.ts";
import { complete, Pace, type Work } from "./pace.ts";
import { fold, lowerCase } from "./plain.ts";
import type { Reading } from "./reading.ts";

interface Sentence {
  start: number;
  end: number;
}

const IDEOGRAPH = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}`;
const WORD = String.raw`[${IDEOGRAPH}]|(?:(?![${IDEOGRAPH}])[\p{L}\p{N}\p{M}]){1,64}`;
/** A full stop, a line's end, or the end of a string in JSON. */
const STOP = String.raw`[.!?]["')\]]?(?=\s|$)|。|\n|(?<=\S)"(?=[}\]]|, ?")`;
const TOKEN = new RegExp(`([a-z0-9]{1,64}(?![\\u0080-\\uffff])(?![a-z0-9])|${WORD})|${STOP}`, "gu");
const ABBREVIATION = /^(?:[a-z]|mrs?|ms|dr|prof|st|jr|sr|inc|ltd|co|vs)$/;

/** A fact matches where this share of its word stems occurs within a window of words. */
const SHARE = 0.6;
const WINDOW_WORDS = 60;
const FEWEST_STEMS = 3;
const STEM_LETTERS = 6;
/** A sentence that runs on is counted in pieces, so that words far apart in it do not add up. */
const PIECE_WORDS = 30;

interface Fact {
  label: string;
  needed: number;
  window: number;
}

/** The stems of one fact in one piece of a sentence, and the numbers of the first and last word that had one. */
interface Mention {
  sentence: Sentence;
  first: number;
  last: number;
  stems: Set<string>;
}

export class Facts {
  private readonly byStem = new Map<string, Fact[]>();

  get isEmpty(): boolean {
    return this.byStem.size === 0;
  }

  /** False for a statement with no word that could tell it from others. */
  add(label: string, statement: string): boolean {
    const stems = new Set<string>();
    complete(eachWord(fold(statement), new Pace(), (word) => COMMON_WORDS.has(word) || stems.add(stemOf(word))));
    const needed = Math.max(Math.min(stems.size, FEWEST_STEMS), Math.ceil(stems.size * SHARE));
    const fact = {
      label,
      needed,
      window: Math.max(WINDOW_WORDS, 3 * stems.size),
    };
    for (const stem of stems) {
      if (!this.byStem.has(stem)) this.byStem.set(stem, []);
      this.byStem.get(stem)!.push(fact);
    }
    return stems.size > 0;
  }

  /** A quick test for short ASCII texts. False means that `scan` would find nothing. */
  mayMatch(text: string): boolean {
    return (
      !this.isEmpty && (text.toLowerCase().match(/[a-z0-9]{1,64}/g) ?? []).some((word) => this.byStem.has(stemOf(word)))
    );
  }

  *scan({ text, report }: Reading, pace: Pace): Work {
    const mentions = new Map<Fact, Mention[]>();
    let position = 0;
    yield* eachWord(lowerCase(text), pace, (word, sentence) => {
      position++;
      if (COMMON_WORDS.has(word)) return;
      const stem = stemOf(word);
      for (const fact of this.byStem.get(stem) ?? []) {
        if (!mentions.has(fact)) mentions.set(fact, []);
        const list = mentions.get(fact)!;
        const last = list.at(-1);
        if (last?.sentence === sentence && position - last.first < PIECE_WORDS) {
          last.stems.add(stem);
          last.last = position;
        } else list.push({ sentence, first: position, last: position, stems: new Set([stem]) });
      }
    });
    for (const [fact, list] of mentions) {
      const stating = new Set<Sentence>();
      for (let from = 0, to = 0; from < list.length; from++) {
        while (to < list.length && list[to]!.last - list[from]!.first < fact.window) to++;
        for (const { sentence } of statement(fact, list.slice(from, to))) {
          if (!stating.has(sentence)) report(fact.label, sentence.start, sentence.end);
          stating.add(sentence);
        }
        if (pace.spend(16 * (to - from))) yield;
      }
    }
  }
}

/** The few mentions in a window that state the fact, so that a sentence which merely shares a word is spared. */
function statement(fact: Fact, window: Mention[]): Mention[] {
  const chosen = window.filter(({ stems }) => stems.size >= fact.needed);
  const covered = new Set(chosen.flatMap(({ stems }) => [...stems]));
  for (;;) {
    let best: Mention | undefined;
    let gain = covered.size < fact.needed ? 0 : 1;
    for (const mention of window) {
      let fresh = 0;
      for (const stem of mention.stems) if (!covered.has(stem)) fresh++;
      if (fresh > gain) [best, gain] = [mention, fresh];
    }
    if (best === undefined) return covered.size >= fact.needed ? chosen : [];
    chosen.push(best);
    for (const stem of best.stems) covered.add(stem);
  }
}

function stemOf(word: string): string {
  if (word.length <= 3 || word[0]! <= "9") return word;
  const root = word.replace(/(?<=...)(?:ies|ied|ing|ed|es|ly|(?<!s)s|e|y)$/, "");
  return (root.length > 3 && root.at(-1) === root.at(-2) ? root.slice(0, -1) : root).slice(0, STEM_LETTERS);
}

/** Visits each word of a folded text with its sentence, whose `end` is final only once the work is done. */
function* eachWord(text: string, pace: Pace, visit: (word: string, sentence: Sentence) => void): Work {
  let sentence: Sentence | undefined;
  let previous = "";
  for (let at = 0, opening = 0; ;) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text);
    if (token === null) break;
    const [found, word] = token;
    const follows = token.index === at;
    const skipped = token.index - at;
    at = token.index + found.length;
    if (word !== undefined) {
      sentence ??= { start: firstOfSentence(text, opening, token.index), end: text.length };
      visit(word, sentence);
    } else if (!(found === "." && follows && ABBREVIATION.test(previous) && text[token.index - 2] !== "'")) {
      if (sentence !== undefined) sentence.end = found === '"' || found === "\n" ? trimmed(text, token.index) : at;
      sentence = undefined;
      opening = at;
    }
    previous = word ?? "";
    if (pace.spend(skipped + found.length + 4)) yield;
  }
}

/** An opening bracket or currency sign belongs to the sentence. List marks and JSON's punctuation do not. */
function firstOfSentence(text: string, opening: number, firstWord: number): number {
  return firstWord > opening && "($€£¿¡".includes(text[firstWord - 1]!) ? firstWord - 1 : firstWord;
}

function trimmed(text: string, end: number): number {
  return text[end - 1] === "\r" ? end - 1 : end;
}
