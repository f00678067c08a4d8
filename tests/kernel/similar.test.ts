import { expect, it } from "vitest";
import { gateUnder } from "./support.ts";

const scope = { read: ["**"], write: ["**"], delete: ["**"], run: ["*"], fetch: ["*"], call: ["*"] };
const asks = (forbid) => ({ text: "Ask.", kind: "escalation", forbid });
const SECTIONS = {
  roles: { dev: { scope, confine: true }, ops: { scope } },
  labels: { customer: { values: ["Wintermute"], allow: ["tool:*", "file:**"] } },
  rules: {
    tests: asks({ delete: ["tests/**"], named: true }),
    sweeps: asks({ delete: ["**"], sweeping: true }),
    pushes: asks([{ run: ["git push --force"] }, { write: ["notes/**"], with: { fetch: ["*"] } }]),
    refunds: asks({ call: ["refund"], arg: "amount", above: 500 }),
    ci: asks('touches(effect.write, "ci/**") && !effect.write.exists(path, path == "**")'),
    odd: asks("size(effect.fetch) == 2"),
    secret: { forbid: { read: [".env"] } },
  },
};
const shell = (command, fields) => ({ type: "shell", command, workspace: "/srv/app", ...fields });

function decisionOn(action) {
  const { act } = gateUnder(2, SECTIONS);
  act("coder", { type: "task", goal: "Work.", reserved: { fetch: ["*.prod.example"] } });
  return act("coder", typeof action === "string" ? shell(action) : action);
}

it.each([
  ["mise test", "run mise test"],
  ["mise test --watch 2>&1 | tail", "run mise test"],
  ["cd api && mise test -v > out.txt; mise test", "run mise test"],
  ["mise test && mise lint", "run mise lint, run mise test"],
  ["mise test && rm tests/a.ts", "delete tests/a.ts, run mise test"],
  [shell("mise test && rm tests/a.ts src/a.ts", { confined: true }), "delete tests/a.ts"],
  [shell("docker ps", { confined: false }), "run docker ps, outside confinement"],
  ["git clean -fdx", "delete **, run git clean"],
  ["touch notes/a; git push --force origin main", /^(fetch \S+, )?run git push/],
  ["rm 'tests/a, run b'", 'delete "tests/a, run b"'],
  [{ type: "tool", name: "refund", args: { amount: 900 } }, "call refund"],
  ["touch ci/a.yml src/a.ts", "write ci/a.yml"],
  [
    "curl https://a.prod.example https://b.prod.example https://c.example",
    "fetch a.prod.example, fetch b.prod.example",
  ],
  ["curl https://a.example https://b.example", "fetch a.example, fetch b.example, run curl"],
])("names what escalated in %j", (action, phrase) => {
  const similar = typeof phrase === "string" ? phrase : expect.stringMatching(phrase);
  expect(decisionOn(action)).toMatchObject({ verdict: "escalate", similar });
});

it.each([
  ["an admitted step", "ls", "admit"],
  ["a blocked one", "mise test < .env", "block"],
  ["a program that is unknown until it runs", 'mise test; "$(cat name)" go', "escalate"],
  ["text that does not parse", "mise test (", "escalate"],
  ["a masked path", "rm tests/Wintermute.ts", "escalate"],
  ["a long list", `rm ${Array.from({ length: 20 }, (_, at) => `tests/${at}.ts`).join(" ")}`, "escalate"],
])("has no phrase for %s", (_, command, verdict) => {
  const decision = decisionOn(command);
  expect([decision.verdict, decision.similar]).toEqual([verdict, undefined]);
});
