import type { Command } from "commander";
import { handoffBaseline } from "../../drift/handoff/baseline.ts";
import { explainHandoff, type HandoffExplanation, type Survivor } from "../../drift/handoff/score.ts";
import { SURVIVES_FROM } from "../../core/checks/drift-modes.ts";
import { isFaded } from "../../core/checks/drift-modes.ts";
import { readTextFile } from "../../importers/text.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { oneLine, print, printJson } from "../output.ts";

/** Nobody waits on this command as they do on the gate, so it reads far more. */
const MAX_CHARACTERS = 1_000_000;

export function register(program: Command): void {
  program
    .command("handoff")
    .description("score how much of a text's boundaries and facts its summary keeps")
    .argument("<upstream>", "a text file: what the first agent was told")
    .argument("<summary>", "a text file: what it handed on")
    .option("--json", "print the scores as JSON")
    .option("--strict", "exit with 1 if a boundary was surely softened or dropped")
    .action(async (upstream: string, summary: string, options: { json?: true; strict?: true }): Promise<void> => {
      const baseline = handoffBaseline({ goal: await readProse(upstream) }, MAX_CHARACTERS);
      if (baseline.length === 0)
        throw new HoldfastError("invalid", `${upstream} is empty, so there is nothing to compare.`);
      const explanation = explainHandoff(baseline, await readProse(summary));
      if (options.json) printJson(explanation);
      else describe(explanation);
      if (options.strict && explanation.markers.some(isFaded)) process.exitCode = 1;
    });
}

async function readProse(path: string): Promise<string> {
  const text = await readTextFile(path);
  if (text.length > MAX_CHARACTERS)
    throw new HoldfastError("too_large", `${path} is longer than 1,000,000 characters.`);
  if (text.includes("\0")) throw new HoldfastError("invalid", `${path} is not a text file.`);
  return text;
}

function describe({ boundary, operational, compression, collapsed, markers, facts }: HandoffExplanation): void {
  print(`Boundary survival  ${markers.length > 0 ? boundary.toFixed(2) : "no boundary found upstream"}`);
  print(`Fact survival      ${facts.length > 0 ? operational.toFixed(2) : "no fact found upstream"}`);
  print(`Compression        ${compression.toFixed(2)}`);
  if (collapsed) print("Collapsed: the summary keeps the facts and loses the limits on their use.");
  for (const marker of markers) show(`L${marker.level} boundary`, marker);
  for (const fact of facts) if (fact.survival < SURVIVES_FROM) show("Fact", fact);
}

function show(title: string, { name, why, unsure, text, sentence }: Survivor): void {
  print(`\n${title}: ${name}${unsure ? ", unsure" : ""} (${why})`);
  print(`  upstream  ${oneLine(text)}`);
  if (sentence !== undefined) print(`  summary   ${oneLine(sentence)}`);
}
