import { CUES, type Cue } from "./cues.ts";
import { ACTIONS, NARROWING, PARTIES, THINGS } from "./synonyms.ts";

/** `name` is a proper name, a path or another literal: nothing else means the same. `term` is any unknown word. */
export type WordKind =
  Cue | "action" | "party" | "thing" | "narrowing" | "name" | "number" | "term" | "comma" | "colon" | "stop";

export interface Word {
  kind: WordKind;
  /** What it means: synonyms share one. */
  key: string;
  /** How it was said, without inflection. */
  stem: string;
  /** How it was written, in lower case. */
  text: string;
}

const TOKEN =
  /\[redacted:[^\]]{0,128}\]|[\p{L}\p{N}*./~_@]*[\p{L}\p{N}*][\p{L}\p{M}\p{N}*/_]*|[,;%€£()—–]|:(?=\s)|\?$|\s-\s/gu;
const LONGEST_PHRASE = 4;
const UNITS = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const NUMBERS = new Map([
  ...UNITS.map((word, place): [string, number] => [word, place + 1]),
  ...TENS.map((word, place): [string, number] => [word, 10 * place + 20]),
]);
const MULTIPLIERS = new Map(Object.entries({ hundred: 100, k: 1e3, thousand: 1e3, grand: 1e3, million: 1e6 }));
const SYMBOLS = new Map(
  Object.entries({ "%": "percent", "€": "euro", "£": "pound", usd: "", dollar: "", dollars: "" }),
);
const CONTENT = new Set<WordKind>(["action", "party", "thing", "narrowing", "name", "number", "term"]);
const PHRASES = phraseTable();

export function isContent(word: Word): boolean {
  return CONTENT.has(word.kind);
}

export function wordsOf(sentence: string): Word[] {
  const tokens = (spelledOut(sentence).match(TOKEN) ?? []).map((token) => SYMBOLS.get(token) ?? token).filter(Boolean);
  const lower = tokens.map((token) => token.toLowerCase());
  const stems = lower.map(stemOf);
  const words: Word[] = [];
  for (let place = 0; place < tokens.length;) {
    let length = Math.min(PHRASES.lengths.get(stems[place] ?? "") ?? 1, tokens.length - place);
    while (length > 1 && !PHRASES.meanings.has(stems.slice(place, place + length).join(" "))) length--;
    const stem = stems.slice(place, place + length).join(" ");
    const text = lower.slice(place, place + length).join(" ");
    if (!addNumber(words, text)) {
      const meaning = PHRASES.meanings.get(stem);
      words.push({ kind: meaning?.kind ?? kindOf(tokens[place] ?? "", place), key: meaning?.key ?? stem, stem, text });
    }
    place += length;
  }
  return words;
}

function spelledOut(sentence: string): string {
  return sentence
    .replace(/\b(?:cannot|can't)/gi, "can not")
    .replace(/\bwon't/gi, "will not")
    .replace(/\b(do|does|must|should|is|are)nt\b/gi, "$1 not")
    .replace(/n'ts?\b/gi, " not")
    .replace(/\b(it|that|there)'s\b/gi, "$1 is")
    .replace(/'re\b/gi, " are")
    .replace(/'ll\b/gi, " will")
    .replace(/'(?:s|d|ve|m)\b/gi, "")
    .replace(/(\d),(?=\d{3}\b)/g, "$1")
    .replace(/(\d)(k|am|pm|[kmg]b)\b/gi, "$1 $2")
    .replace(/(\d):00\b/g, "$1")
    .replace(/\bw\/o\b/gi, "without")
    .replace(/<=?|≤/g, " under ")
    .replace(/(?<![-=])>=?|≥/g, " over ")
    .replace(/[.*/~_@]{8,}|\S{200,}/g, (run) => run.slice(0, 7));
}

/** Adds a number, or folds the word into the one before it: "twenty five", "5 k". */
function addNumber(words: Word[], text: string): boolean {
  const last = words.at(-1);
  const multiplier = MULTIPLIERS.get(text);
  const value = /^\d{1,15}(?:\.\d+)?$/.test(text) ? Number(text) : NUMBERS.get(text);
  if (last?.kind === "number" && (multiplier !== undefined || (NUMBERS.has(text) && /[a-z]$/.test(last.text)))) {
    last.key = last.stem = String(multiplier ? Number(last.key) * multiplier : Number(last.key) + (value ?? 0));
    last.text += ` ${text}`;
    return true;
  }
  const number = value ?? (text === "k" ? undefined : multiplier);
  if (number !== undefined) words.push({ kind: "number", key: String(number), stem: String(number), text });
  return number !== undefined;
}

function kindOf(token: string, place: number): WordKind {
  if (token.startsWith("[")) return "pronoun";
  if (token === ":") return "colon";
  if (/^[,()]$/.test(token)) return "comma";
  if (/^(?:[;—–]|\s-\s)$/.test(token)) return "stop";
  return /[\d./_@]/.test(token) || (place > 0 && /^\p{Lu}\p{Ll}/u.test(token)) ? "name" : "term";
}

/** A crude stem. It only has to give the forms of one word the same result. */
function stemOf(token: string): string {
  const word = token.replace(/^\.\/|\/\**$/g, "");
  if (word.length < 4 || /[^a-z]/.test(word)) return word;
  if (/^us(?:es|ed|ing)$/.test(word)) return "use";
  if (/^(?:note[sd]?|noting)$/.test(word)) return "note";
  if (
    /^(?:nothing|anything|everything|during|pending|being|none|does|here|this|mine|tops|news|past|goes)$/.test(word)
  ) {
    return word;
  }
  return word
    .replace(/iz(?=e|ing|ation)/, "is")
    .replace(/ie[sd]$/, "y")
    .replace(/(?<![su])s$/, "")
    .replace(/(?<=.{3})(?:ing|(?<!e)ed)$/, "")
    .replace(/(?<=.{3})e$/, "")
    .replace(/(?<=.{2})([^aeiou])\1$/, "$1");
}

function phraseTable(): { meanings: Map<string, Pick<Word, "kind" | "key">>; lengths: Map<string, number> } {
  const meanings = new Map<string, Pick<Word, "kind" | "key">>();
  const lengths = new Map<string, number>();
  const add = (phrases: string, kind: WordKind, key?: string): void => {
    for (const phrase of phrases.split(",")) {
      const stems = phrase.trim().split(/\s+/).map(stemOf);
      const [first = ""] = stems;
      meanings.set(stems.join(" "), { kind, key: key ?? first });
      lengths.set(first, Math.min(LONGEST_PHRASE, Math.max(lengths.get(first) ?? 1, stems.length)));
    }
  };
  add(NARROWING, "narrowing");
  for (const [key, phrases] of Object.entries(THINGS)) add(phrases, "thing", key);
  for (const [key, phrases] of Object.entries(PARTIES)) add(phrases, "party", key);
  for (const [key, phrases] of Object.entries(ACTIONS)) add(phrases, "action", key);
  for (const [cue, phrases] of Object.entries(CUES)) add(phrases, cue as Cue, cue);
  return { meanings, lengths };
}
