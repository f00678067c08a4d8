import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BASE_POLICY } from "../../e2e/support/policy.ts";
import { openLedger } from "../../lib/ledger/open.ts";
import { invitedViewer } from "../../lib/server/auth/invites.ts";
import { runCli } from "../support/cli.ts";
import { createDataDir } from "../support/embedded.ts";

// With no server running. e2e/sign-in.spec.ts invites while one runs.
let dataDir: string;

beforeAll(async () => {
  dataDir = await createDataDir();
  writeFileSync(join(dataDir, "policy.json"), JSON.stringify(BASE_POLICY));
  expect(runCli(["init", "--policy", join(dataDir, "policy.json"), "--data", dataDir]).status).toBe(0);
});
afterAll(() => rmSync(dataDir, { recursive: true, force: true }));

test("prints only the link, and the link opens that person's invite", async () => {
  const { status, stdout } = runCli(["invite", "noor", "--data", dataDir, "--public-url", "https://gate.example"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^https:\/\/gate\.example\/invite\/[\w-]{43}\n$/);
  const ledger = await openLedger({ dataDir });
  const invited = await invitedViewer({ ledger, database: ledger.database }, stdout.trim().slice(-43));
  await ledger.close();
  expect(invited?.id).toBe("noor");
});

test("refuses somebody that the policy does not list", () => {
  const { status, stdout, stderr } = runCli(["invite", "planner", "--data", dataDir, "--json"]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain('The policy lists no "planner"');
});
