import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { writeLines } from "../../lib/cli/write-lines.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { scratch } from "../witness/support.ts";
import { firstAt, named, stepAt, verify } from "./forge.ts";
import { loadGolden } from "./golden/load.ts";

it("leaves the old file, and nothing else, when writing fails half way", async () => {
  const folder = scratch();
  const path = join(folder, "bundle.jsonl");
  await writeLines(path, async () => ({ lines: ["old"] }));
  function* failing() {
    yield "x".repeat(1_000_000);
    throw new Error("The database went away.");
  }
  await expect(writeLines(path, async () => ({ lines: failing() }))).rejects.toThrow("went away");
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["bundle.jsonl"], "old\n"]);
});

describeOnEmbedded("holdfast export, beside a running ledger", (fresh) => {
  let ledger;
  let dataDir;
  beforeAll(async () => (ledger = await loadGolden(({ dataDir } = await fresh()))));
  afterAll(() => ledger.close());

  const run = (...args) => runCliAsync(["export", "--data", dataDir, ...args]);
  async function exportAndVerify(...args) {
    const out = join(scratch(), "bundle.jsonl");
    const { status, stderr } = await run("--out", out, ...args);
    expect(status, stderr).toBe(0);
    return { stderr, failures: named(await verify(readFileSync(out, "utf8").split("\n"))) };
  }
  const alter = (index, from, to) =>
    ledger.database.query(`UPDATE records SET bytes = replace(bytes, $2, $3) WHERE "index" = $1`, [index, from, to]);

  it("writes a period that verifies", async () => {
    expect(await exportAndVerify("--from", "2026-03-02", "--to", "2026-03-02")).toEqual({ stderr: "", failures: [] });
  });

  it("records no export when the file cannot be written", async () => {
    const { size } = (await ledger.currentHead()).tree;
    const { status, stderr } = await run("--out", join(scratch(), "nowhere", "bundle.jsonl"));
    expect([status, stderr]).toEqual([2, expect.stringContaining("no such file or folder")]);
    expect((await ledger.currentHead()).tree.size).toBe(size);
  });

  it("exports an altered step, for verify to name", async () => {
    await ledger.database.query("DROP TRIGGER records_append_only ON records");
    const index = stepAt("recall", "late");
    await alter(index, '"late"', '"else"');
    expect((await exportAndVerify()).failures).toEqual([`altered ${index}`]);
  });

  it("exports a ledger that no longer opens, without the gate's signature", async () => {
    const vote = firstAt(({ kind, chain }) => kind === "vote" && chain === "#governance");
    await alter(stepAt("recall", "late"), '"else"', '"late"');
    await alter(vote, '"approve"', '"reject"');
    await ledger.database.query(`DELETE FROM records WHERE "index" = 5`);
    const { stderr, failures } = await exportAndVerify();
    expect(stderr).toContain("The stored ledger was altered");
    expect(failures).toEqual(["missing 5", `altered ${vote}`, `vote ${vote}`, "signature"]);
  });
});
