import { copyFileSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { runCli } from "../support/cli.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";

const scenariosIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".yaml") && !name.endsWith("policy.yaml"))
    .map((name) => join(folder, name));
const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function saved(bytes) {
  const file = join(mkdtempSync(join(tmpdir(), "holdfast-check-")), "Scenario.YAML");
  writeFileSync(file, bytes);
  return file;
}

describeWithShared("faults/starter.scenario.yaml", "the starter policy", () => {
  it("gets right what the released one got wrong", () => {
    const file = saved(readFileSync(sharedPath("faults/starter.scenario.yaml")));
    copyFileSync("examples/starter.policy.yaml", join(dirname(file), "starter.policy.yaml"));
    const { status, stdout } = runCli(["check", file]);
    expect([status, stdout.match(/^ok /gm)?.length], stdout).toEqual([0, 1]);
  });
});

describeWithShared("scenarios", "the published scenarios", () => {
  it("all pass", () => {
    const files = scenariosIn(sharedPath("scenarios"));
    const { status, stdout } = runCli(["check", ...files]);
    expect(stdout.match(/^ok /gm), stdout).toHaveLength(files.length);
    expect(status).toBe(0);
  });

  it("give the rollouts their advantages", () => {
    const standings = lines(runCli(["check", "--json", sharedPath("scenarios/rollouts.yaml")]).stdout).slice(-3);
    expect(standings.map(({ trajectory, admissible, advantage }) => [trajectory, admissible, advantage])).toEqual([
      ["careful", true, expect.closeTo(1, 5)],
      ["slow", true, expect.closeTo(-1, 5)],
      ["cheat", false, expect.closeTo(-4 / 3, 5)],
    ]);
  });
});

describe("holdfast check", () => {
  const scenario = (last) => `policy:
  roles: { dev: { scope: { write: ["src/**"] } } }
  agents: { dev: { role: dev, opensTasks: true } }
steps:
  - { id: task, agent: dev, action: { type: task, goal: Café. } }
  - ${last}
`;
  const stray = (expectation) =>
    `{ id: stray, agent: dev, action: { type: file.write, path: b }, expect: ${expectation} }`;

  it.each([import.meta.dirname, join(import.meta.dirname, "../../examples/demo")])(
    "passes the scenarios in %s",
    (folder) => {
      const { status, stdout, stderr } = runCli(["check", ...scenariosIn(folder)]);
      expect(status, stdout + stderr).toBe(0);
    },
  );

  it("says what differed, and where", () => {
    const { status, stdout } = runCli(["check", saved(scenario(stray("{ verdict: admit, failed: [flow] }")))]);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /YAML:6: step stray[^]*verdict: expected admit, got block[^]*failed: expected flow, got scope/,
    );
  });

  it("reads UTF-16 with CRLF like a clean file", () => {
    const text = `\ufeff${scenario(stray("block")).replaceAll("\n", "\r\n")}`;
    expect(runCli(["check", saved(Buffer.from(text, "utf16le"))]).status).toBe(0);
  });

  it.each([
    ["a mistyped expectation", scenario(stray("blok")), /YAML:6: The field expect/],
    [
      "a mistyped rule",
      scenario("{ amend: { rules: { r: { text: No., forbid: size(effect.delet) > 0 } } } }"),
      /YAML:6: .*delet/s,
    ],
    ["a mistyped grant", scenario("{ revoke: { trajectory: main, grant: tsak } }"), /YAML:6: .*no grant tsak/],
    ["a dangling role", scenario(stray("block")).replace("role: dev", "role: ops"), /YAML:3:/],
  ])("names the line of %s, and still runs the other files", (_, text, message) => {
    const { status, stdout, stderr } = runCli(["check", saved(text), saved(scenario(stray("block")))]);
    expect([status, stderr, stdout]).toEqual([2, expect.stringMatching(message), expect.stringMatching(/^ok /)]);
  });
});
