import { expect, test } from "vitest";
import { expectIntact, founded } from "../faults/servers.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { openWriter, READ } from "./writers.ts";

const MINUTE = 60_000;

describeOnEachDatabase("the writer", (fresh) => {
  test("commits waiting steps together, and answers or signs none of them before that", async () => {
    const writer = await openWriter(await founded(await fresh()));
    await writer.open("work");
    const sizes = [];
    writer.ledger.onCommit(({ entries }) => sizes.push(entries.length));
    const before = writer.ledger.checkpointOf(writer.ledger.head);
    const send = (from) => Array.from({ length: 100 }, (_, count) => writer.send("work", `s${from + count}`, READ));
    let meanwhile, seen;
    writer.onNextCommit(async (commit) => {
      // A repeat writes nothing, yet it too must wait for the disk.
      meanwhile = [...send(100), writer.send("work", "s0", READ)];
      await new Promise(setImmediate);
      seen = [writer.acknowledged.length, writer.ledger.checkpointOf(writer.ledger.head)];
      await commit();
    });
    await Promise.all(send(0));
    await Promise.all(meanwhile);
    expect(seen).toEqual([1, before]);
    expect(sizes).toEqual([100, 100]);
    await expectIntact(writer.ledger, writer.acknowledged);
  });

  test("keeps time from going back with the clock, here or on another server, so no grant comes back", async () => {
    const location = await founded(await fresh());
    let now = Date.now() + MINUTE;
    const writer = await openWriter(location, { clock: () => now });
    await writer.open("work", { expires: "1m" });
    now += 2 * MINUTE;
    expect((await writer.send("work", "expired", READ)).failed).toEqual(["capability"]);
    const latest = now;
    now -= 3 * MINUTE;
    expect((await writer.send("work", "stepped-back", READ)).failed).toEqual(["capability"]);
    const slow = await openWriter(location, { clock: () => now });
    expect((await slow.send("work", "elsewhere", READ)).failed).toEqual(["capability"]);
    expect(slow.ledger.head.time).toBe(latest);
    await expectIntact(slow.ledger, [...writer.acknowledged, ...slow.acknowledged]);
  });
});
