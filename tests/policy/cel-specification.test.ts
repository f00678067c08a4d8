import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileRules } from "../../lib/core/policy/rules.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { holds, oneOf } from "./seeded.ts";

function answer(forbid, args = {}, version = 2) {
  const step = { agent: "bot", role: "", depth: 0, now: 0, cited: [], semantics: semanticsNumbered(version) };
  const [{ outcome } = {}] = compileRules({ only: { forbid } }).evaluate({ ...step, effect: { type: "tool", args } });
  return outcome === "threw" ? outcome : outcome === "forbids";
}
const underBoth = (source, args) => [1, 2].map((version) => answer(source, args, version));

// The behaviours are those of tests/simple/testdata/string_ext.textproto in google/cel-spec, on texts above U+FFFF.
describe("a string function", () => {
  it.each([
    ['"😀/.env".substring(2) == "/.env"', true, false],
    ['"😀/.env".substring(2) == ".env"', false, true],
    ['"a😀b😀".substring(1, 3) == "😀b"', false, true],
    ['"😀".substring(1) == ""', false, true],
    ['"😀".substring(2) == ""', true, "threw"],
    ['"😀ab".substring(2, 1) == ""', "threw", "threw"],
    ['"ab".substring(-1) == ""', "threw", "threw"],
    ['"😀a😀a".indexOf("a") == 1', false, true],
    ['"😀a😀a".indexOf("a", 2) == 3', false, true],
    ['"😀a".indexOf("a", 2) == 2', true, "threw"],
    ['"ab".indexOf("", 2) == 2', true, true],
    ['"ab".indexOf("", 30) == 30', true, "threw"],
    ['"😀a😀a".lastIndexOf("a") == 3', false, true],
    ['"😀a😀a".lastIndexOf("a", 1) == 1', false, true],
    ['"😀".lastIndexOf("") == 1', false, true],
    ['"".lastIndexOf("a") == -1', true, true],
    ['"ab".lastIndexOf("a", -1) == -1', "threw", "threw"],
    ['"a😀".split("") == ["a", "😀"]', false, true],
    ['"😀😀😀".split("", 2) == ["😀", "😀😀"]', false, true],
    ['"a b c".split(" ", 0) == [] && "a b c".split(" ", -1) == ["a", "b", "c"] && "".split(",") == [""]', true, true],
    ['size("😀") == 1 && "😀".matches("^.$") && "\\U0001F600" == "😀"', true, true],
    ['"İÆK\\u212a".lowerAscii() == "İÆk\\u212a" && "ßıa".upperAscii() == "ßıA"', true, true],
    ['"a😀".contains("😀") && "😀a".startsWith("😀") && ["😀", "a"].join("-").endsWith("😀-a")', true, true],
    ['"\\uffff" < "😀" && "a" < "ab" && "😀" < "😁" && "a" <= "a"', false, true],
    ['int("") == 0', true, "threw"],
    ['int("0b11") == 3', true, "threw"],
    ['int("0X1F") == 31', true, "threw"],
    ['double("0x10") == 16', true, "threw"],
    ['double("1e999") > 0', true, "threw"],
    ['int("-12") == -12 && int("+7") == 7 && double("-.5e1") == -5 && double("Infinity") > 1', true, true],
  ])("gives %s as %s under semantics 1, and as %s under 2", (source, ...answers) => {
    expect(underBoth(source)).toEqual(answers);
  });

  it("trims Unicode's white space, and nothing else", () => {
    const characters = Array.from({ length: 0xffff }, (_, code) => String.fromCharCode(code)).filter((one) =>
      one.isWellFormed(),
    );
    const rules = compileRules({ only: { forbid: '(args.c + "x" + args.c).trim() == "x"' } });
    const step = { agent: "bot", role: "", depth: 0, now: 0, cited: [] };
    const trimmed = characters.filter(
      (c) => rules.evaluate({ ...step, effect: { type: "tool", args: { c } } }).length > 0,
    );
    expect(trimmed).toEqual(characters.filter((one) => /\p{White_Space}/u.test(one)));
  });

  it("counts positions as a list of code points does", () => {
    const text = (maxLength) => fc.array(oneOf("a", "é", "😀", "𝒳"), { maxLength });
    holds(
      fc.property(text(6), text(2), fc.integer({ min: -1, max: 7 }), fc.nat(7), (points, part, from, to) => {
        const args = { text: points.join(""), part: part.join(""), slice: points.slice(from, to).join("") };
        const places = [...points.keys(), points.length].filter((at) =>
          part.every((one, next) => points[at + next] === one),
        );
        const canStart = from >= 0 && from < points.length + (part.length === 0 ? 1 : 0);
        const [first = -1, last = -1] = [places.find((at) => at >= from), places.findLast((at) => at <= from)];
        expect(answer(`args.text.indexOf(args.part, ${from}) == ${first}`, args)).toBe(canStart || "threw");
        expect(answer(`args.text.lastIndexOf(args.part, ${from}) == ${last}`, args)).toBe(canStart || "threw");
        const isRange = from >= 0 && from <= to && to <= points.length;
        expect(answer(`args.text.substring(${from}, ${to}) == args.slice`, args)).toBe(isRange || "threw");
      }),
      1000,
    );
  });
});

describe("a comparison across types", () => {
  it.each([
    ["7 in args.x", ["7", 1], false, "threw"],
    ["7 in args.x", [1, null], false, "threw"],
    ["7 in args.x", [1, [7]], false, "threw"],
    ["7 in args.x", ["7", 7], true, true],
    ["7 in args.x", [1, 2.5], false, false],
    ["7 in args.x", [], false, false],
    ["args.x == [7]", ["7"], false, "threw"],
    ["args.x != [7]", ["7"], true, "threw"],
    ["args.x == [7]", ["7", 1], false, false],
    ['args.x == {"id": 7}', { id: "7" }, false, "threw"],
    ['{"id": 7} in args.x', [{ id: "7" }], false, "threw"],
    ['{"id": 7} in args.x', [{ id: 8 }, { other: "7" }], false, false],
    ["args.x in [[7], [8]]", ["7"], false, "threw"],
    ["args.x == [7, null]", [7, 1], false, false],
    ['args.x in [7, "7", -1]', 8, false, false],
    ["7 in args.x && size(args.x) > 5", ["7", 1], false, false],
  ])("gives %s on %j as %s under semantics 1, and as %s under 2", (source, x, ...answers) => {
    expect(underBoth(source, { x })).toEqual(answers);
  });

  it("does not spare a rule the work on which it ran out of steps", () => {
    const source = '(7 in args.x ? false : args.text.split("") == []) && args.kind == "a"';
    expect(underBoth(source, { x: ["7", 1], text: "a".repeat(5_000_000), kind: "b" })).toEqual(["threw", "threw"]);
  });
});
