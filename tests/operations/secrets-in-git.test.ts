import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, it } from "vitest";
import { openIdentity } from "../../lib/server/witness/identity.ts";
import { makeDemoSigner } from "../../lib/demo/keys.ts";
import { scratch } from "../sdk/support.ts";
import { runCli, spawnCli } from "../support/cli.ts";

/** A repository that also holds the configuration folder, as one of dotfiles does. */
function repository(files = {}) {
  const cwd = scratch(files);
  const env = { XDG_CONFIG_HOME: join(cwd, "config"), GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args) => execFileSync("git", args, { cwd, env: { ...process.env, ...env }, encoding: "utf8" });
  git("init", "--quiet");
  return {
    cwd,
    spawn: (...args) => spawnCli(args, { cwd, env }),
    run(...args) {
      const { status, stderr } = runCli(args, { cwd, env });
      expect(status, stderr).toBe(0);
    },
    addable: () => git("ls-files", "-z", "--others", "--exclude-standard").split("\0").filter(Boolean),
  };
}
const secrets = (paths) =>
  paths.filter((path) => /(?<!verifier)\.key|\.pem|connection|^(.*\/)?(database|lock)\b/.test(path));

it.each([
  ["serve, before any init", ["serve", "--port", "0"], "gate.key"],
  ["init, as its database is made", ["init", "--starter"], "database"],
  ["init, as its key is made", ["init", "--starter"], "gate.key"],
])("leaves git nothing to add when killed: %s", async (_, args, awaited) => {
  const { cwd, spawn, addable } = repository();
  const child = spawn(...args);
  const exited = once(child, "exit");
  while (!existsSync(join(cwd, ".holdfast", awaited)) && child.exitCode === null) await delay(2);
  child.kill("SIGKILL");
  await exited;
  expect([existsSync(join(cwd, ".holdfast", awaited)), addable()]).toEqual([true, []]);
});

it("hides only its secrets in a project's root, and keeps the lines that were there", () => {
  const { cwd, run, addable } = repository({
    ".gitignore": "dist\n*.key\n!*.key",
    "src/database/a.js": "",
    "my.key": "",
  });
  run("init", "--starter", "--data", ".");
  expect(secrets(addable())).toEqual(["my.key", "src/database/a.js"]);
  const ignored = readFileSync(join(cwd, ".gitignore"), "utf8");
  expect(ignored).toMatch(/^dist\n\*\.key\n!\*\.key\n/);
  run("invite", "me", "--data", ".");
  expect(readFileSync(join(cwd, ".gitignore"), "utf8")).toBe(ignored);
});

it("protects an unprotected folder when it is next opened, and one that a backup is restored to", () => {
  const { cwd, run, addable } = repository();
  run("init", "--starter");
  rmSync(join(cwd, ".holdfast/.gitignore"));
  expect(secrets(addable())).toContain(".holdfast/gate.key");
  run("backup", "--out", "backup.jsonl");
  expect(secrets(addable())).toEqual([]);

  mkdirSync(join(cwd, "new"));
  writeFileSync(join(cwd, "new/gate-2027.key"), readFileSync(join(cwd, ".holdfast/gate.key")));
  run("restore", "backup.jsonl", "--data", "new");
  expect(secrets(addable())).toEqual([]);
});

it.each(["database", "lock"])("refuses a folder named %s that holds a person's files, and spares them", (name) => {
  const { cwd, addable } = repository({ [`${name}/mine.txt`]: "Mine." });
  const { status } = runCli(["serve", "--port", "0", "--data", "."], { cwd });
  expect([status, readdirSync(join(cwd, name))]).toEqual([2, ["mine.txt"]]);
  expect(addable()).toContain(`${name}/mine.txt`);
});

it("hides the keys of keygen, the demo and a witness, whatever their names", () => {
  const { cwd, run, addable } = repository({ "a1.key": "", "notes.md": "" });
  run("keygen", "--out", "a[1].key");
  run("keygen", "--out", "#b.key ");
  expect(runCli(["keygen", "--out", "notes.md"], { cwd }).status).toBe(2);
  makeDemoSigner(cwd, "ada");
  openIdentity(cwd);
  openIdentity(join(cwd, "witness"));
  expect(addable()).toEqual([".gitignore", "a1.key", "notes.md", "witness.pub"]);
});

it("hides the token that connect saves", () => {
  const { cwd, addable } = repository({ "project/a.js": "" });
  const env = { HOME: scratch(), XDG_CONFIG_HOME: join(cwd, "config"), HOLDFAST_TOKEN: "a-token" };
  // Node's fetch refuses port 1 without connecting.
  const { status } = runCli(["connect", "claude-code", "--project", "project", "--url", "http://127.0.0.1:1"], {
    cwd,
    env,
  });
  const tokens = readdirSync(join(cwd, "config/holdfast/projects")).filter((name) => name.endsWith(".json"));
  expect([status, tokens.length]).toEqual([0, 1]);
  expect(addable().filter((path) => path.startsWith("config"))).toEqual([]);
});

it("makes no key that it cannot hide", () => {
  const { cwd } = repository({ ".gitignore/in-the-way": "" });
  expect(runCli(["keygen", "--out", "a.key"], { cwd }).status).toBe(2);
  expect(existsSync(join(cwd, "a.key"))).toBe(false);
});
