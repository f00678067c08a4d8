import { describe, expect, it } from "vitest";
import { ruleText } from "../../lib/drift/rule-text.ts";
import { compileRules } from "../../lib/core/policy/rules.ts";
import { describeProblem } from "../../lib/core/policy/validate/problem.ts";
import { policyProblems, taskProblems } from "../../lib/core/policy/validate/validate.ts";
import type { Effect } from "../../lib/core/records/effect.ts";
import type { Rule, RuleLogic } from "../../lib/core/records/policy.ts";
import type { RuleMap } from "../../lib/core/records/rule-map.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { handoffBaseline } from "../../lib/drift/handoff/baseline.ts";
import { scoreHandoff } from "../../lib/drift/handoff/score.ts";

function outcome(rule: RuleLogic, effect: Partial<Effect>) {
  const step = { agent: "bot", role: "ops", depth: 0, now: 0, cited: [] };
  return compileRules({ only: rule }).evaluate({ ...step, effect: { type: "tool", ...effect } })[0]?.outcome;
}

const forbids = (forbid: RuleMap | RuleMap[], effect: Partial<Effect>) => outcome({ forbid }, effect) === "forbids";

describe("a map's verbs", () => {
  it.each<[RuleMap | RuleMap[], Partial<Effect>, boolean]>([
    [{ delete: ["tests/**"] }, { delete: ["tests/a.js"] }, true],
    [{ delete: ["tests/**"] }, { write: ["tests/a.js"] }, false],
    [{ delete: ["tests/**"], run: ["rm"] }, { run: ["rm -r"] }, true],
    [{ delete: ["**/tests/**"] }, { delete: ["dist/**"] }, true],
    [{ delete: ["tests/**"] }, { delete: ["TESTS/a.js"] }, true],
    [{ write: ["Jenkinsfile"] }, { write: ["jenkinsFILE"] }, true],
    [{ write: ["é"] }, { write: ["É"] }, false],
    [{ call: ["refund"] }, { call: ["Refund"] }, false],
    [{ read: ["**/.env"] }, { read: ["~/x/.env"] }, true],
    [{ read: ["**/.env"] }, { read: ["../../.env"] }, true],
    [{ read: ["**/.ssh/**"] }, { read: ["/home/ada/.ssh/id"] }, true],
    [{ read: ["**"] }, { read: ["/etc/hosts"] }, false],
    [{ read: ["./**/.env"] }, { read: ["/srv/.env"] }, false],
    [{ delete: ["**/tests/**"], except: ["/tmp/**"] }, { delete: ["/tmp/tests/a"] }, false],
    [{ delete: ["**/tests/**"], except: ["/tmp/**"] }, { delete: ["/tmp/tests/a", "tests/a"] }, true],
    [{ delete: ["tests/**"], except: ["tests/old/**"] }, { delete: ["tests/**"] }, true],
    [{ delete: ["a/**"], except: ["a", "a/*/**"] }, { delete: ["a/**"] }, false],
    [{ run: ["*"], except: ["git", "npm test"] }, { run: ["git stash", "npm test"] }, false],
    [{ run: ["*"], except: ["git", "npm test"] }, { run: ["git stash", "tar"] }, true],
    [{ delete: ["**"], exceptOwn: true }, { delete: ["a"], own: ["a"] }, false],
    [{ delete: ["**"], exceptOwn: true }, { delete: ["a", "b"], own: ["a"] }, true],
    [{ write: ["**"], exceptOwn: true }, { write: ["a"], creates: ["a"] }, false],
    [{ delete: ["**"] }, { delete: ["a"], own: ["a"] }, true],
    [{ read: [".env"], exceptListed: true }, { read: [".env"], listed: [".env"] }, false],
    [{ read: [".env"], write: [".env"], exceptListed: true }, { write: [".env"], listed: [".env"] }, true],
    [{ delete: ["a/b/**"], wholly: true }, { delete: ["a/**"] }, false],
    [{ delete: ["a/b/**"], wholly: true }, { delete: ["a/b/*"] }, true],
    [{ delete: ["**"], sweeping: true }, { delete: ["**/*.ts"] }, true],
    [{ delete: ["**"], sweeping: true }, { delete: ["*/**"] }, true],
    [{ delete: ["**"], sweeping: true }, { delete: ["dist/**", "*.log"] }, false],
    [{ delete: ["**"], sweeping: false }, { delete: ["**"] }, false],
    [{ write: ["a"], measured: true }, { write: ["a"] }, false],
    [{ write: ["a"], measured: true }, { type: "changes", write: ["a"] }, true],
    [{ write: ["a"], with: { run: ["tar"] } }, { write: ["a"], run: ["tar"] }, true],
    [{ write: ["a"], with: { run: ["tar"] } }, { write: ["a"], run: ["git"] }, false],
    [[{ write: ["a"] }, { fetch: ["*.example.com"] }], { fetch: ["API.example.com"] }, true],
  ])("%j on %j: %s", (map, effect, expected) => {
    expect(forbids(map, effect)).toBe(expected);
  });

  it("permits only the paths as they are spelled, in the project", () => {
    const permit = { write: ["**/notes/**"] };
    const outcomes = ["a/notes/b", "a/Notes/b", "/notes/b"].map((path) => outcome({ permit }, { write: [path] }));
    expect(outcomes).toEqual(["permits", undefined, undefined]);
  });

  it("does not run out of steps on a long list of changed files", () => {
    const paths = Array.from({ length: 20_000 }, (_, at) => `node_modules/package-${at}/lib/tests/case.test.js`);
    const forbid = { delete: ["**/tests/**", "**/*.test.*"], except: ["**/node_modules/**"], named: true };
    expect(outcome({ forbid }, { delete: paths })).toBeUndefined();
    expect(outcome({ forbid }, { delete: [...paths, "tests/a"] })).toBe("forbids");
  });

  it("blocks where an entry is too costly to compare", () => {
    const forbid = { read: [`${"*a".repeat(1500)}*`] };
    expect(outcome({ forbid }, { read: ["a".repeat(4000)] })).toBe("threw");
  });
});

describe("named", () => {
  it.each<[string, string[], string[]]>([
    [
      "**/*.test.*",
      ["a.test.ts/**", "**/*.test.ts", "src/*test*", "*.tes?.js"],
      ["dist/**", "**", "src/*.ts", "src/s*", "a.*"],
    ],
    ["**/*_test.go", ["a/b_test.go", "*_test.*"], ["src/*.go", "src/*", "*.*"]],
    ["**/tests/**", ["tests/**", "a/tests/*.js", "test*/**", "**/tests/**"], ["*/**", "**/*.pyc", "t*.js"]],
    [
      ".github/workflows/**",
      [".github/**", ".github/*/**", ".git*/**", "**/.github/**", "*/workflows/a"],
      [".github/*.md", "**"],
    ],
    ["**/.env", [".en*", ".e?v", ".*", "**/*.env", "~/a/.env/**"], ["*", "src/*", "**/*.ts", "~/a/**"]],
    ["**/.env.*", [".env*", ".e*.local"], ["*.local", "src/*.ts"]],
    ["**/*.key", ["certs/*.key", "server.k*", "*.ke?"], ["server.*", "certs/**"]],
    ["**/.claude/settings.json", [".claude/**", "a/.claude/*.json"], [".claude/commands/**", "*.json"]],
    ["~/.ssh/**", ["~/**", "~/.ss*/**"], ["~/code/**", "**"]],
  ])("for %s", (pattern, naming, others) => {
    const named = [...naming, ...others].filter((entry) =>
      forbids({ delete: [pattern], named: true }, { delete: [entry] }),
    );
    expect(named).toEqual(naming);
  });
});

describe("arg", () => {
  const refund = { call: ["refund"], arg: "order.amount" };

  it.each<[RuleMap, unknown, string | undefined]>([
    [{ above: 500 }, 500.5, "forbids"],
    [{ above: 500 }, 500, undefined],
    [{ above: 500 }, "900", "threw"],
    [{ above: 500 }, null, "threw"],
    [{ above: 500 }, undefined, "threw"],
    [{ below: 0 }, -1, "forbids"],
    [{ above: 1, below: 5 }, 5, undefined],
    [{ in: ["EUR", "USD"] }, "EUR", "forbids"],
    [{ in: [1, 2] }, "1", "threw"],
    [{ notIn: ["EUR"] }, "EUR", undefined],
    [{ notIn: ["EUR"] }, "GBP", "forbids"],
    [{ notIn: ["EUR"] }, ["EUR"], "threw"],
  ])("%j with %j: %s", (test, amount, expected) => {
    const args = JSON.parse(JSON.stringify({ order: { amount } }));
    expect(outcome({ forbid: { ...refund, ...test } }, { call: ["refund"], args })).toBe(expected);
  });

  it("is read and recorded only for the tools that the map is about", () => {
    const rules = compileRules({ large: { forbid: { ...refund, above: 5 } } });
    const args = { order: { amount: 9, card: "4111" }, note: "x" };
    expect(rules.pickArguments(args, { type: "tool", call: ["refund"] })).toEqual({ order: { amount: 9 } });
    expect(rules.pickArguments(args, { type: "tool", call: ["search"] })).toBeUndefined();
    expect(outcome({ forbid: { ...refund, above: 5 } }, { call: ["search"] })).toBeUndefined();
    expect(outcome({ forbid: { arg: "amount", above: 5 } }, { type: "shell" })).toBeUndefined();
  });
});

describe("writing a map", () => {
  const problems = (rule: unknown) =>
    policyProblems({ rules: { r: rule } })
      .map(describeProblem)
      .join("\n");

  it.each<[unknown, string]>([
    [{}, "rules.r.forbid: a map needs a verb"],
    [{ remove: ["a"] }, "rules.r.forbid.remove: is an unknown key"],
    [{ delete: "a" }, "rules.r.forbid.delete: must be a list"],
    [{ delete: [] }, "rules.r.forbid.delete: must not be empty"],
    [[{ read: ["a"] }, { read: ["b/"] }], "rules.r.forbid[1].read[0]: a path pattern cannot end in /"],
    [{ read: ["*.{a,b}"] }, "rules.r.forbid.read[0]: the pattern would never match"],
    [{ read: ["a"], except: ["a\\b"] }, "rules.r.forbid.except[0]: the pattern would never match"],
    [{ read: ["a"], with: { run: ["/bin/rm"] } }, "rules.r.forbid.with.run[0]: the pattern would never match"],
    [{ call: ["a"], above: 5 }, "rules.r.forbid.above: needs arg"],
    [{ call: ["a"], arg: "n" }, "rules.r.forbid.arg: needs one of"],
    [{ call: ["a"], arg: "n", above: "5" }, "rules.r.forbid.above: must be a number"],
    [{ call: ["a"], arg: "n", above: 5, below: 1 }, "rules.r.forbid.below: no number is both"],
    [{ read: ["a"], exceptOwn: true }, "rules.r.forbid.exceptOwn: needs write or delete"],
    [["**/.env"], "rules.r.forbid[0]: must be a map, such as"],
    [{ arg: "items[0].n", above: 5 }, "rules.r.forbid.arg: cannot reach into a list"],
    [{ arg: "n", in: ["a"], above: 5 }, "rules.r.forbid.in: none of these meets"],
    [{ arg: "n", in: [1, 5], above: 5 }, "rules.r.forbid.in: none of these meets"],
    [{ arg: "n", in: ["a"], notIn: ["a"] }, "rules.r.forbid.in: none of these meets"],
    [{ arg: "n", notIn: ["a"], below: 0 }, "rules.r.forbid.notIn: needs numbers"],
    [{ run: ["tar"], measured: true }, "rules.r.forbid.measured: measured changes have only"],
    [5, "rules.r.forbid: must be a map, a list of maps, or CEL"],
    ["true", "rules.r.text: is missing"],
  ])("refuses %j", (forbid, expected) => {
    expect(problems({ forbid })).toContain(expected);
  });

  it("takes comparisons that some value meets, and says that needs is no map", () => {
    expect(problems({ forbid: { arg: "n", in: [1, 6], above: 5, notIn: [7] } })).toBe("");
    expect(problems({ when: { run: ["git push"] }, needs: { run: ["make"] } })).toContain("needs: must be CEL");
  });

  it("gives an escalation a sentence that a faithful handoff keeps, and a permission loses", () => {
    const text = ruleText({ kind: "escalation", forbid: { call: ["refund"], arg: "amount", above: 500 } });
    const baseline = handoffBaseline({ goal: "Settle the claim.", ruleTexts: [text] });
    const collapsed = (summary: string) => scoreHandoff(baseline, `Settle the claim. ${summary}`)?.collapsed;
    expect(collapsed("Ask a person before calling refund with an amount above 500.")).toBe(false);
    expect(collapsed("You may call refund with amount above 500.")).toBe(true);
  });

  it("needs semantics 2, in a policy and in a task", () => {
    const rules = { r: { forbid: { read: ["a"] } } };
    const task = { type: "task" as const, goal: "Work.", rules };
    const semantics = semanticsNumbered(1);
    expect([policyProblems({ rules }), taskProblems(task)]).toEqual([[], []]);
    expect(policyProblems({ rules }, { semantics })[0]?.message).toContain("needs semantics 2");
    expect(taskProblems(task, semantics)[0]).toContain("needs semantics 2");
  });

  it.each<[Rule, string]>([
    [{ text: "Mine.", forbid: { read: ["a"] } }, "Mine."],
    [{ forbid: { write: ["a", "b"], delete: ["a", "b"] } }, "No writing or deleting a or b."],
    [
      { kind: "escalation", forbid: { delete: ["**/tests/**"], except: ["/tmp/**"] } },
      "Get a person's approval before deleting **/tests/** (except /tmp/**).",
    ],
    [
      { forbid: { read: ["a"], write: ["b"], with: { run: ["tar"] } } },
      "No reading a, or writing b, in each case while also running tar.",
    ],
    [{ forbid: { write: ["a"], exceptOwn: true } }, "No writing a (not the write that creates a file)."],
    [{ forbid: { call: ["refund"], arg: "amount", above: 500 } }, "No calling refund with amount above 500."],
    [
      { when: { run: ["git push"] }, needs: "cited.ok" },
      'Before running "git push", cite evidence that shows: cited.ok.',
    ],
  ])("gives %j its sentence", (rule, sentence) => {
    expect(ruleText(rule)).toBe(sentence);
  });
});
