import { describe, expect, it } from "vitest";
import { gateUnder } from "./support.ts";

const scope = { read: ["**"], write: ["**"], delete: ["**"], run: ["*", "make"], tell: ["agent:*"] };
const rules = {
  ci: { text: "CI is reviewed.", kind: "escalation", forbid: 'touches(effect.write, "ci/**")' },
  secret: { text: "No secrets.", forbid: 'touches(effect.read, ".env")' },
};
const shell = (command, fields = {}) => ({ type: "shell", command, ...fields });
const confined = (command) => shell(command, { confined: true });

function opened({ version = 2, confine = true, task = {} } = {}) {
  const run = gateUnder(version, { roles: { dev: { scope, confine }, ops: { scope } }, rules });
  run.act("coder", { type: "task", goal: "Work.", ...task });
  return run;
}
const codesOf = ({ findings = [] }) => findings.map(({ code }) => code);

describe("a command that the gate cannot read", () => {
  it.each([
    ["is admitted when it is confined", {}, confined("./run.sh"), "admit"],
    ["waits when it is not", {}, shell("./run.sh"), "escalate"],
    ["waits when the role does not confine", { confine: false }, confined("./run.sh"), "escalate"],
    ["waits under semantics 1", { version: 1 }, confined("./run.sh"), "escalate"],
    ["is still judged on what its text shows", {}, confined("./run.sh < .env"), "block"],
    ["is still reserved", { task: { reserved: { write: ["a"] } } }, confined("./run.sh > a"), "escalate"],
    ["is admitted by its text when the role names it", {}, shell("make"), "admit"],
    ["waits when it asks to run outside, named or not", {}, shell("make", { confined: false }), "escalate"],
  ])("%s", (_, options, action, verdict) => expect(opened(options).act("coder", action).verdict).toBe(verdict));

  it("needs confine in every role above it", () => {
    const { act } = opened();
    for (const to of ["helper", "oncall"]) act("coder", { type: "delegate", to });
    expect(["helper", "oncall"].map((agent) => act(agent, confined("./run.sh")).verdict)).toEqual([
      "admit",
      "escalate",
    ]);
  });
});

describe("measured changes", () => {
  it("must come before the result, whatever their verdict", () => {
    const { act, record } = opened();
    const of = act("coder", confined("./run.sh")).id;
    expect(codesOf(record("coder", { type: "result", of, ok: true }))).toEqual(["unmeasured"]);
    expect(act("coder", { type: "changes", of, writes: ["ci/build.yml"] }).verdict).toBe("escalate");
    expect(act("coder", { type: "result", of, ok: true }).verdict).toBe("admit");
  });

  it("belong to a confined command that the same agent ran", () => {
    const { act, record } = opened();
    act("coder", { type: "delegate", to: "helper" });
    const [plain, refused, others] = [
      act("coder", shell("ls")),
      act("coder", confined("./run.sh < .env")),
      act("helper", confined("./run.sh")),
    ].map(({ id }) => codesOf(record("coder", { type: "changes", of: id })));
    expect([plain, refused, others]).toEqual([["not_confined"], ["never_happened"], ["never_happened"]]);
    expect(codesOf(record("helper", { type: "result", of: "s4", ok: true }))).toEqual(["unmeasured"]);
  });

  it("spend no use and need no state token", () => {
    const { act } = opened({ task: { uses: 1 } });
    const of = act("coder", confined("./run.sh")).id;
    expect(act("coder", { type: "changes", of, creates: ["a"] }, { state: undefined }).verdict).toBe("admit");
  });
});

describe("a long list of changes", () => {
  const filler = Array.from({ length: 600 }, (_, at) => `lib/${at}`);
  it.each([
    ["one path", { write: ["lib/333"] }],
    ["two paths together", { write: ["lib/333"], with: { write: ["lib/9"] } }],
    ["their number", "size(effect.write) > 500"],
  ])("is still refused by a rule on %s", (_, forbid) => {
    const rule = { text: "No.", forbid };
    const { act } = gateUnder(2, { roles: { dev: { scope, confine: true }, ops: { scope } }, rules: { rule } });
    act("coder", { type: "task", goal: "Work." });
    const of = act("coder", confined("./run.sh")).id;
    expect(act("coder", { type: "changes", of, writes: filler }).rules).toEqual(["rule"]);
  });
});

describe("what the adapter saw on the disk", () => {
  const workspace = "/srv/app";
  const write = (path, fields = {}) => ({ type: "file.write", path, workspace, ...fields });

  it.each([
    ["a worktree beside the project", write("/srv/app-2/ci/a.yml", { worktrees: ["/srv/app-2"] })],
    ["a worktree inside it", write(".claude/worktrees/w/ci/a.yml")],
    ["a link to a file", write("notes.yml", { links: { "notes.yml": "ci/a.yml" } })],
    ["a link to a folder", shell("touch docs/a.yml", { workspace, links: { docs: "/srv/app/ci" } })],
  ])("leads through %s to the project's own path", (_, action) => {
    const { effect, verdict } = opened().record("coder", action);
    expect([verdict, effect.write]).toEqual(["escalate", expect.arrayContaining(["ci/a.yml"])]);
  });

  it("makes a file the agent's own only if an admitted step of this trajectory created it", () => {
    const { act, record } = opened();
    act("coder", write("new.test.ts", { creates: ["new.test.ts"] }));
    act("coder", write("old.test.ts"));
    act("coder", write("other.ts", { creates: ["claimed.test.ts"] }));
    act("coder", write("ci/refused.test.ts", { creates: ["ci/refused.test.ts"] }));
    act("coder", shell("mv old.test.ts moved.test.ts", { workspace, creates: ["moved.test.ts"] }));
    const names = ["new", "old", "claimed", "ci/refused", "moved"].map((name) => `${name}.test.ts`);
    expect(record("coder", shell(`rm ${names.join(" ")}`, { workspace })).effect.own).toEqual(["new.test.ts"]);
  });
});
