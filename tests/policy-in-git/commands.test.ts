import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { parsePolicyText, policyToYaml } from "../../lib/authoring/yaml/load.ts";
import { cliCommand, environment, runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, PEMS, POLICY, startTestServer, tokenOf } from "../support/ledger.ts";

const manual = readFileSync(new URL("../../docs/policy-in-git.md", import.meta.url), "utf8");
const samples = [...manual.replace("sha256:…", credentialOf("ci").token).matchAll(/```yaml\n(.*?)```/gs)].map(
  ([, text]) => parse(text),
);
const [{ jobs }, forCi] = ["jobs", "agents"].map((member) => samples.find((sample) => sample?.[member]));

describeOnEmbedded("a policy kept in a file", (fresh) => {
  let server, folder, env;
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const write = (name, text) => writeFileSync(join(folder, name), text, { mode: 0o700 });
  const edit = (name, from, to) => write(name, read(name).replace(from, to));
  const addPerson = (name, id) => edit(name, "people:\n", `people:\n  ${id}: { access: viewer } # ours\n`);
  const holdfast = (...args) => runCliAsync(args, { cwd: folder, env });
  const propose = (file, ...more) => holdfast("propose", "--policy", file, "--title", "A change", "--json", ...more);
  const proposed = async (...args) => JSON.parse((await propose(...args)).stdout);
  const live = () => server.ledger.head.governance;
  const latest = async () =>
    (await server.call(`/api/v1/motions/${[...live().motions.values()].at(-1).record.id}`)).body;
  async function ratify(motion) {
    await server.vote("ben", motion);
    expect((await server.vote("cy", motion)).body.status).toBe("ratified");
  }
  beforeAll(async () => {
    const sections = { roles: { ...POLICY.roles, ...forCi.roles }, agents: { ...POLICY.agents, ...forCi.agents } };
    server = await startTestServer(await fresh(), sections);
    folder = mkdtempSync(join(tmpdir(), "holdfast-policy-"));
    env = { HOLDFAST_URL: server.url, HOLDFAST_TOKEN: tokenOf("ci"), XDG_CONFIG_HOME: join(folder, "config") };
    writeFileSync(join(folder, "ada.key"), PEMS.ada, { mode: 0o600 });
    await (await server.openTask()).act({ type: "file.write", path: "docs/private-plan.md", content: "Falcon" });
  });
  afterAll(async () => {
    await server.close();
    rmSync(folder, { recursive: true });
  });

  test("is shown alike to a token, a key and the data folder, and proposing it unchanged is a success", async () => {
    const ways = [[], ["--key", "ada.key"], ["--data", server.location.dataDir]];
    const shown = await Promise.all(ways.map(async (way) => (await holdfast("policy", "show", ...way)).stdout));
    expect([new Set(shown).size, parsePolicyText(shown[0])]).toEqual([1, live().policy]);
    write("a.yaml", shown[0]);
    expect(await propose("a.yaml")).toMatchObject({ status: 0, stdout: expect.stringContaining('"unchanged"') });
    expect(live().motions.size).toBe(0);
  });

  test("is checked with statuses for CI", async () => {
    write("bad.yaml", "agents:\r\n  bot: { role: dev }\r\n");
    const asked = [["bad.yaml"], ["a.yaml", "--strict"], ["absent.yaml"]];
    expect(await Promise.all(asked.map((args) => holdfast("policy", "check", ...args)))).toMatchObject([
      { status: 1, stderr: "bad.yaml:2:10: error: agents.bot.role: there is no role named dev\n" },
      { status: 1, stderr: expect.stringMatching(/^a\.yaml:\d+:5: warning: agents\.trial\.mode/) },
      { status: 2 },
    ]);
  });

  test("two copies each add somebody and both pass; then each is behind, and catches up", async () => {
    write("b.yaml", read("a.yaml"));
    addPerson("a.yaml", "yan");
    addPerson("b.yaml", "zed");
    const [first, second] = await Promise.all([proposed("a.yaml"), proposed("b.yaml")]);
    await server.vote("ben", second);
    await ratify(first);
    const vote = await holdfast("vote", second.id, "approve", "--yes", "--key", "ada.key", "--url", server.url);
    expect(vote.stdout).toContain("ratified, with 2 of 2");
    expect(Object.keys(live().policy.people)).toEqual(expect.arrayContaining(["yan", "zed"]));

    edit("b.yaml", "name: tests", "name: ours");
    const refused = await propose("b.yaml");
    expect(refused).toMatchObject({ status: 2, stdout: "" });
    expect(refused.stderr).toMatch(/Version 2 \(motion m\d+\) added people\.yan\.\n.*policy pull b\.yaml.*--base 3/);
    expect((await holdfast("policy", "pull", "b.yaml")).status).toBe(0);
    expect(read("b.yaml")).toContain("  zed: { access: viewer } # ours\n");
    expect((await proposed("b.yaml")).body.patch).toEqual({ name: "ours" });
  });

  test("a file takes back its own ratified change, and an unmarked one needs --base", async () => {
    await ratify(await latest());
    edit("b.yaml", "name: ours", "name: tests");
    expect((await proposed("b.yaml")).body.patch).toEqual({ name: "tests" });

    write("plain.yaml", policyToYaml(live().history[0].policy));
    const withKey = ["--key", "ada.key", "--data", server.location.dataDir];
    expect((await propose("plain.yaml", ...withKey)).stderr).toMatch(/people\.yan[^]*people\.zed[^]*--base 4/);
    expect((await proposed("plain.yaml", ...withKey, "--base", "4")).body.patch.people).toEqual({
      yan: null,
      zed: null,
    });
  });

  test("the manual's workflow explains a pull request, and proposes each merge once", async () => {
    for (const name of ["bin", "repo"]) mkdirSync(join(folder, name));
    write(
      "bin/holdfast",
      `#!/bin/sh\nexec ${cliCommand()
        .map((word) => `'${word}'`)
        .join(" ")} "$@"\n`,
    );
    write("bin/gh", '#!/bin/sh\n[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cp "$5" ../comment.md\n');
    const git = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
    const shell = (script, more) =>
      promisify(execFile)("bash", ["-e", "-c", script], {
        cwd: join(folder, "repo"),
        env: environment({ ...env, HOLDFAST_TOKEN: "", ...git, PATH: `${folder}/bin:${process.env.PATH}`, ...more }),
      });
    const commit = () => shell("git add policy.yaml; git -c user.name=A -c user.email=a@example.com commit -m Edit");
    const values = { HOLDFAST_TOKEN: tokenOf("ci"), GH_TOKEN: "unused", PULL_REQUEST: "7" };
    function run(name) {
      const step = jobs.policy.steps.find((one) => one.name === name);
      return shell(step.run, Object.fromEntries(Object.keys(step.env ?? {}).map((key) => [key, values[key]])));
    }
    await shell("git init; holdfast policy show > policy.yaml", values);
    const original = read("repo/policy.yaml");

    edit("repo/policy.yaml", "rules:\n", 'rules:\n  docs: { text: "Ask @all", forbid: { write: ["docs/**"] } }\n');
    await commit();
    const { size } = server.ledger.head.tree;
    await Promise.all([run("Check"), run("Explain")]);
    expect(read("comment.md")).toMatch(/- \*\*Narrows:\*\* `[^`]*@all[^`]*`\n[^]*\| 1 \| admit \| block \|/);
    expect(read("comment.md")).not.toMatch(/private-plan|Falcon|planner/);
    expect(server.ledger.head.tree.size).toBe(size);

    await run("Propose");
    await run("Propose");
    expect(server.ledger.head.tree.size).toBe(size + 1);
    await ratify(await latest());

    write("repo/policy.yaml", original);
    await commit();
    await run("Propose");
    expect((await latest()).body.patch).toEqual({ rules: { docs: null } });
    await ratify(await latest());

    const additions = [];
    for (const id of ["pia", "quin"]) {
      addPerson("repo/policy.yaml", id);
      await commit();
      await run("Propose");
      additions.push(await latest());
    }
    await run("Propose");
    expect((await latest()).id).toBe(additions[1].id);
    for (const motion of additions) await ratify(motion);
    expect((await run("Propose")).stdout).toContain("Nothing was proposed.");
    expect((await shell("git status --porcelain policy.yaml")).stdout).toBe("");
  }, 180_000);
});
