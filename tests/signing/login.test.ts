import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { gateOrigin } from "../../lib/cli/login/address.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { Holdfast } from "../../lib/sdk/holdfast.ts";
import { LoginStore } from "../../lib/sdk/login/store.ts";
import { confirmLogin, denyLogin } from "../../lib/services/enrolment/answer-login.ts";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { offerLogin } from "../../lib/services/enrolment/offer-login.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { confirmationOf, DAY, enrol, FLEET, work } from "../enrolment/support.ts";
import { scratch, standIn, stepsOf } from "../sdk/support.ts";
import { cliCommand, runCliAsync, spawnCli } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, SIGNERS, startTestServer, tokenOf } from "../support/ledger.ts";
import { collect, expectVerified, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

it.each([
  ["gate.example.com", "https://gate.example.com"],
  [" HTTPS://Gate.Example.com:443/connect?tab=mcp ", "https://gate.example.com"],
  ["localhost:3000", "http://localhost:3000"],
  ["http://[::1]:3000/", "http://[::1]:3000"],
])("reads the address %s", (typed, origin) => expect(gateOrigin(typed)).toBe(origin));

it.each([
  ["http://gate.example.com", "plain http"],
  ["http://127.0.0.1.example.com", "plain http"],
  ["https://me:secret@gate.example.com", "plain URL"],
  ["ftp://gate.example.com", "plain URL"],
])("refuses the address %s", (typed, cause) => expect(() => gateOrigin(typed)).toThrow(cause));

const ECHO = `require("readline").createInterface(process.stdin).on("line", (line) =>
  console.log(JSON.stringify({ id: JSON.parse(line).id, result: {} })))`;

describeOnEmbedded("a laptop's login", (fresh) => {
  let [server, ahead] = [undefined, 0];
  beforeAll(async () => {
    const { now } = Date;
    vi.spyOn(Date, "now").mockImplementation(() => now() + ahead);
    cliCommand();
    const enrolment = { ...FLEET.enrolment, lead: { who: "everyone", lifetime: "3d", most: 50 } };
    server = await startTestServer(await fresh(), { ...FLEET, enrolment });
  });
  afterAll(() => server.close().finally(() => vi.restoreAllMocks()));
  afterEach(() => vi.unstubAllEnvs());

  let sessions = 0;
  function laptop(url = server.url) {
    const home = scratch({ "app/README.md": "" });
    const options = { cwd: join(home, "app"), env: { HOME: home, XDG_CONFIG_HOME: "", XDG_STATE_HOME: "" } };
    Object.assign(options.env, { CLAUDE_CONFIG_DIR: "", CODEX_HOME: "" });
    const config = join(home, ".config/holdfast");
    const session = `s${++sessions}`;
    const holdfast = (...args) => runCliAsync(args, options);
    const store = () => new LoginStore(JSON.parse(readFileSync(join(config, "login.json"), "utf8")).login);

    async function begin(...args) {
      const child = spawnCli(["login", url, ...args], options);
      const output = { stdout: "", stderr: "" };
      child.stderr.on("data", (text) => (output.stderr += text));
      const ended = once(child, "close").then(([status]) => ({ status, ...output }));
      const shown = new Promise((done) =>
        child.stdout.on("data", (text) => (output.stdout += text).includes("Waiting") && done()),
      );
      await Promise.race([shown, ended]);
      return { child, ended, code: /the code (\S+)\./.exec(output.stdout)?.[1] };
    }
    async function login(role = "lead") {
      const { code, ended } = await begin("--role", role);
      await confirm(code, role);
      return ended;
    }
    async function hook() {
      const event = { hook_event_name: "PreToolUse", session_id: session, cwd: options.cwd, tool_use_id: "t" };
      const input = JSON.stringify({ ...event, tool_name: "Read", tool_input: { file_path: "README.md" } });
      const { status, stdout, stderr } = await runCliAsync(["hook"], { ...options, input });
      return status === 0 && stdout === "" ? "admitted" : stdout + stderr;
    }
    /** As if a third of the lifetime had passed. */
    function makeDue() {
      const renewAfter = new Date(0).toISOString();
      store().replace({ ...store().read(), state: { ...store().read().state, renewAfter } });
    }
    const steps = () => stepsOf(server, `claude.${session}`);
    return { config, options, holdfast, store, begin, login, hook, makeDue, steps };
  }

  async function confirm(code, role) {
    return confirmLogin(server.ledger, code, confirmationOf(await offerLogin(server.ledger, code, "dana"), role));
  }
  const credentialsOf = (agent) => server.ledger.head.governance.enrolled.get(agent).credentials;

  /** The gate, with no pause between polls. `meddle` may answer in its place. */
  function quickGate(meddle = () => undefined) {
    return standIn(server.url, async (request) => {
      const answer = (await meddle(request)) ?? (await request.forward());
      return answer.body?.interval ? { ...answer, body: { ...answer.body, interval: 0 } } : answer;
    });
  }

  it("serves connect, doctor, exec, a running proxy and the SDK, through a rotation and until logout", async () => {
    const url = await quickGate();
    const { config, options, holdfast, store, login, hook, steps } = laptop(url);
    const { status, stdout } = await login();
    const { token, state } = store().read();
    expect([status, stdout]).toEqual([0, expect.stringContaining(`Enrolled as ${state.agent}, owned by dana`)]);
    const modes = readdirSync(store().folder).map((name) => statSync(join(store().folder, name)).mode & 0o777);
    expect(modes).toEqual([0o600]);

    expect((await holdfast("connect", "claude-code")).stdout).toContain(`signed with the key of ${state.agent}`);
    const [project] = readdirSync(join(config, "projects")).filter((name) => name.endsWith(".json"));
    expect(readFileSync(join(config, "projects", project), "utf8")).not.toContain(token);
    expect((await holdfast("exec", "--url", server.url, "--", "true")).stderr).toContain("holdfast login");

    const proxy = spawnCli(["mcp", "--", process.execPath, "-e", ECHO], options);
    onTestFinished(() => proxy.kill());
    const answers = createInterface(proxy.stdout)[Symbol.asyncIterator]();
    async function callTool(id) {
      proxy.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name: "ping" } })}\n`);
      return JSON.parse((await answers.next()).value).result;
    }
    vi.stubEnv("XDG_CONFIG_HOME", join(config, ".."));
    const task = await new Holdfast().openTask({ goal: "Work." });
    expect([await hook(), await callTool(1)]).toEqual(["admitted", {}]);

    expect((await holdfast("rotate")).stdout).toContain("has a new token and key");
    expect([await hook(), await callTool(2)]).toEqual(["admitted", {}]);
    expect((await task.ask({ type: "file.read", path: "a" })).verdict).toBe("admit");
    expect(await holdfast("exec", "--", "ls")).toMatchObject({ status: 0 });
    const [first, second] = credentialsOf(state.agent).map(({ key }) => key);
    expect((await steps()).map(({ signed }) => signed.key)).toEqual([first, first, second]);
    expect((await holdfast("doctor")).stdout).toMatch(/would otherwise expire[^]*ok +Steps are signed/);
    expect(await holdfast("rotate")).toMatchObject({ stderr: expect.stringContaining("Try again from") });

    const { folder } = store();
    expect((await holdfast("logout")).stdout).toContain(`${state.agent} has ended`);
    expect(existsSync(folder)).toBe(false);
    expect((await holdfast("doctor")).stdout).toContain(`Run holdfast login ${url} `);
    expect(JSON.stringify(await callTool(3))).toContain(`holdfast login ${url}`);
    expect((await expectVerified(server.ledger)).checked.unsignedSteps).toBe(0);
  });

  it("rotates once among parallel hooks, and denies none of them", async () => {
    const { store, login, hook, makeDue, steps } = laptop(await quickGate());
    await login();
    await hook();
    makeDue();
    expect(await Promise.all(Array.from({ length: 6 }, hook))).toEqual(Array(6).fill("admitted"));
    const { state, next } = store().read();
    expect([credentialsOf(state.agent).length, next, (await steps()).length]).toEqual([2, undefined, 8]);
    expect(readdirSync(store().folder)).toHaveLength(1);
  });

  it.each(["request", "answer"])("loses nothing when a rotation's %s is lost", async (lost) => {
    let isBroken = true;
    const url = await quickGate(async ({ path, forward }) => {
      if (!isBroken || path !== "/api/v1/renewals") return undefined;
      if (lost === "answer") await forward();
      return "drop";
    });
    const { holdfast, store, login, hook, makeDue } = laptop(url);
    await login();
    makeDue();
    // The gate takes the old token until it has heard of the new one, and from then on only the new one.
    expect(await hook()).toBe("admitted");
    const { next, state } = store().read();
    isBroken = false;
    expect(await hook()).toBe("admitted");
    if (lost === "request") await holdfast("rotate");
    expect(store().read()).toMatchObject({ ...next, state: { key: credentialsOf(state.agent)[1].key } });
  });

  it("takes up a login that was confirmed after Ctrl-C, and says when one is refused", async () => {
    const { begin, store, hook } = laptop(await quickGate());
    const refused = await begin();
    await denyLogin(server.ledger, refused.code);
    expect(await refused.ended).toMatchObject({ stderr: expect.stringContaining("refused in the browser") });

    async function confirmLate() {
      const interrupted = await begin();
      interrupted.child.kill("SIGKILL");
      await interrupted.ended;
      return confirm(interrupted.code);
    }
    // One that has been ended since is not taken up.
    await endAgent(server.ledger, { agent: (await confirmLate()).agent, person: "dana" });
    await confirmLate();
    const again = await begin();
    expect([again.code, (await again.ended).status, await hook()]).toEqual([undefined, 0, "admitted"]);

    const [file] = readdirSync(store().folder);
    writeFileSync(join(store().folder, file), "");
    expect(await hook()).toContain("is damaged. Run holdfast login again");
  });

  it("ends the earlier agent when a login takes another role", async () => {
    const { store, login } = laptop(await quickGate());
    await login();
    const { agent } = store().read().state;
    expect((await login("reader")).stdout).toContain(`takes the place of ${agent}`);
    expect(server.ledger.head.governance.enrolled.get(agent).ended).toBeDefined();
  });

  it("gives an agent of the policy a key, which signs once it is ratified and until it is dropped", async () => {
    const { options, config, holdfast, hook, steps } = laptop();
    Object.assign(options.env, { HOLDFAST_URL: server.url, HOLDFAST_TOKEN: tokenOf("planner") });
    const { stdout } = await holdfast("connect", "claude-code");
    const [, key, motion] = /not signed until the policy lists (\S+)[^]*\/motions\/(\w+)/.exec(stdout);
    const [file] = readdirSync(join(config, "agent-keys"));
    expect(statSync(join(config, "agent-keys", file)).mode & 0o777).toBe(0o600);
    expect((await holdfast("connect", "claude-code")).stdout).toBe(stdout);
    expect((await holdfast("doctor")).stdout).toMatch(/note +Steps are not signed until/);

    const { body } = await server.call(`/api/v1/motions/${motion}`);
    for (const authority of ["ben", "cy"]) await server.vote(authority, body);
    expect(await hook()).toBe("admitted");
    await server.ratify({ kind: "amendment", patch: { agents: { planner: { keys: [SIGNERS.planner.publicKey] } } } });
    expect(await hook()).toBe("admitted");
    expect((await steps()).map(({ signed }) => signed?.key)).toEqual([key, key, undefined]);

    options.env.HOLDFAST_AGENT_KEY = PEMS.planner;
    const printed = await holdfast("exec", "--", "sh", "-c", "echo $HOLDFAST_URL $HOLDFAST_TOKEN $HOLDFAST_AGENT_KEY");
    expect(printed.stdout).toBe(`${server.url}\n`);
    await hook();
    expect((await steps()).at(-1).signed.key).toBe(SIGNERS.planner.publicKey);
    expect((await holdfast("connect", "claude-code")).stderr).toContain("unset HOLDFAST_AGENT_KEY");
  });

  it("is refused an unsigned step, and both verifiers fail a step that lacks its signature", async () => {
    const enrolled = await enrol(server.ledger, "eli");
    const step = { id: "task", agent: enrolled.agent, trajectory: "bare", action: { type: "task", goal: "Work." } };
    const { body } = await server.call("/api/v1/actions", step, enrolled.as);
    expect(body.error).toMatchObject({ code: "bad_signature", message: expect.stringContaining("must sign") });

    const { trajectory } = await work(server.ledger, enrolled);
    const bundle = await readBundle(server.ledger, { asked: { trajectory } });
    const lines = (await collect(bundle.lines)).map((line) => JSON.parse(line));
    const key = verifierKeyOf(server.ledger.head.governance);
    expect(verifyIndependently(lines, key)).toBe(lines.length - 1);
    const { record } = lines.find((line) => line.record?.kind === "step");
    delete record.signed;
    const { failures } = await verifyLines(lines.map(JSON.stringify), { key });
    expect(failures).toContainEqual(expect.objectContaining({ code: "agent", index: record.index }));
    expect(() => verifyIndependently(lines, key)).toThrow("an enrolled agent's signature");
  });

  it("learns that its lifetime was shortened, and asks at most every 20 minutes", async () => {
    let asked = 0;
    const url = await quickGate(({ path }) => void (asked += Number(path === "/api/v1/credential")));
    const { store, login, hook } = laptop(url);
    await login("reader");
    await server.ratify({ kind: "amendment", patch: { enrolment: { reader: { lifetime: "1h" } } } });
    expect([await hook(), asked]).toEqual(["admitted", 0]);
    store().replace({ ...store().read(), checked: Date.now() - 20 * 60_000 });
    expect([await hook(), await hook(), asked]).toEqual(["admitted", "admitted", 1]);
    expect(Date.parse(store().read().state.renewAfter) - Date.now()).toBeLessThanOrEqual(20 * 60_000);
  });

  // Last, since the ledger's time never goes back.
  it("says what to do once it has expired, and goes on with the same agent and conversation", async () => {
    const { store, login, hook, makeDue, steps } = laptop(await quickGate());
    await login();
    await hook();
    const { agent } = store().read().state;
    ahead = 4 * DAY;
    makeDue();
    expect(await hook()).toMatch(/expired on .* Run holdfast login/);
    expect((await login()).stdout).toContain(`Still enrolled as ${agent}`);
    expect([await hook(), (await steps()).length]).toEqual(["admitted", 3]);
  });
});
