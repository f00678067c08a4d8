// The upgrade needs no vote because, for the same policy and recorded effect, semantics 2 is no looser than 1.
import fc from "fast-check";
import { expect, it } from "vitest";
import { emptyTrajectory } from "../../lib/core/transitions/trajectory.ts";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { applyStep } from "../../lib/core/checks/apply-step.ts";
import { decide } from "../../lib/core/checks/decide.ts";
import { compileRules } from "../../lib/core/policy/rules.ts";
import { VERDICTS } from "../../lib/core/records/decision.ts";
import { holds, oneOf } from "../policy/seeded.ts";
import { CAST, governanceUnder } from "./support.ts";

const TIME = "2030-01-01T00:00:00.000Z";
const AGENTS = ["coder", "oncall", "coder.aide", "oncall-2", "deep"];
const BASE = new MemoryGate(CAST).governance;

/** With a long `text`, it spends a rule's whole budget in little time. */
const COSTLY = 'args.ids.exists(id, args.text.split("") == [])';
const OF_NAMES = ['agent == "coder"', 'agent.startsWith("oncall")', 'role == "dev"', 'role == ""', "depth > 1"];
const OF_EFFECTS = [
  'touches(effect.call, "pay")',
  'inside(effect.write, "docs/**")',
  "args.amount > 500",
  "has(args.amount)",
  'args.kind == "a"',
  "true",
];
const OF_LISTS = ["7 in args.ids", "args.ids == [7, 1]", 'args.amount in [900, "900"]', "args.ids in [[1], [7, 1]]"];
const OF_STRINGS = [
  'args.name.trim() == "prod"',
  'args.name.indexOf("d") == 4',
  'args.name.substring(size(args.name) - 1) == "d"',
  'size(args.name.split("")) == 5',
  'args.name < "\\uffff"',
  "int(args.name) == 3",
];
/** JavaScript and CEL read these differently. */
const ODD_NAMES = ["prod\u0085", "prod\ufeff", "😀prod", "0b11"];

const condition = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3, depthSize: "medium" },
    oneOf(...OF_NAMES, ...OF_EFFECTS, ...OF_LISTS, ...OF_STRINGS, COSTLY),
    fc.tuple(tie("any"), oneOf("&&", "||"), tie("any")).map((parts) => `(${parts.join(" ")})`),
    tie("any").map((inner) => `!(${inner})`),
    fc.tuple(oneOf(...OF_LISTS), tie("any")).map(([test, rest]) => `((${test} ? false : ${COSTLY}) && ${rest})`),
  ),
})).any;

const options = fc.record(
  {
    kind: oneOf("mandatory", "defeasible", "defeasible", "escalation"),
    priority: oneOf(0, 1, 2),
    agents: oneOf(["coder"], ["oncall*"], ["*.aide", "deep"]),
    until: oneOf("2020-01-01", "2040-01-01", "2040-01-01"),
  },
  { requiredKeys: ["kind", "priority"] },
);
const needs = oneOf(
  "cited.ok",
  "cited.agent != agent",
  'cited.agent.startsWith("oncall")',
  'touches(cited.run, "pytest")',
  "!(7 in args.ids)",
);
const ruleOf = (...forms) =>
  fc.tuple(oneOf(...forms), condition, needs, options).map(([form, source, needed, rest]) => ({
    ...rest,
    [form]: source,
    ...(form === "when" && { needs: needed }),
  }));
const tableOf = (rule, maxKeys) => fc.dictionary(oneOf("a", "b", "c"), rule, { maxKeys });

const recorded = fc.record({
  agent: oneOf(...AGENTS),
  source: oneOf("gate", "gate", "events", "spans"),
  evidence: fc.subarray(
    AGENTS.map((agent) => `result-${agent}`),
    { maxLength: 2 },
  ),
  effect: fc.record(
    {
      type: oneOf("tool"),
      call: oneOf(["pay"], ["*"], ["mail"]),
      write: oneOf(["docs/a"], ["docs/*"], ["src/a"]),
      masked: fc.subarray(["a", "b", "task/a"], { maxLength: 1 }),
      args: fc.record({
        amount: oneOf(5, 900, 900, "900", "[masked:sum]"),
        ids: oneOf([1], [7, 1], ["7", 1], [1, null]),
        kind: oneOf("a", "b"),
        name: fc.oneof(oneOf("prod", " prod", "3"), oneOf(...ODD_NAMES)),
        text: oneOf("ab", "ab", "a".repeat(5_000_000)),
      }),
    },
    { requiredKeys: ["type", "call", "args"] },
  ),
});

/** `coder` has the task, and each other agent a grant. Each has a result, and one's program was masked. */
function trajectoryWith(rules) {
  const trajectory = emptyTrajectory("t");
  const add = (id, agent, effect, terms, under) =>
    applyStep(trajectory, {
      id,
      agent,
      effect,
      terms,
      under,
      index: 1,
      time: TIME,
      source: "gate",
      verdict: "admit",
      failed: [],
      enforced: true,
    });
  add("coder", "coder", { type: "task" }, { rules });
  for (const [to, from] of [
    ["oncall", "coder"],
    ["coder.aide", "coder"],
    ["oncall-2", "coder"],
    ["deep", "oncall"],
  ]) {
    add(to, from, { type: "delegate" }, { to }, from);
  }
  for (const agent of AGENTS) {
    const ran = agent === "deep" ? { run: ["*"], maskedVerbs: ["run"] } : { run: ["pytest"] };
    add(`run-${agent}`, agent, { type: "shell", ...ran }, undefined, agent);
    add(`result-${agent}`, agent, { type: "result" }, { of: `run-${agent}`, ok: agent !== "oncall" }, agent);
  }
  return trajectory;
}

it("admits nothing under semantics 2 that 1 refused, unless a string function now follows CEL", () => {
  const seen = { same: 0, helpers: 0, permits: 0, evidence: 0, lists: 0, masked: 0, budgets: 0, strings: 0 };
  const rules = tableOf(ruleOf("forbid", "forbid", "permit", "permit", "when"), 3);
  const steps = fc.array(recorded, { minLength: 10, maxLength: 10 });
  holds(
    fc.property(rules, tableOf(ruleOf("forbid", "when"), 1), steps, (ofPolicy, ofTask, drawn) => {
      const governance = { ...BASE, policy: { ...CAST, rules: ofPolicy }, rules: compileRules(ofPolicy) };
      const trajectory = trajectoryWith(ofTask);
      const written = JSON.stringify([ofPolicy, ofTask]);
      const uses = (tests) => tests.some((test) => written.includes(JSON.stringify(test).slice(1, -1)));
      for (const step of drawn) {
        const facts = { ...step, id: "s", presented: 1, caller: step.source === "spans" ? "coder" : undefined };
        const judged = (inForce) =>
          decide({ inForce, trajectory, now: Date.parse(TIME), enforced: step.source === "gate" }, facts);
        const [old, next] = [1, 2].map((version) => judged(governanceUnder(version, governance)));
        const rise = VERDICTS.indexOf(next.verdict) - VERDICTS.indexOf(old.verdict);
        const { name, text } = step.effect.args;
        const isOdd = ODD_NAMES.includes(name) && uses(OF_STRINGS);
        if (rise < 0 && !isOdd) throw new Error(`${old.verdict} became ${next.verdict} for ${step.agent}.`);

        const has = ({ findings = [] }, test) => findings.some(test);
        const threw = ({ code }) => code === "rule_threw";
        if (rise === 0) seen.same += 1;
        if (rise < 0) seen.strings += 1;
        if (text.length > 2 && uses([COSTLY]) && has(old, threw)) seen.budgets += 1;
        if (rise <= 0 || isOdd) continue;
        if (has(next, ({ as }) => as !== undefined)) seen.helpers += 1;
        if (old.basis !== undefined && next.basis === undefined) seen.permits += 1;
        if (step.evidence.length > 0 && has(next, ({ code }) => code === "unmet")) seen.evidence += 1;
        if (uses(OF_LISTS) && has(next, threw)) seen.lists += 1;
        if (step.effect.masked?.length) seen.masked += 1;
      }
    }),
    6000,
  );
  // Each way in which the versions differ was met, so the claim was put to the test.
  for (const [way, count] of Object.entries(seen))
    expect(count, `${way} of ${JSON.stringify(seen)}`).toBeGreaterThan(5);
}, 120_000);
