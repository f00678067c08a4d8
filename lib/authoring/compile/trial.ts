import { stringify } from "yaml";
import { parseScenario } from "../scenarios/parse-scenario.ts";
import { runScenario } from "../scenarios/run-scenario.ts";
import type { Policy } from "../../core/records/policy.ts";
import { AGENT, type Assembly } from "./assemble.ts";
import type { Example } from "./draft.ts";

export interface Trial {
  /** The scenario's text, which has just passed unless something is in `failed`. */
  text: string;
  steps: number;
  failed: Set<Example>;
}

interface Section {
  title: string;
  examples: Example[];
}

/** Writes the scenario and runs that very text through the scenario runner, until no optional step is in the way. */
export function runTrial(
  assembly: Assembly,
  policy: Policy,
  { policyFile, testCommand }: { policyFile: string; testCommand: string },
): Trial {
  const needsEvidence = Object.values(policy.rules ?? {}).some(({ needs }) => needs !== undefined);
  const task: Example = { id: "task", action: { type: "task", goal: "Try the policy." }, expect: { verdict: "admit" } };
  let sections: Section[] = [
    { title: "Set-up", examples: [task, ...(needsEvidence ? testRuns(testCommand) : [])] },
    ...assembly.placed.map(({ text, examples }) => ({ title: text, examples })),
    { title: "The tools' arguments are checked as paths, commands and URLs.", examples: assembly.toolExamples },
  ];
  for (;;) {
    const examples = sections.flatMap((section) => section.examples);
    const text = scenarioText(sections, policyFile);
    const { outcomes } = runScenario(parseScenario(text, "scenario"), policy);
    const failed = new Set(examples.filter((_, place) => outcomes[place]?.differences.length !== 0));
    // Where either of two verdicts would do, the file keeps the one that was given, so that a change shows.
    const loose = examples.filter(
      ({ expect }, place) => Array.isArray(expect.verdict) && !failed.has(examples[place] as Example),
    );
    for (const example of loose) example.expect.verdict = outcomes[examples.indexOf(example)]?.decision.verdict;
    if (loose.length === 0 && ![...failed].some(({ optional }) => optional))
      return { text, steps: examples.length, failed };
    sections = sections.map(({ title, examples }) => ({
      title,
      examples: examples.filter((one) => !(one.optional && failed.has(one))),
    }));
  }
}

function testRuns(command: string): Example[] {
  return [false, true].flatMap((ok): Example[] => {
    const of = ok ? "second-run" : "first-run";
    const common = { expect: { verdict: "admit" as const }, optional: true };
    return [
      { id: of, action: { type: "shell", command }, ...common },
      { id: ok ? "passed" : "failed", action: { type: "result", of, ok }, ...common },
    ];
  });
}

function scenarioText(sections: readonly Section[], policyFile: string): string {
  const evidence = sections[0]?.examples.flatMap(({ id, action }) => (action.type === "result" ? [id] : [])) ?? [];
  const lineOf = ({ id, action, expect, cites }: Example): string => {
    const cited = cites && evidence.length > 0 ? { evidence } : {};
    const step = {
      id,
      agent: AGENT,
      ...cited,
      action,
      expect: Object.keys(expect).length === 1 ? (expect.verdict ?? expect) : expect,
    };
    return `  - ${stringify(step, { collectionStyle: "flow", lineWidth: 0, aliasDuplicateObjects: false }).trim()}`;
  };
  const blocks = sections
    .filter(({ examples }) => examples.length > 0)
    .map(({ title, examples }) => [`  # ${title.replace(/\p{C}/gu, " ")}`, ...examples.map(lineOf)].join("\n"));
  return `# Tests for the drafted policy; run them with holdfast check. All values are made up.\npolicy: ${JSON.stringify(policyFile)}\nsteps:\n${blocks.join("\n\n")}\n`;
}
