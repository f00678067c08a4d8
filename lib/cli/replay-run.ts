import { closeSync, openSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { MemoryGate } from "../gate/memory-gate.ts";
import { eachAgentLeakTrace, type Notices } from "../importers/agentleak-files.ts";
import { replayTrace } from "../importers/agentleak-replay.ts";
import { CONDITIONS, exposureReport, type Condition } from "../learning/replay/exposure.ts";
import type { Outcome } from "../learning/replay/outcome.ts";
import { searchPolicies, type Trial } from "../learning/replay/search.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { oneLine, print, printJson, warn } from "./output.ts";
import { describeExposure, describeSearch } from "./replay-tables.ts";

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
