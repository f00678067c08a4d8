import { beforeAll, expect, test } from "vitest";
import { expectIntact, founded } from "../faults/servers.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { LOST, openWriter, READ, WRITE } from "./writers.ts";

const refused = (promise) => expect(promise).rejects.toMatchObject({ code: "unavailable" });

describeOnEachDatabase("a commit whose answer is lost", (fresh) => {
  let location;
  beforeAll(async () => (location = await founded(await fresh())));

  test("is acknowledged if it is found, and otherwise neither is what was decided on top of it", async () => {
    const writer = await openWriter(location);
    await writer.open("found", { uses: 2 });
    writer.onNextCommit((commit) => commit().then(() => Promise.reject(LOST)));
    expect((await writer.send("found", "a", READ)).verdict).toBe("admit");

    let onTop;
    writer.onNextCommit(async () => {
      onTop = refused(writer.send("found", "c", READ));
      await new Promise(setImmediate);
      throw LOST;
    });
    await refused(writer.send("found", "b", READ));
    await onTop;
    // The step that was lost has spent nothing.
    expect((await writer.send("found", "c", READ)).verdict).toBe("admit");
    expect((await writer.send("found", "b", READ)).failed).toEqual(["capability"]);

    // It may land after the writer has looked for it, or after the writer has gone on.
    await writer.open("late", { uses: 1 });
    let landLate;
    const holdBack = () => writer.onNextCommit((commit) => ((landLate = commit), Promise.reject(LOST)));
    holdBack();
    await refused(writer.send("late", "first", READ));
    writer.onNextCommit((commit) => landLate().then(commit));
    expect((await writer.send("late", "second", READ)).failed).toEqual(["capability"]);
    expect((await writer.send("late", "first", READ)).verdict).toBe("admit");
    holdBack();
    await refused(writer.send("late", "third", READ));
    await writer.send("late", "fourth", READ);
    await expect(landLate()).rejects.toMatchObject({ code: "23505" });
    await expectIntact(writer.ledger, writer.acknowledged);
  });

  test("is not mistaken for another writer's, even one that wrote the same bytes in the same millisecond", async () => {
    const now = Date.now();
    const [ours, theirs] = [
      await openWriter(location, { clock: () => now }),
      await openWriter(location, { clock: () => now }),
    ];
    const { state } = await ours.open("shared");
    await ours.open("apart");
    const admitted = await ours.send("shared", "write", WRITE, { state });
    ours.onNextCommit(() => theirs.redeem(admitted, WRITE).then(() => Promise.reject(LOST)));
    await refused(ours.redeem(admitted, WRITE));

    // Two batches that differ, but end in the same record.
    const later = await openWriter(location, { clock: () => now });
    await later.send("apart", "task", { type: "task", goal: "Work." });
    await later.send("shared", "write", WRITE, { state });
    const batch = ({ send }, id) => Promise.allSettled([send("apart", id, READ), send("shared", "same", READ)]);
    await ours.send("apart", "task", { type: "task", goal: "Work." });
    await ours.send("shared", "write", WRITE, { state });
    ours.onNextCommit(() => batch(later, "theirs").then(() => Promise.reject(LOST)));
    await batch(ours, "ours");
    await expectIntact(theirs.ledger, [...ours.acknowledged, ...later.acknowledged]);
  });
});
