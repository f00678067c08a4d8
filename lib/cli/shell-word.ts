/** One word of a command line, quoted for a POSIX shell. The dashboard loads this too, for the commands that it shows. */
export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
