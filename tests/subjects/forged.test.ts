import { expect, it } from "vitest";
import { Findings } from "../../lib/core/verify/findings.ts";
import { SubjectCheck } from "../../lib/core/verify/subjects.ts";

const [ADA, BEN] = ["a".repeat(32), "b".repeat(32)];
const governance = { motions: new Map([["m9", { record: { body: { kind: "erasure", subject: ADA } } }]]) };

it.each([
  ["the true list", ["one", "two"], true, []],
  ["a trajectory spared", ["one"], true, ["spares its trajectory two"]],
  ["another person's taken", ["one", "other", "two"], true, ["other, which is not theirs"]],
  ["one that never was", ["ghost", "one", "two"], true, ["ghost, which is not theirs"]],
  ["one that a partial bundle leaves out", ["ghost", "one", "two"], false, []],
])("a verifier judges a subject's erasure with %s", (_, erases, isWhole, failures) => {
  const subjects = { one: ADA, other: BEN, two: ADA };
  const findings = new Findings();
  const check = new SubjectCheck(findings, (id) => isWhole || id in subjects);
  for (const [chain, subject] of Object.entries(subjects)) check.add({ kind: "step", chain, terms: { subject } });
  check.add({ kind: "vote", chain: "#governance", index: 11, motion: "m9", outcome: "ratified", erases }, governance);
  expect(findings.failures.map(({ message }) => message)).toEqual(failures.map((one) => expect.stringContaining(one)));
});
