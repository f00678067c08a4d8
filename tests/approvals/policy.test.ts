import { expect, it } from "vitest";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { coverageOf } from "../../lib/authoring/standing-coverage.ts";
import { describeProblem } from "../../lib/core/policy/validate/problem.ts";
import { policyProblems, taskProblems } from "../../lib/core/policy/validate/validate.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { POLICY } from "../support/ledger.ts";
import { KEYS, refund, SECTIONS, shell, SHOP } from "./support.ts";

const TEAM = { ...POLICY, ...SECTIONS };
const after = (patch) => applyMergePatch(structuredClone(TEAM), patch);
const problemsOf = (patch, options) => policyProblems(after(patch), { amends: TEAM, ...options }).map(describeProblem);
const ci = (changed) => ({ rules: { ci: changed } });
const keyOf = (id) => ({ people: { rita: { keys: [KEYS[id].publicKey] } } });

it.each([
  [{ rules: { secrets: { ownerApproves: true } } }, "only for a rule that asks a person"],
  [ci({ approvers: ["noor", "nobody"] }), "nobody is neither an authority nor one of the people"],
  [ci({ approvers: ["rita"] }), "rita could not answer"],
  [ci({ approvals: 2, approvers: ["noor", "noor"] }), "2 approvals cannot be had: only 1 person could answer"],
  [ci({ approvals: 8, ownerApproves: true }), "only 7 people could answer"],
  [{ ratification: { exceptionQuorum: 2 }, ...ci({ approvers: ["noor"] }) }, "(the exceptionQuorum)"],
  [{ ratification: { exceptionQuorum: 7 } }, "only 3 authorities have a key, and 3 approvers"],
  ...["ben", "noor", "planner"].map((id) => [keyOf(id), "this key is listed twice"]),
])("refuses the patch %j", (patch, problem) => {
  expect(problemsOf(patch)).toEqual([expect.stringContaining(problem)]);
});

it("lets a named approver be removed, and lets neither a task nor semantics 1 say who answers", () => {
  expect(problemsOf({ people: { noor: null }, ratification: { exceptionQuorum: 5 } })).toEqual([]);
  const rules = { mine: { ...SECTIONS.rules.refunds, ownerApproves: true } };
  expect(taskProblems({ type: "task", goal: "Work.", rules })).toEqual(
    Array(3).fill(expect.stringContaining("only the policy says who answers")),
  );
  const refused = problemsOf({}, { semantics: semanticsNumbered(1) }).join("\n");
  for (const field of ["keys", "until", "access", "lead.ownerApproves", "approvals", "approvers"]) {
    expect(refused).toContain(`${field}: needs semantics 2`);
  }
});

it.each([
  [ci({ approvals: 2 }), "narrows", "takes 2 approvals, not 1"],
  [{ rules: { refunds: { approvals: null } } }, "widens", "takes 1 approval, by the exceptionQuorum, not 2"],
  [ci({ approvers: ["noor"] }), "narrows", "Only noor may approve"],
  [{ rules: { refunds: { approvers: null } } }, "widens", "any authority or approver may approve"],
  [{ rules: { refunds: { approvers: ["noor", "omar", "cy"] } } }, "both", "cy may now approve"],
  [ci({ ownerApproves: true }), "widens", "owner may now approve"],
  [{ rules: { work: { ownerApproves: null } } }, "narrows", "no longer lets somebody approve"],
  [{ roles: { lead: { ownerApproves: null } } }, "narrows", "may no longer have its owner approve"],
  [{ agents: { trial: { owner: "rita" } } }, "widens", "rita may approve what trial asks"],
  [{ rules: { more: SECTIONS.rules.refunds } }, "narrows", "It takes 2 approvals, from noor, omar or ben."],
])("says what the patch %j means", (patch, direction, words) => {
  const meaning = describeChange(TEAM, after(patch));
  expect(meaning.direction).toBe(direction);
  expect(meaning.changes.map(({ sentence }) => sentence).join(" ")).toContain(words);
});

it("says when an amendment leaves too few people to answer a rule, and from when", () => {
  const said = (patch, before = TEAM) =>
    describeChange(before, after(patch)).changes.flatMap(({ sentence }) => /^Too few.*?:/.exec(sentence) ?? []);
  const stranded = (when = "") => [`Too few people are left to approve an exception to the rule refunds${when}:`];
  const both = { people: { noor: null, omar: { access: "reviewer" } } };
  expect(said({ people: { noor: null } })).toEqual([]);
  expect(said(both)).toEqual(stranded());
  expect(said({ people: { noor: { until: "2031-01-01" }, omar: { until: "2030-01-01" } } })).toEqual(
    stranded(" once access ends at the start of 2031-01-01 (UTC)"),
  );
  expect(said({ ...both, name: "Ours" }, after(both))).toEqual([]);
  expect(said({ ...both, rules: { refunds: { ownerApproves: true } } })).toEqual([]);
});

function motionFor(action, rules = {}) {
  const gate = new MemoryGate(after({ rules }));
  const step = { agent: "planner", trajectory: "t" };
  const { state } = gate.submit({ ...step, id: "task", action: { type: "task", goal: "Work.", project: SHOP } });
  const { motion } = gate.submit({ ...step, id: "s", state, action });
  return gate.stateOf("t").trajectory.exceptions.get(motion).record;
}

it("says what a standing approval would cover", () => {
  const coverage = (action) => {
    const motion = motionFor(action);
    const { similar, project } = motion.body;
    return coverageOf(motion, { reach: "project", similar, project, until: "2030-01-31T12:00:00.000Z" });
  };
  expect(coverage(refund(900)).slice(0, 3)).toEqual([
    `planner and its helpers may “call refund” without asking, any number of times, in project ${SHOP} until 2030-01-31 12:00 UTC.`,
    "It waives rule refunds for “call refund”, where amount is at most 900.",
    "Arguments that are not named here may have any value.",
  ]);
  expect(coverage(shell("aws --version"))).toContain("That is all of aws, with any subcommand or script.");
  expect(coverage(shell("mise test")).join(" ")).not.toMatch(/That is all of|sudo/);
  expect(coverage(shell("git push --force https://example.com/a.git")).join(" ")).toContain("under sudo");
  expect(coverage(shell("mise test"))[1]).toContain(
    "for “run mise test”, although it runs a program that Holdfast does not",
  );
});

const inCel = (forbid) => ({ cel: { text: "Ask.", kind: "escalation", forbid } });
it.each([
  [shell("python3 -c 'print(1)'"), {}, undefined],
  [shell("LD_PRELOAD=x.so mise test"), {}, undefined],
  [refund(50), inCel('"refund" in effect.call && args.amount > 10'), undefined],
  [shell("touch a b"), inCel('"a" in effect.write'), "write a"],
  [
    shell("touch a b c"),
    inCel('"a" in effect.write || size(effect.write) > 1'),
    "run touch, write a, write b, write c",
  ],
  [
    shell("touch a b"),
    inCel('"a" in effect.write || (role == "lead" && "b" in effect.write)'),
    "run touch, write a, write b",
  ],
])("offers %j no wider a phrase than is safe", (action, rules, similar) => {
  expect(motionFor(action, rules).body.similar).toBe(similar);
});

it.each([
  ["aws s3 ls", "run aws s3"],
  ["mise test:e2e -v", "run mise test:e2e"],
  ["mise a1b2c3", "run mise"],
  ["sudo mise test", "run sudo mise test"],
  ["doas -u ci sh -c 'timeout 5 mise test'", "run sudo mise test"],
  ["sudo mise lint; mise test", "run mise test, run sudo mise lint"],
])("names the kind of %s", (command, similar) => {
  expect(motionFor(shell(command)).body.similar).toBe(similar);
});
