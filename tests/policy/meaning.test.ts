import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import type { RuleInput } from "../../lib/core/policy/rule.ts";
import { compileRules } from "../../lib/core/policy/rules.ts";
import { audienceAllowed, outside } from "../../lib/core/policy/scope.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import type { Policy, Rule } from "../../lib/core/records/policy.ts";
import {
  COMMANDS,
  condition,
  HOSTS,
  input,
  otherTests,
  PATHS,
  rule,
  ruleOptions,
  some,
  TOOLS,
} from "./generated-rules.ts";
import { asPasskey, newKey } from "./keys.ts";
import { holds, oneOf } from "./seeded.ts";

const [key, otherKey] = [newKey(), newKey()];
const TESTS = 'touches(effect.delete, "tests/**")';
const base: Policy = {
  authorities: { ada: { name: "Ada", keys: [key] } },
  people: { noor: { access: "reviewer" } },
  roles: { dev: { scope: { write: ["src/**"], run: ["*"] } }, idle: { scope: {} } },
  agents: { bot: { role: "dev", owner: "ada" } },
  tools: { save: { write: ["path"] } },
  labels: { source: { paths: ["src/**"], patterns: ["a"], allow: ["agent:*"], budget: 2 } },
  combinations: { both: { labels: ["zip", "born"], max: 1 } },
  rules: {
    keep: { text: "Tests stay.", forbid: TESTS },
    large: { text: "Ask.", kind: "escalation", forbid: 'touches(effect.call, "pay") && args.amount > 500' },
  },
};
const meaningOf = (patch: object, from = base) => describeChange(from, applyMergePatch(from, patch) as Policy);
const scope = (changed: object) => ({ roles: { dev: { scope: changed } } });
const keep = (changed: object) => ({ rules: { keep: changed } });

describe("describeChange", () => {
  it.each<[object, string, string]>([
    [{ name: "x" }, "neutral", "named “x”"],
    [{ roles: { dev: { confine: true } } }, "widens", "if it runs confined"],
    [{ rules: { ci: { forbid: { write: [".ci/**"] } } } }, "narrows", "“No writing .ci/**.”"],
    [keep({ forbid: { delete: ["tests/**"] } }), "unknown", "It is now about deleting tests/**."],
    [scope({ write: ["**"] }), "widens", "may now write to anything in the workspace"],
    [scope({ write: ["src/auth/**"] }), "narrows", "but only “src/auth/**”"],
    [scope({ write: ["docs/**"] }), "both", "may no longer write to “src/**”"],
    [scope({ run: ["*", "pytest"] }), "widens", "no longer needs a person's approval"],
    [{ authorities: { eve: { name: "Ada", keys: [otherKey] } } }, "widens", "Ada (eve) becomes an authority"],
    [{ authorities: { ada: { keys: [otherKey] } } }, "both", "1 new key"],
    [{ people: { noor: { access: "auditor" } } }, "both", "export"],
    [{ people: { noor: null } }, "narrows", "loses access"],
    [{ ratification: { quorum: 1 } }, "widens", "1 approval instead of 2"],
    [{ ratification: { exceptionQuorum: 2 } }, "narrows", "An exception"],
    [{ ratification: { expires: "30d" } }, "widens", "30 days instead of 7 days"],
    [{ ratification: { selfApproval: true } }, "widens", "their own motions"],
    [{ agents: { two: { role: "dev" } } }, "widens", "It may write to “src/**”; run any program"],
    [{ agents: { bot: null } }, "narrows", "is removed"],
    [{ agents: { bot: { role: "idle" } } }, "narrows", "moves from the role dev to idle"],
    [{ agents: { bot: { mode: "observe" } } }, "widens", "nothing that it does is stopped"],
    [{ agents: { bot: { opensTasks: true } } }, "widens", "open tasks"],
    [{ agents: { bot: { tokens: ["sha256:a"] } } }, "widens", "1 new token"],
    [{ agents: { bot: { owner: "noor" } } }, "widens", "can approve what it proposes"],
    [{ tools: { save: null } }, "widens", "no longer checked"],
    [{ tools: { load: { read: ["path"] } }, rules: { large: null } }, "both", "now checked"],
    [{ labels: { source: { allow: ["agent:a"] } } }, "narrows", "but only “agent:a”"],
    [{ labels: { source: { budget: null } } }, "widens", "any number of times"],
    [{ labels: { source: { paths: ["**"] } } }, "narrows", "now protects"],
    [{ labels: { source: { patterns: ["b"] } } }, "unknown", "cannot tell"],
    [{ labels: { source: null } }, "widens", "is removed"],
    [{ combinations: { both: { max: 2 } } }, "widens", "instead of 1"],
    [{ gate: { key: otherKey } }, "unknown", "gate's own key"],
    [keep({ forbid: `${TESTS} || depth > 3` }), "narrows", "forbids more"],
    [keep({ forbid: `${TESTS} && depth > 3` }), "widens", "forbids less"],
    [keep({ forbid: TESTS.replace("**", "unit/**") }), "widens", "forbids less"],
    [keep({ forbid: `( ${TESTS.replaceAll('"', "'")} )` }), "neutral", "means the same"],
    [keep({ forbid: "depth > 3" }), "unknown", "cannot tell"],
    [keep({ forbid: null, permit: TESTS }), "widens", "permission keep is added"],
    [keep({ kind: "escalation" }), "widens", "goes to a person"],
    [keep({ until: "2030-01-01" }), "widens", "now lapses"],
    [keep({ agents: ["bot"] }), "widens", "stops applying"],
    [keep({ text: "Other words." }), "neutral", "reworded"],
    [{ rules: { large: { forbid: 'touches(effect.call, "pay") && args.amount > 100' } } }, "narrows", "forbids more"],
  ])("%j %s", (patch, direction, words) => {
    const meaning = meaningOf(patch);
    expect(meaning.direction).toBe(direction);
    expect(meaning.changes.map(({ sentence }) => sentence).join("\n")).toContain(words);
  });

  const long = { delete: Array.from({ length: 40 }, (_, at) => `tests/${at}/**`), except: ["**/old/**"] };
  it.each<[object | string, string]>([
    [{ delete: [...long.delete, "e2e/**"] }, "forbids more than it did. It now also lists deleting e2e/**."],
    [{ delete: long.delete.slice(1) }, "forbids less than it did. It no longer lists deleting tests/0/**."],
    [{ except: ["**/old/**", "**"] }, "forbids less than it did. It now leaves out anything in the project."],
    [{ except: null }, "forbids more than it did. It no longer leaves out **/old/**."],
    [{ exceptOwn: true }, "forbids less than it did."],
  ])("says only what changed in a long map: %j", (forbid, words) => {
    const { changes } = meaningOf(keep({ forbid }), { rules: { keep: { forbid: long } } });
    expect(changes.map(({ sentence }) => sentence)).toEqual([`The rule keep ${words}`]);
  });

  it("gives tools that change alike one sentence, which names each argument", () => {
    const tools = { a: { read: ["x", "y"] }, b: { read: ["z"], write: ["z"] }, "c*": { read: ["x", "y"] } };
    expect(meaningOf({ tools }, {}).changes.map(({ sentence }) => sentence)).toEqual([
      "Each of these tools' arguments is now checked as a file that is read. They are “x” and “y” of a and c*; “z” of b.",
      "The argument “z” of the tool b is now checked as a file that is written.",
    ]);
  });

  it("sees no change in another spelling of the same thing", () => {
    const respelled = { ...scope({ write: ["./src/**", "src/a"] }), ratification: { quorum: 2, expires: "168h" } };
    expect(meaningOf({ ...respelled, authorities: { ada: { keys: [asPasskey(key)] } } })).toEqual({
      direction: "neutral",
      changes: [],
    });
  });

  it("does not call it narrowing when a permit could use what is newly seen", () => {
    const from = { rules: { docs: { text: "Docs.", permit: 'inside(effect.write, "docs/**")' } } };
    expect(meaningOf({ tools: { save: { write: ["path"] } } }, {}).direction).toBe("narrows");
    expect(meaningOf({ tools: { save: { write: ["path"] } } }, from).direction).toBe("unknown");
  });

  it("compares a tool's own entry with the patterns that it takes the place of", () => {
    const from = { tools: { "mcp__*__save": { write: ["path"] } } };
    const direction = (tools: object) => meaningOf({ tools }, from).direction;
    expect(direction({ mcp__wiki__save: {} })).toBe("widens");
    expect(direction({ mcp__wiki__save: { write: ["path"] } })).toBe("unknown");
    expect(direction({ "mcp__wiki__*": { read: ["file"] } })).toBe("narrows");
    expect(direction({ "mcp__*__save": { write: ["path?"] } })).toBe("widens");
  });

  it("does not call it narrowing when a tool becomes a way to a label's allowed files", () => {
    const from = { labels: { source: { paths: ["src/**"], allow: ["user", "file:src/**"] } } };
    expect(meaningOf({ tools: { save: { write: ["path"] } } }, from).direction).toBe("unknown");
    expect(meaningOf({ tools: { load: { read: ["path"] } } }, from).direction).toBe("narrows");
  });
});

/** How strictly a policy treats a step, from 0 (admit) to 2 (block), by a plain reading of the contract. */
function judge(policy: Policy) {
  const rules = compileRules(policy.rules ?? {});
  return (step: RuleInput) => {
    const role = policy.agents?.[step.agent]?.role ?? "";
    const outcomes = rules.evaluate({ ...step, role });
    const permitted = Math.max(
      ...outcomes.filter(({ outcome }) => outcome === "permits").map((one) => one.rule.priority ?? 0),
    );
    const byRules = outcomes.map(({ outcome, rule: { kind, priority = 0 } }) => {
      if (outcome === "threw") return 2;
      return outcome === "permits" || (kind === "defeasible" && permitted > priority)
        ? 0
        : kind === "escalation"
          ? 1
          : 2;
    });
    const allowed = policy.roles?.[role]?.scope;
    const allow = policy.labels?.pii?.allow;
    const leaks = allow && step.effect.fetch?.some((host) => !audienceAllowed(allow, `host:${host}`));
    return Math.max(0, ...byRules, leaks || (allowed && outside(step.effect, allowed).length > 0) ? 2 : 0);
  };
}

describe("a change that eases any step is never called narrowing or neutral", () => {
  const steps = fc.sample(input, { seed: 1, numRuns: 150 });
  let checked = 0;
  beforeEach(() => void (checked = 0));
  afterEach(() => expect(checked).toBeGreaterThan(200));
  const check = ([before, after]: [Policy, Policy]) => {
    for (const [from, to] of [
      [before, after],
      [after, before],
    ] as const) {
      if (!["narrows", "neutral"].includes(describeChange(from, to).direction)) continue;
      checked += 1;
      const [old, next] = [judge(from), judge(to)];
      expect(steps.find((step) => next(step) < old(step))).toBeUndefined();
    }
  };

  it("for rules", () => {
    const extra = fc.oneof(condition, oneOf(...otherTests));
    const edits = fc.oneof(
      fc.tuple(oneOf("&&", "||"), extra).map(
        ([operator, more]) =>
          (source: string) =>
            `(${source}) ${operator} ${more}`,
      ),
      oneOf(...PATHS).map((path) => (source: string) => source.replace(/(effect\.write, )"[^"]*"/, `$1"${path}"`)),
      oneOf("100", "500", "900").map((limit) => (source: string) => source.replace(/\b[15]00\b/, limit)),
      oneOf((source: string) => source),
    );
    const pair = fc.tuple(rule, edits, fc.boolean(), fc.option(ruleOptions, { freq: 2 }), fc.option(rule), fc.nat(9));
    holds(
      fc.property(pair, ([old, edit, onNeeds, options, other, chance]) => {
        const field = (["forbid", "permit", onNeeds ? "needs" : "when"] as const).find((name) => old[name])!;
        const next: Rule = { ...old, ...options, [field]: edit(old[field]!) };
        const rest: Record<string, Rule> = other && chance > 4 ? { other } : {};
        if (field === "permit" && chance % 2) rest.freeze = { text: "No.", kind: "defeasible", forbid: "true" };
        check([{ rules: { ...rest, it: old } }, { rules: chance === 0 ? rest : { ...rest, it: next } }]);
      }),
      700,
    );
  });

  it("for scopes, roles and audiences", () => {
    const verbs = { write: PATHS, call: TOOLS, fetch: HOSTS, run: COMMANDS };
    const wide = { scope: { write: ["**"], call: ["*"], fetch: ["*"], run: ["*"] } };
    const from = {
      roles: { dev: wide, ops: wide },
      agents: { bot: { role: "dev" } },
      rules: { ops: { text: "No.", forbid: 'role == "ops"' } },
    };
    const patch = fc.oneof(
      oneOf(...Object.entries(verbs)).chain(([verb, patterns]) =>
        fc.tuple(some(patterns), some(patterns)).map((lists) => lists.map((list) => scope({ [verb]: list }))),
      ),
      fc
        .tuple(some(HOSTS), some(HOSTS))
        .map((lists) => lists.map((hosts) => ({ labels: { pii: { allow: hosts.map((host) => `host:${host}`) } } }))),
      oneOf([{}, { agents: { bot: { role: "ops" } } }]),
    );
    holds(
      fc.property(patch, ([a, b]) => check([applyMergePatch(from, a) as Policy, applyMergePatch(from, b) as Policy])),
      500,
    );
  });
});

it.each<[object, object, string]>([
  [{ delete: ["tests/**"] }, { delete: ["**/tests/**"] }, "narrows"],
  [{ delete: ["**/tests/**"] }, { delete: ["**"] }, "unknown"],
  [{ delete: ["tests/**"] }, { delete: ["TESTS/**"] }, "neutral"],
  [{ delete: ["tests/**"] }, { delete: ["tests/**"], except: ["tests/old/**"] }, "widens"],
  [{ delete: ["tests/**"] }, { delete: ["tests/**"], named: true }, "widens"],
  [{ delete: ["tests/**"] }, [{ delete: ["tests/**"] }, { run: ["rm"] }], "narrows"],
  [{ call: ["pay"], arg: "n", above: 5 }, { call: ["pay"], arg: "n", above: 9 }, "widens"],
  [{ call: ["pay"], arg: "n", above: 5 }, { call: ["pay"], arg: "n", above: 1 }, "narrows"],
  [{ call: ["pay"], arg: "n", above: 5 }, { call: ["pay"] }, "unknown"],
])("a map that goes from %j to %j: %s", (before, after, direction) => {
  const policy = (forbid: object) => ({ rules: { r: { kind: "escalation", forbid } } }) as Policy;
  expect(describeChange(policy(before), policy(after)).direction).toBe(direction);
});
