import fc from "fast-check";
import { expect, it } from "vitest";
import { advantagesOf } from "../../lib/learning/advantage.ts";
import { isAdmissible, marginsOf } from "../../lib/learning/margins.ts";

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
  expect(advantages.get("cheat")).toBeCloseTo(-1 / 3, 12);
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
