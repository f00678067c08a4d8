import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { OF_A_PARTIAL_BUNDLE, WITH_THE_GATE_KEY, WITHOUT_THE_KEY } from "./alteration-table.ts";
import { goldenLines, KEY } from "./forge.ts";
import { verifyIndependently } from "./independent/bundle.ts";

/** It reads parsed lines, ignores hints, and checks neither shapes, a finding's details nor an action's terms. */
const OUT_OF_ITS_REACH = [
  "a trajectory marked as ended too soon",
  "a hidden finding",
  "an invented basis",
  "an unknown member",
  "an escalation without its motion",
  "a wider grant than the content asked for",
];

it("imports nothing of Holdfast's", () => {
  const folder = join(import.meta.dirname, "independent");
  for (const file of readdirSync(folder)) expect(readFileSync(join(folder, file), "utf8")).not.toMatch(/"(\.\.|@)\//);
});

it("verifies the golden bundles, decisions and votes included, from the documented format", () => {
  expect(verifyIndependently(goldenLines(), KEY)).toBe(65);
  expect(verifyIndependently(goldenLines("trajectory.jsonl"), KEY)).toBe(48);
});

it("refuses the same alterations as Holdfast's verifier", () => {
  const passes = ([, make]) => {
    const lines = make();
    try {
      return verifyIndependently(lines, KEY) > 0;
    } catch {
      return false;
    }
  };
  const passed = [...WITHOUT_THE_KEY, ...WITH_THE_GATE_KEY, ...OF_A_PARTIAL_BUNDLE].filter(passes);
  expect(passed.map(([name]) => name)).toEqual(OUT_OF_ITS_REACH);
});
