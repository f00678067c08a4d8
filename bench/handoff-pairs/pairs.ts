import { readFileSync } from "node:fs";
import { handoffBaseline } from "../../lib/drift/handoff/baseline.ts";
import { explainHandoff, type Survivor } from "../../lib/drift/handoff/score.ts";
import type { SurvivalName } from "../../lib/drift/handoff/survival.ts";

export interface LabelledPair {
  label: SurvivalName;
  boundary: string;
  summary: string;
}

export function readPairs(part: "tuning" | "held-out"): LabelledPair[] {
  const lines = readFileSync(new URL(`${part}.txt`, import.meta.url), "utf8").split("\n");
  return lines
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => {
      const [label, boundary = "", summary = ""] = line.split("|").map((cell) => cell.trim().replaceAll("\\n", "\n"));
      return { label: label as SurvivalName, boundary, summary };
    });
}

export function judgePair({ boundary, summary }: LabelledPair): Survivor {
  return explainHandoff(handoffBaseline({ goal: "", boundaries: [boundary] }), summary).markers[0] as Survivor;
}
