import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { covers, escapeGlob, normalisePath, overlaps } from "../../lib/core/policy/glob/glob.ts";
import { widerThan } from "../../lib/core/policy/scope.ts";
import { VERBS, type Verb } from "../../lib/core/records/scope.ts";
import { holds, oneOf } from "./seeded.ts";

// The slow twin: a pattern is a regular expression, and every short text is tried. No pattern names "z".
function textsUpTo(length: number, alphabet: string[]): string[] {
  return length === 0
    ? [""]
    : ["", ...textsUpTo(length - 1, alphabet).flatMap((text) => alphabet.map((first) => first + text))];
}

function expression(pattern: string, separator: string): RegExp {
  const within = separator === "" ? "." : `[^${separator}]`;
  const word = (text: string) =>
    text.replace(/\*+|\?|\./g, (sign) => ({ "?": within, "*": `${within}*`, ".": "\\." })[sign] ?? ".*");
  const segment = (text: string) => (/^\*\*+$/.test(text) ? `(${separator}${within}+)*` : separator + word(text));
  return new RegExp(`^${separator === "" ? word(pattern) : pattern.split(separator).map(segment).join("")}$`);
}

const DIALECTS: { verb: Verb; separator: string; letter: string }[] = [
  { verb: "read", separator: "/", letter: "." },
  { verb: "run", separator: " ", letter: "a" },
  { verb: "call", separator: "", letter: "b" },
];

describe.each(DIALECTS)("$verb patterns agree with brute force", ({ verb, separator, letter }) => {
  const isWellFormed = (text: string) =>
    separator === "" || text.split(separator).every((name) => !["", ".", ".."].includes(name));
  const texts = textsUpTo(verb === "read" ? 7 : 9, [...new Set(`a${letter}z${separator}`)])
    .filter(isWellFormed)
    .map((text) => separator + text)
    .concat(verb === "read" ? [""] : []);
  const pattern = fc
    .array(oneOf("a", letter, "?", "*", "**", separator, separator), { minLength: 1, maxLength: 4 })
    .map((pieces) => pieces.join(""))
    .filter((text) => text !== "" && isWellFormed(text))
    // Longer ones may differ only on texts that are too long to try.
    .filter((text) => text.replaceAll("*", "").length <= 3);
  const asPattern = (text: string) => expression(verb === "run" ? `${text} **` : text, separator);

  it("on overlap", () => {
    holds(
      fc.property(pattern, pattern, (entry, other) => {
        const [first, second] = [expression(entry, separator), asPattern(other)];
        expect(overlaps(verb, entry, other)).toBe(texts.some((text) => first.test(text) && second.test(text)));
      }),
      800,
    );
  });

  it("on containment in a union, and so on whether a scope is wider", () => {
    holds(
      fc.property(pattern, fc.array(pattern, { maxLength: 4 }), (entry, patterns) => {
        const outer = patterns.map(asPattern);
        const isContained = (inner: RegExp) =>
          texts.every((text) => !inner.test(text) || outer.some((one) => one.test(text)));
        expect(covers(verb, patterns, entry)).toBe(isContained(expression(entry, separator)));
        expect(widerThan({ [verb]: [entry] }, { [verb]: patterns }).length === 0).toBe(isContained(asPattern(entry)));
      }),
      600,
    );
  });
});

describe("any text at all", () => {
  const junk = fc.string({ unit: oneOf(..."ab*?\\/.~ [{\0\nÉ😀", "**", "..", "/"), maxLength: 14 });

  it("is a pattern that covers itself, and what is covered overlaps", () => {
    holds(
      fc.property(oneOf(...VERBS), junk, junk, (verb, entry, pattern) => {
        expect(covers(verb, [entry], entry)).toBe(true);
        if (covers(verb, [pattern], entry)) expect(overlaps(verb, entry, pattern)).toBe(true);
        if (verb !== "run") expect(overlaps(verb, entry, pattern)).toBe(overlaps(verb, pattern, entry));
      }),
      5000,
    );
  });

  it("once escaped, stands for one path, which is in the workspace only if it looks so", () => {
    holds(
      fc.property(junk, junk, (a, b) => {
        const path = normalisePath(a);
        expect(normalisePath(path)).toBe(path);
        expect(overlaps("read", escapeGlob(a), escapeGlob(b))).toBe(path === normalisePath(b));
        expect(covers("read", ["**"], escapeGlob(a))).toBe(!/^(\/|~|\.\.(\/|$))/.test(path));
      }),
      5000,
    );
  });
});
