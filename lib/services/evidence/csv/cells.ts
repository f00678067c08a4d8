export type Cell = string | number | boolean | readonly string[] | undefined;

/** They could drive a terminal, reorder what is shown, or end a line for some reader. Tab, CR and LF stay. */
const UNSAFE = /(?![\t\r\n])[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/**
 * Where a formula could begin. A spreadsheet that is set to another separator ignores the quotes around a field, so a
 * cell may also start after any separator or line break inside one. Some skip spaces and quotes first.
 */
const FORMULA = /(^|[,;\t\r\n])(?=["\p{Zs}\p{Cf}]*[=+\-@＝＋－＠])/gu;

function cellOf(value: Cell): string {
  if (value === undefined) return "";
  const text = (typeof value === "object" ? value.join(" ") : String(value))
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(FORMULA, "$1'")
    .replace(/^[\t\r\n]/, "'$&");
  return typeof value === "number" || text === "" ? text : `"${text.replaceAll('"', '""')}"`;
}

/** A row of RFC 4180, in which no text can become a formula. It ends in CR, and whoever writes it adds the LF. */
export function csvRow(cells: readonly Cell[]): string {
  return `${cells.map(cellOf).join(",")}\r`;
}
