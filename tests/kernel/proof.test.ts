import { expect, it } from "vitest";
import { citable, subjectOf } from "../../lib/sdk/local/evidence.ts";
import { readCommandResult } from "../../lib/sdk/outcome.ts";
import { gateUnder } from "./support.ts";

const PASSED = 'cited.ok && touches(cited.run, "npm test")';
const FAILED = '!cited.ok && touches(cited.run, "npm test")';
const RAN = 'touches(cited.run, "npm test")';
const READ = 'touches(cited.read, "NOTES.md")';
const scope = { read: ["**"], write: ["**"], run: ["*", "npm test"], call: ["*"] };
const shell = (command, fields = {}) => ({ type: "shell", command, ...fields });
const tool = (name, args = {}) => ({ type: "tool", name, args });

function needing(needs, version = 2) {
  const { act } = gateUnder(version, {
    roles: { dev: { scope, confine: true }, ops: { scope } },
    tools: { sh: { run: ["command"] } },
    labels: { name: { patterns: ["kowalczyk"], allow: ["tool:*"] } },
    rules: {
      first: { text: "Check first.", when: '"ship" in effect.call', needs },
      ci: { text: "CI stays.", forbid: 'touches(effect.write, "ci/**")' },
    },
  });
  act("coder", { type: "task", goal: "Ship." });
  const report = (of, ok) => act("coder", { type: "result", of, ok }).id;
  return {
    act,
    report,
    run: (action, ok) => report(act("coder", action).id, ok),
    ship: (...evidence) => act("coder", tool("ship"), { evidence }),
  };
}

it.each([
  [PASSED, shell("npm test"), true, "admit"],
  [PASSED, shell("npm test | tail"), true, "block"],
  [PASSED, shell("npm test || true"), true, "block"],
  [PASSED, shell("true || npm test"), true, "block"],
  [PASSED, shell("set -o pipefail; npm test | tail"), true, "admit"],
  [PASSED, shell("npm test"), null, "block"],
  [PASSED, tool("sh", { command: "npm test | tail" }), true, "block"],
  [PASSED, tool("sh", { command: "ls && npm test" }), true, "admit"],
  ['cited.ok && "sh" in cited.call', tool("sh", { command: "ls | wc" }), true, "admit"],
  [FAILED, shell("npm test"), false, "admit"],
  [FAILED, shell("npm test"), null, "block"],
  [FAILED, shell("false && npm test"), false, "block"],
  [RAN, shell("cd app && npm test | tail"), true, "admit"],
  [RAN, shell("cd app && npm test | tail"), null, "block"],
  [RAN, shell("npm test | tail"), null, "admit"],
  [RAN, shell("true || npm test"), true, "block"],
  [READ, shell("cat NOTES.md | head"), true, "admit"],
  [READ, shell("true || cat NOTES.md"), true, "block"],
  [READ, shell("grep -r x ."), true, "block"],
  [READ, shell("cat .claude/worktrees/w/NOTES.md | head"), true, "admit"],
  [`cited.ok && ${READ}`, shell("cat NOTES.md | head"), true, "block"],
  ['touches(cited.read, "cases/**")', shell("cat cases/kowalczyk.md | head"), true, "admit"],
  // Leaving out what is unproven must not help a rule that asks for its absence.
  [`cited.ok && !${RAN}`, shell("npm test | tail"), true, "block"],
])("judges %s by %j with ok %s: %s", (needs, action, ok, verdict) => {
  const { run, ship } = needing(needs);
  expect(ship(run(action, ok)).verdict).toBe(verdict);
});

it("takes a result at its word under semantics 1", () => {
  const { run, ship } = needing(PASSED, 1);
  expect(ship(run(shell("npm test | tail"), true)).verdict).toBe("admit");
});

it("says how to run the command, only when that is what is lacking", () => {
  const { run, ship } = needing(PASSED);
  expect(ship(run(shell("npm test | tail"), true)).reason).toMatch(/does not prove it.*set -o pipefail/);
  expect(ship(run(shell("ls | tail"), true)).reason).toMatch(/needs evidence that was not cited/);
});

it("stops counting a success once the same program has failed", () => {
  const { run, ship } = needing(PASSED);
  const passed = run(shell("npm test"), true);
  run(shell("ls missing"), false);
  run(shell("npm test | tail"), true);
  expect(ship(passed).verdict).toBe("admit");
  run(shell("set -o pipefail; npm test | tail"), false);
  expect(ship(passed).verdict).toBe("block");
  expect(ship(passed, run(shell("npm test"), true)).verdict).toBe("admit");
});

it("stops counting a tool's success once the same call has failed", () => {
  const { run, ship } = needing('cited.ok && "check" in cited.call');
  const passed = run(tool("check", { id: 1 }), true);
  run(tool("check", { id: 2 }), false);
  expect(ship(passed).verdict).toBe("admit");
  run(tool("check", { id: 1 }), false);
  expect(ship(passed).verdict).toBe("block");
});

it("does not let a second result turn a failure into a success", () => {
  const { act, report, ship } = needing(PASSED);
  const { id } = act("coder", shell("npm test"));
  report(id, false);
  expect(ship(report(id, true)).verdict).toBe("block");
});

it.each([
  ["src/a", "admit"],
  ["ci/a", "block"],
])("counts a confined run that wrote %s only if its changes were admitted", (path, verdict) => {
  const { act, report, ship } = needing(PASSED);
  const { id } = act("coder", shell("npm test", { confined: true }));
  act("coder", { type: "changes", of: id, writes: [path] });
  expect(ship(report(id, true)).verdict).toBe(verdict);
});

it("does not count a confined run whose admitted changes were then thrown away", () => {
  const { act, report, ship } = needing(PASSED);
  const { id } = act("coder", shell("npm test", { confined: true }));
  act("coder", { type: "changes", of: id, writes: ["src/a"] });
  expect(act("coder", { type: "changes", of: id, discarded: true }).verdict).toBe("admit");
  expect(ship(report(id, true)).verdict).toBe("block");
});

it("does not take the refusal of a run's changes for a failing run, once they are admitted", () => {
  const { act, report, ship } = needing(FAILED);
  const { id } = act("coder", shell("npm test", { confined: true }));
  act("coder", { type: "changes", of: id, writes: ["ci/a"] });
  const refused = report(id, false);
  expect(act("coder", { type: "changes", of: id, writes: ["src/a"] }).verdict).toBe("admit");
  expect(ship(refused).verdict).toBe("block");
});

it.each([
  [{ status: 0, stdout: "" }, true],
  ["all passed", true],
  [{ status: 1, stdout: "" }, false],
  [{ status: null, signal: "SIGKILL" }, false],
  [{ exitCode: 2 }, false],
  [{ code: 1 }, false],
  [{ pid: 7, exitCode: null }, null],
])("has the SDK report a command that returns %j with ok %s", (value, ok) => {
  expect(readCommandResult(value).ok).toBe(ok);
});

it("has an adapter cite the run that counts, however much came after it", () => {
  const { run, ship } = needing(PASSED);
  const later = Array.from({ length: 60 }, (_, n) => [`grep word${n} a | head`, `mkdir -p out/${n}`, `echo a${n}`]);
  const results = ["npm test", "npm test | tail", ...later.flat()]
    .map((command) => shell(command))
    .map((action) => ({ id: run(action, true), subject: subjectOf(action) }));
  expect(citable(results)).toHaveLength(14);
  expect(ship(...citable(results)).verdict).toBe("admit");
});
