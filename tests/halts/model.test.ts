import fc from "fast-check";
import { expect, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { commandClocks, noteGateClock } from "../../lib/ledger/integrity/gate-clock.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { ledgerIn } from "../../lib/ledger/open.ts";
import { isHoldfastError } from "../../lib/core/records/errors.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { founded } from "../faults/servers.ts";
import { READ } from "../ledger/writers.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { credentialOf, POLICY } from "../support/ledger.ts";
import { expectVerified } from "../support/verify.ts";
import { HOUR, propose, vote, YEAR } from "./support.ts";
import { copyOf } from "../support/rows.ts";

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 1);
const AGENTS = ["planner", "worker"];
const WEIGHTS = {
  ...{ open: 8, act: 20, stop: 2, bringBack: 5, amend: 2, vote: 16, recover: 8 },
  ...{ restart: 3, copy: 3, putBack: 2, wait: 2, sleep: 1, wrongClock: 2, rightClock: 4, command: 2 },
};
const moves = fc.record({
  name: fc.oneof(...Object.entries(WEIGHTS).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight }))),
  dice: fc.noBias(fc.array(fc.nat(9999), { minLength: 3, maxLength: 3 })),
});

/**
 * The model knows only what agents and people were told. It never looks at the ledger's state, and forgets nothing
 * when the database does.
 */
async function play(location, story, seen) {
  const database = await openDatabase(location);
  const time = { real: Date.now(), error: 0 };
  const open = (clocks) => ledgerIn(database, new Keyring(location.dataDir), clocks);
  // Nothing is closed first, so a restart is a kill.
  const start = () => open({ clock: () => time.real + time.error });
  let ledger = await start();
  const [tasks, copies, barredBy] = [[], [], new Map(AGENTS.map((agent) => [agent, new Set()]))];
  let [motions, steps] = [[], 0];
  const count = (what) => (seen[what] = (seen[what] ?? 0) + 1);
  const pick = (list, die) => list[die % list.length];

  async function send(task, action) {
    const step = { id: `s${++steps}`, agent: task.agent, trajectory: task.id, action };
    const { verdict } = await submitStep(ledger, credentialOf(task.agent), step);
    const isBarred = barredBy.get(task.agent).size > 0;
    count(verdict === "admit" ? "admitted" : isBarred ? "refused, being stopped" : "refused otherwise");
    if (verdict === "admit") expect(isBarred, `${task.agent} is stopped`).toBe(false);
    return verdict === "admit";
  }

  async function cast(motion, authority, choice) {
    const { status, body, digest } = await vote(ledger, authority, motion, choice);
    const target = body.target?.agent;
    if (target && choice === "approve") barredBy.get(target).add(digest);
    if (target && status === "rejected") barredBy.get(target).delete(digest);
    if (status !== "open") motions = motions.filter((other) => other.digest !== digest);
    if (status !== "ratified") return;
    count(`ratified ${body.cause ?? body.kind}`);
    for (const agent of AGENTS) if (JSON.stringify(body.patch?.agents?.[agent]) === "{}") barredBy.get(agent).clear();
  }

  const table = async (body) => motions.push(await propose(ledger, body));
  const ACTS = {
    async open([a, b]) {
      const task = { id: `t${++steps}`, agent: pick(AGENTS, a), uses: 1 + (b % 2), opened: time.real };
      if (await send(task, { type: "task", goal: "Work.", uses: task.uses, expires: "1h" })) tasks.push(task);
    },
    async act([a]) {
      const task = pick(tasks.slice(-4), a);
      if (!task || !(await send(task, READ))) return;
      expect(--task.uses, `uses left to ${task.id}`).toBeGreaterThanOrEqual(0);
      if (time.error === 0) expect(time.real - task.opened, `age of ${task.id}`).toBeLessThan(HOUR);
    },
    async stop([a, b]) {
      await table({ kind: "revocation", target: { agent: pick(AGENTS, a) } });
      const motion = motions.at(-1);
      for (const authority of ["ada", "ben"].slice(b % 2)) await cast(motion, authority, "approve");
    },
    async bringBack([a, b]) {
      await table({ kind: "amendment", patch: { agents: { [pick(AGENTS, a)]: {} } } });
      const motion = motions.at(-1);
      for (const authority of ["ada", "ben"].slice(b % 2)) await cast(motion, authority, "approve");
    },
    amend: ([a, b]) =>
      table({ kind: "amendment", patch: { agents: { [pick(AGENTS, a)]: { owner: pick(["ben", null], b) } } } }),
    async vote([a, b, c]) {
      const motion = pick(motions.slice(-2), a);
      if (motion) await cast(motion, pick(["ada", "ben", "cy"], b), c % 5 === 0 ? "reject" : "approve");
    },
    async recover() {
      // People do not sign for a date that is wrong.
      if (time.error !== 0) return;
      const motion = await propose(ledger, { kind: "recovery" });
      for (const authority of ["ada", "ben"]) await cast(motion, authority, "approve");
    },
    restart: async () => (ledger = await start()),
    copy: async () => copies.push(await copyOf(database)),
    async putBack([a]) {
      await pick(copies, a)?.();
      ledger = await start();
    },
    wait: () => (time.real += HOUR / 2),
    sleep: () => (time.real += 8 * 24 * HOUR),
    wrongClock: ([a]) => (time.error = pick([YEAR, YEAR, -YEAR], a)),
    rightClock: () => (time.error = 0),
    async command([a]) {
      if (a % 2 === 0) noteGateClock(location.dataDir, time.real + time.error);
      const command = await open(commandClocks(location.dataDir, () => time.real + 2 * YEAR));
      await recordOversight(command, { act: { kind: "export", format: "bundle", selection: {}, content: false } });
      expect(command.head.time).toBeLessThanOrEqual(time.real + YEAR);
      ledger = await start();
    },
  };

  try {
    for (const { name, dice } of story) {
      time.real += 1000;
      await (async () => ACTS[name](dice))().catch((error) => {
        const isRefusal = ["halted", "closed", "already_voted", "conflict", "not_found", "bad_signature"];
        if (!isHoldfastError(error) || !isRefusal.includes(error.code)) throw error;
        if (error.code === "halted") count(`halted by ${error.details.cause}`);
      });
    }
    await expectVerified(ledger);
  } finally {
    await database.close();
  }
}

describeOnEachDatabase("under motions, stops, restarts, rollbacks and clock jumps", (fresh, kind) => {
  test(`no stopped agent acts, no use is spent twice and no grant outlives its time (SEED=${SEED})`, async () => {
    const agents = { ...POLICY.agents, worker: { ...POLICY.agents.worker, opensTasks: true } };
    const stories = fc.sample(fc.array(moves, { minLength: 250, maxLength: 250 }), {
      seed: SEED + (kind === "embedded" ? 0 : 1000),
      numRuns: 4 * RUNS,
    });
    const seen = {};
    for (const story of stories) await play(await founded(await fresh(), { agents }), story, seen);
    const wanted = ["admitted", "refused, being stopped", "refused otherwise", "halted by rollback", "halted by clock"];
    wanted.push(...["rollback", "clock", "revocation", "amendment"].map((what) => `ratified ${what}`));
    expect(
      wanted.filter((what) => !(seen[what] >= 3)),
      JSON.stringify(seen),
    ).toEqual([]);
  });
});
