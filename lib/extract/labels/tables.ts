import type { Pace, Work } from "./pace.ts";

export interface Place {
  start: number;
  end: number;
}

/** Parts the items of an inner list where JSON is flattened to text, so that rows can be told from cells. */
export const CELL_BREAK = "\n\t\n";

const QUOTED = String.raw`"[^"\n]{0,256}"`;
const LINES = String.raw`(?<table>\n[ \r]{0,64}\n)|(?<row>\n)`;
/** Each way to write a table: what ends it, what starts a row, what starts a cell, and quotes that hide all three. */
const FORMATS = [
  { needs: "\n", source: LINES },
  { needs: ",", source: String.raw`${LINES}|(?<cell>,)|${QUOTED}` },
  { needs: ";", source: String.raw`${LINES}|(?<cell>;)|${QUOTED}` },
  { needs: "|", source: String.raw`${LINES}|(?<cell>\|)` },
  { needs: "\t", source: String.raw`${LINES}|(?<cell>\t)` },
  { needs: "  ", source: String.raw`${LINES}|(?<cell>(?<=\S) {2,})` },
  { needs: "</t", source: String.raw`(?<table></table>)|(?<row><tr\b)|(?<cell><t[dh]\b[^<>]{0,256}>)` },
  { needs: ",", source: String.raw`(?<row>[[(])|(?<cell>,)|${QUOTED}|'[^'\n]{0,256}'` },
  { needs: CELL_BREAK, source: String.raw`(?<cell>\n\t(?=\n))|(?<row>\n\n(?!\t))` },
].map(({ needs, source }) => ({ needs, pattern: new RegExp(source, "g") }));
const LONGEST_TRIM = 80;

/** Finds the values that fill a cell below one of the headings. Both lists are in order. */
export function* inColumns(
  text: string,
  headings: Place[],
  values: Place[],
  found: (value: Place) => void,
  pace: Pace,
): Work {
  if (headings.length === 0 || values.length === 0) return;
  for (const { needs, pattern } of FORMATS) {
    if (!text.includes(needs)) continue;
    // With no cells, this is a list under a heading, and each must have its line to itself.
    const isList = pattern.source === LINES;
    const columns = new Set<number>();
    let [column, start, heading, value] = [0, 0, 0, 0];
    let inThisRow: number[] = [];
    for (let at = 0; value < values.length;) {
      // Another scan may have used the pattern during a pause.
      pattern.lastIndex = at;
      const mark = pattern.exec(text);
      const end = mark?.index ?? text.length;
      if (pace.spend(end - at + 16)) yield;
      at = end + (mark?.[0].length ?? 0);
      const { table, row, cell } = mark?.groups ?? {};
      if (mark !== null && (table ?? row ?? cell) === undefined) continue;
      for (; heading < headings.length && headings[heading]!.start < end; heading++) {
        const place = headings[heading]!;
        if (endsCell(text, place, end) && (!isList || startsCell(text, place, start))) inThisRow.push(column);
      }
      for (; value < values.length && values[value]!.start < end; value++) {
        const place = values[value]!;
        if (columns.has(column) && startsCell(text, place, start) && (!isList || endsCell(text, place, end)))
          found(place);
      }
      start = at;
      if (cell !== undefined) column++;
      else {
        if (column > 0 || isList) for (const one of inThisRow) columns.add(one);
        if (table !== undefined) columns.clear();
        [column, inThisRow] = [0, []];
      }
    }
  }
}

/** Nothing follows it in its cell but punctuation, a tag, a note in brackets, or the word before the rows. */
function endsCell(text: string, { end }: Place, cellEnd: number): boolean {
  if (cellEnd - end > LONGEST_TRIM) return false;
  return !/[\p{L}\d]/u.test(text.slice(end, cellEnd).replace(/<[^<>]*>|\([^()]*\)|[\])].*/gs, ""));
}

function startsCell(text: string, { start, end }: Place, cellStart: number): boolean {
  if (start - cellStart > LONGEST_TRIM || /^ ?[\p{L}%]|^[.)] \w/u.test(text.slice(end, end + 3))) return false;
  return !/[\p{L}\d$€£¥#]/u.test(text.slice(cellStart, start).replace(/<[^<>]*>/g, ""));
}
