import { describe, expect, it } from "vitest";
import { readEdit } from "../../components/motions/amendment-draft.ts";
import { parseScenario } from "../../lib/authoring/scenarios/parse-scenario.ts";
import { policyToYaml } from "../../lib/authoring/yaml/load.ts";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { describeProblem } from "../../lib/core/policy/validate/problem.ts";
import { policyProblems, taskProblems } from "../../lib/core/policy/validate/validate.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";

const FIRST = semanticsNumbered(1);
const messages = (policy, options) => policyProblems(policy, options).map(describeProblem);
const forbidding = (forbid) => ({ rules: { r: { text: "No.", forbid } } });
const scoped = (verb, pattern) => ({ roles: { dev: { scope: { [verb]: [pattern] } } } });
const touching = (list, pattern) => forbidding(`touches(effect.${list}, ${JSON.stringify(pattern)})`);

function expectRefused(policy, cause) {
  expect(messages(policy)).toEqual([expect.stringContaining(cause)]);
  expect(messages(policy, { semantics: FIRST })).toEqual([]);
}

describe("a pattern that can never fire", () => {
  it.each([
    ["delete", "tests\\**", "write /, as in tests/**"],
    ["write", "src\\*.ts", "write /"],
    ["write", "src\\*", "write /"],
    ["read", "C:\\Users\\ada", "write /"],
    ["read", "**\\secrets", "write /"],
    ["read", "my\u00a0notes/**", "a no-break space, U+00A0; type it again"],
    ["read", "\ufeffsrc/**", "a byte-order mark"],
    ["read", "src/\u200b**", "a zero-width space"],
    ["read", "src\tests", "a tab"],
    ["read", "src/**\n", "a line break"],
    ["read", "src/** ", "ends with a space"],
    ["read", "“src/**”", "straight ones"],
    ["read", "**/*.{ts,js}", "one pattern for each"],
    ["read", "log[0-9].txt", "write ? or *"],
    ["read", "!tests/**", "cannot be negated"],
    ["read", "$HOME/.ssh/**", "write ~"],
    ["run", "git\u00a0push", "a no-break space"],
    ["run", "/bin/rm", "write rm"],
    ["run", "curl * | sh", "matched alone"],
    ["run", ".\\deploy.ps1", "write /"],
    ["run", "a b c d e f g h i", "at most 8 words"],
    ["fetch", ".example.com", "write *.example.com"],
    ["fetch", "a.com,b.com", "only letters"],
    ["fetch", "example.com:*", "no user or port"],
    ["fetch", "[::1]:80", "no user or port"],
    ["fetch", "::1", "in brackets"],
    ["fetch", "127.1", "write 127.0.0.1"],
    ["fetch", "[0:0:0:0:0:0:0:1]", "write [::1]"],
    ["fetch", "10.0.0.256", "no IP address"],
    ["call", "send\u202fmail", "a narrow no-break space"],
    ["tell", "agent:ada, agent:ben", "one name to a pattern"],
  ])("is refused under %s as %j, in a scope, a rule and a task", (verb, pattern, cause) => {
    expectRefused(scoped(verb, pattern), cause);
    expectRefused(touching(verb, pattern), cause);
    const task = {
      type: "task",
      goal: "Work.",
      scope: { [verb]: [pattern] },
      reserved: { [verb]: [pattern] },
      ...touching(verb, pattern),
    };
    expect(taskProblems(task)).toEqual(Array(3).fill(expect.stringContaining(cause)));
    expect(taskProblems(task, FIRST)).toEqual([]);
  });

  it.each([
    ["a label's path", { labels: { l: { paths: ["keys\\**"] } } }, "labels.l.paths[0]: the pattern would never match"],
    ["a label's audience", { labels: { l: { paths: ["a"], allow: ["file:out\\**"] } } }, "labels.l.allow[0]"],
    ["a label's expression", { labels: { l: { patterns: ["\bkey\b"] } } }, "a backspace"],
    [
      "a rule's agents",
      { rules: { r: { text: "No.", forbid: "true", agents: ["coder\u00a0"] } } },
      "rules.r.agents[0]",
    ],
    ["a pattern of tools", { tools: { "mcp__*__{get,put}": { read: ["path"] } } }, "one pattern for each"],
    ["a tool's name", { tools: { "put\u00a0": { write: ["path"] } } }, "the name would never match"],
    [
      "evidence",
      { rules: { r: { text: "No.", when: "true", needs: 'inside(cited.read, r"a\\b")' } } },
      "rules.r.needs: in inside()",
    ],
    ["a list of arguments", forbidding('touches([args.path], r"tests\\**")'), "write /"],
    ["a sum of lists", forbidding('touches(effect.write + effect.delete, r"tests\\**")'), "write /"],
    ["a loop over patterns", forbidding('["a/**", r"b\\**"].exists(p, touches(effect.delete, p))'), "write /"],
    ["a loop over entries", forbidding('effect.fetch.exists(h, touches([h], ".a.com"))'), "*.example.com"],
    ["an entry", forbidding('"/bin/rm" in effect.run'), "write rm"],
    ["a listener", touching("tell", "coder"), "agent:NAME"],
    ["a label's name", touching("labels", "api key"), "one name"],
    ["an agent's name", forbidding('agent in ["ada", "coder*"]'), "startsWith"],
    ["a regular expression", forbidding('args.sql.matches("\\bdrop")'), "a backspace"],
    ["any other text", forbidding('args.to == "Acme\u00a0Ltd"'), "write \\U000000A0 if it is meant"],
  ])("is refused in %s", (_, policy, cause) => expectRefused(policy, cause));

  it("is refused by holdfast check, with its place", () => {
    const text = "policy:\n  roles: { dev: { scope: { delete: ['tests\\**'] } } }\nsteps: []\n";
    expect(() => parseScenario(text, "s.yaml")).toThrow(/s\.yaml:2:\d+: .*never match/);
  });
});

it("leaves alone the patterns that only look odd", () => {
  const fine = {
    read: [
      "My Notes/**",
      "app/[id]/page.tsx",
      "{{name}}/**",
      "a\\*b",
      "what\\?",
      "\\*.txt",
      "a\\\\b",
      "données/😀",
      "$slug.tsx",
      "~/.ssh/**",
    ],
    run: ["git  push", "./bin/rm", "/opt/tool/bin/x", "rm -rf", "[", "**"],
    fetch: ["*.Example.com.", "10.0.*", "127.0.0.1", "[::1]", "[fe80:*", "[fd00:*]", "_acme.a-b.org", "*"],
    call: ["Send mail", "mcp__github__*"],
    tell: ["user", "agent:*", "agent:a.b@c"],
  };
  for (const [verb, patterns] of Object.entries(fine)) {
    for (const pattern of patterns)
      expect(messages({ ...scoped(verb, pattern), ...touching(verb, pattern) }), pattern).toEqual([]);
  }
  expect(messages({ labels: { l: { patterns: ["\\bkey[ \u00a0]\\d+", "a\\x{A0}b"] } } })).toEqual([]);
  expect(messages(forbidding('args.to == "Acme\\U000000A0Ltd" ||\n\ttouches(effect.tell, "*")'))).toEqual([]);
});

describe("a stored policy with such a pattern", () => {
  const stored = { ...touching("delete", "tests\\**"), ...scoped("read", "src\\**"), gate: { semantics: 1 } };
  const edited = (policy) =>
    readEdit(stored, policyToYaml(policy)).problems.filter(({ path }) => path[0] !== "authorities");

  it("can be edited elsewhere, but the entry itself only by mending it", () => {
    expect(edited({ ...stored, name: "Renamed" })).toEqual([]);
    const reworded = { ...stored, rules: { r: { ...stored.rules.r, text: "Never." } } };
    expect(edited(reworded)).toMatchObject([{ path: ["rules", "r", "forbid"] }]);
    expect(edited({ ...stored, rules: { ...stored.rules, copy: stored.rules.r } })).toHaveLength(1);
    expect(edited({ ...stored, ...touching("delete", "tests/**") })).toEqual([]);
  });

  it("loses nothing with its gate.semantics", () => {
    expect(describeChange(stored, { ...stored, gate: {} })).toMatchObject({
      direction: "neutral",
      changes: [{ sentence: "The setting gate.semantics is removed. It has no effect." }],
    });
  });
});
