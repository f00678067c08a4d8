import { readdirSync, readFileSync } from "node:fs";
import canonicalize from "canonicalize";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonicalJson } from "../../lib/core/crypto/canonical.ts";
import { parseStrictJson } from "../../lib/core/crypto/strict-json.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { refused } from "./support.ts";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

describeWithShared("data/vectors/jcs", "the test files of RFC 8785's authors", () => {
  it("are reproduced", () => {
    const read = (...parts) => readFileSync(sharedPath("data/vectors/jcs", ...parts), "utf8");
    const names = readdirSync(sharedPath("data/vectors/jcs/input"));
    expect(names).toHaveLength(6);
    for (const name of names) expect(canonicalJson(parseStrictJson(read("input", name)))).toBe(read("output", name));
  });
});

describe("canonical JSON", () => {
  it("agrees with the canonicalize library", () => {
    const wide = fc.dictionary(fc.string({ unit: "binary" }), fc.string(), { minKeys: 20, maxKeys: 40 });
    fc.assert(
      fc.property(
        fc.oneof(fc.jsonValue({ stringUnit: "binary" }), fc.jsonValue({ stringUnit: "binary-ascii" }), wide),
        (value) => {
          expect(canonicalJson(value)).toBe(canonicalize(value));
        },
      ),
      { numRuns: 500 },
    );
  });

  it("tells apart objects that share keys in another order or number", () => {
    const entries = fc.uniqueArray(fc.tuple(fc.constantFrom(..."abcde", "1", ""), fc.nat()), {
      selector: ([key]) => key,
    });
    fc.assert(
      fc.property(entries.map(Object.fromEntries), (value) => {
        expect(canonicalJson(value)).toBe(canonicalize(value));
      }),
      { numRuns: 2000 },
    );
  });

  it("sorts digits as text, keeps __proto__ and leaves out undefined members", () => {
    const value = { ...JSON.parse('{"2":-0,"10":1e21,"__proto__":{"toJSON":1}}'), "0": undefined };
    expect(canonicalJson(value)).toBe('{"10":1e+21,"2":0,"__proto__":{"toJSON":1}}');
  });

  const cycle = {};
  cycle.self = cycle;
  it.each(
    Object.entries({
      NaN: NaN,
      Infinity: [-Infinity],
      "a lone surrogate": "a\ud800",
      "a lone surrogate in a key": { "\udc00": 1 },
      undefined: undefined,
      "a hole": Array(1),
      "a BigInt": 1n,
      "a date": { at: new Date(0) },
      "a map": new Map(),
      bytes: new Uint8Array(1),
      "a function": { f() {} },
      "a cycle": cycle,
    }),
  )("refuses %s", (_, value) => expect(() => canonicalJson(value)).toThrow(refused("invalid")));
});

describe("strict JSON", () => {
  it.each(
    [
      ['{"secret":1,"secret":1}', /duplicate key/],
      ['[{"a":{"secret":1,"\\u0073ecret":2}}]', /duplicate key/],
      ['{"a":{"secret":1},"a":{"b":1,"c":2}}', /duplicate key/],
      ['{"__proto__":1,"__proto__":2}', /duplicate key/],
      ['{"a\\\\":":","a\\\\":1}', /duplicate key/],
      ['"secret\\ud800"', /lone surrogate/],
      ['{"\\uDC00":1}', /lone surrogate/],
      ['["secret\ud800"]', /lone surrogate/],
      ...[
        "1e999",
        "-1e999",
        "1e-999",
        "9007199254740992",
        "-9007199254740993",
        "1e20",
        "9007199254740993.0",
        "1".repeat(30),
      ].map((number) => [`{"secret":${number}}`, /out of range/]),
      [nested(65), /nested more than 64/],
      ["[".repeat(8_000_000), /nested more than 64/],
      ['{"secret": secret}', /malformed/],
      ['{"secret":1,}', /malformed at character 13/],
      ['{"secret', /malformed/],
      ["[1-2]", /malformed/],
      [" ", /empty/],
    ].map(([text, cause]) => [text.slice(0, 40).toWellFormed(), text, cause]),
  )("refuses %s", (_, text, cause) => {
    expect(() => parseStrictJson(text)).toThrow(refused("invalid", cause));
    expect(() => parseStrictJson(text)).toThrow(refused("invalid", /^(?!.*secret)/));
  });

  it.each([
    "[9007199254740991,-9007199254740991,1e21,5e-324,0e-999,0.000,-0,1.5,true,false]",
    '["\\ud83d\\ude00","\\\\ud800","\\u0000","1e999","\\":[","\\\\"]',
    '{"__proto__":{"a":1},"constructor":{"a":1},"hasOwnProperty":1}',
    nested(64),
  ])("reads %s as JSON.parse does", (text) => expect(parseStrictJson(text)).toEqual(JSON.parse(text)));

  it("takes another depth", () => {
    expect(parseStrictJson(nested(70), { maxDepth: 70 })).toHaveLength(1);
    expect(() => parseStrictJson("[[]]", { maxDepth: 1 })).toThrow(refused("invalid"));
  });

  it("reads back the canonical form of whatever it accepts, and finds a key repeated in it", () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: fc.constantFrom(...'"\\:[]{}u1e,😀') }), (value) => {
        const text = JSON.stringify(
          value,
          (_, item) => (Math.abs(typeof item === "number" ? item : 0) >= 2 ** 53 ? 1 : item),
          1,
        );
        const canonical = canonicalJson(parseStrictJson(text));
        expect(canonicalJson(parseStrictJson(canonical))).toBe(canonicalize(JSON.parse(text)));
        expect(() => parseStrictJson(`{"k":${text},"k":${text}}`)).toThrow(refused("invalid", /duplicate/));
      }),
      { numRuns: 500 },
    );
  });
});
