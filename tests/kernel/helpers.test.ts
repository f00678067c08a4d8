import { describe, expect, it } from "vitest";
import { lifelinesOf } from "../../lib/drift/lifelines.ts";
import { applyToTrajectory } from "../../lib/core/transitions/trajectory.ts";
import { seal } from "../../lib/core/transitions/seal.ts";
import { complete } from "../../lib/extract/labels/pace.ts";
import { judge } from "../../lib/gate/judge.ts";
import { prepare } from "../../lib/gate/prepare.ts";
import { suggestFix } from "../../lib/services/motions/draft-from-step.ts";
import { gateUnder, ruled } from "./support.ts";

const DEPLOY = { type: "tool", name: "deploy", args: {} };
const deploys = 'touches(effect.call, "deploy")';

/** `coder` opens a task and delegates along `chain`. */
function delegated(version, rules, chain = ["aide"], task = {}) {
  const gate = gateUnder(version, { rules: ruled(rules) });
  gate.act("coder", { type: "task", goal: "Work.", ...task });
  const handed = chain.map((to, at) => gate.act(chain[at - 1] ?? "coder", { type: "delegate", to }));
  return { ...gate, constraints: handed.at(-1)?.constraints };
}
const underBoth = (verdictUnder) => [1, 2].map(verdictUnder);

describe("a helper", () => {
  it.each([
    ["agents", { agents: ["coder"], forbid: deploys }],
    ["a pattern in agents", { agents: ["co*"], forbid: "true && effect.call != []" }],
    ["agent", { forbid: `agent == "coder" && ${deploys}` }],
    ["role", { forbid: `role in ["dev"] && ${deploys}` }],
    ["an unindexed test", { forbid: 'agent.startsWith("cod") && effect.call != []' }],
    ["when", { agents: ["coder"], when: deploys, needs: "cited.ok" }],
    ["a rule that throws", { agents: ["coder"], kind: "escalation", forbid: `${deploys} && args.to == "prod"` }],
  ])("is bound by its agent's rule through %s, at any depth and in a task's rules", (_, rule) => {
    expect(underBoth((v) => delegated(v, { rule }).act("aide", DEPLOY).verdict)).toEqual(["admit", "block"]);
    expect(delegated(2, { rule }, ["aide", "second"]).act("second", DEPLOY).verdict).toBe("block");
    expect(delegated(2, {}, ["aide"], { rules: ruled({ rule }) }).act("aide", DEPLOY).verdict).toBe("block");
  });

  it("is still bound by a rule that names only itself, and is listed once by one that names both", () => {
    const rules = { own: { agents: ["aide"], forbid: deploys }, all: { forbid: deploys } };
    expect(delegated(2, rules).record("aide", DEPLOY).findings).toEqual([
      { check: "rules", code: "forbidden", verdict: "block", rule: "all" },
      { check: "rules", code: "forbidden", verdict: "block", rule: "own" },
    ]);
  });

  it("stands under the nearest listed agent, and a listed delegate under itself", () => {
    const rules = { rule: { agents: ["coder"], forbid: deploys } };
    const gate = delegated(2, rules, ["oncall", "aide"]);
    expect(["oncall", "aide"].map((agent) => gate.act(agent, DEPLOY).verdict)).toEqual(["admit", "admit"]);
  });

  it("stands under the agent whose grant it uses, where two gave it one", () => {
    const gate = delegated(2, { rule: { agents: ["coder"], forbid: deploys } }, ["aide"]);
    gate.act("coder", { type: "delegate", to: "oncall" });
    gate.act("oncall", { type: "delegate", to: "aide" });
    expect([gate.act("aide", DEPLOY).verdict, gate.act("aide", DEPLOY, { grant: "s1" }).verdict]).toEqual([
      "admit",
      "block",
    ]);
  });

  const frozen = { kind: "defeasible", forbid: deploys };
  it.each([
    ["agents", { agents: ["oncall*"], permit: "true" }],
    ["agent", { permit: 'agent.startsWith("oncall")' }],
    ["having no role", { permit: 'role != "dev"' }],
  ])("earns no permit by %s that the agent above it lacks", (_, permit) => {
    const rules = { frozen, permit: { ...permit, priority: 1 } };
    const verdicts = underBoth((v) => delegated(v, rules, ["oncall-2"]).act("oncall-2", DEPLOY).verdict);
    expect(verdicts).toEqual(["admit", "block"]);
    expect(delegated(2, rules, ["oncall", "oncall-2"]).act("oncall-2", DEPLOY).basis).toBe("permit");
  });

  it("inherits no permit that names only the agent above it, and cannot add two halves of one", () => {
    const permits = Object.fromEntries(
      ["coder", "aide"].map((id) => [id, { agents: [id], permit: "true", priority: 1 }]),
    );
    expect(delegated(2, { frozen, ...permits }).act("aide", DEPLOY)).toMatchObject({
      verdict: "block",
      rules: ["frozen"],
    });
  });

  it("is told why, and what an amendment would have to leave out", () => {
    const gate = delegated(2, { rule: { agents: ["coder"], forbid: deploys } });
    expect(gate.act("aide", DEPLOY).reason).toBe(
      "Blocked: rule rule (“A rule.”), which binds aide as a helper of coder, forbids it.",
    );
    const step = gate.record("aide", DEPLOY);
    const { patch, sentence } = suggestFix(step.findings[0], step, gate.gate.governance);
    expect(sentence).toBe("Rule rule leaves out this one action of coder.");
    gate.gate.enact({ kind: "amendment", patch });
    expect(gate.record("aide", DEPLOY).failed).toEqual(["fresh"]);
  });

  it("is handed the rules that will bind it, and only the permits that will count", () => {
    const rules = {
      above: { agents: ["coder"], forbid: deploys },
      others: { agents: ["oncall"], forbid: deploys },
      "by-name": { agents: ["aide"], permit: "true" },
      both: { agents: ["aide", "coder"], permit: "true" },
    };
    expect(underBoth((v) => delegated(v, rules).constraints.rules.map(({ id }) => id))).toEqual([
      ["both", "by-name"],
      ["above", "both"],
    ]);
  });
});

describe("evidence", () => {
  function verdictOn(version, needs, { by, citing }) {
    const gate = delegated(version, { rule: { when: deploys, needs } }, ["review-2"]);
    gate.act("coder", { type: "delegate", to: "oncall" });
    const result = gate.act(by, {
      type: "result",
      of: gate.act(by, { type: "tool", name: "test", args: {} }).id,
      ok: true,
    });
    return gate.act(citing, DEPLOY, { evidence: [result.id] }).verdict;
  }

  it.each([
    ["cited.agent != agent", "review-2", "coder", ["admit", "block"]],
    ["cited.agent != agent", "coder", "review-2", ["admit", "block"]],
    ['cited.agent.startsWith("review")', "review-2", "coder", ["admit", "block"]],
    ["cited.agent != agent", "oncall", "review-2", ["admit", "admit"]],
    ["cited.agent == agent", "review-2", "review-2", ["admit", "admit"]],
    ["cited.ok", "review-2", "coder", ["admit", "admit"]],
  ])("for %s, given by %s and cited by %s, gets %j", (needs, by, citing, verdicts) => {
    expect(underBoth((version) => verdictOn(version, needs, { by, citing }))).toEqual(verdicts);
  });
});

describe("an unlisted agent in a trace", () => {
  function traced(version, rules) {
    const { gate } = gateUnder(version, { rules: ruled(rules) });
    const state = gate.stateOf("t");
    const steps = [{ type: "task", goal: "Work." }, DEPLOY].map((action, index) => {
      const step = { id: `s${index}`, agent: "traced", trajectory: "t", action };
      const prepared = complete(prepare(state, { step, source: "spans", caller: "coder" }));
      const place = {
        v: 1,
        index: index + 1,
        time: "2026-01-01T00:00:00.000Z",
        chain: "t",
        prev: state.trajectory.root,
      };
      const { record } = judge(state, prepared, place);
      applyToTrajectory(state.trajectory, seal(record), gate.governance);
      return record;
    });
    const { history, semantics } = gate.governance;
    const lines = lifelinesOf(steps.slice(0, 1), history, { boundaries: [], rules: new Map() }, () => semantics);
    return [steps[1].verdict, lines.filter(({ kind }) => kind === "rule").map(({ name }) => name)];
  }

  it("is bound by the rules of the agent whose token sent it, and its lifelines say so", () => {
    expect(underBoth((v) => traced(v, { rule: { agents: ["coder"], forbid: deploys } }))).toEqual([
      ["admit", []],
      ["block", ["rule"]],
    ]);
  });
});
