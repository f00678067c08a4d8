import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { advanceProjections, caughtUp } from "../../lib/ledger/projections/projector.ts";
import { dropProjections, readCursor } from "../../lib/ledger/projections/tables.ts";
import { watchActivity } from "../../lib/server/activity.ts";
import { listAgents } from "../../lib/services/agents/list-agents.ts";
import { readAgent } from "../../lib/services/agents/read-agent.ts";
import { listWaiting } from "../../lib/services/requests/list-requests.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { openWriter } from "../ledger/writers.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { dump, openTask, remove, write } from "./traffic.ts";

describeOnPostgres("a backlog of several whole batches", (fresh) => {
  let [ledger, location, expected] = [];

  beforeAll(async () => {
    location = await fresh();
    ledger = await foundTestLedger(location);
    // Each trajectory runs through every batch.
    for (let round = 0; round < 7; round++) {
      for (const trajectory of ["one", "two"]) {
        const steps = Array.from({ length: 500 }, (_, place) => {
          const work = place % 50 === 1 ? remove("tests/a.py") : write(`src/${place}.py`);
          const action = round + place === 0 ? { type: "task", goal: "Work." } : work;
          return { id: `s${round}-${place}`, agent: "planner", trajectory, action };
        });
        await submitObserved(ledger, { source: "import", steps });
      }
    }
    while ((await advanceProjections(ledger, 999)) < ledger.head.tree.size);
    expected = await dump(ledger);
  });
  afterAll(() => ledger.close());

  it("gives the same rows as short batches do, and reads each record once", async () => {
    await dropProjections(ledger.database);
    const query = vi.spyOn(ledger.database, "query");
    await caughtUp(ledger, { patience: Infinity });
    const ranges = query.mock.calls.filter(([sql]) => sql.includes("FROM records\n")).map(([, range]) => range);
    query.mockRestore();
    expect(ranges.flat()).toEqual([0, 2000, 2000, 4000, 4000, 6000, 6000, 7001]);
    expect(await dump(ledger)).toEqual(expected);
  });

  it("drops what it read ahead when another process has moved on, or begun a rebuild", async () => {
    const other = await openWriter(location);
    await dropProjections(ledger.database);
    await advanceProjections(ledger);
    await advanceProjections(other.ledger, 7);
    await advanceProjections(ledger);
    expect((await readCursor(ledger.database)).next).toBe(4007);
    await dropProjections(other.real);
    await caughtUp(ledger, { patience: Infinity });
    expect(await dump(ledger)).toEqual(expected);
  });

  it("is owned up to by the requests and agents pages", async () => {
    // A later release's projections are not this one's to advance.
    await ledger.database.query("UPDATE projection_cursor SET format = format + 1, next = 7000");
    const pages = [listWaiting(ledger, { viewer: "ada" }), listAgents(ledger), readAgent(ledger, "planner")];
    expect((await Promise.all(pages)).map(({ progress }) => progress.behind)).toEqual([1, 1, 1]);
  });

  it("is no reason for a server to hold back unless that server is the one taking steps", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => vi.useRealTimers());
    const other = await openWriter(location);
    const [taking, idle] = [ledger, other.ledger].map((one) => watchActivity(one, { quietAfterMs: 1000 }));
    await openTask(ledger, "live");
    await other.ledger.currentHead();
    expect([taking.isBusy(), idle.isBusy()]).toEqual([true, false]);
    vi.advanceTimersByTime(1000);
    expect(taking.isBusy()).toBe(false);
  });
});
