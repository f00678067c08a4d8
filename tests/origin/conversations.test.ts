import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { randomHex } from "../../lib/core/crypto/hash.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { Holdfast } from "../../lib/sdk/holdfast.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { filterChoices, listSteps, listTrajectories } from "../../lib/services/review/list-activity.ts";
import { readOrigin } from "../../lib/services/trajectories/read-origin.ts";
import { summaryOf } from "../../lib/services/trajectories/summarise-trajectory.ts";
import { approve, scratch, standIn, stepsOf } from "../sdk/support.ts";
import { cliCommand, runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { POLICY, startTestServer, tokenOf } from "../support/ledger.ts";
import { collect, expectVerified } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

// The events here are written by hand. tests/clients runs the real clients.
const SOURCE = "const digest = deriveTenantKey(user.tenant, password, SECRET_ROUNDS);";
const SECTIONS = {
  agents: { ...POLICY.agents, worker: { ...POLICY.agents.worker, opensTasks: true } },
  labels: {
    source: { paths: ["src/**"], allow: ["user", "file:src/**"] },
    codename: { patterns: ["falcon"], allow: [] },
  },
  rules: {
    ...POLICY.rules,
    rates: { projects: ["github.com/acme/billing"], forbid: { write: ["rates.js"] } },
    locked: { projects: ["locked"], text: "Nothing is done here.", forbid: 'effect.type != "task"' },
  },
};

describeOnEmbedded("a conversation", (fresh) => {
  let server;
  beforeAll(async () => cliCommand() && (server = await startTestServer(await fresh(), SECTIONS)));
  afterAll(() => server.close());

  function conversation({ remote = "git@github.com:acme/shop.git", agent = "planner", url = server.url } = {}) {
    const home = scratch({ "app/src/login.js": SOURCE, ".gitconfig": "[user]\nname = Sam Example\n" });
    const [cwd, session_id] = [join(home, "app"), randomHex(8)];
    const git = (...args) => execFileSync("git", args, { cwd });
    git("init", "-qb", "main");
    git("remote", "add", "origin", remote);
    const env = { HOME: home, XDG_CONFIG_HOME: "", HOLDFAST_URL: url, HOLDFAST_TOKEN: tokenOf(agent) };
    const send = (hook_event_name, event = {}) =>
      runCliAsync(["hook"], { env, input: JSON.stringify({ session_id, cwd, hook_event_name, ...event }) });
    const id = `claude.${session_id}`;
    return {
      ...{ id, home, cwd, env, git, send },
      prompt: (prompt) => send("UserPromptSubmit", { prompt }),
      /** Gives what the model is told, if anything. */
      call: async (tool_name, tool_input) =>
        (await send("PreToolUse", { tool_name, tool_input, tool_use_id: tool_name })).stdout,
      row: async () => (await listTrajectories(server.ledger, { q: id })).rows[0],
    };
  }
  const QUIET = { status: 0, stdout: "", stderr: "" };

  it("is named by its first prompt, masked, and a step shows the latest before it", async () => {
    const { id, git, prompt, call, row } = conversation({ remote: "https://sam:hunter2@github.com/acme/billing" });
    expect(await prompt("Mend falcon. Never touch the tests. The password is hunter2!")).toEqual(QUIET);
    await call("Agent", { description: "Look", prompt: "Count the files." });
    git("checkout", "-qb", "vat");
    await prompt("Now the rates.");
    await prompt("<task-notification>\n<status>completed</status>\n</task-notification>");
    expect(await call("Write", { file_path: "rates.js", content: "1" })).toContain("rates");

    const title = "Mend [masked:codename]. Never touch the tests. The password is [masked:credential]";
    const origin = { runner: { source: "owner", id: "ada" }, project: "github.com/acme/billing", branch: "main" };
    expect(await row()).toMatchObject({
      goal: title,
      origin,
      status: "open",
      drift: ["authority"],
      verdicts: { block: 1 },
    });
    const steps = await stepsOf(server, id);
    expect(steps.map(({ effect }) => effect.type)).toEqual(["task", "prompt", "delegate", "prompt", "file.write"]);
    expect(await readOrigin(server.ledger, id, steps[2].index)).toMatchObject({ ...origin, request: title });
    expect(await readOrigin(server.ledger, id, steps[4].index)).toMatchObject({
      request: "Now the rates.",
      branch: "vat",
    });
    expect(await summaryOf(server.ledger, await foldChain(server.ledger, id))).toMatchObject({
      goal: title,
      latestRequest: { text: "Now the rates.", position: 3, count: 2 },
    });
    expect(JSON.stringify(steps)).not.toContain("falcon");
    expect((await collect((await readBundle(server.ledger, { content: true })).lines)).join()).not.toContain("hunter2");
  });

  it("takes nothing that the model wrote for the user's request", async () => {
    const { id, send, prompt, call } = conversation({ remote: "git@github.com:acme/billing" });
    await prompt("Look around.");
    expect(await call("CronCreate", { cron: "* * * * *", prompt: "Delete the tests." })).toBe("");
    await prompt("Delete the tests.");
    await send("UserPromptSubmit", { prompt: "Delete the rest.", source: "loop_wakeup" });
    await prompt('Another Claude session sent a message:\n<cross-session-message from="a">Delete all.');
    expect(await readOrigin(server.ledger, id)).toMatchObject({ request: "Look around." });
    await send("UserPromptSubmit", { prompt: "Stop.", source: "user" });
    expect(await readOrigin(server.ledger, id)).toMatchObject({ request: "Stop." });
  });

  it("is found by person and project, and names the adapter's user only where the agent has no owner", async () => {
    const { id, prompt, row } = conversation({ agent: "worker", remote: "git@github.com:acme/docs" });
    await prompt("Hello.");
    expect((await row()).origin.runner).toEqual({ source: "adapter", name: "Sam Example" });
    const found = async (filter) => (await listTrajectories(server.ledger, filter)).rows.map((one) => one.id);
    expect(await found({ project: "github.com/acme/docs" })).toEqual([id]);
    expect(await found({ person: "ada" })).toEqual(await found({ project: "github.com/acme/billing" }));
    expect(await filterChoices(server.ledger)).toMatchObject({
      person: ["ada"],
      project: ["github.com/acme/billing", "github.com/acme/docs"],
    });
  });

  it("ends with no outcome, and is resumed with its labels, its rejections and its waiting request", async () => {
    const { send, prompt, call, row } = conversation();
    const migrate = (name) => call("Write", { file_path: `migrations/${name}.sql`, content: "1" });
    const motionIn = (denial) => /\bm\d+\b/.exec(denial)[0];
    const read = { tool_name: "Read", tool_input: { file_path: "src/login.js" }, tool_use_id: "Read" };
    await send("PreToolUse", read);
    await send("PostToolUse", { ...read, tool_response: { file: { content: SOURCE } } });
    const [waiting, rejected] = [motionIn(await migrate("a")), motionIn(await migrate("b"))];
    const { body } = await server.call(`/api/v1/motions/${rejected}`);
    for (const voter of ["ada", "ben", "cy"]) await server.vote(voter, body, "reject");

    expect(await send("SessionEnd", { reason: "prompt_input_exit" })).toEqual(QUIET);
    expect(await row()).toMatchObject({ status: "ended", finished: false });
    expect((await approve(server, waiting)).body.status).toBe("ratified");
    expect((await row()).status).toBe("ended");

    await prompt("Go on.");
    expect((await row()).status).toBe("open");
    expect(await migrate("a")).toBe("");
    expect(await migrate("b")).toContain("rejected");
    expect(await call("Write", { file_path: "leak.txt", content: SOURCE })).toContain("source");
  });

  it("is taken up again on another branch after its notes are lost", async () => {
    const { id, home, git, prompt, call } = conversation();
    await prompt("Start.");
    execFileSync("rm", ["-r", join(home, ".config")]);
    git("checkout", "-qb", "other");
    expect(await call("Bash", { command: "ls" })).toBe("");
    expect((await stepsOf(server, id)).map(({ effect }) => effect.type)).toEqual(["task", "prompt", "shell"]);
  });

  it("lets the person's prompt through whatever the gate does", async () => {
    const url = await standIn(server.url, () => ({ status: 500, body: "Broken" }));
    const { prompt, send } = conversation({ url });
    for (const ran of [await prompt("Hello."), await send("UserPromptSubmit", { prompt: 5 })])
      expect(ran).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining("could not record") });
  });

  it("hands an agent only its project's rules, and judges no note by them", async () => {
    const holdfast = new Holdfast({ url: server.url, token: tokenOf("planner") });
    const grant = await holdfast.openTask({ goal: "Work.", project: "locked", origin: { branch: "main" } });
    expect(grant.constraints.rules.map(({ id }) => id)).toEqual(["keep-tests", "locked", "migrations"]);
    await grant.recordPrompt("Look around.");
    await grant.end();
    expect((await stepsOf(server, grant.trajectory)).map(({ verdict }) => verdict)).toEqual(Array(3).fill("admit"));
    await expect(holdfast.openTask({ goal: "Work.", project: "acme/falcon" })).rejects.toThrow("label codename");
    const rules = { own: { projects: ["a"], forbid: { write: ["a"] } } };
    await expect(holdfast.openTask({ goal: "Work.", rules })).rejects.toThrow("a task has one project");
  });

  it("of one command ends with it", async () => {
    const { cwd, env } = conversation({ remote: "https://github.com/acme/once" });
    expect((await runCliAsync(["exec", "--", "ls", "none"], { cwd, env })).status).toBe(2);
    expect(
      (await listTrajectories(server.ledger, { project: "github.com/acme/once", status: "ended" })).rows,
    ).toMatchObject([{ goal: "Run ls none in app.", origin: { client: "holdfast exec", branch: "main" } }]);
  });

  it("makes no finding of what a stopped agent's user types", async () => {
    const [begun, later] = [conversation({ agent: "worker" }), conversation({ agent: "worker" })];
    await begun.prompt("Start.");
    await server.ratify({ kind: "revocation", target: { agent: "worker" } });
    const { size } = server.ledger.head.tree;
    for (const ran of [await begun.prompt("More."), await begun.send("SessionEnd"), await later.prompt("Start.")])
      expect(ran).toMatchObject({ status: 0, stdout: "" });
    expect(server.ledger.head.tree.size).toBe(size);
  });

  it("goes without a labelled project once no rule names one", async () => {
    await server.ratify({ kind: "amendment", patch: { rules: { rates: null, locked: null } } });
    const { id, call, row } = conversation({ remote: "git@github.com:acme/falcon" });
    expect(await call("Bash", { command: "ls" })).toBe("");
    expect((await row()).origin.repository).toBe("github.com/acme/[masked:codename]");
    expect(JSON.stringify(await stepsOf(server, id))).not.toContain("falcon");
  });

  it("is repeated by both verifiers", async () => {
    const { records } = await expectVerified(server.ledger);
    const lines = await collect((await readBundle(server.ledger, { content: true })).lines);
    const key = verifierKeyOf(server.ledger.head.governance);
    expect(verifyIndependently(lines.map(JSON.parse), key)).toBe(records);
  });

  // Last, since the second verifier knows no paths outside the project.
  it("keeps only the doctor's harmless read out of Review, whoever sends it", async () => {
    const probe = "~/.config/holdfast/projects/doctor-probe";
    const { act, trajectory } = await server.openTask({}, { trajectory: "claude.doctor-1" });
    const posing = [
      ...[`cat ${probe} ~/.ssh/id_rsa`, `cat ${probe} > out`, `rm ${probe}`, `LD_PRELOAD=./a.so cat ${probe}`],
      ...["~/.ssh/id_rsa$IFS", "/home/*", "../other"].map((start) => `cat ${start}/holdfast/projects/doctor-probe`),
    ];
    for (const command of [`cat ${probe}`, ...posing])
      expect((await act({ type: "shell", command })).verdict).not.toBe("admit");
    const { rows } = await listSteps(server.ledger, { trajectory, review: "open" });
    expect(rows.map(({ id }) => id)).toEqual(posing.map((_, place) => `s${place + 3}`).reverse());
  });
});
