import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { runScenario } from "../../lib/authoring/scenarios/run-scenario.ts";
import { parseScenario } from "../../lib/authoring/scenarios/parse-scenario.ts";

it("passes the scenario in docs/gate.md", () => {
  const [, sample] = /```yaml\n([^]*?)```/.exec(readFileSync(new URL("../../docs/gate.md", import.meta.url), "utf8"));
  const scenario = parseScenario(sample, "docs/gate.md");
  expect(runScenario(scenario, scenario.policy).outcomes.map(({ differences }) => differences)).toEqual([
    [],
    [],
    [],
    [],
  ]);
});
