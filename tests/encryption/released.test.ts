import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { ledgerIn, openLedger } from "../../lib/ledger/open.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { founded } from "../faults/servers.ts";
import { LOST, openWriter } from "../ledger/writers.ts";
import { ERASED_TEXT, POSTCODE } from "../released/cast.ts";
import { fromBackup, unpack } from "../released/fixtures.ts";
import { allContent } from "../support/content.ts";
import { describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { observe, ratify, say, task } from "../trajectory/support.ts";
import { filesHolding } from "./support.ts";

/** Every payload of the release begins so, and every span and outline so. */
const PLAIN = ['{"salt":"', '{"trace":"', POSTCODE, ERASED_TEXT];

describeOnEmbedded("content of release 0.1.0", () => {
  test("is in no file of its data folder once that is opened, nor is what the release had erased", async () => {
    const { location } = unpack("embedded");
    for (const text of PLAIN) expect(filesHolding(location.dataDir, text), text).not.toEqual([]);
    const ledger = await openLedger(location);
    onTestFinished(() => ledger.close());
    expect(filesHolding(location.dataDir, ...PLAIN)).toEqual([]);
  });
});

describeOnPostgres("content of release 0.1.0", (fresh, server) => {
  test("is restored from its backup without reaching the database's files or log", async () => {
    await fromBackup("embedded", await fresh());
    expect(filesHolding((await server()).folder, ...PLAIN)).toEqual([]);
  });

  test("is encrypted whole by two replicas after one gave out, without the notes on what is all erased", async () => {
    const location = await founded(await fresh());
    const { ledger, real } = await openWriter(location);
    const [[a], [b]] = [await observe(ledger, [task()]), await observe(ledger, [task()])];
    const [c] = await observe(ledger, [task(), ...Array.from({ length: 2100 }, (_, at) => say(`Message ${at}`))]);
    const settle = (...steps) =>
      recordOversight(ledger, {
        act: { kind: "disposition", disposition: "correct_block", steps: steps.map(({ index }) => index) },
        person: "noor",
        note: "A note.",
      });
    const [dead, alive] = [await settle(a, b), await settle(b, c)];
    const deadNote = (await allContent(ledger)).find(({ index }) => index === dead.index);
    for (const { chain } of [a, b]) await ratify(ledger, { kind: "erasure", trajectory: chain });
    const content = await allContent(ledger);

    // The tables as migration 0040 leaves a release's.
    const plain = [...content, deadNote].map(({ index, trajectory, body }) => ({ index, trajectory, body }));
    await real.query(`DO $$ BEGIN
      TRUNCATE payloads, content_keys, wrapping_keys;
      CREATE TABLE plain_payloads ("index" bigint PRIMARY KEY, trajectory text COLLATE "C", body text);
      CREATE TABLE plain_waiting_spans (trajectory text, id text, parent text, body text);
      CREATE TABLE plain_span_outlines (trajectory text, id text, body text, judged timestamptz); END $$`);
    await real.query("INSERT INTO plain_payloads SELECT * FROM json_populate_recordset(NULL::plain_payloads, $1)", [
      JSON.stringify(plain),
    ]);

    const failing = await openDatabase(location);
    const { query } = failing;
    let pages = 0;
    failing.query = (sql, params) =>
      sql.includes("INSERT INTO payloads") && ++pages > 1 ? Promise.reject(LOST) : query(sql, params);
    await expect(ledgerIn(failing, new Keyring(location.dataDir)).finally(failing.close)).rejects.toBe(LOST);
    expect(await real.query("SELECT count(*) FROM payloads")).toEqual([{ count: 1000 }]);

    const sorted = (all) => all.map((one) => ({ ...one, about: one.about?.toSorted() }));
    for (const replica of await Promise.all([openWriter(location), openWriter(location)])) {
      expect(sorted(await allContent(replica.ledger))).toEqual(sorted(content));
    }
    expect(content.find(({ index }) => index === alive.index).about).toHaveLength(2);
    expect(await real.query("SELECT FROM pg_tables WHERE tablename LIKE 'plain%'")).toEqual([]);
  });
});
