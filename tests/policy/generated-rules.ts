import fc from "fast-check";
import type { RuleInput } from "../../lib/core/policy/rule.ts";
import type { JsonObject } from "../../lib/core/records/json.ts";
import type { Rule } from "../../lib/core/records/policy.ts";
import { oneOf } from "./seeded.ts";

const LONG = "n".repeat(140);
export const PATHS = ["**", "a", "a/**", "a/b", "a/*", "ab/**", "**/b", "*.py", "a/x.py", "/etc/**", ".", `${LONG}/a`];
export const TOOLS = ["pay", "pay*", "pay.now", "*.now", "*", "mail", LONG];
export const HOSTS = ["a.com", "*.a.com", "X.a.com", "*", "b.org"];
export const COMMANDS = ["git", "git push", "git *", "gitk", "*"];
export const AGENTS = ["bot", "oncall"];
const LISTS = { write: PATHS, call: TOOLS, fetch: HOSTS, run: COMMANDS, labels: ["pii", "key"] };

export const some = <Item>(items: Item[]) => fc.subarray(items, { maxLength: Math.min(items.length, 2) });

const listTest = oneOf(...Object.entries(LISTS)).chain(([list, patterns]) =>
  oneOf(...patterns).chain((pattern) =>
    oneOf(
      `touches(effect.${list}, "${pattern}")`,
      `touches(effect.${list}, "${pattern}")`,
      `inside(effect.${list}, "${pattern}")`,
      `"${pattern}" in effect.${list}`,
      `size(effect.${list}) > 0`,
      `effect.${list}.exists(x, x == args.name)`,
    ),
  ),
);

export const otherTests = [
  'effect.type == "tool"',
  'effect.type in ["tool", "shell"]',
  'effect.type != "shell"',
  'agent == "bot"',
  '"ops" == role',
  "effect.uncertain",
  "depth > 0",
  "args.amount > 100",
  "args.amount >= 500",
  "args.amount > 500",
  "args.amount < 500",
  "args.amount == 500",
  'args.to.host == "a"',
  'args["to"].port > 1',
  "has(args.to)",
  "has(args.to.host)",
  '"name" in args',
  "size(args) > 2",
  "true",
];

export const condition = fc.letrec<{ any: string }>((tie) => ({
  any: fc.oneof(
    { maxDepth: 3, depthSize: "large" },
    fc.oneof(listTest, listTest, oneOf(...otherTests)),
    fc.tuple(tie("any"), oneOf("&&", "&&", "||"), tie("any")).map((parts) => `(${parts.join(" ")})`),
    fc.oneof(
      listTest,
      tie("any").map((inner) => `!(${inner})`),
    ),
  ),
})).any;

export const ruleOptions = fc.record(
  {
    kind: oneOf("mandatory" as const, "defeasible" as const, "escalation" as const),
    priority: oneOf(0, 1, 2),
    until: oneOf("2020-01-01", "2040-01-01T00:00:00Z"),
    agents: oneOf(["bot"], ["on*"], ["*"], ["*ll", "x"]),
  },
  { requiredKeys: [] },
);

export const rule: fc.Arbitrary<Rule> = fc
  .tuple(
    condition,
    oneOf("forbid", "forbid", "permit", "when"),
    oneOf("cited.ok", "cited.ok && args.amount < 500"),
    ruleOptions,
  )
  .map(([source, field, needs, options]) => ({
    text: "A rule.",
    [field]: source,
    ...(field === "when" && { needs }),
    ...options,
  }));

const args = fc.record(
  {
    amount: oneOf<(number | string)[]>(5, 200, 500, 900, "500"),
    name: oneOf("pay", "a"),
    to: oneOf<unknown[]>({ host: "a", port: 2, secret: "s" }, { port: 1 }, {}, "a", ["a"], null),
    unread: oneOf("x"),
  },
  { requiredKeys: [] },
) as fc.Arbitrary<JsonObject>;

export const input: fc.Arbitrary<RuleInput> = fc.record({
  agent: oneOf(...AGENTS),
  role: oneOf("", "ops"),
  depth: oneOf(0, 1),
  now: oneOf(Date.parse("2030-01-01")),
  cited: some([
    { ok: true, agent: "bot" },
    { ok: false, agent: "bot" },
  ]),
  effect: fc.record(
    {
      type: oneOf("tool" as const, "shell" as const, "http" as const),
      args,
      write: some(PATHS),
      call: some(TOOLS),
      fetch: some(HOSTS),
      run: some(COMMANDS),
      labels: some(LISTS.labels),
      uncertain: oneOf(["eval"]),
    },
    { requiredKeys: ["type", "args"] },
  ),
});
