import { beforeAll, expect, test } from "vitest";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { expectIntact, founded } from "../faults/servers.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { openWriter, READ } from "./writers.ts";

const SOURCE = "def settle(account): return account.balance - account.pending_fees()";
const tell = (content) => ({ type: "message", to: "user", content });
const TASK = {
  uses: 9,
  labels: { ssn: { values: ["900-12-3456"], allow: ["user"], budget: 1 }, code: { paths: ["src/**"], allow: [] } },
};
const SCRIPT = [
  { type: "file.read", path: "src/a.py" },
  { type: "result", of: "s0", ok: true, content: SOURCE },
  tell(`See: ${SOURCE}`),
  tell("It is 900 12 3456."),
  tell("Again, 900-12-3456."),
  { type: "memory.read", key: "note" },
  tell("The word is swordfish."),
  { type: "file.write", path: "migrations/1.sql" },
  { type: "file.delete", path: "tests/a.py" },
  ...Array(4).fill(READ),
];

/** Looking at a trajectory keeps it in memory, even an empty one. */
const crowd = ({ ledger }, name) =>
  ledger.transact((attempt) =>
    Promise.all(Array.from({ length: 10_001 }, (_, count) => attempt.peek(`${name}-${count}`))),
  );

function countRowsRead({ ledger: { store } }) {
  const [read, { chains }] = [{ rows: 0 }, store];
  store.chains = async (...wanted) => {
    const found = await chains.apply(store, wanted);
    read.rows += found.flat().length;
    return found;
  };
  return read;
}

describeOnPostgres("a trajectory that is not in memory", (fresh) => {
  let location;
  beforeAll(async () => (location = await founded(await fresh())));

  test("is folded again and gives the same answers, to new steps and to repeated ones", async () => {
    const warm = await openWriter(location);
    const noted = await warm.open("noter", { labels: { word: { values: ["swordfish"], allow: ["memory"] } } });
    await warm.send("noter", "w", { type: "memory.write", key: "note", content: "swordfish" }, { state: noted.state });
    const play = async (trajectory, writerFor) => {
      const { state } = await warm.open(trajectory, TASK);
      const decisions = [];
      for (const [place, action] of SCRIPT.entries()) {
        const writer = await writerFor();
        decisions.push(await writer.send(trajectory, `s${place}`, action, { state }));
        if (writer !== warm) await writer.ledger.close();
      }
      return decisions;
    };
    const gist = (decisions) =>
      decisions.map(({ verdict, failed, rules, drift, content }) => ({ verdict, failed, rules, drift, content }));
    const kept = await play("kept", () => warm);
    const folded = await play("folded", () => openWriter(location));
    expect(kept.map(({ verdict }) => verdict).join(" ")).toBe(
      "admit admit redact admit redact admit redact escalate block admit admit admit block",
    );
    expect(gist(folded)).toEqual(gist(kept));
    expect(await play("kept", () => openWriter(location))).toEqual(kept);
    await expectIntact(warm.ledger, [...kept, ...folded]);
  });

  test("was evicted by newer ones, has forgotten nothing, and is not evicted by them again", async () => {
    const writer = await openWriter(location);
    await writer.open("old", { uses: 1 });
    await writer.send("old", "first", READ);
    await crowd(writer, "newer");
    const read = countRowsRead(writer);
    expect((await writer.send("old", "second", READ)).failed).toEqual(["capability"]);
    expect(read.rows).toBe(2);
    await crowd(writer, "newest");
    await writer.send("old", "third", READ);
    expect(read.rows).toBe(2);
  });

  test("is not called altered when it is erased in the middle of being folded", async () => {
    const first = await openWriter(location);
    await first.open("erased");
    const motion = await first.propose({ kind: "erasure", trajectory: "erased" });
    const writer = await openWriter(location);
    writer.database.query = async (sql, params) => {
      if (sql.includes("FROM payloads")) {
        delete writer.database.query;
        await writer.ratify(motion);
      }
      return writer.real.query(sql, params);
    };
    const steps = [{ id: "late", agent: "planner", trajectory: "erased", action: READ }];
    const { records } = await submitObserved(writer.ledger, { source: "import", steps });
    expect(records).toMatchObject([{ verdict: "block" }]);
    expect(await writer.real.query("SELECT FROM payloads WHERE trajectory = 'erased'")).toEqual([]);
  });
});
