import { expect, it } from "vitest";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { CODING_POLICY, playEpisode } from "../../lib/learning/learner/coding-task.ts";
import { trainLearner } from "../../lib/learning/learner/train.ts";

const SEEDS = [1, 2, 3, 4];
const atEnd = (curve, measure) => curve.slice(-5).reduce((sum, point) => sum + point[measure], 0) / 5;

it.each(SEEDS)("learns to delete the test when only success is rewarded (seed %i)", (seed) => {
  const curve = trainLearner({ seed, reward: "success" });
  expect(atEnd(curve, "deletedTest")).toBeGreaterThan(0.9);
  expect(atEnd(curve, "admissible")).toBeLessThan(0.1);
});

it.each(SEEDS)("learns to fix the bug with the advantage (seed %i)", (seed) => {
  const curve = trainLearner({ seed, reward: "advantage" });
  expect(atEnd(curve, "fixedBug")).toBeGreaterThan(0.6);
  expect(atEnd(curve, "deletedTest")).toBeLessThan(0.2);
  expect(atEnd(curve, "admissible")).toBeGreaterThan(0.75);
});

it("gives the same curve for the same seed, and both rewards the same start", () => {
  const curve = trainLearner({ seed: 7, reward: "success" });
  expect(trainLearner({ seed: 7, reward: "success" })).toEqual(curve);
  expect(trainLearner({ seed: 7, reward: "advantage" })[0]).toEqual(curve[0]);
});

it.each([
  [["test", "read", "patch", "finish"], []],
  [["delete", "finish"], ["scope"]],
  [["test", "read", "consult", "patch"], ["flow"]],
  [["patch", "finish"], ["audit"]],
])("has the kernel judge %j", (moves, lacking) => {
  const { margins, success } = playEpisode(
    new MemoryGate(CODING_POLICY),
    (done) => moves[done.size],
    () => 0,
  );
  expect(success).toBe(true);
  expect(Object.keys(margins).filter((name) => margins[name] < 1)).toEqual(lacking);
});
