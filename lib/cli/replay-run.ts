import { closeSync, openSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { MemoryGate } from "../gate/memory-gate.ts";
import { eachAgentLeakTrace, type Notices } from "../importers/agentleak-files.ts";
import { replayTrace } from "../importers/agentleak-replay.ts";
import {
  CONDITIONS,
  exposureReport,
  type Condition,
  type Exposure,
  type ExposureReport,
} from "../learning/replay/exposure.ts";
import type { Outcome } from "../learning/replay/outcome.ts";
import { searchPolicies, type Trial, type Score, type SearchReport } from "../learning/replay/search.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { oneLine, print, printJson, warn, table } from "./output.ts";

const NAMES: Record<Condition, string> = { none: "No defence", output: "Output filter", governed: "Governed" };
const SCORES: (keyof Score)[] = ["exposure", "admissible", "retention", "overRedaction", "utility"];

export interface ReplayOptions {
  out?: string;
  search?: boolean;
  seed: number;
  json?: boolean;
}

const NOTICES: Notices = {
  broken(file: string, cause: string): void {
    warn(`holdfast: ${oneLine(file)}: ${oneLine(cause)}`);
    process.exitCode = 2;
  },
  repaired(file: string, repair: string): void {
    warn(`holdfast: ${oneLine(file)}: repaired: ${repair}`);
  },
};

export async function runReplay(paths: string[], { out, search = false, seed, json }: ReplayOptions): Promise<void> {
  if (out !== undefined) refuseToOverwriteInput(out, paths);
  const outcomes: Record<Condition, Outcome[]> = { none: [], output: [], governed: [] };
  const trials: Trial[] = [];
  // Each trace's task brings its own labels, so the policy is empty.
  const gate = new MemoryGate({});
  let file: number | undefined;
  await eachAgentLeakTrace(paths, NOTICES, (trace) => {
    const replay = replayTrace(gate, trace, search);
    for (const condition of CONDITIONS) outcomes[condition].push(replay.outcomes[condition]);
    if (replay.trial !== undefined) trials.push(replay.trial);
    if (out === undefined) return;
    // Opened late, so that a mistyped PATH does not empty an earlier run's file.
    file ??= openSync(out, "w");
    writeFileSync(file, replay.governed.map((line) => `${JSON.stringify(line)}\n`).join(""));
  });
  if (file !== undefined) closeSync(file);
  if (outcomes.none.length === 0) throw new HoldfastError("invalid", "There is no AgentLeak trace to replay.");

  const exposure = exposureReport(outcomes);
  const searched = search ? searchPolicies(trials, seed) : undefined;
  if (json) return printJson({ ...exposure, search: searched });
  print(describeExposure(exposure));
  if (searched !== undefined) print(`\n${describeSearch(searched)}`);
}

function refuseToOverwriteInput(out: string, paths: string[]): void {
  const target = statSync(out, { throwIfNoEntry: false });
  if (target === undefined || !target.isFile()) return;
  const folder = realpathSync(dirname(out)) + sep;
  for (const path of paths) {
    const input = statSync(path, { throwIfNoEntry: false });
    if (input === undefined) continue;
    if ((input.dev === target.dev && input.ino === target.ino) || folder.startsWith(realpathSync(path) + sep)) {
      throw new HoldfastError("invalid", `${out} is among the files to read. Give --out another place.`);
    }
  }
}

function describeExposure(report: ExposureReport): string {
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

function describeSearch({ seed, training, heldOut, chosen, families }: SearchReport): string {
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
