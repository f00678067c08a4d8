import { expect, onTestFinished, test, vi } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { eventually, INSERT, open } from "./processes.ts";

describeOnPostgres("a database server", (fresh, server) => {
  test("is migrated once when several servers start together", async () => {
    const location = await fresh();
    const [database] = await Promise.all([1, 2, 3, 4].map(() => open(location)));
    const applied = await database.query("SELECT name FROM holdfast_migrations WHERE name = '0001_ledger'");
    expect(applied).toHaveLength(1);
  });

  test("is unavailable while it is down, and is found again when it is back", async () => {
    const database = await open(await fresh());
    await database.commit(INSERT, [1, "before"]);
    const interrupted = expect(database.commit("SELECT pg_sleep(100)", [])).rejects.toMatchObject({
      code: "unavailable",
    });
    const asleep = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    await eventually(async () => expect(await database.query(asleep)).toHaveLength(1));
    await (await server()).stop("immediate");
    await interrupted;
    await expect(database.query("SELECT")).rejects.toMatchObject({ code: "unavailable" });
    await expect(database.prisma.payload.count()).rejects.toMatchObject({ code: "unavailable" });
    await (await server()).start();
    await database.commit(INSERT, [2, "after"]);
    expect(await database.prisma.$transaction((tx) => tx.payload.count())).toBe(2);
  });

  test.each(["query", "commit"])("gives up a %s that gets no answer, and goes on", async (method) => {
    const database = await open(await fresh());
    await database[method]("SELECT", []);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const silent = expect(database[method]("SELECT pg_sleep(5)", [])).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("no answer came"),
    });
    await new Promise(setImmediate);
    vi.advanceTimersByTime(120_000);
    await silent;
    vi.useRealTimers();
    await database[method]("SELECT", []);
  });

  test("commits synchronously whatever its default", async () => {
    const location = await fresh();
    const database = await open({
      ...location,
      databaseUrl: `${location.databaseUrl}?options=-c+synchronous_commit%3Doff`,
    });
    await database.commit(
      "INSERT INTO payloads (index, trajectory, key, body) VALUES (1, current_setting('synchronous_commit'), 0, '')",
      [],
    );
    expect(await database.query("SELECT trajectory AS body FROM payloads")).toEqual([{ body: "on" }]);
  });

  test("is refused with the cause, and without the password, when it cannot be used", async () => {
    const { dataDir, databaseUrl } = await fresh();
    const latin = await (await server()).createDatabase("ENCODING 'LATIN1' TEMPLATE template0");
    const wrongPassword = Object.assign(new URL(databaseUrl), { password: "hunter2" }).href;
    for (const [url, cause] of [
      [wrongPassword, "password authentication failed"],
      [`${databaseUrl}_missing`, "does not exist"],
      [wrongPassword.replace("postgresql", "mysql"), "must start with postgresql://"],
      [wrongPassword.replace(/:\d+\//, ":port/"), "not a valid URL"],
      [latin, "needs UTF8"],
    ]) {
      const error = await openDatabase({ dataDir, databaseUrl: url }).catch((thrown) => thrown);
      expect(error).toMatchObject({ name: "HoldfastError", message: expect.stringContaining(cause) });
      expect(error.message).not.toContain("hunter2");
    }
  });
});
