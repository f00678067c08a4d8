import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { proposeExpiry } from "../../lib/core/transitions/expiry.ts";
import { backUp } from "../../lib/ledger/backup/back-up.ts";
import { openBackup } from "../../lib/ledger/backup/read-backup.ts";
import { restore } from "../../lib/ledger/backup/restore.ts";
import { destruction } from "../../lib/ledger/content/statements.ts";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { erasuresOfFile } from "../../lib/ledger/erasures/read-file.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { openLedger } from "../../lib/ledger/open.ts";
import { loadReadySpans, storeSpans } from "../../lib/ledger/tables/spans.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { faultsOf } from "../erasure/support.ts";
import { eventually, founded } from "../faults/servers.ts";
import { LOST, openWriter } from "../ledger/writers.ts";
import { allContent, readContent } from "../support/content.ts";
import { describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { postgresPrograms } from "../support/postgres.ts";
import { collect } from "../support/verify.ts";
import { observe, ratify, say, task } from "../trajectory/support.ts";
import { filesHolding } from "./support.ts";

const SPAN = { trace: "ab", id: "01", parent: "00", calls: [], content: "Quixotic span" };
const start = async (ledger, trajectory, rest) =>
  (await observe(ledger, [task({ goal: `Quixotic ${trajectory}`, ...rest })], { trajectory }))[0];
const note = (ledger, steps) =>
  recordOversight(ledger, {
    act: { kind: "disposition", disposition: "correct_block", steps: steps.map(({ index }) => index) },
    person: "noor",
    note: "A note.",
  });
const keysOf = ({ database }, owner) => database.query("SELECT * FROM content_keys WHERE owner = $1", [owner]);

describeOnPostgres("content keys", (fresh) => {
  /** Into a new database, with only this key file. */
  async function restored(lines, keyFile) {
    const location = await fresh();
    copyFileSync(keyFile, join(location.dataDir, "gate.key"));
    const database = await openDatabase(location);
    const backup = await openBackup(
      (async function* () {
        yield* lines;
      })(),
    );
    await restore(backup, { database, keyring: new Keyring(location.dataDir) }).finally(() => database.close());
    return (await openWriter(location)).ledger;
  }

  test("serve two replicas that write to one trajectory at once, and a commit whose answer was lost", async () => {
    const location = await founded(await fresh());
    const [one, other] = [await openWriter(location), await openWriter(location)];
    await start(one.ledger, "shared");
    const send = ({ ledger }, from) => observe(ledger, [say(`Message ${from}`)], { trajectory: "shared", from });
    other.database.commit = () => (delete other.database.commit, Promise.reject(LOST));
    await expect(send(other, 1)).rejects.toMatchObject({ code: "unavailable" });
    await Promise.all([1, 2, 3, 4, 5, 6].map((from) => send(from % 2 ? one : other, from)));
    const spans = [SPAN, { ...SPAN, id: "02" }];
    await Promise.all([one, other].map(({ ledger }, at) => storeSpans(ledger, "planner", [spans[at]])));

    expect(await keysOf(one.ledger, "shared")).toHaveLength(2);
    for (const { ledger } of [one, other]) {
      expect(await allContent(ledger)).toHaveLength(7);
      expect((await loadReadySpans(ledger.vault, { trajectory: "ab@planner", quiet: true })).spans).toHaveLength(2);
    }

    // The other replica has not heard of the erasure, and still holds its key for writing.
    await Promise.all([ratify(one.ledger, { kind: "erasure", trajectory: "shared" }), send(other, 7)]);
    await send(other, 8);
    expect(await keysOf(one.ledger, "shared")).toEqual([]);
    expect(await one.real.query("SELECT FROM payloads WHERE trajectory = 'shared'")).toEqual([]);
    expect(await faultsOf(other.ledger)).toEqual([]);
  });

  test("of a text last as long as any trajectory that it is about, unless it is destroyed alone", async () => {
    const { ledger } = await openWriter(await founded(await fresh()));
    const [a, b, c] = [await start(ledger, "a"), await start(ledger, "b"), await start(ledger, "c")];
    const notes = [await note(ledger, [a]), await note(ledger, [a, b]), await note(ledger, [b, c])];
    const kept = async () => {
      const ids = (await keysOf(ledger, "#")).map(({ id }) => id);
      const bodies = await Promise.all(notes.map(({ index }) => readContent(ledger, index)));
      expect(notes.map(({ index }) => ids.includes(index))).toEqual(bodies.map(Boolean));
      return bodies.map(Boolean);
    };
    await ratify(ledger, { kind: "erasure", trajectory: "a" });
    expect(await kept()).toEqual([false, true, true]);
    await ratify(ledger, { kind: "erasure", trajectory: "b" });
    notes.push(await note(ledger, [a, b]), await note(ledger, [a, c]));
    expect(await kept()).toEqual([false, false, true, false, true]);
    const { sql, params } = destruction([], [notes[2].index]);
    await ledger.database.query(sql, params);
    expect(await kept()).toEqual([false, false, false, false, true]);
  });

  test("outlive the gate's old key, which opens nothing that came after it", async () => {
    const location = await founded(await fresh());
    const [oldKey, newKey] = ["gate.key", "gate-next.key"].map((name) => join(location.dataDir, name));
    const [one, replica] = [await openWriter(location), await openWriter(location)];
    await start(replica.ledger, "old");
    await storeSpans(one.ledger, "planner", [SPAN]);
    const secret = await one.ledger.subjectSecret();
    const [{ id: first }] = await one.real.query("SELECT id FROM wrapping_keys");
    const pem = generatePrivateKeyPem();
    writeFileSync(newKey, pem);
    const { publicKey } = signerFromPem(pem);
    await ratify(one.ledger, { kind: "amendment", patch: { gate: { key: publicKey } } });
    expect(await one.real.query("SELECT held_by FROM wrapping_keys")).toEqual([
      { held_by: publicKey },
      { held_by: publicKey },
    ]);

    const { size } = one.ledger.head.tree;
    await observe(replica.ledger, [say("Quixotic, later")], { trajectory: "old", from: 1 });
    await start(replica.ledger, "new");
    const wrappers = await one.real.query(
      `SELECT wrapper FROM payloads JOIN content_keys ON id = key WHERE "index" >= $1`,
      [size],
    );
    expect(wrappers.map(({ wrapper }) => wrapper === first)).toEqual([false, false]);

    const content = await allContent(one.ledger);
    rmSync(oldKey);
    const restarted = (await openWriter(location)).ledger;
    const lines = await collect(backUp(restarted).lines);
    for (const plain of ["Quixotic", Buffer.from("Quixotic").toString("hex")])
      expect(lines.join()).not.toContain(plain);
    for (const ledger of [restarted, await restored(lines, newKey)]) {
      expect(await allContent(ledger)).toEqual(content);
      expect(content).toHaveLength(4);
      expect((await loadReadySpans(ledger.vault, { trajectory: "ab@planner", quiet: true })).spans).toEqual([SPAN]);
      expect(await ledger.subjectSecret()).toEqual(secret);
    }
  });

  test("come back from a dump that is restored over the database, except those that were erased since", async () => {
    const location = await founded(await fresh());
    const { ledger } = await openWriter(location);
    const [erased, kept] = [await start(ledger, "erased"), await start(ledger, "kept", { subject: "customer-7" })];
    const run = (program, args, input) =>
      execFileSync(join(postgresPrograms(), program), ["--dbname", location.databaseUrl, ...args], { input });
    const dump = run("pg_dump", ["--format=custom"]);
    await ratify(ledger, { kind: "erasure", trajectory: "erased" });
    run("pg_restore", ["--clean", "--single-transaction"], dump);

    const after = await openLedger(location);
    onTestFinished(() => after.close());
    expect(await readContent(after, kept.index)).toContain("Quixotic kept");
    expect(await readContent(after, erased.index)).toBeUndefined();
    expect(await keysOf(after, "erased")).toEqual([]);
    expect(await faultsOf(after)).toEqual([]);
  });

  test.for(["records", "payloads", "content_keys"])(
    "that expire while a backup copies %s are not restored, nor missed",
    async (table) => {
      const location = await fresh();
      let now = Date.now();
      const ledger = await foundTestLedger(location, { retention: { max: "1d" } }, { clock: () => now });
      onTestFinished(() => ledger.close());
      const due = await start(ledger, "due");
      await note(ledger, [due]);
      now += 2 * 86_400_000;
      await start(ledger, "young");
      // As if its words quoted a value of that trajectory.
      const request = { kind: "revocation", target: { agent: "worker" }, title: "Quixotic", reason: "" };
      await submitMotion(ledger, { person: "noor" }, request);
      const words = ledger.head.tree.size - 1;
      const lines = [];
      for await (const line of backUp(ledger).lines) {
        lines.push(line);
        if (JSON.parse(line).table !== table || (await keysOf(ledger, "due")).length === 0) continue;
        await ledger.transact(async (attempt) => {
          const loaded = await attempt.lock("due");
          attempt.stage((stage) => {
            stage.expire(loaded, proposeExpiry({ ...loaded, governance: stage.governance }, stage.place(loaded)));
            stage.destroy([words]);
          });
        });
      }
      const copy = await restored(lines, join(location.dataDir, "gate.key"));
      expect(await copy.database.query("SELECT owner FROM content_keys")).toEqual([{ owner: "young" }]);
      expect(await copy.database.query("SELECT trajectory FROM payloads")).toEqual([{ trajectory: "young" }]);
      expect(await faultsOf(copy)).toEqual([]);

      const file = join(location.dataDir, "backup.jsonl");
      writeFileSync(file, lines.join("\n"));
      expect(await erasuresOfFile(file, ledger.head.governance.ledger)).toEqual({
        erasures: [
          expect.objectContaining({ trajectories: ["due"], texts: [expect.objectContaining({ index: words })] }),
        ],
      });
    },
  );
});

describeOnEmbedded("the data folder", (fresh) => {
  test("never holds content, and soon loses an erased key and subject, also if the database is closed at once", async () => {
    const location = await fresh();
    let ledger = await foundTestLedger(location);
    onTestFinished(() => ledger.close());
    const secrets = {};
    for (const name of ["first", "second", "kept"]) {
      await start(ledger, name, { subject: `customer-${name}` });
      const [{ hash }] = await ledger.database.query("SELECT hash FROM subjects WHERE trajectory = $1", [name]);
      secrets[name] = [Buffer.from((await keysOf(ledger, name))[0].wrapped), hash];
    }
    await storeSpans(ledger, "planner", [SPAN]);
    // As time would: samples in the statistics, pages on disk, and a spent segment of the log that is kept for reuse.
    for (const sql of ["ANALYZE", "SELECT pg_switch_wal()", "CHECKPOINT"]) await ledger.database.query(sql);
    expect(filesHolding(location.dataDir, "Quixotic", "customer-")).toEqual([]);
    expect(filesHolding(location.dataDir, secrets.first[0]).join()).toMatch(/base.*pg_wal|pg_wal.*base/);

    // A crash in the midst of a rewrite leaves its new file behind, and PostgreSQL never removes that.
    const [{ path }] = await ledger.database.query(
      "SELECT pg_relation_filepath(tableoid) AS path FROM content_keys WHERE owner = 'first'",
    );
    const file = join(location.dataDir, "database", path);
    copyFileSync(file, join(file, "..", "999999"));

    await ratify(ledger, { kind: "erasure", trajectory: "first" });
    await eventually(async () => expect(await ledger.database.query("SELECT FROM unscrubbed")).toEqual([]));
    expect(filesHolding(location.dataDir, ...secrets.first)).toEqual([]);

    await ratify(ledger, { kind: "erasure", trajectory: "second" });
    await ledger.close();
    expect(filesHolding(location.dataDir, ...secrets.second)).toEqual([]);
    ledger = await openLedger(location);
    expect(await readContent(ledger, 3)).toContain("Quixotic kept");
    expect(await faultsOf(ledger)).toEqual([]);
  });
});
