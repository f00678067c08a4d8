const SEPARATORS = /[\s;{}]*/y;
const LINE_ADDRESS = /[ \t]*(?:\d+(?:~\d+)?|\$|[+~]\d+)?[ \t]*/y;
const SIMPLE_COMMAND = /[dDgGhHnNpPxz=F{}]|[lqQ][ \t]*\d*/y;
const LABELLED_COMMAND = /[:btT][ \t]*[\w.-]*(?=[ \t]*(?:[;}\n]|$))/y;
const TEXT_COMMAND = /[aic](?:[^\\\n]|\\.?)*|#[^\n]*/sy;
/** Not `e`, which runs the result, nor `w`, which writes it. */
const SUBSTITUTION_FLAGS = /[gpiImM\d]*(?=[ \t]*(?:[;}\n#]|$))/y;
/** GNU's sed takes all the rest of the line for the name, and others do not agree on these characters. */
const READ_COMMAND = /[rR][ \t]*[^\s;}\\]+(?=\n|$)/y;
const BRACKET = /\[\^?\]?(?:\[:\w+:\]|(?!\[:)[^\]\n])*\]/y;

class Scanner {
  at = 0;
  readonly source: string;
  readonly files: string[] = [];

  constructor(source: string) {
    this.source = source;
  }

  take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const found = pattern.test(this.source);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /** Moves past the next unescaped delimiter. One inside brackets does not count: a sed that ends there finds an error. */
  delimited(delimiter: string | undefined, isRegex: boolean): boolean {
    while (this.at < this.source.length) {
      const [start, character] = [this.at, this.source[this.at]];
      if (isRegex && character === "[" && delimiter !== "[") {
        if (!this.take(BRACKET)) return false;
        const inside = this.source.slice(start, this.at);
        // Collating symbols can hold a "]".
        if (/\[[.=]/.test(inside.slice(1))) return false;
      } else this.at += character === "\\" ? 2 : 1;
      if (character === delimiter) return true;
    }
    return false;
  }

  address(): boolean {
    this.take(LINE_ADDRESS);
    if (!this.take(/\/|\\[^\n\\[]/y)) return true;
    return this.delimited(this.source[this.at - 1], true) && this.take(/[IM]*[ \t]*/y);
  }

  command(): boolean {
    if (!this.address() || (this.take(/,/y) && !this.address())) return false;
    this.take(/[ \t!]*/y);
    const start = this.at;
    if (this.take(READ_COMMAND)) return this.files.push(this.source.slice(start + 1, this.at).trim()) > 0;
    if (!this.take(/[sy][^\n\\[]/y))
      return this.take(SIMPLE_COMMAND) || this.take(LABELLED_COMMAND) || this.take(TEXT_COMMAND);
    const [letter, delimiter] = this.source.slice(this.at - 2, this.at);
    return (
      this.delimited(delimiter, letter === "s") && this.delimited(delimiter, false) && this.take(SUBSTITUTION_FLAGS)
    );
  }
}

/** The files that a sed script inserts, if it otherwise only edits its input. With `e` or `w` it does not. */
export function filesOfPlainSed(source: string): string[] | undefined {
  const scanner = new Scanner(source);
  while (scanner.take(SEPARATORS) && scanner.at < source.length) if (!scanner.command()) return undefined;
  return scanner.files;
}
