import { expect, test } from "vitest";
import { FairBatcher } from "../../lib/ledger/write/fair-batcher.ts";

/** The names that start in each turn of the event loop. */
async function turnsOf(waves, work) {
  const turns = [];
  let left = work.length;
  for (const [name, share] of work) void waves.join(name[0], share).then(() => (turns.at(-1).push(name), left--));
  while (left > 0) {
    turns.push([]);
    await new Promise(setImmediate);
  }
  return turns.map((names) => names.join(" "));
}

test("work starts in order, one wave in each turn, and a lone piece does not wait for more", async () => {
  const waves = new FairBatcher();
  const work = Object.entries({ a1: 0.5, a2: 0.5, a3: 9, a4: 0.25 });
  expect(await turnsOf(waves, work)).toEqual(["a1 a2", "a3", "a4"]);
  expect(await turnsOf(waves, [["a5", 0.25]])).toEqual(["a5"]);
});

test("a sender does not wait behind another's backlog", async () => {
  const work = Object.entries({ a1: 1, a2: 1, a3: 1, b1: 0.5, c1: 0.5, b2: 1 });
  expect(await turnsOf(new FairBatcher(), work)).toEqual(["a1", "b1 c1", "a2", "b2", "a3"]);
});
