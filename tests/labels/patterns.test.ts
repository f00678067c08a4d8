import fc from "fast-check";
import { RE2JS } from "re2js";
import { expect, it } from "vitest";
import { compileLabels } from "../../lib/extract/labels/matcher.ts";

const spans = (pattern, text) =>
  compileLabels([{ name: "p", patterns: [pattern] }])
    .find(text)
    .map(({ start, end }) => [start, end]);

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(
      "a",
      "b",
      "ab",
      ".",
      "[ab]",
      "[^a]",
      "\\b",
      "\\B",
      "^",
      "$",
      "(?m:^)",
      "(?m:$)",
      "(?s:.)",
      "(?i:B)",
      "😀",
    ),
    fc.tuple(tie("expression"), tie("expression")).map(([left, right]) => left + right),
    fc.tuple(tie("expression"), tie("expression")).map(([left, right]) => `(${left}|${right})`),
    fc
      .tuple(tie("expression"), fc.constantFrom("*", "+", "?", "*?", "+?", "{2,3}"))
      .map(([inner, times]) => `(?:${inner})${times}`),
  ),
}));

it("finds what re2js finds", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "a", "b", " ", "\n", "😀"), maxLength: 14 });
  fc.assert(
    fc.property(expression, texts, (pattern, text) => {
      const expected = [];
      for (const matcher = RE2JS.compile(pattern).matcher(text); matcher.find();) {
        if (matcher.end() > matcher.start()) expected.push([matcher.start(), matcher.end()]);
      }
      expect(spans(pattern, text)).toEqual(expected);
    }),
    { numRuns: 4000 },
  );
});

it("finds a match of any length whole", () => {
  const text = `x BEGIN${"\nline".repeat(40_000)}END y`;
  expect(spans("(?s)BEGIN.*?END", text)).toEqual([[2, text.length - 2]]);
});

it("works and pauses in proportion to the text where restarting would be quadratic", () => {
  const matcher = compileLabels([{ name: "p", patterns: ["a*b|a"] }]);
  const pauses = (length) => [...matcher.scan("a".repeat(length))].length;
  expect(pauses(20_000)).toBeGreaterThan(5);
  expect(pauses(200_000)).toBeLessThan(12 * pauses(20_000));
});

it("refuses a broken pattern without quoting it", () => {
  expect(() => compileLabels([{ name: "key", patterns: ["hunter2("] }])).toThrow(
    "A pattern of the label key is not valid RE2.",
  );
});
