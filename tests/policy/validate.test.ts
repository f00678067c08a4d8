import { describe, expect, it } from "vitest";
import { policyProblems, taskProblems, validatePolicy } from "../../lib/core/policy/validate/validate.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { asPasskey, newKey } from "./keys.ts";

const [ada, bo, cy] = [newKey(), newKey(), newKey()];
const token = `sha256:${"a".repeat(64)}`;
const good = {
  authorities: { ada: { keys: [ada] }, bo: { keys: [bo] }, cy: { keys: [cy] } },
  people: { noor: { access: "reviewer" } },
  roles: { dev: { scope: { read: ["**"] } } },
  agents: { bot: { role: "dev", owner: "ada", tokens: [token] } },
  labels: { key: { patterns: ["sk-\\w{20}"] } },
  rules: { keep: { text: "Keep.", forbid: "false" } },
};
const problemsAfter = (patch: object) => policyProblems(applyMergePatch(good, patch));

describe("a policy", () => {
  it.each<[string, object, string, string]>([
    ["an unknown section", { rule: {} }, "rule", "unknown key"],
    ["an unknown verb", { roles: { dev: { scope: { exec: [] } } } }, "roles.dev.scope.exec", "read, write"],
    ["a dangling role", { agents: { bot: { role: "constructor" } } }, "agents.bot.role", "no role"],
    ["a dangling owner", { agents: { bot: { owner: "toString" } } }, "agents.bot.owner", "neither"],
    ["a rule about a missing role", { rules: { keep: { forbid: 'role == "deb"' } } }, "rules.keep.forbid", "no role"],
    ["a mistyped rule", { rules: { keep: { forbid: "effect.rm" } } }, "rules.keep.forbid", "type-check"],
    ["a rule of two forms", { rules: { keep: { permit: "true" } } }, "rules.keep", "exactly one"],
    ["a rule for nobody", { rules: { keep: { agents: [] } } }, "rules.keep.agents", "nobody"],
    ["a time without a zone", { rules: { keep: { until: "2030-01-01T00:00:00" } } }, "rules.keep.until", "time"],
    ["one key under two names", { authorities: { bo: { keys: [ada] } } }, "authorities.bo.keys.0", "twice"],
    ["one key twice for one person", { authorities: { ada: { keys: [ada, ada] } } }, "authorities.ada.keys.1", "twice"],
    ["one key in two encodings", { authorities: { bo: { keys: [asPasskey(ada)] } } }, "authorities.bo.keys.0", "twice"],
    ["an agent with a voter's key", { agents: { bot: { keys: [ada] } } }, "agents.bot.keys.0", "twice"],
    ["a gate with a voter's key", { gate: { key: ada } }, "gate.key", "twice"],
    ["a key that is no key", { authorities: { bo: { keys: ["passkey:AAAA"] } } }, "authorities.bo.keys.0", "usable"],
    ["a shared token", { agents: { two: { role: "dev", tokens: [token] } } }, "agents.two.tokens.0", "twice"],
    ["a plain token", { agents: { bot: { tokens: ["hunter2"] } } }, "agents.bot.tokens.0", "bearer token itself"],
    ["a token in prose", { rules: { keep: { text: "Bearer abcdefghij0123456789xyz" } } }, "rules.keep.text", "bearer"],
    ["an address as a name", { people: { noor: { name: "noor@example.com" } } }, "people.noor.name", "e-mail"],
    ["an address as an id", { people: { "a@example.com": { access: "viewer" } } }, "people.a@example.com", "e-mail"],
    ["a quorum of 0", { ratification: { quorum: 0 } }, "ratification.quorum", "at least 1"],
    ["a quorum of everyone", { ratification: { quorum: 3 } }, "ratification.quorum", "without the proposer"],
    ["a quorum past everyone", { ratification: { quorum: 4, selfApproval: true } }, "ratification.quorum", "only 3"],
    ["a needed voter with no key", { authorities: { cy: { keys: [] } } }, "authorities", "without the proposer"],
    [
      "too high an exception quorum",
      { ratification: { exceptionQuorum: 4 } },
      "ratification.exceptionQuorum",
      "only 3",
    ],
    ["motions that expire at once", { ratification: { expires: "0d" } }, "ratification.expires", "more than 0"],
    ["a folder spelled as in .gitignore", { labels: { key: { paths: ["secrets/"] } } }, "labels.key.paths.0", "dir/**"],
    ["a back-reference", { labels: { key: { patterns: ["(a)\\1"] } } }, "labels.key.patterns.0", "RE2"],
    ["a pattern for the empty string", { labels: { key: { patterns: ["a*"] } } }, "labels.key.patterns.0", "empty"],
    ["a pattern for a bare boundary", { labels: { key: { patterns: ["\\b"] } } }, "labels.key.patterns.0", "empty"],
    ["a label for nothing", { labels: { key: { patterns: [] } } }, "labels.key", "match nothing"],
    ["values in a label", { labels: { key: { values: ["x"] } } }, "labels.key.values", "unknown key"],
    ["a URL for a host", { roles: { dev: { scope: { fetch: ["https://a.com"] } } } }, "roles.dev.scope.fetch.0", "URL"],
    ["other semantics", { gate: { semantics: 2 } }, "gate.semantics", "not supported"],
    ["a lone surrogate", { rules: { keep: { text: "\ud800" } } }, "rules.keep.text", "surrogate"],
  ])("is refused for %s", (_name, patch, path, cause) => {
    expect(problemsAfter(patch).map((problem) => [problem.path.join("."), problem.message])).toEqual([
      [path, expect.stringContaining(cause)],
    ]);
  });

  it.each<[string, object]>([
    ["an authority who is also one of the people", { people: { ada: { access: "auditor" } } }],
    ["an owner who does not vote", { agents: { bot: { owner: "noor" } } }],
    ["a quorum of everyone with selfApproval", { ratification: { quorum: 3, selfApproval: true } }],
    ["a combination of a task's labels", { combinations: { both: { labels: ["zip", "born"], max: 1 } } }],
    [
      "names that only look like addresses",
      { roles: { dev: { scope: { read: ["logo@2x.png"], run: ["npx a@1.2.3"] } } } },
    ],
    ["a rule about a mail domain", { rules: { keep: { forbid: '!args.to.endsWith("@example.com")' } } }],
  ])("may have %s", (_name, patch) => {
    expect(problemsAfter(patch)).toEqual([]);
  });

  it("needs authorities only when asked", () => {
    expect(validatePolicy({})).toEqual({});
    expect(() => validatePolicy({}, { needsAuthorities: true })).toThrow("needs authorities");
  });

  it("has all its problems listed at once, and none that only follow from another", () => {
    const patch = { roles: { dev: { scope: 1 } }, rules: { keep: { forbid: "x" } }, ratification: { quorum: "2" } };
    expect(
      problemsAfter(patch)
        .map(({ path }) => path[0])
        .sort(),
    ).toEqual(["ratification", "roles", "rules"]);
  });

  it("is refused without repeating an address", () => {
    const attempt = () => validatePolicy({ people: { "a@example.com": { access: "viewer" } } });
    expect(attempt).toThrow(expect.objectContaining({ code: "invalid", message: expect.not.stringContaining("a@") }));
  });

  it("survives any value in any place", () => {
    const placesIn = (value: unknown): string[][] =>
      typeof value === "object" && value !== null
        ? Object.entries(value).flatMap(([key, member]) => [[key], ...placesIn(member).map((path) => [key, ...path])])
        : [];
    for (const path of placesIn(good)) {
      for (const junk of [null, 1.5, [[]], JSON.parse('{"__proto__":null}')]) {
        const broken = structuredClone(good);
        const holder = path.slice(0, -1).reduce((value, key) => Reflect.get(value, key), broken);
        Reflect.set(holder, path.at(-1)!, junk);
        expect(policyProblems(broken), path.join(".")).not.toEqual([]);
      }
    }
  });
});

it("checks a task's rules and patterns without quoting its labels", () => {
  const problems = taskProblems({
    type: "task",
    goal: "",
    rules: { a: { text: "A.", permit: "true" }, b: { text: "B.", forbid: "x" }, fine: { text: "C.", forbid: "true" } },
    labels: { secret: { patterns: ["(hunter2"] }, fine: { values: ["a"] } },
    reserved: { fetch: ["a.com/pay"] },
  });
  expect(problems.map((problem) => problem.split(":")[0])).toEqual([
    "rules.a.permit",
    "rules.b.forbid",
    "labels.secret.patterns[0]",
    "reserved.fetch[0]",
  ]);
  expect(problems.join()).not.toContain("hunter2");
});
