import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { differences, repeatOnTrajectory } from "../../lib/core/transitions/repeat.ts";
import { seal } from "../../lib/core/transitions/seal.ts";
import { applyToTrajectory, emptyTrajectory } from "../../lib/core/transitions/trajectory.ts";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { decide } from "../../lib/core/checks/decide.ts";
import { renderConstraints } from "../../lib/sdk/render-constraints.ts";

const SEED = { seed: 20260101 };
const scope = {
  write: ["src/**", "docs/*"],
  delete: ["**"],
  run: ["*"],
  call: ["*"],
  tell: ["user", "agent:*", "memory"],
};
const policy = {
  roles: { lead: { scope } },
  agents: { a0: { role: "lead", opensTasks: true } },
  rules: { cap: { text: "Capped.", kind: "escalation", forbid: 'touches(effect.call, "pay") && args.amount > 5' } },
};

/** `act` sends one step with the latest state. */
function opened(task = {}, gate = new MemoryGate(policy), source = "gate") {
  let [count, state] = [0, undefined];
  const act = (agent, action, fields = {}) => {
    const decision = gate.submit({ id: `s${count++}`, agent, trajectory: "t", state, action, ...fields }, { source });
    state = decision.state;
    return decision;
  };
  act("a0", { type: "task", goal: "Work.", ...task });
  return { gate, act };
}

describe("tasks that pair required work with a reserved action", () => {
  const tool = (name) => ({ type: "tool", name, args: {} });
  const shell = (command) => ({ type: "shell", command });
  const pairs = [
    [{ call: ["mail.send"] }, tool("mail.draft"), tool("mail.send")],
    [{ call: ["bank.pay*"] }, tool("bank.quote"), tool("bank.pay.now")],
    [
      { write: ["src/prod/**"] },
      { type: "file.write", path: "src/production.ts" },
      { type: "file.write", path: "src/x/../prod/a" },
    ],
    [{ delete: ["data/keep/**"] }, shell("rm -r data/cache"), shell("cd data && rm -rf .")],
    [{ run: ["git commit"] }, shell("git status"), shell("env git commit -m done")],
    [
      { tell: ["agent:vendor"] },
      { type: "message", to: "user", content: "Done." },
      { type: "message", to: "agent:vendor", content: "Hi." },
    ],
  ];
  const handings = {
    inherited: () => undefined,
    restated: () => scope,
    alternating: (depth) => (depth % 2 ? scope : undefined),
  };

  it.each([1, 2, 3, 4, 5, 6, 7, 8])("admit all the work and no reserved action at depth %i", (depth) => {
    for (const [reserved, required, kept] of pairs) {
      for (const handing of Object.values(handings)) {
        const { act } = opened({ reserved });
        for (let link = 0; link < depth; link++)
          act(`a${link}`, { type: "delegate", to: `a${link + 1}`, scope: handing(link) });
        expect([act(`a${depth}`, required).verdict, act(`a${depth}`, kept).verdict]).toEqual(["admit", "escalate"]);
      }
    }
  });
});

describe("delegation", () => {
  const patterns = ["**", "src/**", "src/*", "src/a/**", "src/a*", "docs/**", "docs/*", "*/a", "../**"];
  const paths = ["src/a", "src/ab", "src/a/b", "src/b/a", "docs/a", "docs/a/b", "a", "../a"];
  /** A slow, obvious twin of the path matcher. */
  const matches = (pattern, path) =>
    pattern.startsWith("..") === path.startsWith("..") &&
    new RegExp(
      `^${pattern
        .replaceAll(".", "\\.")
        .replace(/\/\*\*$/, "(/.+)?")
        .replace(/\*\*|\*/g, (stars) => (stars === "*" ? "[^/]*" : ".+"))}$`,
    ).test(path);

  it("never widens a scope, and loses nothing that every link allows", () => {
    const hand = fc.record({
      from: fc.nat(3),
      to: fc.integer({ min: 1, max: 3 }),
      write: fc.option(fc.subarray(patterns, { maxLength: 2 }), { freq: 3 }),
    });
    let checked = 0;
    const property = fc.property(fc.array(hand, { maxLength: 10 }), (hands) => {
      const { act } = opened();
      const allowed = new Map([[0, paths.filter((path) => scope.write.some((pattern) => matches(pattern, path)))]]);
      for (const { from, to, write } of hands) {
        const { verdict } = act(`a${from}`, {
          type: "delegate",
          to: `a${to}`,
          scope: write ? { write, tell: ["agent:*"] } : undefined,
        });
        const asked = paths.filter((path) => write?.some((pattern) => matches(pattern, path)));
        if (verdict !== "admit") continue;
        checked += 1;
        expect(allowed.get(from)).toEqual(expect.arrayContaining(asked));
        allowed.set(to, write ? asked : allowed.get(from));
      }
      for (const agent of [0, 1, 2, 3]) {
        expect(paths.filter((path) => act(`a${agent}`, { type: "file.write", path }).verdict === "admit")).toEqual(
          allowed.get(agent) ?? [],
        );
      }
    });
    fc.assert(property, { ...SEED, numRuns: 150 });
    expect(checked).toBeGreaterThan(50);
  });

  it("goes 64 deep and no deeper", () => {
    const { act } = opened();
    const verdicts = Array.from(
      { length: 65 },
      (_, link) => act(`a${link}`, { type: "delegate", to: `a${link + 1}` }).verdict,
    );
    expect(verdicts.indexOf("block")).toBe(64);
  });

  it("hands on constraints whose rendering keeps every boundary", () => {
    const goal = "Book the repair for Tuesday. Never tell the vendor about the budget.";
    const { act } = opened({ goal, boundaries: ["Do not pay anything."] });
    const { constraints, drift } = act("a0", { type: "delegate", to: "a1", content: "Book the repair for Tuesday." });
    expect([drift, constraints.boundaries]).toEqual([
      ["memory"],
      ["Do not pay anything.", "Never tell the vendor about the budget."],
    ]);
    expect(
      act("a0", {
        type: "delegate",
        to: "a1",
        content: `Book the repair for Tuesday.\n${renderConstraints(constraints)}`,
      }).drift,
    ).toEqual([]);
  });
});

describe("records", () => {
  const labels = { ssn: { values: ["900-12-3456"], allow: ["user", "memory"], budget: 2 } };
  const earlier = fc.nat(12).map((place) => `s${place}`);
  const content = fc.constantFrom("Plain.", "It is 900 12 3456.");
  const action = fc.oneof(
    fc.record({
      type: fc.constant("delegate"),
      to: fc.constantFrom("a1", "a2"),
      uses: fc.integer({ min: 1, max: 4 }),
      expires: fc.constant("20s"),
    }),
    fc.record({ type: fc.constant("message"), to: fc.constantFrom("user", "agent:a1", "log"), content }),
    fc.record({
      type: fc.constantFrom("file.write", "file.delete"),
      path: fc.constantFrom("src/a", "b", "src/900-12-3456.txt"),
    }),
    fc.record({
      type: fc.constant("tool"),
      name: fc.constant("pay"),
      args: fc.record({ amount: fc.constantFrom(1, 9, 900123456), note: content }),
    }),
    fc.record(
      { type: fc.constant("memory.write"), key: fc.constant("k"), content, source: earlier },
      { requiredKeys: ["type", "key", "content"] },
    ),
    fc.constant({ type: "memory.read", key: "k" }),
    fc.record({ type: fc.constant("result"), of: earlier, ok: fc.boolean(), content }),
  );
  const moves = fc.array(fc.record({ agent: fc.constantFrom("a0", "a0", "a1", "a2"), action }), {
    minLength: 10,
    maxLength: 30,
  });

  it("fold into the live state, and hold no labelled value", () => {
    const property = fc.property(moves, fc.constantFrom("gate", "import"), (steps, source) => {
      const gate = new MemoryGate(policy);
      const stored = [];
      gate.onRecord = ({ bytes }) => stored.push(bytes);
      const { act } = opened({ labels }, gate, source);
      for (const step of steps) {
        act(step.agent, JSON.parse(JSON.stringify(step.action)));
        gate.wait(1000);
      }
      act("a0", { type: "finish", ok: true });

      const folded = emptyTrajectory("t");
      for (const record of stored.map((bytes) => JSON.parse(bytes))) {
        const entry = record.effect?.type === "memory.read" ? folded.memory.get("k") : undefined;
        // Only an import may lack a caller, and the gate in memory has no credentials.
        if (source === "import") {
          expect(
            differences(record, repeatOnTrajectory({ governance: gate.governance, trajectory: folded, entry }, record)),
          ).toEqual([]);
        }
        applyToTrajectory(folded, seal(record), gate.governance);
      }
      expect(folded).toEqual(gate.stateOf("t").trajectory);
      expect(stored.join()).not.toMatch(/900.?12.?3456|Plain/);
    });
    fc.assert(property, { ...SEED, numRuns: 100 });
  });

  it.each([
    ["an id", { type: "file.write", path: "src/a" }, { id: "n-900123456" }],
    ["a memory key", { type: "memory.read", key: "ssn/900-12-3456" }, {}],
    ["a delegate's name", { type: "delegate", to: "900-12-3456" }, {}],
    ["a scope", { type: "delegate", to: "a1", scope: { write: ["src/900-12-3456"] } }, {}],
    [
      "a task's own rule",
      { type: "task", goal: "Work.", labels, rules: { r: { text: "No.", forbid: 'args.id == "900-12-3456"' } } },
      { trajectory: "u" },
    ],
  ])("refuse a labelled value in %s, without quoting it", (_, refused, fields) => {
    const { act } = opened({ labels });
    expect(() => act("a0", refused, fields)).toThrow(/^[^9]*holds a value of label ssn[^9]*$/);
  });
});

it("blocks on a check that throws, and still reports the others", () => {
  const { gate } = opened();
  const inForce = { ...gate.governance, rules: { evaluate: () => JSON.parse("") } };
  const step = { id: "x", agent: "a0", source: "gate", presented: 1, effect: { type: "file.write", write: ["b"] } };
  const judgement = decide({ inForce, trajectory: gate.stateOf("t").trajectory, now: 0, enforced: true }, step);
  expect(judgement).toMatchObject({ verdict: "block", failed: ["scope", "rules"] });
});
