import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { policyDiff } from "../../lib/authoring/diff.ts";
import { parsePolicyText, policyToYaml } from "../../lib/authoring/yaml/load.ts";
import { parseYamlWithPlaces } from "../../lib/authoring/yaml/places.ts";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { holds, oneOf } from "./seeded.ts";

function problemsIn(text) {
  try {
    parsePolicyText(text);
    return [];
  } catch (error) {
    expect(error.code).toBe("invalid");
    return error.details.problems;
  }
}

const TEXT = "name: a\nroles:\n  dev: { scope: { read: [x] } }\n";
const POLICY = { name: "a", roles: { dev: { scope: { read: ["x"] } } } };

describe("a policy file", () => {
  it.each([
    ["YAML", TEXT],
    ["a BOM and CRLF", `\ufeff${TEXT.replaceAll("\n", "\r\n")}`],
    ["CR", TEXT.replaceAll("\n", "\r")],
    ["document marks", `%YAML 1.1\n---\n${TEXT}...\n`],
    ["JSON with tabs", JSON.stringify(POLICY, null, "\t")],
    ["compact JSON", JSON.stringify(POLICY)],
    ["a merge key", "<<: [{ name: a }, { name: b, roles: {} }]\nroles: { dev: { scope: { read: [x] } } }"],
  ])("reads the same with %s", (_name, text) => {
    expect(parsePolicyText(text)).toEqual(POLICY);
  });

  it("is the empty policy when empty", () => {
    for (const text of ["", "\n", "# nothing\n", "---\n"]) expect(parsePolicyText(text)).toEqual({});
  });

  it("keeps keys and dates as they were written", () => {
    const text = "rules:\n  007: { text: no, forbid: 'true', until: 2030-01-01T00:00:00Z }";
    expect(parsePolicyText(text).rules).toEqual({
      "007": { text: "no", forbid: "true", until: "2030-01-01T00:00:00Z" },
    });
  });

  it("names the place of every problem, in order", () => {
    const text = "rules:\n  a:\n    text: A.\n    forbid: effect.rm\nagents:\n  bot: { role: dev }\n";
    const message = expect.stringMatching(/p\.yaml:4:5: rules\.a\.forbid: .*\n.*p\.yaml:6:10: agents\.bot\.role: /);
    const problems = [
      expect.objectContaining({ line: 4, column: 5 }),
      expect.objectContaining({ line: 6, column: 10 }),
    ];
    expect(() => parsePolicyText(text, { file: "p.yaml" })).toThrow(
      expect.objectContaining({ code: "invalid", message, details: { problems } }),
    );
  });

  const bomb = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`).join(",");
  it.each([
    ["a duplicate key", "name: a\n'name': b", 2, "duplicate"],
    ["a duplicate key in JSON", '{"name": "a",\n"name": "b"}', 2, "duplicate"],
    ["an alias bomb", `{a0: &a0 x,${bomb}}`, 1, "expand"],
    ["an alias of itself", "name: &a [*a]", 1, "alias"],
    ["an unquoted **", "roles:\n  a: { scope: { read: [**] } }", 2, "quotes"],
    ["a ! that YAML would drop", "rules:\n  a:\n    text: A.\n    forbid: ! effect.uncertain", 4, "quotes"],
    ["an unquoted negation", 'rules:\n  a:\n    forbid: !inside(effect.write, "a")', 3, "quotes"],
    ["two documents", "name: a\n---\nname: b", 2, "more than one"],
    ["a list", "- a", 1, "mapping"],
    ["deep nesting", "[".repeat(5000) + "]".repeat(5000), 1, "deeply"],
    ["too much text", "#".repeat(9 << 20), 1, "8 MiB"],
  ])("is refused for %s", (_name, text, line, cause) => {
    expect(problemsIn(text)).toMatchObject([{ line, message: expect.stringContaining(cause) }]);
  });

  it("gives every problem a line and a column", () => {
    const pieces = oneOf(..."\n\n :-?[]{},'\"#|>!\t", "  ", ": ", "&a ", "*a", "<<", "rules", "__proto__", "---", "1");
    holds(
      fc.property(fc.string({ unit: pieces, maxLength: 16, size: "max" }), (text) =>
        problemsIn(text).every(({ line, column }) => line >= 1 && column >= 1),
      ),
      4000,
    );
  });

  it("comes back from policyToYaml unchanged, whatever its texts", () => {
    const text = fc.string({
      unit: oneOf(..."a1 \n\r\t:#'\"\\*!&,[]{}-~\0\x85\u2028\ufeff", "null", "<<"),
      minLength: 1,
    });
    holds(
      fc.property(text, text, (name, other) => {
        const policy = { name: other, tools: { [name]: { read: [other, name] } } };
        // Read as YAML alone, since a tool's name with a wildcard or a bracket must be a sound pattern.
        expect(parseYamlWithPlaces(policyToYaml(policy)).value).toEqual(policy);
      }),
      1500,
    );
  });
});

it("places a problem of an inline policy, also through an alias", () => {
  const { placeOf } = parseYamlWithPlaces("base: &b\n  read: [a, b]\npolicy:\n  scope: *b\n");
  expect(placeOf(["policy", "scope", "read", 1])).toEqual({ line: 2, column: 13 });
  expect(placeOf(["policy", "absent"])).toEqual({ line: 3, column: 1 });
});

describe("policyDiff", () => {
  it("numbers the changed lines", () => {
    const [hunk, ...others] = policyDiff(POLICY, { ...POLICY, roles: { dev: { scope: { read: ["y"] } } } });
    expect(others).toEqual([]);
    expect(hunk?.lines.filter(({ kind }) => kind !== "same")).toEqual([
      { kind: "removed", text: "      read: [x]", before: 5 },
      { kind: "added", text: "      read: [y]", after: 5 },
    ]);
  });

  it("names the keys above a change that lies deep in a list", () => {
    const paths = Array.from({ length: 20 }, (_, at) => `folder-${at}/**`);
    const withExcept = (except) => ({
      rules: { a: { forbid: { read: paths } }, b: { forbid: [{ run: paths }, { write: paths, except }] } },
    });
    const hunks = policyDiff(withExcept(paths), withExcept([...paths, "new/**"]));
    expect(hunks.map(({ under }) => under)).toEqual([["rules", "b", "forbid", "except"]]);
  });

  it("ignores the order of keys", () => {
    expect(policyDiff(POLICY, { roles: POLICY.roles, name: "a" })).toEqual([]);
  });

  it("shows a very large change whole", () => {
    const tools = Object.fromEntries(Array.from({ length: 2500 }, (_, at) => [`t${at}`, {}]));
    expect(policyDiff(POLICY, { tools })[0]?.lines.filter(({ kind }) => kind === "added")).toHaveLength(2501);
  });
});

it("accepts the examples in docs/policy.md", () => {
  const examples = [...readFileSync("docs/policy.md", "utf8").matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, text] of examples) expect(problemsIn(text!)).toEqual([]);
});

describeWithShared("scenarios", "the scenarios' policies", () => {
  it("are all valid", () => {
    const policies = readdirSync(sharedPath("scenarios")).map((file) => {
      const { value } = parseYamlWithPlaces(readFileSync(sharedPath(`scenarios/${file}`), "utf8"));
      return file.includes(".policy.") ? value : (value as { policy: unknown }).policy;
    });
    const inline = policies.filter((policy) => typeof policy !== "string");
    expect(inline.length).toBeGreaterThan(5);
    expect(inline.flatMap((policy) => policyProblems(policy))).toEqual([]);
  });
});
