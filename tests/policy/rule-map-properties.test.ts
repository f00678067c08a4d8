import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { sparing } from "../../lib/authoring/narrow.ts";
import { parsePolicyText, policyToYaml } from "../../lib/authoring/yaml/load.ts";
import { compileRule, evaluateRule, ruleProblems } from "../../lib/core/policy/rule.ts";
import { compileRules } from "../../lib/core/policy/rules.ts";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { mapsHold } from "../verify/independent/maps.ts";
import { holds, oneOf } from "./seeded.ts";

const some = (item, maxLength = 2) => fc.array(item, { minLength: 1, maxLength });
const rarely = (value) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, value);
const withoutGaps = (value) => JSON.parse(JSON.stringify(value));

const name = oneOf(
  "a",
  "A",
  "tests",
  ".env",
  "a.test.ts",
  "*",
  "**",
  "**",
  "*.ts",
  "*.test.*",
  ".en*",
  "t*",
  "a.t*",
  "?",
);
const path = fc
  .tuple(oneOf("", "", "", "", "/", "~/", "../"), some(name, 3))
  .map(([root, names]) => root + names.join("/"));
const command = oneOf("git", "git push", "git *", "rm", "*");
const flag = rarely(fc.boolean());
const value = oneOf(1, 5, 9, "5", true);
const comparison = oneOf(
  { above: 1 },
  { above: 5 },
  { below: 9 },
  { above: 1, below: 9 },
  { in: [5] },
  { in: [5, "5"] },
  { notIn: [1] },
  { notIn: [1, 5] },
).map((test) => ({ arg: "n", ...test }));
const filters = { named: flag, wholly: rarely(flag), measured: rarely(flag) };
const part = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      delete: some(path),
      read: rarely(some(path)),
      except: rarely(some(path)),
      sweeping: flag,
      exceptOwn: flag,
      ...filters,
    }),
  },
  fc.record({ run: some(command), except: rarely(some(command)), sweeping: flag, ...filters }),
  fc.tuple(rarely(some(oneOf("pay", "p*"))), comparison).map(([call, test]) => ({ call, ...test })),
);
const map = fc.tuple(part, rarely(rarely(part))).map(([first, second]) => withoutGaps({ ...first, with: second }));
const trigger = fc.oneof(map, some(map));
const effect = fc
  .record({
    type: oneOf("tool", "tool", "changes"),
    delete: some(path),
    read: rarely(some(path)),
    run: rarely(some(command)),
    sweepers: rarely(some(command)),
    call: rarely(some(oneOf("pay", "mail"))),
    args: fc.record({ n: fc.option(value, { nil: undefined }) }),
    isOwn: flag,
  })
  .map(({ isOwn, ...rest }) => withoutGaps({ ...rest, own: isOwn ? rest.delete.slice(0, 1) : undefined }));

const stepOf = (one) => ({ agent: "bot", role: "", depth: 0, now: 0, cited: [], effect: one });
const outcomeOf = (rule, one) => evaluateRule(compileRule("r", rule), stepOf(one));

describe("a rule map", () => {
  it("gives the outcome that the slow twin does, also through the index and on the recorded arguments", () => {
    const seen = new Set();
    holds(
      fc.property(oneOf("forbid", "permit"), trigger, some(effect, 8), (form, maps, effects) => {
        const rules = compileRules({ r: { [form]: maps } });
        for (const one of effects) {
          const expected = { true: `${form}s`, threw: "threw" }[String(mapsHold(maps, one, form === "forbid"))];
          const recorded = { ...one, args: rules.pickArguments(one.args, one) };
          expect(outcomeOf({ [form]: maps }, one)).toBe(expected);
          expect(rules.evaluate(stepOf(recorded))[0]?.outcome).toBe(expected);
          seen.add(expected);
        }
      }),
      400,
    );
    expect(seen.size).toBe(4);
  });

  it("names a path only where the slow twin says so", () => {
    holds(
      fc.property(path, path, (pattern, entry) => {
        const [forbid, one] = [
          { delete: [pattern], named: true },
          { type: "shell", delete: [entry] },
        ];
        expect(outcomeOf({ forbid }, one) === "forbids").toBe(mapsHold(forbid, one, true));
      }),
      3000,
    );
  });

  it("is never said to narrow, or to mean the same, if some step is then treated more leniently", () => {
    const STRICTNESS = { forbids: 1, threw: 2 };
    const edited = fc.tuple(
      map,
      map,
      oneOf("delete", "except", "named", "wholly", "sweeping", "exceptOwn", "above", "in", "notIn", "with"),
    );
    let narrowed = 0;
    holds(
      fc.property(edited, fc.boolean(), some(effect, 12), ([first, donor, key], isReversed, effects) => {
        const rules = [first, withoutGaps({ ...first, [key]: donor[key] })].map((forbid) => ({
          kind: "escalation",
          forbid,
        }));
        const [before, after] = isReversed ? rules.toReversed() : rules;
        fc.pre(rules.every((rule) => ruleProblems(rule).length === 0));
        const { direction } = describeChange({ rules: { r: before } }, { rules: { r: after } });
        if (direction === "narrows") narrowed += 1;
        if (direction !== "narrows" && direction !== "neutral") return;
        for (const one of effects)
          expect(STRICTNESS[outcomeOf(after, one)] ?? 0).toBeGreaterThanOrEqual(
            STRICTNESS[outcomeOf(before, one)] ?? 0,
          );
      }),
      500,
    );
    expect(narrowed).toBeGreaterThan(20);
  });

  it("comes back from YAML unchanged", () => {
    holds(
      fc.property(trigger, (forbid) => {
        const policy = { rules: { r: { forbid } } };
        fc.pre(policyProblems(policy).length === 0);
        expect(parsePolicyText(policyToYaml(policy))).toEqual(policy);
      }),
      50,
    );
  });
});

describe("sparing steps from a map", () => {
  const pay = (n) => ({ type: "tool", call: ["pay"], args: { n } });
  const remove = (entry) => ({ type: "shell", delete: [entry] });

  it.each([
    [{ arg: "n", above: 5 }, [pay(9), pay(7)], { arg: "n", above: 9 }],
    [{ arg: "n", notIn: ["a"] }, [pay("b")], { arg: "n", notIn: ["a", "b"] }],
    [{ arg: "n", in: ["a", "b"] }, [pay("b")], { arg: "n", in: ["a"] }],
    [{ arg: "n", notIn: ["a"] }, [pay("[masked:card]")], undefined],
    [{ arg: "n", above: 5 }, [pay("9")], undefined],
    [
      [{ run: ["rm"] }, { delete: ["t/**"] }],
      [remove("t/a")],
      [{ run: ["rm"] }, { delete: ["t/**"], except: ["t/a"] }],
    ],
    [{ delete: ["t/**"] }, [remove("**")], undefined],
  ])("%j, for %j", (maps, effects, expected) => {
    expect(sparing(maps, effects)).toEqual(expected);
  });
});
