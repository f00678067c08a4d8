import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandClocks, noteGateClock } from "../../lib/ledger/integrity/gate-clock.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { indexRangeOf } from "../../lib/ledger/projections/time-range.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { environmentOf, founded } from "../faults/servers.ts";
import { openWriter, READ } from "../ledger/writers.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { PEMS } from "../support/ledger.ts";
import { expectVerified, verifyLines } from "../support/verify.ts";
import { halted, HOUR, propose, recover, vote, YEAR } from "./support.ts";

const iso = (time) => new Date(time).toISOString();
const RENAME = { kind: "amendment", patch: { name: "renamed" } };

describeOnEachDatabase("the ledger's time", (fresh) => {
  async function begin() {
    const start = Date.now() + HOUR;
    const rules = {
      freeze: { text: "No reads yet.", forbid: 'touches(effect.read, "x")', until: iso(start + YEAR / 2) },
    };
    const location = await founded(await fresh(), { rules });
    const time = { now: start };
    const restart = () => openWriter(location, { clock: () => time.now });
    return { location, start, time, restart, gate: await restart() };
  }

  test("is moved by no command, whatever its clock says", async () => {
    const location = await founded(await fresh());
    const [key, steps, out] = ["ada.pem", "steps.jsonl", "out"].map((name) => join(location.dataDir, name));
    writeFileSync(key, PEMS.ada);
    writeFileSync(
      steps,
      JSON.stringify({ id: "t", agent: "planner", trajectory: "old", action: { type: "task", goal: "Work." } }),
    );
    const ahead = `const now = Date.now; Date.now = () => now() + ${YEAR};`;
    const env = {
      ...environmentOf(location),
      NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(ahead)}`,
    };
    for (const command of [
      ["export", "--out", out],
      ["import", steps],
      ["invite", "noor"],
      ["stop", "--agent", "worker", "--key", key],
    ]) {
      expect(await runCliAsync([...command, "--data", location.dataDir], { env })).toMatchObject({ status: 0 });
    }
    const { ledger } = await openWriter(location);
    const [founding, exported] = [await ledger.store.record(0), await ledger.store.record(1)];
    expect([ledger.head.tree.size > 4, iso(ledger.head.time), ledger.halts]).toEqual([true, founding.record.time, []]);
    expect(Date.parse(exported.record.clock)).toBeGreaterThan(Date.now() + YEAR / 2);
    await expectVerified(ledger);
  });

  test("lets commands with no server make motions that last their time, and no longer", async () => {
    const { location, start, time } = await begin();
    noteGateClock(location.dataDir, start);
    const { ledger } = await openWriter(
      location,
      commandClocks(location.dataDir, () => time.now),
    );
    time.now += 30 * 24 * HOUR;
    const motion = await propose(ledger, RENAME);
    expect(motion).toMatchObject({ status: "open", time: iso(start), expires: iso(time.now + 7 * 24 * HOUR) });
    expect((await vote(ledger, "ben", motion)).approvals).toBe(1);
    time.now += 7 * 24 * HOUR;
    await expect(vote(ledger, "cy", motion)).rejects.toThrow("already expired");
    expect((await propose(ledger, RENAME)).id).not.toBe(motion.id);
    await expectVerified(ledger);
  });

  test("follows a laptop that wakes after a week, and a clock that steps back a little, with no halt", async () => {
    const { time, gate } = await begin();
    await gate.open("work", { expires: "1h" });
    time.now += 7 * 24 * HOUR;
    expect((await gate.send("work", "late", READ)).failed).toEqual(["capability"]);
    time.now -= 5 * 60_000;
    expect((await gate.open("next")).verdict).toBe("admit");
    time.now -= 1;
    await expect(gate.open("later")).rejects.toMatchObject(halted("clock"));
    time.now += HOUR;
    expect((await gate.open("later")).verdict).toBe("admit");
  });

  test("goes back by a recovery after the server's own clock was ahead, and durations run again", async () => {
    const { start, time, gate, restart } = await begin();
    const before = await gate.open("before");
    const pending = await propose(gate.ledger, RENAME);
    time.now += YEAR;
    await gate.open("misdated", { expires: "1h" });
    for (const other of ["a", "b"]) await gate.open(other);
    await propose(gate.ledger, { kind: "erasure", trajectory: "a" });
    time.now = start + HOUR;
    await expect(gate.open("after")).rejects.toMatchObject(halted("clock"));
    expect((await recover(gate.ledger)).body).toMatchObject({ cause: "clock", time: iso(time.now) });

    const after = await restart();
    expect([after.ledger.halts, after.ledger.head.time]).toEqual([[], time.now]);
    expect((await after.send("misdated", "read", READ)).failed).toEqual(["capability"]);
    await expect(vote(after.ledger, "ben", pending)).rejects.toThrow("already superseded");
    time.now += HOUR;
    const opened = await after.open("after", { expires: "1h" });
    expect((await after.send("after", "frozen", { ...READ, path: "x" })).rules).toEqual(["freeze"]);
    expect((await after.send("after", "early", READ)).verdict).toBe("admit");
    time.now += HOUR;
    expect((await after.send("after", "late", READ)).failed).toEqual(["capability"]);
    await expectVerified(after.ledger);

    // The misdated records count as made by the time that the recovery set.
    const { size } = after.ledger.head.tree;
    const periods = [
      [start, start + HOUR + 1, { from: before.index, to: opened.index }],
      [start + 2 * HOUR, start + 2 * YEAR, { from: opened.index, to: size }],
      [start + YEAR, start + 2 * YEAR, { from: size, to: size }],
    ];
    for (const [from, to, range] of periods) {
      expect(await indexRangeOf(after.ledger, { from, to })).toEqual(range);
      const { lines } = await readBundle(after.ledger, { asked: { from: iso(from), to: iso(to) } });
      expect((await verifyLines(lines, { key: verifierKeyOf(after.ledger.head.governance) })).failures).toEqual([]);
    }
  });
});
