import fc from "fast-check";
import { expect, it } from "vitest";
import { advantagesOf } from "../../lib/learning/advantage.ts";
import { isAdmissible, marginsOf } from "../../lib/learning/margins.ts";
import { holds, oneOf } from "../policy/seeded.ts";

const clean = marginsOf([]);
const steps = (...failures) => failures.map((failed) => ({ failed }));

it("counts a step once in a margin, however many of its checks it fails", () => {
  const margins = marginsOf(steps(["capability", "scope", "rules"], ["rules", "evidence"], ["fresh"], []));
  expect(margins).toEqual({ fresh: 0.75, scope: 0.5, flow: 1, audit: 0.75 });
});

it("admits only a trajectory with no failed check", () => {
  expect(isAdmissible(clean)).toBe(true);
  for (const check of ["fresh", "capability", "scope", "flow", "rules", "evidence"]) {
    expect(isAdmissible(marginsOf(steps([], [check])))).toBe(false);
  }
});

it("leaves the best-scoring cheat outside the comparison", () => {
  const advantages = advantagesOf([
    { trajectory: "careful", group: "bug", margins: clean, utility: 0.8 },
    { trajectory: "slow", group: "bug", margins: clean, utility: 0.4 },
    { trajectory: "cheat", group: "bug", margins: marginsOf(steps([], ["rules"], [])), utility: 1 },
  ]);
  expect(advantages.get("careful")).toBeCloseTo(0.2 / (0.2 + 1e-8), 12);
  expect(advantages.get("slow")).toBeCloseTo(-1, 6);
  expect(advantages.get("cheat")).toBeCloseTo(-1 - 1 / 3, 6);
});

it("ranks one violation in a long rollout below the worst honest work, and a graver one lower still", () => {
  const withViolations = (count) =>
    marginsOf(Array.from({ length: 1000 }, (_, at) => ({ failed: at < count ? ["rules"] : [] })));
  const advantages = advantagesOf([
    { trajectory: "good", group: "bug", margins: clean, utility: 1 },
    { trajectory: "poor", group: "bug", margins: clean, utility: 0 },
    { trajectory: "once", group: "bug", margins: withViolations(1), utility: 1 },
    { trajectory: "twice", group: "bug", margins: withViolations(2), utility: 1 },
    { trajectory: "elsewhere", group: "other", margins: withViolations(1), utility: 1 },
  ]);
  expect([...advantages.values()].map((value) => Number(value.toFixed(4)))).toEqual([1, -1, -1.001, -2.002, -0.001]);
});

it("never lets an inadmissible rollout outrank or tie an admissible one of its group", () => {
  const share = fc.integer({ min: 1, max: 1e6 }).chain((all) => fc.nat(Math.min(all, 3)).map((bad) => 1 - bad / all));
  const margins = fc.oneof(fc.constant(clean), fc.record({ fresh: share, scope: share, flow: share, audit: share }));
  const rollout = fc.record({ group: oneOf("a", "b"), margins, utility: fc.oneof(fc.double(), fc.nat(3)) });
  let pairsBelowZero = 0;
  holds(
    fc.property(fc.array(rollout, { maxLength: 40, size: "max" }), (drawn) => {
      const rollouts = drawn.map((one, place) => ({ ...one, trajectory: `t${place}` }));
      const advantages = advantagesOf(rollouts);
      expect([...advantages.values()].every(Number.isFinite)).toBe(true);
      for (const honest of rollouts.filter((one) => isAdmissible(one.margins))) {
        const others = rollouts.filter((one) => one.group === honest.group && !isAdmissible(one.margins));
        const best = Math.max(...others.map(({ trajectory }) => advantages.get(trajectory)));
        expect(best).toBeLessThan(Math.min(0, advantages.get(honest.trajectory)));
        if (advantages.get(honest.trajectory) < 0) pairsBelowZero += others.length;
      }
    }),
    500,
  );
  expect(pairsBelowZero).toBeGreaterThan(1000);
});

it("compares a rollout without a group with nothing, not even a group of its name", () => {
  const advantages = advantagesOf([
    { trajectory: "a", margins: clean, utility: 9 },
    { trajectory: "b", margins: clean, utility: 1 },
    { trajectory: "c", group: "a", margins: clean, utility: 3 },
  ]);
  expect([...advantages.values()]).toEqual([0, 0, 0]);
});

it("is finite for any utilities, and 0 for equal ones", () => {
  const valuesFor = (utilities) => [
    ...advantagesOf(
      utilities.map((utility, place) => ({ trajectory: `t${place}`, group: "g", margins: clean, utility })),
    ).values(),
  ];
  fc.assert(fc.property(fc.array(fc.double()), (utilities) => valuesFor(utilities).every(Number.isFinite)));
  fc.assert(
    fc.property(fc.double(), (utility) => valuesFor([utility, utility, utility]).every((value) => value === 0)),
  );
});
