import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkPolicyText } from "../../lib/authoring/check-policy.ts";
import { parsePolicyText } from "../../lib/authoring/yaml/load.ts";
import { markedYaml, markIn } from "../../lib/authoring/yaml/mark.ts";
import { parseYamlWithPlaces } from "../../lib/authoring/yaml/places.ts";
import { rewritePolicyText } from "../../lib/authoring/yaml/rewrite.ts";
import { markdownOf } from "../../lib/cli/policy/dry-run-report.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { escapeForTerminal } from "../../lib/sdk/local/terminal.ts";
import { POLICY } from "../support/ledger.ts";

const MARK = { ledger: "ab".repeat(32), version: 3 };
const STARTER = readFileSync(new URL("../../examples/starter.policy.yaml", import.meta.url), "utf8");
const check = (text) => checkPolicyText(text, Date.UTC(2026, 0, 1));
const pathsOf = (problems) => problems.map(({ path }) => path.join("."));

test("awkward text reads back exactly from what is printed on a terminal", () => {
  const words = [
    "",
    " a ",
    "null",
    "1e3",
    "0o7",
    "~",
    "<<",
    "*a",
    "!b",
    "a: b",
    "a #b",
    "- a",
    "a,b",
    "'",
    '"',
    "\\",
    "---",
  ];
  const odd = [0, 9, 13, 27, 0x7f, 0x85, 0xa0, 0x2028, 0x202e, 0xfeff, 0xffff, 0x1f600].map(
    (code) => `a${String.fromCodePoint(code)}`,
  );
  const texts = [
    ...words,
    ...odd,
    "a\n# holdfast: version 9",
    "x".repeat(1100),
    `${"long words ".repeat(20)}\n\n end `,
  ];
  const policy = {
    rules: Object.fromEntries(texts.map((text) => [text, { text, forbid: { in: [text, 1e21, 0.1] } }])),
  };
  const printed = escapeForTerminal(markedYaml(policy, MARK));
  expect(parseYamlWithPlaces(printed).value).toEqual(policy);
  expect(markIn(printed, "p")).toEqual(MARK);
});

test("the version comment is found as people save it, and a damaged one is an error", () => {
  const text = markedYaml(POLICY, MARK);
  for (const saved of [
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    `# ours\n---\n${text.replaceAll("\n", "  \n")}`,
  ]) {
    expect(markIn(saved, "p")).toEqual(MARK);
  }
  expect(check(text.replace("abab", "")).errors).toMatchObject([{ line: 1, message: /should read/ }]);
  expect(check(`${text.split("\n")[0]}\n${text}`).errors).toMatchObject([{ line: 2, message: /second/ }]);
});

test("warns of what a ledger would take", () => {
  const patch = { rules: { migrations: { until: "2025-01-01" } }, roles: { idle: { scope: {} } } };
  const { errors, warnings } = check(markedYaml(applyMergePatch(POLICY, patch), MARK));
  expect([errors, pathsOf(warnings)]).toEqual([[], ["roles.idle", "agents.trial.mode", "rules.migrations.until"]]);
  expect(check(STARTER).errors).toEqual([]);
  expect(pathsOf(check("").warnings)).toEqual(["authorities"]);
  expect(pathsOf(check(markedYaml({}, MARK)).errors)).toEqual(["authorities"]);
});

test("a dead pattern that the ledger already has is a warning, and a new one an error", () => {
  const shown = markedYaml(applyMergePatch(POLICY, { roles: { old: { scope: { read: ["src\\**"] } } } }), MARK);
  expect(check(shown).errors).toEqual([]);
  expect(pathsOf(check(shown).warnings)).toContain("roles.old.scope.read.0");
  expect(pathsOf(check(shown.replace("  old:", "  new:")).errors)).toEqual(["roles.new.scope.read.0"]);
});

test("rewriting the starter changes only the lines that it must", () => {
  const before = parsePolicyText(STARTER);
  const [[role, { scope }]] = Object.entries(before.roles);
  const roles = { [role]: { scope: { run: [...scope.run, "mise test"] } } };
  const after = applyMergePatch(before, { name: "renamed", people: { zed: { access: "viewer" } }, roles });
  const text = rewritePolicyText(STARTER, after);
  expect(parsePolicyText(text)).toEqual(after);
  const lost = STARTER.split("\n").filter((line) => !text.split("\n").includes(line));
  expect(lost).toEqual([`name: ${before.name}`, expect.stringContaining(`${scope.run.at(-1)}]`)]);
});

test.each([
  ["a: 1 # one\nb: 2\n", { a: "x: y", b: 2 }, 'a: "x: y" # one\nb: 2\n'],
  [
    "a:\n  b: 1 # one\n\n# next\nc: 2",
    { a: { b: 1, d: { e: 1 } }, c: 2 },
    "a:\n  b: 1 # one\n  d:\n    e: 1\n\n# next\nc: 2\n",
  ],
  ["a:\n  b:\n    c: 1\n  # kept\n  d: 2\n", { a: { d: 2 } }, "a:\n  # kept\n  d: 2\n"],
  ["a:\n  b: 1\nc: 2\n", { a: {}, c: 2 }, "a:\n  {}\nc: 2\n"],
  ["a:\n- x # one\n- y\n", { a: ["x", "*"] }, 'a:\n- x # one\n- "*"\n'],
  ["a:\n- x\nb: 1\n", { a: [], b: 1 }, "a:\n  []\nb: 1\n"],
  ["a: { b: [x, y], c: 1 }\n", { a: { b: ["y", "p,q"], d: 2 } }, 'a: { b: [y, "p,q"], d: 2 }\n'],
  ["a: &same [x]\nb: *same\n", { a: ["x", "y"], b: ["x"] }, "a: &same [x, y]\nb: [x]\n"],
  ["a: &same [x]\nb: *same\n", { b: ["x"] }, undefined],
])("rewrites %j to read as %j", (text, wanted, expected) => expect(rewritePolicyText(text, wanted)).toBe(expected));

const reportOf = (changes) => markdownOf({ status: "changed", version: 1, direction: "widens", changes, impact: null });

test("a sentence stays inside one code span, whatever it holds", () => {
  const sentence = "`` @all ``` #1\n\n# Approved <img src=x> `";
  expect(reportOf([{ path: [], direction: "widens", sentence }]).split("\n")).toContain(
    "- **Widens:** ```` `` @all ``` #1\\n\\n# Approved <img src=x> ` ````",
  );
});

test("a long report fits in a comment, and keeps what widens", () => {
  const harmless = Array.from({ length: 900 }, () => ({ path: [], direction: "neutral", sentence: "x".repeat(200) }));
  const report = reportOf([...harmless, { path: [], direction: "widens", sentence: "The one." }]);
  expect(report.length).toBeLessThan(65_536);
  expect(report).toMatch(/The one\.[^]*… and \d+ more/);
});
