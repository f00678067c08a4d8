import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { writeLines } from "../../lib/cli/write-lines.ts";
import { scratch } from "../sdk/support.ts";

const SOURCE = new URL("../../lib/cli/write-lines.ts", import.meta.url).href;

/** A process that writes a file, and hangs at one stage of it. */
async function writerHanging(stage, path) {
  const program = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const hang = () => new Promise(() => (console.log("hanging"), setInterval(() => {}, 1000)));
    fs.promises.rename = hang;
    syncBuiltinESMExports();
    const { writeLines } = await import(${JSON.stringify(SOURCE)});
    async function* lines() {
      yield "secret ".repeat(100_000);
      if (${stage === "reading"}) await hang();
    }
    await writeLines(${JSON.stringify(path)}, async () => ({ lines: lines() }));`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", program], { detached: true });
  await once(child.stdout, "data");
  return child;
}

it.each(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])("leaves only the old file after %s", async (signal) => {
  for (const [stage, files] of [
    ["reading", 1],
    ["renaming", 2],
  ]) {
    const folder = scratch({ "out.jsonl": "old" });
    const child = await writerHanging(stage, join(folder, "out.jsonl"));
    expect(readdirSync(folder)).toHaveLength(files);
    process.kill(-child.pid, signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    await vi.waitFor(() => expect(readdirSync(folder)).toEqual(["out.jsonl"]), 60_000);
    expect(readFileSync(join(folder, "out.jsonl"), "utf8")).toBe("old");
  }
});

it("removes the draft of an earlier write to that path, and no other file", async () => {
  const others = { "out.jsonl.mine.tmp": "", "other.jsonl.0123abcd.tmp": "" };
  const folder = scratch({ "out.jsonl.0123abcd.tmp": "secret", ...others });
  await writeLines(join(folder, "out.jsonl"), async () => ({ lines: [] }));
  expect(readdirSync(folder).sort()).toEqual(["out.jsonl", ...Object.keys(others)].sort());
});

it("writes a long file in order, for its owner alone", async () => {
  const path = join(scratch(), "out.jsonl");
  const lines = Array.from({ length: 20_000 }, (_, n) => `${n} ${"é".repeat(500)}`);
  await writeLines(path, async () => ({ lines }));
  expect([readFileSync(path, "utf8") === `${lines.join("\n")}\n`, statSync(path).mode & 0o777]).toEqual([true, 0o600]);
});
