import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { runScenario, type ScenarioRun } from "../../authoring/scenarios/run-scenario.ts";
import { parseScenario } from "../../authoring/scenarios/parse-scenario.ts";
import { readTextFile } from "../../importers/text.ts";
import { rolloutOf, standingsOf } from "../../learning/standings.ts";
import { parsePolicyText } from "../../authoring/yaml/load.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { print, printJson, warn } from "../output.ts";

export function register(program: Command): void {
  program
    .command("check")
    .description("run scenarios through the kernel, with no server")
    .argument("<file...>", "scenario files, in YAML or JSON")
    .option("--json", "print a decision a line, then each trajectory's margins and advantage")
    .action(check);
}

async function check(files: string[], { json }: { json?: boolean }): Promise<void> {
  let status = 0;
  for (const file of files) {
    try {
      const run = await runFile(file);
      if (json) printAsJson(run);
      const hasFailed = report(file, run, json ? warn : print, { onlyFailures: json === true });
      if (hasFailed) status = Math.max(status, 1);
    } catch (error) {
      if (!isHoldfastError(error)) throw error;
      for (const line of error.message.split("\n")) warn(line);
      status = 2;
    }
  }
  process.exitCode = status;
}

async function runFile(file: string): Promise<ScenarioRun> {
  const scenario = parseScenario(await readTextFile(file), file);
  if (typeof scenario.policy !== "string") return runScenario(scenario, scenario.policy);
  const policyFile = resolve(dirname(file), scenario.policy);
  return runScenario(scenario, parsePolicyText(await readTextFile(policyFile), { file: policyFile }));
}

function printAsJson({ outcomes, trajectories }: ScenarioRun): void {
  for (const { decision } of outcomes) printJson(decision);
  for (const standing of standingsOf([...trajectories].map(([id, steps]) => rolloutOf(id, steps)))) printJson(standing);
}

function report(
  file: string,
  { outcomes }: ScenarioRun,
  say: (line: string) => void,
  options: { onlyFailures: boolean },
): boolean {
  const failures = outcomes.filter(({ differences }) => differences.length > 0);
  const expected = outcomes.filter(({ hasExpectation }) => hasExpectation).length;
  if (failures.length > 0) say(`FAIL ${file}: ${failures.length} of ${expected} expectations differ`);
  else if (!options.onlyFailures) say(`ok   ${file}: ${outcomes.length} steps, ${expected} expectations met`);
  for (const { place, step, decision, differences } of failures) {
    say(`  ${place}: step ${step.id} (${step.agent}, ${step.action.type})`);
    for (const difference of differences) say(`    ${difference}`);
    say(`    ${decision.reason}`);
  }
  return failures.length > 0;
}
