import { join } from "node:path";
import { expect, it } from "vitest";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { parsePolicyText } from "../../lib/authoring/yaml/load.ts";
import { runCli } from "../support/cli.ts";

const withProjects = (projects) => ({
  rules: { rates: { forbid: { write: ["rates.py"] }, ...(projects && { projects }) } },
});

it("binds by the task's project", () => {
  const { status, stdout } = runCli(["check", join(import.meta.dirname, "projects.yaml")]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining("17 expectations met") });
});

it.each([
  [undefined, ["acme/shop"], ["widens"]],
  [["acme/shop"], ["acme/*"], ["narrows"]],
  [["acme/shop"], ["acme/docs"], ["narrows", "widens"]],
])("says what a change of projects from %j to %j means", (before, after, directions) => {
  const { changes } = describeChange(withProjects(before), withProjects(after));
  expect(changes.map(({ direction }) => direction).sort()).toEqual(directions);
});

it.each([
  [{ projects: [], forbid: "true" }, "apply nowhere"],
  [{ projects: ["https://github.com/acme/shop"], forbid: "true" }, "like github.com/acme/shop"],
  [{ projects: ["git@github.com:acme/shop"], forbid: "true" }, "like github.com/acme/shop"],
  [{ projects: ["github.com/acme/shop.git"], forbid: "true" }, "like github.com/acme/shop"],
  [{ forbid: 'project == "github.com/acme/*"' }, "no wildcards"],
])("refuses %j, which could never fire", (rule, words) => {
  const text = JSON.stringify({ rules: { rates: { text: "No.", ...rule } } });
  expect(() => parsePolicyText(text, { file: "policy.yaml" })).toThrow(words);
});
