import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { policySchema } from "../../lib/core/records/schemas/policy.ts";
import { DOCUMENTS } from "../../lib/server/api/routes.ts";
import { runCli } from "../support/cli.ts";
import { POLICY } from "../support/ledger.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";

const ajv = new Ajv2020({ strictRequired: false, strictTypes: false, validateFormats: false });
const fits = { policy: ajv.compile(await DOCUMENTS.policy()), scenario: ajv.compile(await DOCUMENTS.scenario()) };

/** Checks each policy and scenario under a folder, and says how many of each it found. */
function checkFiles(folder) {
  const found = { policy: 0, scenario: 0 };
  for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".yaml"))) {
    const value = parse(readFileSync(join(folder, name), "utf8"), { merge: true });
    const kind = "steps" in value ? "scenario" : "roles" in value ? "policy" : undefined;
    if (!kind) continue;
    fits[kind](value);
    expect(fits[kind].errors, name).toBeNull();
    found[kind]++;
  }
  return found;
}

const rule = (fields) => ({ rules: { one: { text: "A rule.", ...fields } } });
const manyOf = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, value]));

describe("the JSON Schemas", () => {
  it("accept every example", () => {
    const { policy, scenario } = checkFiles(resolve(import.meta.dirname, "../../examples"));
    expect(Math.min(policy, scenario)).toBeGreaterThan(0);
    expect(checkFiles(resolve(import.meta.dirname, "../kernel")).scenario).toBeGreaterThan(0);
  });

  it.each([
    ["an empty policy", {}, true],
    ["the tests' policy", POLICY, true],
    ["a table's key that is no id", { roles: { "a b": { scope: {} } } }, false],
    ["a table's bad value", { agents: { planner: { role: 1 } } }, false],
    ["a table that is a list", { roles: [] }, false],
    ["a key named __proto__", JSON.parse('{"roles":{"__proto__":{"scope":{}}}}'), false],
    ["an unknown key", { rule: {} }, false],
    ["an unknown verb", { roles: { lead: { scope: { execute: [] } } } }, false],
    ["a quorum of 0", { ratification: { quorum: 0 } }, false],
    ["a policy's label with values", { labels: { zip: { values: ["1"] } } }, false],
    ["a rule with when and needs", rule({ when: "true", needs: "true", until: "2030-01-31" }), true],
    ["a rule with no form", rule({}), false],
    ["a rule with two forms", rule({ forbid: "true", permit: "true" }), false],
    ["a rule with needs beside forbid", rule({ forbid: "true", needs: "true" }), false],
    ["a rule that lapses at no date", rule({ forbid: "true", until: "soon" }), false],
  ])("agree with the gate on %s", (_, policy, isValid) => {
    expect([fits.policy(policy), policySchema.safeParse(policy).success]).toEqual([isValid, isValid]);
  });

  it.each([
    [{ forbid: [{ delete: ["a"], named: true, with: { run: ["rm"] } }] }, true],
    [{ forbid: { arg: "n", above: 5 } }, true],
    [{ forbid: {} }, false],
    [{ forbid: { call: ["a"], above: 5 } }, false],
    [{ forbid: { call: ["a"], with: { named: true } } }, false],
    [{ forbid: "true" }, false],
  ])("agree with the gate on a rule with no text: %j", (one, isValid) => {
    const policy = { rules: { one } };
    expect([fits.policy(policy), policyProblems(policy).length === 0]).toEqual([isValid, isValid]);
  });

  const task = (fields) => ({ id: "t", agent: "a", action: { type: "task", goal: "Work.", ...fields } });
  it.each([
    ["a task with 100 rules", task({ rules: manyOf(100, { text: "No.", forbid: "true" }) }), true],
    ["a task with 101 rules", task({ rules: manyOf(101, { text: "No.", forbid: "true" }) }), false],
    ["a task with a permit", task({ rules: { one: { text: "Yes.", permit: "true" } } }), false],
    ["a task's label with values", task({ labels: { zip: { values: [1, "a"] } } }), true],
    ["a tool with no arguments", { id: "t", agent: "a", action: { type: "tool", name: "x" } }, false],
    ["an unknown verdict", { ...task(), expect: "allow" }, false],
    ["a wait that is no duration", { wait: "long" }, false],
  ])("judge a scenario with %s", (_, entry, isValid) => {
    expect(fits.scenario({ policy: "policy.yaml", steps: [entry] })).toBe(isValid);
  });

  it("check a scenario's inline policy", () => {
    expect(fits.scenario({ policy: { rule: {} }, steps: [] })).toBe(false);
  });

  it("are printed by holdfast schema", async () => {
    for (const name of Object.keys(DOCUMENTS)) {
      expect(JSON.parse(runCli(["schema", name]).stdout)).toEqual(await DOCUMENTS[name]());
    }
    expect(runCli(["schema", "steps"]).status).toBe(2);
  });
});

describeWithShared("scenarios", "the shared scenarios", () => {
  it("fit the JSON Schemas", () => expect(checkFiles(sharedPath("scenarios")).scenario).toBeGreaterThan(5));
});
