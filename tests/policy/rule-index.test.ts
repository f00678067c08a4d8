import fc from "fast-check";
import { expect, it } from "vitest";
import { compileCondition } from "../../lib/core/policy/cel/condition.ts";
import { RuleIndex } from "../../lib/core/policy/rule-index.ts";
import { compileRule, evaluateRule } from "../../lib/core/policy/rule.ts";
import { compileRules } from "../../lib/core/policy/rules.ts";
import type { Effect } from "../../lib/core/records/effect.ts";
import { input, rule } from "./generated-rules.ts";
import { holds } from "./seeded.ts";

const tables = (maxLength: number) =>
  fc
    .array(rule, { minLength: 1, maxLength })
    .map((rules) => Object.fromEntries(rules.map((one, at) => [`r${at}`, one])));
const inputs = fc.array(input, { minLength: 12, maxLength: 12 });

it("gives the outcomes of the plain loop over every rule", () => {
  holds(
    fc.property(tables(20), inputs, (rules, steps) => {
      const indexed = compileRules(rules);
      const plain = Object.keys(rules)
        .sort()
        .map((id) => compileRule(id, rules[id]!));
      for (const step of steps) {
        const expected = plain.map((one) => [one.id, evaluateRule(one, step)]).filter(([, outcome]) => outcome);
        expect(indexed.evaluate(step).map(({ id, outcome }) => [id, outcome])).toEqual(expected);
      }
    }),
    300,
  );
});

it("gives the same outcomes from the picked arguments as from all of them", () => {
  holds(
    fc.property(tables(3), inputs, (rules, steps) => {
      const set = compileRules(rules);
      for (const step of steps) {
        const { args, ...bare } = step.effect;
        const effect = { ...bare, args: set.pickArguments(args!, bare) };
        expect(set.evaluate({ ...step, effect })).toEqual(set.evaluate(step));
      }
    }),
    500,
  );
});

it.each<[string, Effect]>([
  ['touches(effect.call, "toolN")', { type: "tool", call: ["tool123"] }],
  ['args.amount > 5 && effect.type == "tool" && "toolN" in effect.call', { type: "tool", call: ["tool123"] }],
  [
    'touches(effect.call, "save") && touches(effect.write, "dN/**")',
    { type: "tool", call: ["save"], write: ["d123/a"] },
  ],
  ['touches(effect.write, "dN/**") || touches(effect.delete, "dN/**")', { type: "shell", delete: ["d123/x/**"] }],
  ['touches(effect.fetch, "*.hN.com")', { type: "http", fetch: ["www.h123.com"] }],
  ['touches(effect.read, "**/fN.pem")', { type: "file.read", read: ["a/f123.pem"] }],
  ['touches(effect.run, "tool subN")', { type: "shell", run: ["tool sub123"] }],
])("looks at no more than a few of 1,000 rules like %s", (shape, effect) => {
  const clauses = Array.from({ length: 1000 }, (_, at) => compileCondition(shape.replaceAll("N", String(at))).clauses);
  const candidates = new RuleIndex(clauses).candidates({ effect, agent: "bot", role: "" });
  expect(candidates).toContain(123);
  expect(candidates.length).toBeLessThanOrEqual(3);
});
