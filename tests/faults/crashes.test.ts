import { expect, test } from "vitest";
import { describeOnEachDatabase, describeOnEmbedded } from "../support/databases.ts";
import { startLoad } from "./load.ts";
import { expectIntactAt, founded, serve } from "./servers.ts";

const KILLS = Number(process.env.KILLS ?? 8);

describeOnEachDatabase("kill -9 under load", (fresh) => {
  test(`loses no acknowledged step, ${KILLS} times over`, { timeout: KILLS * 60_000 }, async () => {
    const location = await founded(await fresh());
    let server = await serve(location);
    const load = startLoad(() => server);
    for (let kill = 0; kill < KILLS; kill++) {
      await load.more(10 + 17 * (kill % 5));
      await server.end("SIGKILL");
      server = await serve(location);
    }
    await load.more(20);
    await expectIntactAt(location, await load.stop());
  });
});

describeOnEmbedded("a second server on the same folder", (fresh) => {
  test("shares the one ledger, and carries on when the first is killed", async () => {
    const location = await founded(await fresh());
    const servers = [await serve(location), await serve(location)];
    let turn = 0;
    const load = startLoad(() => servers[turn++ % servers.length]);
    await load.more(150);
    expect(load.refusals).toBe(0);
    await servers.shift().end("SIGKILL");
    await load.more(50);
    await expectIntactAt(location, await load.stop());
  });
});
