/** Quoted text, an escaped character, or plain characters. Nothing in any of them is expanded. */
const PIECE = /'([^']*)'|"((?:[^"\\$`]|\\[^])*)"|\\([^])|([^\s'"\\$`]+)|(\s+)/y;

/** The words of a line that a program quoted for a shell. Undefined if a shell would expand something in it. */
export function shellWords(line: string): string[] | undefined {
  const words: string[] = [];
  let isInWord = false;
  for (let at = 0; at < line.length; at = PIECE.lastIndex) {
    PIECE.lastIndex = at;
    const piece = PIECE.exec(line);
    if (!piece) return undefined;
    const text = piece[1] ?? piece[2]?.replace(/\\([\\"$`])/g, "$1") ?? piece[3] ?? piece[4];
    if (text !== undefined) words.push(isInWord ? words.pop() + text : text);
    isInWord = text !== undefined;
  }
  return words;
}

export function quoteForShell(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
