import fc from "fast-check";
import { expect, it } from "vitest";
import { compileLabels } from "../../lib/extract/labels/matcher.ts";
import { complete } from "../../lib/extract/labels/pace.ts";
import { SourceIndex } from "../../lib/extract/labels/source-index.ts";

const SOURCE = Array.from(
  { length: 30 },
  (_, line) => `        if user.role == "admin": grant(token_${line * 37})`,
).join("\n");

function finder(text) {
  const sources = new SourceIndex();
  complete(sources.learn("source", text));
  return (message) => compileLabels([]).find(message, sources);
}

it("finds every run of 40 characters and none of 39", () => {
  const find = finder(SOURCE);
  for (let at = 0; at + 40 <= SOURCE.length; at++) {
    expect(find(`<${SOURCE.slice(at, at + 40)}>`)).toEqual([{ label: "source", start: 1, end: 41 }]);
    expect(find(`<${SOURCE.slice(at, at + 39)}>`)).toEqual([]);
  }
});

it("covers what a search of every run covers", () => {
  const text = fc.array(fc.constantFrom("alpha.beta", "(gamma)", "delta;", "xyz"), { minLength: 10, maxLength: 120 });
  fc.assert(
    fc.property(text, text, (first, second) => {
      const [known, message] = [first.join(""), second.join("") + first.slice(2, 12).join("")];
      const [expected, covered] = [0, 1].map(() => new Array(message.length).fill(0));
      for (let at = 0; at + 40 <= message.length; at++)
        if (known.includes(message.slice(at, at + 40))) expected.fill(1, at, at + 40);
      for (const { start, end } of finder(known)(message)) covered.fill(1, start, end);
      expect(covered).toEqual(expected);
    }),
    { numRuns: 500 },
  );
});

it.each([
  ["indented anew", (text) => text.replaceAll("\n        ", "\r\n\t")],
  ["in JSON", (text) => JSON.stringify(text)],
  ["in a URL", (text) => encodeURIComponent(text)],
  ["in a form", (text) => new URLSearchParams({ q: text }).toString()],
  ["in base64", (text) => Buffer.from(text).toString("base64")],
])("finds a copy %s", (_, encode) => {
  const copy = encode(SOURCE.slice(30, 90));
  const [{ start, end }] = finder(SOURCE)(copy);
  expect(end - start).toBeGreaterThanOrEqual(copy.length - 2);
});

it("ignores rulers and white space", () => {
  const find = finder(`code\n# ${"-".repeat(80)}\n${" ".repeat(80)}more`);
  expect(find(`# ${"-".repeat(80)}\n${" ".repeat(80)}`)).toEqual([]);
});

it("grows only with what is new", () => {
  const sources = new SourceIndex();
  for (const text of [SOURCE, SOURCE, "short"]) complete(sources.learn("source", text));
  expect(sources.size).toBe(SOURCE.length);
});
