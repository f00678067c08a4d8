import { expect, test } from "vitest";
import { expectIntact, founded } from "../faults/servers.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { openWriter, READ, replicaOf } from "./writers.ts";
import { behindTriggers } from "../support/rows.ts";

describeOnPostgres("a database that has gone back, as after failing over to a stale copy", (fresh) => {
  test.each([0, 1, 3])("is never built on by a writer that saw more, with %i records added since", async (added) => {
    const location = await founded(await fresh());
    const stale = await openWriter(location);
    await stale.open("work");
    const { index } = await stale.send("work", "lost", READ);
    const cut = `WITH cut AS (DELETE FROM payloads WHERE "index" = $1), keys AS (DELETE FROM content_keys WHERE id = $1)
      DELETE FROM records WHERE "index" = $1`;
    await behindTriggers(stale.real, cut, [index]);

    const restarted = await openWriter(replicaOf(location));
    await restarted.open("work");
    for (let count = 0; count < added; count++) await restarted.open(`other-${count}`);
    await expect(stale.ledger.currentHead()).rejects.toMatchObject({ code: "corrupt" });
    await expect(stale.send("work", "next", READ)).rejects.toMatchObject({ code: "halted" });
    await expectIntact(restarted.ledger, restarted.acknowledged);
  });
});
