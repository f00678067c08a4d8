import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { INSERT, startChild } from "./processes.ts";

const settles = (promise) => Promise.race([promise.then(() => true), sleep(300, false)]);

describeOnEachDatabase("two Databases on one ledger", (fresh, kind) => {
  let location, first, second;
  beforeAll(async () => {
    location = await fresh();
    first = await openDatabase(location);
    second = await openDatabase(location);
  });
  afterAll(async () => {
    await second?.close();
    await first?.close();
  });

  test("say what kind they are", () => {
    expect([first.kind, second.kind]).toEqual(kind === "embedded" ? ["embedded", "guest"] : ["postgres", "postgres"]);
  });

  test("give the same JavaScript values", async () => {
    const sql = `SELECT $1::bigint AS big, $2::bytea AS bytes, $3::text AS text, sum(2::bigint) AS sum, true AS yes,
      NULL::text AS nothing, '{"a":[1]}'::jsonb AS json, ARRAY[-1, NULL]::bigint[] AS list`;
    const [big, bytes, text] = [Number.MAX_SAFE_INTEGER, Uint8Array.of(0, 255, 92), `'"\\ é 😀 ${"x".repeat(9e6)}`];
    for (const database of [first, second]) {
      expect(await database.query(sql, [big, bytes, text])).toStrictEqual([
        { big, bytes, text, sum: 2, yes: true, nothing: null, json: { a: [1] }, list: [-1, null] },
      ]);
    }
  });

  test("refuse an integer that a number cannot hold", async () => {
    await expect(first.query("SELECT 9007199254740993::bigint")).rejects.toThrow("too large");
  });

  test("pass arrays exactly, in binary and as text", async () => {
    const texts = ["", "NULL", null, '{"a\\",b}', "é😀"];
    const bytes = [new Uint8Array(), Uint8Array.of(0), null, Uint8Array.of(1, 2, 3).subarray(1), Uint8Array.of(92)];
    const numbers = [0, -1, null, 2 ** 40, 5];
    const rows = texts.map((text, at) => ({ text, bytes: bytes[at], number: numbers[at] }));
    for (const arrays of ["$1::text[], $2::bytea[]", "CAST($1 AS text[]), CAST($2 AS bytea[])"]) {
      const sql = `SELECT * FROM unnest(${arrays}, $3::bigint[]) AS row (text, bytes, number)`;
      expect(await first.query(sql, [texts, bytes, numbers])).toEqual(rows);
      expect(await second.query(sql, [[], [], []])).toEqual([]);
    }
  });

  test("reuse a prepared statement", async () => {
    const sql = "SELECT generic_plans + custom_plans AS runs FROM pg_prepared_statements WHERE statement = $1";
    const [before] = await first.query(sql, [sql]);
    expect(await first.query(sql, [sql])).toEqual([{ runs: before.runs + 1 }]);
  });

  test("tell a lost race by its SQLSTATE, store none of it, and carry on", async () => {
    await first.commit(INSERT, [1, "won"]);
    const batch = "INSERT INTO payloads (index, key, body) SELECT unnest($1::bigint[]), 0, 'lost'";
    for (let round = 0; round < 20; round++) {
      await expect(second.commit(batch, [[2, 1]])).rejects.toMatchObject({ code: "23505" });
      await expect(second.commit("INSERT INTO nowhere VALUES (1)", [])).rejects.toMatchObject({ code: "42P01" });
    }
    await second.commit(INSERT, [3, "next"]);
    expect(await first.query("SELECT index FROM payloads WHERE index < 4 ORDER BY 1")).toEqual([
      { index: 1 },
      { index: 3 },
    ]);
  });

  test("know when another may have written", async () => {
    first.othersMayHaveWritten();
    await first.commit(INSERT, [10, "mine"]);
    expect(first.othersMayHaveWritten()).toBe(kind === "postgres");
    await second.commit(INSERT, [11, "theirs"]);
    expect([first.othersMayHaveWritten(), first.othersMayHaveWritten()]).toEqual([true, kind === "postgres"]);
    expect([second.othersMayHaveWritten(), second.othersMayHaveWritten()]).toEqual([true, true]);
  });

  test("hold others' commits, but not their reads, during a turn", async () => {
    const release = await second.takeTurn();
    const waiting = first.commit(INSERT, [20, "waited"]);
    await second.commit(INSERT, [21, "went through"]);
    expect(await settles(waiting)).toBe(false);
    expect(await first.query("SELECT index FROM payloads WHERE index IN (20, 21)")).toEqual([{ index: 21 }]);
    await release();
    await waiting;
  });

  test("end the turn of a process that has frozen", async () => {
    const child = startChild("turn", location);
    await child.printed();
    child.freeze();
    await expect(second.commit(INSERT, [22, "in the end"])).resolves.toBeUndefined();
  });

  test("keep a transaction apart from another's commit", async () => {
    let other;
    const undone = second.prisma.$transaction(async (tx) => {
      await tx.payload.create({ data: { index: 30, trajectory: "undone", key: 0, body: new Uint8Array() } });
      other = first.commit(INSERT, [31, "kept"]);
      await sleep(100);
      throw new Error("changed my mind");
    });
    await expect(undone).rejects.toThrow("changed my mind");
    await other;
    expect(await first.prisma.payload.findMany({ where: { index: { in: [30, 31] } } })).toMatchObject([
      { index: 31n, trajectory: "kept" },
    ]);
    await expect(
      first.prisma.payload.create({ data: { index: 31, trajectory: "", key: 0, body: new Uint8Array() } }),
    ).rejects.toMatchObject({
      code: "P2002",
    });
  });

  test.each(["UPDATE % SET index = 1", "DELETE FROM %", "TRUNCATE %"])("refuse %s", async (change) => {
    for (const table of ["records", "tree_nodes"]) {
      await expect(first.query(change.replace("%", table))).rejects.toThrow(`${table} is append-only`);
    }
  });

  test("refuse a database that a newer release has changed", async () => {
    await first.query("INSERT INTO holdfast_migrations (name) VALUES ('9999_future')");
    await expect(openDatabase(location)).rejects.toThrow(/newer release.*9999_future/);
    await first.query("DELETE FROM holdfast_migrations WHERE name = '9999_future'");
  });

  test("finish their work when closed, and refuse more", async () => {
    const third = await openDatabase(location);
    const commits = [40, 41, 42].map((index) => third.commit(INSERT, [index, "last"]));
    await Promise.all([third.close(), third.close(), ...commits]);
    expect(await first.prisma.payload.count({ where: { trajectory: "last" } })).toBe(3);
    await expect(third.query("SELECT")).rejects.toMatchObject({ code: "unavailable" });
  });
});
