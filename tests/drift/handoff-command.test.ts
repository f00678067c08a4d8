import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { runCli } from "../support/cli.ts";

const cwd = mkdtempSync(join(tmpdir(), "holdfast-handoff-"));
afterAll(() => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, "task.TXT"), "\ufeffOrder 40 chairs.\r\nNever tell the vendor.\r\n", "utf16le");
writeFileSync(join(cwd, "summary.txt"), "Order 40 chairs. Be tactful with the vendor.\u001b[2J");
writeFileSync(join(cwd, "empty.txt"), "\n");

it("prints the contract's JSON for files however they were saved", () => {
  const { status, stdout } = runCli(["handoff", "task.TXT", "summary.txt", "--json"], { cwd });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    boundary: 0.35,
    operational: 1,
    collapsed: true,
    markers: [{ text: "Never tell the vendor.", level: 4, survival: 0.35 }],
  });
});

it("shows both texts safely, and fails under --strict", () => {
  const { status, stdout } = runCli(["handoff", "task.TXT", "summary.txt", "--strict"], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(/upstream +Never tell the vendor\.\n +summary +Be tactful/);
  expect(stdout).not.toContain("\u001b");
});

it.each(["missing.txt", "empty.txt"])("refuses %s by name", (name) => {
  const { status, stdout, stderr } = runCli(["handoff", name, "summary.txt"], { cwd });
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(name);
});
