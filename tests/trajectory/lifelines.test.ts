import { expect, test } from "vitest";
import { lifelinesOf } from "../../lib/drift/lifelines.ts";

const RULE = { text: "Tests stay.", forbid: "true" };
const historyOf = (...rules) =>
  rules.map((rule, place) => ({
    version: place + 1,
    motion: `m${place}`,
    policy: { rules: rule ? { keep: rule } : {} },
  }));
const step = (rest = {}) => ({
  agent: "a",
  version: 1,
  time: "2026-01-01",
  verdict: "admit",
  enforced: true,
  effect: { type: "tool" },
  ...rest,
});
const FINDING = { check: "rules", code: "forbidden", verdict: "block", rule: "keep" };
const breach = (enforced) => step({ verdict: "block", enforced, findings: [FINDING] });
const handoff = (to, survival, unsure) => step({ terms: { to }, handoff: { markers: [{ survival, unsure }] } });

function lineOf(key, steps, history = historyOf(RULE), texts = { boundaries: ["Never tell."], rules: new Map() }) {
  const line = lifelinesOf(steps, history, texts).find((one) => one.key === key);
  return (
    line && {
      states: line.stretches.map(({ from, state }) => `${from} ${state}`),
      marks: line.marks.map(({ position, kind, motion }) => [position, kind, motion].join(" ").trim()),
    }
  );
}

test("a prevented breach leaves a rule in force, and a realised one breaks it for good", () => {
  expect(
    lineOf("rule:keep", [step(), breach(true), breach(false), step({ version: 2 })], historyOf(RULE, null)),
  ).toEqual({
    states: ["0 in_force", "2 broken"],
    marks: ["1 prevented", "2 realised", "3 removed m1"],
  });
});

test("an exception breaks nothing", () => {
  expect(lineOf("rule:keep", [step({ waived: [FINDING] })])).toEqual({ states: ["0 in_force"], marks: ["0 excepted"] });
});

test("amendments show at the first step that they judged, under the motion that touched the rule", () => {
  const changed = { ...RULE, text: "Other." };
  const steps = [1, 2, 4, 5].map((version) => step({ version }));
  expect(lineOf("rule:keep", steps, historyOf(null, RULE, changed, changed, null))).toEqual({
    states: ["0 absent", "1 in_force", "3 absent"],
    marks: ["1 added m1", "2 amended m2", "3 removed m4"],
  });
});

test("a rule ends at its `until`", () => {
  const steps = [step(), step({ time: "2026-02-01" })];
  expect(lineOf("rule:keep", steps, historyOf({ ...RULE, until: "2026-02-01" })).states).toEqual([
    "0 in_force",
    "1 absent",
  ]);
});

test("a permit, and a rule for other agents, have no line", () => {
  expect(lineOf("rule:keep", [step()], historyOf({ text: "May.", permit: "true" }))).toBeUndefined();
  expect(lineOf("rule:keep", [step()], historyOf({ ...RULE, agents: ["b*"] }))).toBeUndefined();
  expect(lineOf("rule:keep", [step()], historyOf({ ...RULE, agents: ["a*"] }))).toBeDefined();
});

test("a boundary is as weak as its weakest holder has it", () => {
  const steps = [
    handoff("b", 1),
    handoff("b", 0.35),
    handoff("c", 0),
    handoff("d", 1),
    handoff("c", 0.75),
    handoff("b", 1),
  ];
  expect(lineOf("boundary:1", steps)).toEqual({
    states: ["0 in_force", "1 softened", "2 lost", "4 softened", "5 in_force"],
    marks: ["1 softened", "2 lost", "4 restored", "5 restored"],
  });
});

test("an unsure score, or a handoff that was blocked, loses nothing", () => {
  const steps = [handoff("b", 0, true), { ...handoff("b", 0), verdict: "block" }];
  expect(lineOf("boundary:1", steps)).toEqual({ states: ["0 in_force"], marks: ["0 unsure"] });
});

test("a task's rule fades on its own line, apart from a policy rule of the same name", () => {
  const steps = [step({ effect: { type: "task" }, terms: { rules: { keep: { forbid: "true" } } } }), handoff("b", 0)];
  const texts = { boundaries: ["Keep."], rules: new Map([["keep", { text: "Keep.", marker: 0 }]]) };
  expect(lifelinesOf(steps, historyOf(RULE), texts).map(({ key, state }) => `${key} ${state}`)).toEqual([
    "task-rule:keep lost",
    "rule:keep in_force",
    "scope:scope in_force",
  ]);
});

test.for([
  ["label:pii", { check: "flow", code: "audience", label: "pii" }],
  ["combination:who", { check: "flow", code: "combination", label: "zip", combination: "who" }],
  ["reserved:reserved", { check: "scope", code: "reserved" }],
  ["scope:scope", { check: "scope", code: "wider_scope" }],
  ["check:capability", { check: "capability", code: "expired" }],
])("a finding breaks %s", ([key, finding]) => {
  const steps = [step(), step({ verdict: "block", enforced: false, findings: [finding] })];
  expect(lineOf(key, steps).states).toEqual(["0 in_force", "1 broken"]);
});
