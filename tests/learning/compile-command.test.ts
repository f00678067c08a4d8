import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, it } from "vitest";
import { runCli } from "../support/cli.ts";

const cwd = mkdtempSync(join(tmpdir(), "holdfast-compile-"));
const save = (path, text, encoding = "utf8") => {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text, encoding);
};

beforeAll(async () => {
  for (const file of ["app/a.py", "spec/test_a.py", "deploy/values.prod.yaml", "node_modules/x/test/a.js"])
    save(`repo/${file}`, "");
  save(
    "rules.md",
    "\ufeff# Rules\r\n\r\n- Never delete tests.\r\n- Don’t edit the production config.\r\n- Be nice.\r\n",
    "utf16le",
  );
  const server = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [server, cwd], stderr: "ignore" }));
  save("tools.json", JSON.stringify(await client.listTools()));
  await client.close();
});
afterAll(() => rmSync(cwd, { recursive: true }));

it("drafts from a real repository and a real MCP server, and holdfast check passes the scenario", () => {
  const { status, stdout } = runCli(
    "compile rules.md --repo repo --tools tools.json --out out/policy.yaml --json".split(" "),
    { cwd },
  );
  expect(status).toBe(0);
  const { policy, uncompiled } = JSON.parse(stdout);
  expect(uncompiled.map(({ text }) => text)).toEqual(["Be nice."]);
  expect(policy.rules["never-delete-tests"].forbid).toEqual({ delete: ["spec/**"] });
  expect(policy.rules["never-change-production-config"].forbid.write).toContain("deploy/values.prod.yaml");
  expect(policy.tools).toMatchObject({
    read_multiple_files: { read: ["paths"] },
    edit_file: { write: ["path"] },
    move_file: { read: ["source"], delete: ["source"], write: ["destination"] },
  });
  expect(runCli(["check", "out/policy.scenario.yaml"], { cwd }).status).toBe(0);

  save("out/policy.yaml", readFileSync(join(cwd, "out/policy.yaml"), "utf8").replace("spec/**", "other/**"));
  expect(runCli(["check", "out/policy.scenario.yaml"], { cwd }).status).toBe(1);
});

it("writes neither file if one is in the way, until it is forced", () => {
  save("mine.scenario.yaml", "mine");
  const refused = runCli(["compile", "rules.md", "--out", "mine.yaml"], { cwd });
  expect([refused.status, existsSync(join(cwd, "mine.yaml"))]).toEqual([2, false]);
  expect(refused.stderr).toContain("--force");
  expect(readFileSync(join(cwd, "mine.scenario.yaml"), "utf8")).toBe("mine");

  expect(runCli(["compile", "rules.md", "--out", "mine.yaml", "--force", "--strict"], { cwd }).status).toBe(1);
  expect(readFileSync(join(cwd, "mine.scenario.yaml"), "utf8")).toContain("never-delete-tests");
});

it.each([
  [["--tools", "rules.md"], "rules.md is not JSON"],
  [["--repo", "nowhere"], "Cannot list the repository nowhere"],
  [["--repo", "repo", "--module", "auth"], "--module must be a folder"],
])("refuses %j", (options, message) => {
  const { status, stderr } = runCli(["compile", "rules.md", ...options], { cwd });
  expect(status).toBe(2);
  expect(stderr).toContain(message);
});
