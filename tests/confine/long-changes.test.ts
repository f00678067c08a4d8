import { expect, it } from "vitest";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { STARTER } from "../tools/support.ts";

const MANY = Array.from({ length: 2000 }, (_, n) => `node_modules/p${n % 40}/${n}.js`);

/** The decision on a confined script's changes, under the starter with these rules added. */
function judge(changes, rules = {}) {
  const gate = new MemoryGate({ ...STARTER, rules: { ...STARTER.rules, ...rules } });
  const submit = (id, action, state) => gate.submit({ id, agent: "coder", trajectory: "t", state, action });
  const { state } = submit("task", { type: "task", goal: "Work." });
  submit("script", { type: "shell", command: "./script", confined: true }, state);
  const { verdict, rules: named } = submit("changes", { type: "changes", of: "script", ...changes });
  return { verdict, rules: named, effect: gate.stateOf("t").trajectory.steps.get("changes").effect };
}

it("counts the paths that no rule tells apart", () => {
  const { verdict, effect } = judge({ creates: [...MANY, "package-lock.json"] });
  expect([verdict, effect.write.length < 10, effect.write.includes("package-lock.json")]).toEqual([
    "admit",
    true,
    true,
  ]);
  expect(effect.write.length + effect.unlisted.node_modules).toBe(2001);
});

it.each([
  ["a map", { write: ["node_modules/p7/1007.js"] }],
  ["CEL", 'touches(effect.write, "node_modules/p7/1007.js")'],
  ["CEL that compares the entry", 'effect.write.exists(path, path.endsWith("/1007.js"))'],
])("lists the one path that %s forbids, in the middle of a long list", (_, forbid) => {
  const { verdict, rules, effect } = judge({ writes: MANY }, { added: { text: "Not that one.", forbid } });
  expect([verdict, rules, effect.write.includes("node_modules/p7/1007.js")]).toEqual(["block", ["added"], true]);
});

it.each([
  ["counts paths", "size(effect.write) > 1500"],
  ["objects only to two together", 'touches(effect.write, "**/3.js") && touches(effect.write, "**/1998.js")'],
])("keeps enough for a rule that %s", (_, forbid) => {
  expect(judge({ writes: MANY }, { added: { text: "Too much.", forbid } })).toMatchObject({
    verdict: "block",
    rules: ["added"],
  });
});

it("does not let many paths of one rule crowd out another's", () => {
  const tests = MANY.map((path) => path.replace("node_modules", "tests"));
  const { verdict, rules, effect } = judge({ deletes: [...tests, "tests/p9/server.key"] });
  expect([verdict, rules.toSorted()]).toEqual(["block", ["keep-secrets", "keep-tests"]]);
  expect(effect.delete).toContain("tests/p9/server.key");
});
