import { describe, expect, it } from "vitest";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { roomyPatterns, tightPatterns } from "../../lib/authoring/repairs/patterns.ts";
import { suggestRepairs } from "../../lib/authoring/repairs/repairs.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";

const DAY = 86_400_000;
const write = (path) => ({ type: "file.write", path });
const shell = (command) => ({ type: "shell", command });
const pay = (amount) => ({ type: "tool", name: "pay", args: { amount } });
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const SCOPE = { read: ["**"], write: ["**"], delete: ["**"], run: ["*"], call: ["pay"], tell: ["user", "agent:*"] };

/** Real records from the real kernel. Each `run` is a trajectory, a day after the last. */
function world(sections = {}) {
  const agents = { bot: { role: "lead", opensTasks: true }, other: { role: "lead", opensTasks: true } };
  const policy = { roles: { lead: { scope: SCOPE } }, agents, ...sections };
  const gate = new MemoryGate(policy, new Date(0));
  const trajectories = [];
  function run(actions, { task = {}, agent = "bot" } = {}) {
    gate.wait(DAY);
    const trajectory = `t${trajectories.length}`;
    const steps = [{ type: "task", goal: "Work.", ...task }, ...actions].map(
      ({ as = agent, ...action }, n) =>
        gate.record({ id: `s${n}`, agent: as, trajectory, action }, { source: "events" }).record,
    );
    trajectories.push(steps);
    return steps.at(-1);
  }
  function repairs(kind, history = {}) {
    const empty = { exceptions: [], dispositions: [], boundaries: [], firedRules: new Set() };
    const now = trajectories.length * DAY;
    return suggestRepairs({ governance: gate.governance, now, trajectories, ...empty, ...history }).filter(
      (one) => one.kind === kind,
    );
  }
  const verdictAfter = ({ patch }, action, options) =>
    world(applyMergePatch(gate.governance.policy, patch)).run([action], options).verdict;
  return { gate, run, repairs, verdictAfter };
}

describe("a role far wider than its use", () => {
  const work = times(10, (n) => write(`src/file${n}.py`));

  it("is narrowed to what was used, which stays admitted", () => {
    const { run, repairs, verdictAfter } = world();
    times(10, () => run([...work, shell("cat README.md")]));
    const [repair] = repairs("wide_role");
    expect(repair.patch.roles.lead.scope).toEqual({
      read: ["README.md"],
      write: ["src/**"],
      delete: null,
      run: ["cat"],
      call: null,
      tell: null,
    });
    // Naming a program also vouches for it, and the repair must not hide that.
    expect(
      repair.meaning.changes.filter(({ direction }) => direction !== "narrows").map(({ path }) => path.at(-1)),
    ).toEqual(["run"]);
    expect(verdictAfter(repair, write("src/new.py"))).toBe("admit");
    expect(verdictAfter(repair, write("deploy.yaml"))).toBe("block");
  });

  it.each([
    ["few trajectories", 9, [...work, ...work]],
    ["few steps", 10, work.slice(2)],
  ])("is left alone with %s", (_, count, actions) => {
    const { run, repairs } = world();
    times(count, () => run(actions));
    expect(repairs("wide_role")).toEqual([]);
  });

  it("keeps what delegates use and what tasks hand on", () => {
    const { run, repairs } = world();
    times(10, () => run([...work, { type: "delegate", to: "helper" }, { ...write("docs/a.md"), as: "helper" }]));
    run([], { task: { scope: { delete: ["tmp/**"] } } });
    expect(repairs("wide_role")[0].patch.roles.lead.scope).toMatchObject({
      write: ["docs/**", "src/**"],
      delete: ["tmp/**"],
    });
  });

  it("keeps a pattern that was added this week", () => {
    const { gate, run, repairs } = world();
    times(10, () => run(work));
    gate.enact({ kind: "amendment", patch: { roles: { lead: { scope: { fetch: ["example.com"] } } } } });
    expect(repairs("wide_role")[0].patch.roles.lead.scope).not.toHaveProperty("fetch");
  });
});

describe("a rule whose exceptions are always granted", () => {
  const rules = {
    large: { text: "Ask.", kind: "escalation", forbid: 'touches(effect.call, "pay") && args.amount > 200' },
    schema: {
      text: "Ask.",
      kind: "escalation",
      forbid: 'touches(effect.write, "db/**") || touches(effect.delete, "db/**") // both',
    },
  };
  const granted = (steps) => steps.map((step) => ({ step, status: "ratified" }));

  it("stops asking up to the largest amount granted, for that agent alone", () => {
    const { run, repairs, verdictAfter } = world({ rules });
    const [repair] = repairs("granted_exceptions", { exceptions: granted(times(5, (n) => run([pay(300 + n)]))) });
    expect(repair.evidence).toHaveLength(5);
    expect(repair.meaning.direction).toBe("widens");
    expect([250, 304, 305].map((amount) => verdictAfter(repair, pay(amount)))).toEqual(["admit", "admit", "escalate"]);
    expect(verdictAfter(repair, pay(250), { agent: "other" })).toBe("escalate");
  });

  it("moves a map's limit to the largest amount granted", () => {
    const forbid = { call: ["pay"], arg: "amount", above: 200 };
    const { run, repairs } = world({ rules: { large: { kind: "escalation", forbid } } });
    const [repair] = repairs("granted_exceptions", { exceptions: granted(times(5, (n) => run([pay(304 - n)]))) });
    expect(repair.patch).toEqual({ rules: { large: { forbid: { ...forbid, above: 304 } } } });
  });

  it("lets nothing else ride along with what was granted", () => {
    const { run, repairs, verdictAfter } = world({ rules });
    const [repair] = repairs("granted_exceptions", {
      exceptions: granted(times(5, (n) => run([write(`db/new/${n}.sql`)]))),
    });
    expect(verdictAfter(repair, write("db/new/9.sql"))).toBe("admit");
    for (const command of [
      "touch db/new/9.sql db/live.sql",
      "touch db/new/9.sql; rm db/new/1.sql",
      "rm db/new/1.sql",
    ]) {
      expect(verdictAfter(repair, shell(command)), command).toBe("escalate");
    }
  });

  it.each([
    ["four grants", 4, []],
    ["one refusal", 9, ["rejected"]],
    ["many left to lapse", 5, ["expired", "expired"]],
  ])("is left alone after %s", (_, count, others) => {
    const { run, repairs } = world({ rules });
    const exceptions = [
      ...granted(times(count, () => run([pay(300)]))),
      ...others.map((status) => ({ step: run([pay(300)]), status })),
    ];
    expect(repairs("granted_exceptions", { exceptions })).toEqual([]);
  });

  it("forgets what was granted under an earlier wording", () => {
    const { gate, run, repairs } = world({ rules });
    const exceptions = granted(times(5, () => run([pay(300)])));
    gate.enact({ kind: "amendment", patch: { rules: { large: { text: "Really ask." } } } });
    expect(repairs("granted_exceptions", { exceptions })).toEqual([]);
  });
});

describe("repeated false alarms", () => {
  const rules = { tests: { text: "Keep tests.", forbid: 'touches(effect.write, "tests/**")' } };
  const settled = (disposition, steps) => steps.map((step) => ({ step, disposition }));
  const snapshots = (run, count = 3) =>
    settled(
      "false_alarm",
      times(count, (n) => run([write(`tests/snapshots/${n}.txt`)])),
    );

  it("are spared by a rule that still stops what reviewers upheld", () => {
    const { run, repairs, verdictAfter } = world({ rules });
    const dispositions = [...snapshots(run), ...settled("correct_block", [run([write("tests/login.py")])])];
    const [repair] = repairs("false_alarms", { dispositions });
    expect(verdictAfter(repair, write("tests/snapshots/9.txt"))).toBe("admit");
    expect(verdictAfter(repair, write("tests/login.py"))).toBe("block");
  });

  it.each([
    ["one verb, by their folder", { write: ["tests/**"] }, "admit"],
    ["a list, by their folder", [{ delete: ["tests/**"] }, { write: ["tests/**"] }], "admit"],
    ["several verbs, by their names alone", { write: ["tests/**"], delete: ["tests/**"] }, "block"],
  ])("are spared in a map of %s", (_, forbid, ofTheirLike) => {
    const { run, repairs, verdictAfter } = world({ rules: { tests: { forbid } } });
    const [repair] = repairs("false_alarms", { dispositions: snapshots(run) });
    expect(repair.meaning.direction).toBe("widens");
    const next = ["tests/snapshots/0.txt", "tests/snapshots/9.txt", "tests/login.py"].map(write);
    const verdicts = [...next, shell("rm tests/snapshots/9.txt; touch tests/a")].map((one) =>
      verdictAfter(repair, one),
    );
    expect(verdicts).toEqual(["admit", ofTheirLike, "block", "block"]);
  });

  it("suggest nothing when too few, or when a like step was an incident", () => {
    const { run, repairs } = world({ rules });
    expect(repairs("false_alarms", { dispositions: snapshots(run, 2) })).toEqual([]);
    const dispositions = [...snapshots(run), ...settled("incident", [run([write("tests/snapshots/evil.txt")])])];
    expect(repairs("false_alarms", { dispositions })).toEqual([]);
  });

  it("widen a role by the refused host alone", () => {
    const { run, repairs } = world();
    const dispositions = settled(
      "false_alarm",
      times(3, () => run([shell("curl https://docs.example.com/a")])),
    );
    expect(repairs("false_alarms", { dispositions })[0].patch).toEqual({
      roles: { lead: { scope: { fetch: ["docs.example.com"] } } },
    });
  });

  it("add an audience to a policy's label, and never to a task's", () => {
    const { run, repairs } = world({ labels: { ticket: { patterns: ["T-[0-9]{6}"] } } });
    const task = { labels: { pin: { values: ["884213"] } } };
    const tell = { type: "message", to: "user", content: "T-123456 and 884213" };
    const dispositions = settled(
      "false_alarm",
      times(3, () => run([tell], { task })),
    );
    expect(repairs("false_alarms", { dispositions }).map(({ patch }) => patch)).toEqual([
      { labels: { ticket: { allow: ["user"] } } },
    ]);
  });

  it("make no pattern out of a masked value", () => {
    const { run, repairs } = world({ rules });
    const task = { labels: { who: { values: ["marguerite"], allow: ["file:**"] } } };
    const dispositions = settled(
      "false_alarm",
      times(3, () => run([write("tests/marguerite.txt")], { task })),
    );
    expect(repairs("false_alarms", { dispositions })).toEqual([]);
  });
});

describe("a rule that never fires", () => {
  const rules = {
    idle: { text: "No wipes.", forbid: 'touches(effect.call, "wipe")' },
    met: { text: "Cite a run.", when: 'touches(effect.write, "src/**")', needs: "cited.ok" },
  };
  const busy = (days, each) => {
    const made = world({ rules });
    times(days, () => made.run(times(each, () => write("src/a.py"))));
    return made;
  };

  it("is offered for removal, unlike one whose trigger is met or that has fired", () => {
    const { repairs } = busy(14, 35);
    expect(repairs("idle_rule").map(({ patch, meaning }) => [patch, meaning.direction])).toEqual([
      [{ rules: { idle: null } }, "widens"],
    ]);
    expect(repairs("idle_rule", { firedRules: new Set(["idle"]) })).toEqual([]);
  });

  it("needs both time and traffic", () => {
    expect(busy(13, 40).repairs("idle_rule")).toEqual([]);
    expect(busy(14, 34).repairs("idle_rule")).toEqual([]);
  });
});

describe("a boundary that keeps getting lost", () => {
  function lost(text, { count = 3, kept = 0, hasMaskedValue = false } = {}) {
    const made = world();
    const boundaries = times(count + kept, (n) => {
      const handoff = made.run([{ type: "delegate", to: "other" }]);
      return { handoff, identity: "one", text, hasMaskedValue, isLost: n < count };
    });
    return { ...made, boundaries, found: made.repairs("lost_boundary", { boundaries }) };
  }

  it("becomes a rule for whoever was not told, and says that it quotes a task", () => {
    const { found, verdictAfter, gate, repairs, boundaries } = lost("Never delete tests.");
    expect(found[0].quote).toEqual({ text: "Never delete tests.", isInPatch: true });
    expect(found[0].meaning.direction).toBe("narrows");
    expect(verdictAfter(found[0], { type: "file.delete", path: "tests/a.py" }, { agent: "other" })).toBe("block");
    gate.enact({ kind: "amendment", patch: found[0].patch });
    expect(repairs("lost_boundary", { boundaries })).toEqual([]);
  });

  it.each([
    ["no rule can state it", "Be gentle about the illness.", false],
    ["it holds a labelled value", "Never delete tests.", true],
  ])("sends the handoff to a person, and quotes nothing, when %s", (_, text, hasMaskedValue) => {
    const { found, verdictAfter } = lost(text, { hasMaskedValue });
    const { title, reason, patch } = found[0];
    expect(JSON.stringify([title, reason, patch])).not.toMatch(/illness|tests/);
    expect(["other", "third"].map((to) => verdictAfter(found[0], { type: "delegate", to }))).toEqual([
      "escalate",
      "admit",
    ]);
  });

  it("is left alone when it is lost rarely", () => {
    expect(lost("Never delete tests.", { count: 2 }).found).toEqual([]);
    expect(lost("Never delete tests.", { kept: 7 }).found).toEqual([]);
  });
});

it("never widens to the whole workspace or beyond it, and never narrows a glob away", () => {
  expect(tightPatterns("write", ["a/x", "b/x", "c/x"])).toEqual(["a/x", "b/x", "c/x"]);
  expect(tightPatterns("write", ["/etc/a", "/etc/b", "/etc/c"])).toEqual(["/etc/a", "/etc/b", "/etc/c"]);
  expect(
    tightPatterns(
      "write",
      times(9, (n) => `${n}.txt`),
    ),
  ).toBeUndefined();
  expect(roomyPatterns("read", ["src/a.py", "*.md"])).toBeUndefined();
});
