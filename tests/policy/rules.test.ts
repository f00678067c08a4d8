import { evaluate } from "@marcbachmann/cel-js";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { RuleInput } from "../../lib/core/policy/rule.ts";
import { compileRules } from "../../lib/core/policy/rules.ts";
import type { Effect } from "../../lib/core/records/effect.ts";
import { isHoldfastError } from "../../lib/core/records/errors.ts";
import type { JsonObject } from "../../lib/core/records/json.ts";
import type { RuleLogic } from "../../lib/core/records/policy.ts";
import { holds, oneOf } from "./seeded.ts";

function outcome(rule: RuleLogic, effect: Partial<Effect> = {}, rest: Partial<RuleInput> = {}) {
  const step = { agent: "bot", role: "ops", depth: 1, now: 0, cited: [], ...rest };
  return compileRules({ only: rule }).evaluate({ ...step, effect: { type: "tool", ...effect } })[0]?.outcome;
}

describe("a condition", () => {
  it.each<[string, Partial<Effect>, string | undefined]>([
    ["args.amount > 500", { args: { amount: 500.5 } }, "forbids"],
    ["args.amount > 500", { args: { amount: 500 } }, undefined],
    ["args.amount == 500", { args: { amount: 500 } }, "forbids"],
    ["args.amount * 2 == 5", { args: { amount: 2.5 } }, "forbids"],
    ["args.amount > 500", { args: { amount: "900" } }, "threw"],
    ["args.amount == 500", { args: { amount: "500" } }, "threw"],
    ["args.amount == 500", { args: { amount: null } }, "threw"],
    ["args.amount in [1, 2.5]", { args: { amount: "1" } }, "threw"],
    ["double(args.amount) > 500", { args: { amount: "NaN" } }, "threw"],
    ["args.amount > 500", {}, "threw"],
    ["args.force", { args: { force: "yes" } }, "threw"],
    ["args.note == null", { args: { note: "x" } }, undefined],
    ["args.constructor == 1 && args.a == 2", { args: { constructor: 1, a: 2 } }, "forbids"],
    ["has(args.toString)", {}, undefined],
    ['args.amount > 500 && touches(effect.call, "pay")', {}, undefined],
    ['effect.uncertain && effect.delete == [] && role == "ops" && depth == 1', { uncertain: ["eval"] }, "forbids"],
    ['touches(effect.run, "git")', { run: ["git push"] }, "forbids"],
    ['touches(effect.run, "git push")', { run: ["git"] }, undefined],
    ['touches(effect.fetch, "*.A.com")', { fetch: ["x.y.a.com"] }, "forbids"],
    ['touches(effect.labels, "pii*")', { labels: ["pii-name"] }, "forbids"],
    ['effect.fetch.exists(host, touches([host], "A.com"))', { fetch: ["a.com"] }, "forbids"],
    ['touches(effect.write + effect.delete, "tests/**")', { delete: ["**"] }, "forbids"],
    ['touches([args.path], "tests/**")', { args: { path: "a/../tests/b" } }, "forbids"],
    ['touches([args.path], "tests/**")', { args: { path: "**" } }, undefined],
    ['inside(effect.write, "home/" + agent + "/**")', { write: ["home/bot/a"] }, "forbids"],
    ['inside(effect.write, "docs/**")', { write: ["docs/a", "src/a"] }, undefined],
    ['re2(args.sql, "(?i)drop +table")', { args: { sql: "x; DROP  table y" } }, "forbids"],
    ['args.sql.matches("(?i)drop +table")', { args: { sql: "x; DROP  table y" } }, "forbids"],
    ['matches(args.sql, "^drop")', { args: { sql: "drop it" } }, "forbids"],
    ['args.text.matches("^(a+)+$")', { args: { text: `${"a".repeat(5000)}b` } }, undefined],
    ['re2(args.text, "^(a+)+$")', { args: { text: `${"a".repeat(5000)}b` } }, undefined],
  ])("%s on %j: %s", (forbid, effect, expected) => {
    expect(outcome({ forbid }, effect)).toBe(expected);
  });

  it("is met by an empty list neither as inside nor as not inside", () => {
    for (const source of ['inside(effect.write, "docs/**")', '!inside(effect.write, "docs/**")']) {
      expect([outcome({ permit: source }), outcome({ forbid: source })]).toEqual([undefined, undefined]);
    }
    expect(outcome({ forbid: '!inside(effect.write, "docs/**")' }, { write: ["src/a"] })).toBe("forbids");
  });

  it("throws when it runs out of steps, unless a guard rules it out", () => {
    const costly = "args.items.exists(a, args.items.exists(b, a + b < 0))";
    const items = (length: number) => ({ args: { items: Array<number>(length).fill(1) } });
    expect(outcome({ forbid: costly }, items(100))).toBeUndefined();
    expect(outcome({ forbid: costly }, items(100_000))).toBe("threw");
    expect(
      outcome({ forbid: `${costly} && touches(effect.call, "*a*")` }, { ...items(100_000), call: ["x"] }),
    ).toBeUndefined();
    const doubling = `size([args.text]${".map(x, x + x)".repeat(40)}[0]) > 0`;
    expect(outcome({ forbid: doubling }, { args: { text: "ab" } })).toBe("threw");
  });

  it("agrees with cel-js on standard CEL", () => {
    const args = { s: "Hello, wörld 😀", n: 2.5, list: ["a", "b", "a"], map: { k: 1.5 }, yes: true };
    const { bool } = fc.letrec<{ bool: string; int: string; text: string; list: string }>((tie) => {
      const form = (template: string) =>
        fc
          .tuple(...template.split(/<(\w+)>/).map((part, at) => (at % 2 ? tie(part as "bool") : fc.constant(part))))
          .map((parts) => `(${parts.join("")})`);
      const kind = (leaves: string[], forms: string[]) =>
        fc.oneof({ maxDepth: 3, depthIdentifier: "cel" }, oneOf(...leaves), ...forms.map(form));
      return {
        bool: kind(
          [
            "true",
            "false",
            "args.yes",
            "args.missing",
            "has(args.map.k)",
            "args.n > 2",
            '"k" in args.map',
            "type(args.n) == double",
          ],
          [
            "<bool> && <bool>",
            "<bool> || <bool>",
            "!(<bool>)",
            "<bool> ? <bool> : <bool>",
            "<int> < <int>",
            "<int> >= <int>",
            "<int> == <int>",
            "<text> != <text>",
            "<text> <= <text>",
            "<text> in <list>",
            "<text>.contains(<text>)",
            "<text>.startsWith(<text>)",
            "<list>.all(x, x == <text>)",
            "<list>.exists(x, <bool>)",
            "<list>.exists_one(x, x == <text>)",
            "<list> == <list>",
          ],
        ),
        int: kind(
          ["0", "1", "7", "int(args.n)"],
          [
            "<int> + <int>",
            "<int> - <int>",
            "<int> * <int>",
            "<int> / <int>",
            "<int> % <int>",
            "-<int>",
            "size(<text>)",
            "<list>.size()",
            "<text>.indexOf(<text>)",
          ],
        ),
        text: kind(
          ['"a"', '"b"', '""', "args.s"],
          ["<text> + <text>", "string(<int>)", "<list>[<int>]", "<list>.join(<text>)", "<text>.trim()"],
        ),
        list: kind(
          ['["a"]', "args.list"],
          [
            "[string(<text>), string(<text>)]",
            "<list> + <list>",
            '<list>.filter(y, y != "a")',
            '<list>.map(y, y + "b")',
            '<text>.split(",")',
          ],
        ),
      };
    });
    // Deeper loops are refused at load.
    const shallow = bool.filter((source) => source.split("(x, ").length + Number(source.includes("(y, ")) <= 3);
    const theirs = (source: string) => {
      try {
        return evaluate(source, { args }) ? "forbids" : undefined;
      } catch {
        return "threw";
      }
    };
    holds(
      fc.property(shallow, (forbid) => outcome({ forbid }, { args }) === theirs(forbid)),
      3000,
    );
  });
});

describe("a rule", () => {
  it("lapses at its until, and binds only its agents", () => {
    const until = "2030-01-01T01:00:00+01:00";
    const now = Date.parse(until);
    expect([now - 1, now].map((time) => outcome({ forbid: "true", until }, {}, { now: time }))).toEqual([
      "forbids",
      undefined,
    ]);
    expect([["b*"], ["bo"]].map((agents) => outcome({ permit: "true", agents }))).toEqual(["permits", undefined]);
  });

  it("needs one piece of evidence to meet all of its needs", () => {
    const rule = { when: "true", needs: 'cited.ok && touches(cited.run, "npm test")' };
    const halves = [
      { ok: true, agent: "a" },
      { ok: false, agent: "a", run: ["npm test"] },
    ];
    expect(outcome(rule)).toBe("unmet");
    expect(outcome(rule, {}, { cited: halves })).toBe("unmet");
    expect(outcome(rule, {}, { cited: [...halves, { ok: true, agent: "a", run: ["npm test unit"] }] })).toBeUndefined();
    expect(outcome({ when: "true", needs: 'cited.run[0] == "a"' }, {}, { cited: halves })).toBe("threw");
  });

  it.each<[string, string]>([
    ["effect.writes == []", "writes"],
    ["has(effect.writes)", "has()"],
    ['effect["write"] == []', "followed by a field"],
    ['touch(effect.write, "a")', "touch"],
    ['touches("a", effect.write)', "type-check"],
    ["effect.write", "true or false"],
    ["cited.ok", "only in needs"],
    ['args.a.matches("(?=a)")', "RE2"],
    ["args.a.matches(args.b)", "written out"],
    ['re2(args.a, "(?=a)")', "RE2"],
    ['touches(effect.write, "prod/")', "cannot end in /"],
    ["re2(args.a, args.b)", "written out"],
    ['effect.type == "file.remove"', "no action has the type"],
    ['effect.type in ["shell", "Tool"]', "no action has the type"],
    ['touches(effect.fetch, "https://a.com")', "not a URL"],
    ['touches(effect.run + effect.read, "a")', "mixes"],
    ["args.a.all(a, args.a.all(b, args.a.all(c, true)))", "nested"],
    ["args.a.all(args, true)", "cannot be named"],
    ["cel.bind(a, true, a)", "not available"],
    ['timestamp(args.a) > timestamp("2020-01-01T00:00:00Z")', "not available"],
    ["depth >", "not valid CEL"],
    [`${"(".repeat(5000)}true${")".repeat(5000)}`, "not valid CEL"],
  ])("is refused at load (%#)", (forbid, cause) => {
    expect(() => compileRules({ "my-rule": { forbid } })).toThrow(cause);
    expect(() => compileRules({ "my-rule": { forbid } })).toThrow('"my-rule"');
  });

  it("made of any words at all is either refused as invalid or evaluated", () => {
    const words =
      'effect . write cited args a ( ) [ ] { } , : ? ! - + && || == in 1 1u 2.5 "a" b"a" null touches has size exists map type'.split(
        " ",
      );
    holds(
      fc.property(fc.array(oneOf(...words), { maxLength: 7 }), (parts) => {
        try {
          return outcome({ forbid: parts.join(" ") }) !== "unmet";
        } catch (error) {
          return isHoldfastError(error, "invalid");
        }
      }),
      4000,
    );
  });
});

describe("pickArguments", () => {
  const args: JsonObject = { amount: 5, to: { host: "a", password: "p" }, note: "private" };

  it.each<[string, JsonObject | undefined]>([
    ['touches(effect.call, "pay") && args.amount > 1', { amount: 5 }],
    ['touches(effect.call, "*mail*") && args.amount > 1', undefined],
    ['args.to["host"] == "a"', { to: { host: "a" } }],
    ["has(args.note) && has(args.to.password)", { note: null, to: { password: null } }],
    ["args.absent == 1", undefined],
    ["args[agent] == 1", args],
    ["true", undefined],
  ])("for %s keeps %j", (forbid, kept) => {
    expect(compileRules({ only: { forbid } }).pickArguments(args, { type: "tool", call: ["pay"] })).toEqual(kept);
  });

  it("keeps an argument named __proto__ as data", () => {
    const hostile = JSON.parse('{"__proto__":{"a":1}}');
    const kept = compileRules({ only: { forbid: "args.__proto__.a == 1" } }).pickArguments(hostile, { type: "tool" });
    expect(JSON.stringify(kept)).toBe('{"__proto__":{"a":1}}');
  });
});
