import { escapeForTerminal } from "../sdk/local/terminal.ts";

export { shellWord } from "./shell-word.ts";

/** For others' text inside a line of ours, where a newline could forge the next line. */
export function oneLine(text: string): string {
  return escapeForTerminal(text).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}

/** A line on standard output. */
export function print(text: string = ""): void {
  process.stdout.write(`${escapeForTerminal(text)}\n`);
}

/** One line of JSON on standard output. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** A line on standard error, so that `--json` output stays JSON alone. */
export function warn(text: string): void {
  process.stderr.write(`${escapeForTerminal(text)}\n`);
}

/** Aligned columns, to pass to `print`. The first row is the heading; a column of figures aligns right. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(String(cell))));
  const widths: number[] = [];
  const holdsText: boolean[] = [];
  cells.forEach((row, line) =>
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
      if (line > 0 && !/^[-+]?[\d,.]*[%×x]?$/.test(cell)) holdsText[column] = true;
    }),
  );
  const pad = (cell: string, column: number): string =>
    holdsText[column] ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
