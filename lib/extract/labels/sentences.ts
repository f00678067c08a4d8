import type { Pace, Work } from "./pace.ts";

export interface Sentence {
  start: number;
  end: number;
}

const IDEOGRAPH = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}`;
const WORD = String.raw`[${IDEOGRAPH}]|(?:(?![${IDEOGRAPH}])[\p{L}\p{N}\p{M}]){1,64}`;
/** A full stop, a line's end, or the end of a string in JSON. */
const STOP = String.raw`[.!?]["')\]]?(?=\s|$)|。|\n|(?<=\S)"(?=[}\]]|, ?")`;
const TOKEN = new RegExp(`([a-z0-9]{1,64}(?![\\u0080-\\uffff])(?![a-z0-9])|${WORD})|${STOP}`, "gu");
const ABBREVIATION = /^(?:[a-z]|mrs?|ms|dr|prof|st|jr|sr|inc|ltd|co|vs)$/;

/** Visits each word of a folded text with its sentence, whose `end` is final only once the work is done. */
export function* eachWord(text: string, pace: Pace, visit: (word: string, sentence: Sentence) => void): Work {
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
