import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Command } from "commander";
import { afterEach, expect, test, vi } from "vitest";
import { describeFailure } from "../../lib/cli/failure.ts";
import { dataOption } from "../../lib/cli/options.ts";
import { table } from "../../lib/cli/output.ts";
import { HoldfastError } from "../../lib/core/records/errors.ts";
import { escapeForTerminal } from "../../lib/sdk/local/terminal.ts";
import { runCli, spawnCli } from "../support/cli.ts";

afterEach(() => vi.unstubAllEnvs());

test("prints the package's version from any folder", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(runCli(["--version"], { cwd: "/" })).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
});

test.each(["--verson", "no-such\u001b[2J\ncommand", "constructor"])("answers %j with one line and status 2", (word) => {
  const { status, stdout, stderr } = runCli([word]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^holdfast: [^\n\u001b]+\n$/);
});

test("is quiet when its reader has gone", async () => {
  const child = spawnCli(["--help"]);
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: [] });
});

test("ends with status 2 when a command never finishes", () => {
  // The command reads its input from a stream that neither ends nor keeps Node alive.
  const stalled = `import { Readable } from "node:stream"; Object.defineProperty(process, "stdin", { value: new Readable({ read() {} }) });`;
  const env = {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(stalled)}`,
    HOLDFAST_TOKEN: "unused",
  };
  const { status, stderr } = runCli(["git", "pre-receive", "--repository", "shop"], { env });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("stopped before it had finished") });
});

test("names the cause of a failure plainly", () => {
  expect(describeFailure(new HoldfastError("invalid", "The policy is empty."))).toBe("The policy is empty.");
  expect.assertions(2);
  try {
    readFileSync("missing.yaml");
  } catch (error) {
    expect(describeFailure(error)).toBe("missing.yaml: no such file or directory");
  }
});

test("escapes what would drive a terminal, in a way that keeps JSON's meaning", () => {
  const text = "a\u001b[31m\r\u009b\u202e\u007f é😀\t\n";
  expect(escapeForTerminal(text)).toBe("a\\u001b[31m\\u000d\\u009b\\u202e\\u007f é😀\t\n");
  expect(JSON.parse(escapeForTerminal(JSON.stringify(text)))).toBe(text);
});

test("aligns a table, and keeps each row on its line", () => {
  const rows = [
    ["agent", "steps"],
    ["a\nb", 7],
    ["planner", "1,200"],
  ];
  expect(table(rows)).toBe("agent    steps\na\\nb         7\nplanner  1,200");
});

test("takes the data folder from the option, then the variable, then the default", () => {
  const folder = (...args) => new Command().addOption(dataOption()).parse(args, { from: "user" }).opts().data;
  vi.stubEnv("HOLDFAST_DATA", "");
  expect(folder()).toBe(".holdfast");
  vi.stubEnv("HOLDFAST_DATA", "from-variable");
  expect([folder(), folder("--data", "given")]).toEqual(["from-variable", "given"]);
});
