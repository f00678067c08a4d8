import { expect, onTestFinished } from "vitest";
import { randomHex } from "../../lib/core/crypto/hash.ts";
import { eventOf, signedBatch } from "../support/ledger.ts";
import { eventually } from "./servers.ts";

export const READ = { type: "file.read", path: "a.txt" };
const TASK = { type: "task", goal: "Work." };

/**
 * Agents that send steps and signed events until stopped, each time to whichever server `pick` gives. Like the SDK,
 * they send a request again after a dropped connection, a 429 or a 503. Any other answer fails the test.
 */
export function startLoad(pick, agents = 8) {
  const load = { acknowledged: [], refusals: 0, stop, more };
  const surprises = [];
  let isStopped = false;

  async function send(path, body) {
    while (!isStopped) {
      const answer = await pick()
        .call(path, body)
        .catch(() => undefined);
      if (answer?.status === 200) return void load.acknowledged.push(...(answer.body.decisions ?? [answer.body]));
      if (answer && !([429, 503].includes(answer.status) && answer.headers.has("retry-after"))) surprises.push(answer);
      load.refusals += 1;
      await new Promise((later) => setTimeout(later, 50));
    }
  }

  async function work(isSigning) {
    while (!isStopped) {
      const [agent, trajectory, events] = ["planner", `load-${randomHex(6)}`, []];
      for (let count = 0; count < 10; count++) {
        const [id, action] = [`s${count}`, count === 0 ? TASK : READ];
        if (isSigning) events.push(eventOf(id, action), eventOf(`${id}b`, READ));
        if (isSigning) await send("/api/v1/events", signedBatch({ agent, trajectory, events, from: 2 * count }));
        else await send("/api/v1/actions", { id, agent, trajectory, action });
      }
    }
  }
  const working = Array.from({ length: agents }, (_, place) => work(place % 4 === 3));
  onTestFinished(() => void (isStopped = true));

  /** Waits for this many more acknowledgements. */
  function more(count) {
    const wanted = load.acknowledged.length + count;
    return eventually(() => expect(surprises.length > 0 || load.acknowledged.length >= wanted).toBe(true));
  }

  async function stop() {
    isStopped = true;
    await Promise.all(working);
    expect(surprises).toEqual([]);
    return load.acknowledged;
  }
  return load;
}
