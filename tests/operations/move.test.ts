import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { openLedger } from "../../lib/ledger/open.ts";
import { moveLedger } from "../../lib/ledger/backup/move.ts";
import { READ, startLoad } from "../faults/load.ts";
import { expectIntact, expectIntactAt, founded, serveHere } from "../faults/servers.ts";
import { openWriter } from "../ledger/writers.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { createDataDir } from "../support/embedded.ts";

async function embedded() {
  const dataDir = await createDataDir();
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  return founded({ dataDir });
}

describeOnPostgres("moving an embedded ledger", (fresh) => {
  test("takes all that a running server acknowledged, with accounts, and the old folder can never fork it", async () => {
    const { dataDir } = await embedded();
    const move = ({ databaseUrl }) => runCliAsync(["move", "--data", dataDir], { env: { DATABASE_URL: databaseUrl } });
    const old = await serveHere({ dataDir });
    await old.ledger.database.query(
      "INSERT INTO sign_in_accounts VALUES ('noor', 1, 'invite', NULL, 'hash', NULL, NULL)",
    );
    const run = await old.openTask();
    expect((await move(await founded(await fresh()))).stderr).toContain("already holds a ledger");
    const load = startLoad(() => old, 2);
    await load.more(40);

    const target = { dataDir, databaseUrl: (await fresh()).databaseUrl };
    expect(await move(target)).toMatchObject({ status: 0, stderr: "" });
    const acknowledged = await load.stop();
    await expect(run.act(READ)).rejects.toMatchObject({ status: 503, message: expect.stringContaining("has moved") });
    await expect(openLedger({ dataDir })).rejects.toThrow("This ledger has moved to PostgreSQL. Set DATABASE_URL.");
    expect(await move(await fresh())).toMatchObject({ status: 2, stderr: expect.stringContaining("would fork it") });

    expect(await old.ledger.database.query("SELECT FROM wrapping_keys")).toEqual([]);

    const moved = await serveHere(target);
    expect(moved.ledger.checkpointOf(moved.ledger.head)).toBe((await old.call("/checkpoint")).body);
    expect(await moved.ledger.database.query("SELECT person FROM sign_in_accounts")).toEqual([{ person: "noor" }]);
    const write = run.stepOf({ type: "file.write", path: "a.txt" });
    expect((await moved.call("/api/v1/actions", write)).body.verdict).toBe("admit");
    await expectIntact(moved.ledger, acknowledged);
  });

  test("is undone when the copy fails, and stays frozen while it is unknown whether the copy committed", async () => {
    const { dataDir } = await embedded();
    const { databaseUrl } = await fresh();
    const writer = await openWriter({ dataDir });
    const [to, elsewhere] = [await openDatabase({ dataDir, databaseUrl }), await openDatabase(await fresh())];
    onTestFinished(() => Promise.all([to.close(), elsewhere.close()]));
    const moving = { from: writer.real, to, keyring: new Keyring(dataDir), destination: "first" };
    await to.query(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN RAISE EXCEPTION USING ERRCODE = 'disk_full'; END $$`);
    const failAt = (moment) =>
      to.query(`CREATE CONSTRAINT TRIGGER no_room AFTER INSERT ON records INITIALLY ${moment}
        FOR EACH ROW EXECUTE FUNCTION no_room()`);

    await failAt("IMMEDIATE");
    await expect(moveLedger(moving)).rejects.toThrow("The database failed (53100). Nothing was restored.");
    await writer.open("still-here");
    await to.query("DROP TRIGGER no_room ON records");

    await failAt("DEFERRED");
    await expect(moveLedger(moving)).rejects.toThrow("disk_full");
    await expect(writer.open("frozen")).rejects.toMatchObject({ code: "unavailable" });
    await expect(openLedger({ dataDir })).rejects.toThrow("has not finished");
    await expect(moveLedger({ ...moving, to: elsewhere, destination: "second" })).rejects.toThrow("another database");
    await to.query("DROP TRIGGER no_room ON records");
    expect([await moveLedger(moving), await moveLedger(moving)]).toEqual([2, 2]);
    await expectIntactAt({ dataDir, databaseUrl }, writer.acknowledged);
  });
});
