import fc from "fast-check";
import { expect, it } from "vitest";
import { csvRow } from "../../lib/services/evidence/export-csv.ts";
import { parseCsv } from "./support.ts";

it.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-rf", "'-rf"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["＝1", "'＝1"],
  ["\tx", "'\tx"],
  ["\r=1", "'\r'=1"],
  ["  =1", "'  =1"],
  ["\ufeff=1", "'\ufeff=1"],
  ['a";=1', `a";'=1`],
  ['a,"=1', `a,'"=1`],
  ["a\n- b", "a\n'- b"],
  ["\u0000=1\u001b[2J", "\\u0000=1\\u001b[2J"],
  ['rm -rf a, "b" = ü', 'rm -rf a, "b" = ü'],
])("writes %j so that it reads as %j", (text, read) => {
  expect(parseCsv(`${csvRow([text, 7, undefined, ["a", "b"]])}\n`)).toEqual([[read, "7", "", "a b"]]);
});

it("starts no cell with a formula, whichever separator a spreadsheet is set to", () => {
  const text = fc.string({ unit: fc.constantFrom(...`=+-@＝＋－＠,;\t\r\n"' a\u200b`) });
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (cells) => {
      const row = csvRow(cells);
      expect(parseCsv(`${row}\n`).map(({ length }) => length)).toEqual([cells.length]);
      expect(row.split(/[,;\t\r\n]/).filter((piece) => /^[" \u200b]*[=+\-@＝＋－＠]/.test(piece))).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});
