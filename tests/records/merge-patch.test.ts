import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonicalJson } from "../../lib/core/crypto/canonical.ts";
import { applyMergePatch, mergePatchBetween } from "../../lib/core/records/merge-patch.ts";

describe("a merge patch", () => {
  // The cases of RFC 7386, appendix A, and keys that every object inherits.
  it.each([
    '{"a":"b"} {"a":"c"} {"a":"c"}',
    '{"a":"b"} {"b":"c"} {"a":"b","b":"c"}',
    '{"a":"b"} {"a":null} {}',
    '{"a":["b"]} {"a":"c"} {"a":"c"}',
    '{"a":{"b":"c"}} {"a":{"b":"d","c":null}} {"a":{"b":"d"}}',
    '{"a":[{"b":"c"}]} {"a":[1]} {"a":[1]}',
    '{"a":"b"} ["c"] ["c"]',
    '{"a":"foo"} null null',
    '{"e":null} {"a":1} {"a":1,"e":null}',
    '[1,2] {"a":"b","c":null} {"a":"b"}',
    '{} {"a":{"bb":{"ccc":null}}} {"a":{"bb":{}}}',
    '{} {"__proto__":{"a":1},"constructor":{"b":2}} {"__proto__":{"a":1},"constructor":{"b":2}}',
  ])("turns %s", (row) => {
    const [target, patch, result] = row.split(" ");
    const original = JSON.parse(target);
    expect(canonicalJson(applyMergePatch(original, JSON.parse(patch)))).toBe(result);
    expect(JSON.stringify(original)).toBe(target);
  });

  it("holds only what changed", () => {
    const before = { same: { list: [{ a: 1, b: 2 }] }, edited: { kept: 1, gone: 2 } };
    const after = { same: { list: [{ b: 2, a: 1 }] }, edited: { kept: 1 }, added: {} };
    expect(mergePatchBetween(before, after)).toEqual({ edited: { gone: null }, added: {} });
  });

  it("leads from any object without nulls to any other", () => {
    const { object } = fc.letrec((tie) => ({
      object: fc
        .array(fc.tuple(fc.constantFrom("a", "b", "__proto__", "constructor"), tie("value")), { maxLength: 3 })
        .map(Object.fromEntries),
      value: fc.oneof({ maxDepth: 3 }, fc.constantFrom(0, "", false, [], [null], [{}]), tie("object")),
    }));
    fc.assert(
      fc.property(object, object, (before, after) => {
        expect(canonicalJson(applyMergePatch(before, mergePatchBetween(before, after)))).toBe(canonicalJson(after));
      }),
      { numRuns: 500 },
    );
  });
});
