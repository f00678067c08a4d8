import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { stepsOf } from "../sdk/support.ts";
import { startTestServer } from "../support/ledger.ts";
import { startLaptop } from "./laptop.ts";

/** A laptop with a gate of its own on the starter policy, which runs in the test's process. */
export async function startMachine() {
  const laptop = startLaptop();
  const { home, holdfast } = laptop;
  const founded = await holdfast(["init", "--starter", "--plain-key"]);
  if (founded.status !== 0) throw new Error(founded.stderr);
  const gate = await startTestServer({ dataDir: join(home, ".holdfast") }, null);
  await laptop.expose(gate.url);
  const vote = (motion, choice) =>
    holdfast(["vote", motion, choice, "--key", join(home, ".config/holdfast/me.key"), "--yes"]);

  return {
    ...laptop,
    gate,
    vote,
    approve: (motion) => vote(motion, "approve"),
    stepsOf: (trajectory) => stepsOf(gate, trajectory),

    /** The id of the next request that an agent opens. */
    async nextRequest() {
      for (let index = gate.ledger.head.tree.size; ;) {
        const record = (await gate.ledger.store.record(index))?.record;
        if (record?.body?.kind === "exception") return record.id;
        if (record) index++;
        else await delay(50, undefined, { ref: false });
      }
    },

    async close() {
      await gate.close();
      laptop.close();
    },
  };
}
