/** One word or number of a plain text. `creditScore712` has three, and `O'Neil` one. */
export interface Word {
  /** In lower case. */
  text: string;
  start: number;
  end: number;
}

/** A stretch of plain text, as written and in lower case, with the same offsets. */
export interface Passage {
  written: string;
  lower: string;
}

const ASCII_WORD = /(?:Ma?c(?=[A-Z])|\b[OD]'(?=[A-Z])|\bo'(?=[a-z]{3}))?(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))|\d+/g;
const ANY_WORD =
  /(?:Ma?c(?=[A-Z])|\b[OD]'(?=[A-Z])|\bo'(?=[a-z]{3}))?(?:\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll}))|\d+|[\p{Lo}\p{M}]+/gu;
const NOT_ASCII = /[\u0080-\uffff]/;
/** With this few words to look for, searching for each is quicker than splitting the text. */
const FEW_WORDS = 48;

export function wordsOf({ written, lower }: Passage): Word[] {
  const pattern = NOT_ASCII.test(written) ? ANY_WORD : ASCII_WORD;
  const words: Word[] = [];
  pattern.lastIndex = 0;
  for (let found = pattern.exec(written); found !== null; found = pattern.exec(written)) {
    const text = lower.slice(found.index, pattern.lastIndex);
    words.push({ text: text[1] === "'" ? text[0] + text.slice(2) : text, start: found.index, end: pattern.lastIndex });
  }
  return words;
}

export function isNumber(word: Word | undefined): boolean {
  return word !== undefined && word.text[0]! <= "9";
}

export function isCapitalised({ written, lower }: Passage, { start }: Word): boolean {
  return written[start] !== lower[start];
}

/** Things filed under words. */
export class WordIndex<Item> {
  private readonly byWord = new Map<string, Item[]>();

  get isEmpty(): boolean {
    return this.byWord.size === 0;
  }

  words(): Iterable<string> {
    return this.byWord.keys();
  }

  add(word: string, item: Item): void {
    const items = this.byWord.get(word);
    if (items === undefined) this.byWord.set(word, [item]);
    else if (items.at(-1) !== item) items.push(item);
  }

  get(word: string): Item[] | undefined {
    return this.byWord.get(word);
  }

  /** False means that the text has none of the words. A word's first letter may be followed by an apostrophe. */
  mayOccurIn(lower: string): boolean {
    if (this.byWord.size > FEW_WORDS) return true;
    for (const word of this.byWord.keys()) if (lower.includes(word)) return true;
    return this.byWord.size > 0 && lower.includes("'") && /\b[od]'[a-z]{2}/.test(lower);
  }
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
