import fc from "fast-check";
import { expect, it } from "vitest";
import { decide } from "../../lib/core/checks/decide.ts";
import { holds, oneOf } from "../policy/seeded.ts";
import { gateUnder, governanceUnder, ruled } from "./support.ts";

const EVERYWHERE = ["tool:*", "host:*", "file:**"];
const mail = (args) => ({ type: "tool", name: "mail", args });
const mails = 'touches(effect.call, "mail")';

/** The record of one action, in a task that labels `values`. */
function recordOf(version, rules, values, action, taskRules = {}) {
  const { act, record } = gateUnder(version, { rules: ruled(rules) });
  const labels = values.length > 0 ? { private: { values, allow: EVERYWHERE } } : undefined;
  act("coder", { type: "task", goal: "Work.", rules: ruled(taskRules), ...(labels && { labels }) });
  return record("coder", action);
}

const frozen = { kind: "defeasible", forbid: mails };
const ann = "ann@example.com";
const outside = { forbid: `${mails} && !args.to.endsWith("@example.com")` };
it.each([
  ["objected only to the mask", { outside }, ann, mail({ to: ann }), ["block", "admit"]],
  ["objects to both", { outside }, "bob@rival.org", mail({ to: "bob@rival.org" }), ["block", "block"]],
  [
    "objects only to the value",
    { r: { forbid: `${mails} && args.to.contains("rival")` } },
    "bob@rival.org",
    mail({ to: "bob@rival.org" }),
    ["block", "block"],
  ],
  [
    "permits only the value",
    { frozen, p: { priority: 1, permit: `${mails} && args.to.endsWith(".com")` } },
    ann,
    mail({ to: ann }),
    ["block", "admit"],
  ],
  [
    "permits only the mask",
    { frozen, p: { priority: 1, permit: `${mails} && !args.to.contains("@")` } },
    ann,
    mail({ to: ann }),
    ["block", "block"],
  ],
  [
    "threw on a masked number",
    { r: { kind: "escalation", forbid: `${mails} && args.n > 500` } },
    48213977,
    mail({ n: 48213977 }),
    ["block", "escalate"],
  ],
  [
    "throws only on the value",
    { r: { kind: "escalation", forbid: `${mails} && args.n == "0"` } },
    48213977,
    mail({ n: 48213977 }),
    ["escalate", "block"],
  ],
  [
    "touched a masked path's wildcard",
    { r: { forbid: 'touches(effect.write, "out/index")' } },
    "kowalczyk",
    { type: "file.write", path: "out/kowalczyk" },
    ["block", "admit"],
  ],
  [
    "reads an argument of a tool whose name is masked",
    { r: { forbid: 'effect.call.exists(c, c.startsWith("x")) || inside(effect.call, "?ayroll") && has(args.all)' } },
    "payroll",
    { type: "tool", name: "payroll", args: { all: true } },
    ["block", "block"],
  ],
])("judges by the real values where a rule %s", (_, rules, value, action, verdicts) => {
  const records = [1, 2].map((version) => recordOf(version, rules, [value], action));
  expect(records.map(({ verdict }) => verdict)).toEqual(verdicts);
  expect(JSON.stringify(records)).not.toContain(String(value));
  expect(records[0].effect).not.toHaveProperty("realOutcomes");
});

it("notes a task's rule apart from the policy's of the same name", () => {
  const record = recordOf(2, { outside: { forbid: mails } }, [ann], mail({ to: ann }), { outside });
  expect(record.effect).toMatchObject({ args: { to: "[masked:private]" }, realOutcomes: { "task/outside": "none" } });
  expect(record.findings).toEqual([{ check: "rules", code: "forbidden", verdict: "block", rule: "outside" }]);
});

it("keeps an argument that the policy reads, where the task's rule only asks whether it is there", () => {
  const rules = { r: { forbid: `${mails} && args.copy != null` } };
  const asking = { q: { forbid: `${mails} && !has(args.copy)` } };
  expect(recordOf(2, rules, [], mail({ copy: "all" }), asking).rules).toEqual(["r"]);
});

it("gives a step the same outcomes whatever is labelled in it", () => {
  const tests = [
    'args.to.endsWith(".com")',
    'args.to.contains("mask")',
    "args.n > 500",
    "size(args.to) > 15",
    "has(args.kowalczyk)",
    '"mail" in effect.call',
  ];
  const rule = fc
    .tuple(
      oneOf("forbid", "permit", "when"),
      oneOf("", "!"),
      oneOf(...tests),
      oneOf("mandatory", "defeasible", "escalation"),
      fc.nat(2),
    )
    .map(([form, not, test, kind, priority]) => ({
      [form]: `${mails} && ${not}(${test})`,
      kind,
      priority,
      ...(form === "when" && { needs: "cited.ok" }),
    }));
  const args = fc.record(
    { to: oneOf(ann, "bob@rival.org"), n: oneOf(7, 48213977, "48213977"), kowalczyk: oneOf(1) },
    { requiredKeys: ["to"] },
  );
  const values = fc.subarray([ann, "bob@rival.org", 48213977, "kowalczyk"], { minLength: 1 });
  const judged = ({ verdict, findings, rules, basis }) => ({ verdict, findings, rules, basis });
  let mended = 0;
  holds(
    fc.property(fc.dictionary(oneOf("a", "b", "c"), rule, { minKeys: 1 }), args, values, (rules, sent, labelled) => {
      const record = recordOf(2, rules, labelled, mail(sent));
      expect(judged(record)).toEqual(judged(recordOf(2, rules, [], mail(sent))));
      for (const value of labelled) expect(JSON.stringify(record.effect)).not.toContain(String(value));
      if (record.effect.realOutcomes) mended += 1;
    }),
    400,
  );
  expect(mended).toBeGreaterThan(50);
});

it("takes no mask's wildcard as evidence, and still takes what the rest of an entry shows", () => {
  function verdictOn(version, needs, value, command) {
    const { act } = gateUnder(version, { rules: ruled({ r: { when: mails, needs } }) });
    act("coder", { type: "task", goal: "Work.", labels: { private: { values: [value], allow: EVERYWHERE } } });
    const result = act("coder", { type: "result", of: act("coder", { type: "shell", command }).id, ok: true });
    return act("coder", mail({}), { evidence: [result.id] }).verdict;
  }
  const both = (...asked) => [1, 2].map((version) => verdictOn(version, ...asked));
  expect(both('touches(cited.run, "pytest")', "whoami", "whoami")).toEqual(["admit", "block"]);
  expect(both('touches(cited.read, "cases/**")', "kowalczyk", "cat cases/kowalczyk.md")).toEqual(["admit", "admit"]);
});

it("believes a noted outcome only under semantics 2, and only one that the rule can have", () => {
  const { gate, act, record } = gateUnder(2, { rules: ruled({ r: { forbid: mails } }) });
  act("coder", { type: "task", goal: "Work." });
  const step = record("coder", mail({}));
  const verdictUnder = (version, r) => {
    const situation = {
      inForce: governanceUnder(version, gate.governance),
      trajectory: gate.stateOf("t").trajectory,
      now: 0,
      enforced: true,
    };
    return decide(situation, { ...step, effect: { ...step.effect, realOutcomes: { r } } }).verdict;
  };
  expect([verdictUnder(1, "none"), verdictUnder(2, "none"), verdictUnder(2, "permits")]).toEqual([
    "block",
    "admit",
    "block",
  ]);
});
