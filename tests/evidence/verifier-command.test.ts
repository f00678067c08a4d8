import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { sha256Hex } from "../../lib/core/crypto/hash.ts";
import { offlineVerifier } from "../../lib/services/evidence/read-verifier.ts";
import { runCli } from "../support/cli.ts";

it("writes the offline verifier with no ledger at hand, and says its hash", async () => {
  execFileSync(process.execPath, [resolve(import.meta.dirname, "../../scripts/build.mjs"), "verifier"]);
  const cwd = mkdtempSync(join(tmpdir(), "holdfast-verifier-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const { stdout } = runCli(["verifier", "--out", "verifier.html"], { cwd });
  const written = readFileSync(join(cwd, "verifier.html"));
  expect(sha256Hex(written)).toBe(sha256Hex(await offlineVerifier()));
  expect(stdout).toContain(sha256Hex(written));
  expect(runCli(["verifier", "--out", "absent/verifier.html"], { cwd }).status).toBe(2);
});
