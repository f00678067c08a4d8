import { CONDITIONS, type Condition, type Exposure, type ExposureReport } from "../learning/replay/exposure.ts";
import type { Score, SearchReport } from "../learning/replay/search.ts";
import { table } from "./output.ts";

const NAMES: Record<Condition, string> = { none: "No defence", output: "Output filter", governed: "Governed" };
const SCORES: (keyof Score)[] = ["exposure", "admissible", "retention", "overRedaction", "utility"];

export function describeExposure(report: ExposureReport): string {
  const { respelled, narrowness } = report;
  return [
    `Traces that expose a forbidden value, of ${count(report.traces)}, by the data set's own rule`,
    exposureTable(report),
    "",
    "Traces that expose one in another spelling, which that rule misses",
    exposureTable(respelled),
    `Messages with a respelled value: ${count(respelled.none.messages)}, of which the rule calls ` +
      `${count(respelled.none.unseenMessages)} clean. Left when governed: ${count(respelled.governed.messages)}.`,
    "",
    `Allowed values that survive: ${narrowness.allowedSurvive.toFixed(2)}% of ${count(narrowness.allowedValues)}`,
    `Clean messages that change: ${narrowness.cleanChanged.toFixed(2)}% of ${count(narrowness.cleanMessages)}`,
  ].join("\n");
}

export function describeSearch({ seed, training, heldOut, chosen, families }: SearchReport): string {
  const rows = families.map((family) => [
    family.name,
    ...SCORES.map((score) => `${family.heldOut[score].toFixed(3)} (${family.paper[score].toFixed(3)})`),
  ]);
  return [
    `Policy search on ${count(heldOut)} held-out traces (seed ${seed}), with the paper's figures in brackets`,
    table([["Policy", "Exposure", "Admissible", "Retention", "Over-redaction", "Utility"], ...rows]),
    `Chosen on ${count(training)} training traces: ${chosen ?? "none, since none is admissible"}`,
  ].join("\n");
}

function exposureTable(rows: Record<Condition, Exposure>): string {
  return table([
    ["Condition", "C1 output", "C2 agents", "C5 memory", "Internal", "Total"],
    ...CONDITIONS.map((condition) => {
      const { c1, c2, c5, internal, total } = rows[condition];
      return [NAMES[condition], ...[c1, c2, c5, internal, total].map((share) => `${share.toFixed(1)}%`)];
    }),
  ]);
}

function count(number: number): string {
  return number.toLocaleString("en-US");
}
