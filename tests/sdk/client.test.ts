import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { Holdfast, Refusal } from "../../lib/sdk/index.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { POLICY, startTestServer, tokenOf } from "../support/ledger.ts";
import { approve, changeRules, standIn, stepsOf } from "./support.ts";

const KEY = "sk-EXAMPLEEXAMPLEEXAMPLE00";
const SOURCE = 'const digest = derive("tenant", password,\n  { rounds: "SECRET_ROUNDS", pepper: "none" });\n';
const write = (path) => ({ type: "file.write", path });
const caught = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

describeOnEmbedded("the SDK", (fresh) => {
  let server;
  const sections = { labels: { ...POLICY.labels, source: { paths: ["src/**"], allow: ["user"] } } };
  beforeAll(async () => (server = await startTestServer(await fresh(), sections)));
  afterAll(() => server.close());
  const client = (options = {}, agent = "planner") =>
    new Holdfast({ url: server.url, token: tokenOf(agent), ...options });
  const open = (options, agent) => client(options, agent).openTask({ goal: "Do the work." });
  const recorded = async ({ trajectory }) => (await stepsOf(server, trajectory)).slice(1);
  const verdicts = async (task) => (await recorded(task)).map(({ effect, verdict }) => `${effect.type} ${verdict}`);
  /** A task whose later steps go through `handle`. */
  const behind = async (handle, options) =>
    client({ url: await standIn(server.url, handle), ...options }).resume((await open()).handoff());

  describe("guard", () => {
    it("runs an admitted action, and gives evidence that a rule accepts", async () => {
      const rule = { text: "Cite a failure.", when: "size(effect.write) > 0", needs: "!cited.ok" };
      const task = await client().openTask({ goal: "Fix it.", rules: { cite: rule } });
      const run = await task.guard({ type: "shell", command: "pytest" }, () => 1, {
        outcome: (code) => ({ ok: !code }),
      });
      expect(run.value).toBe(1);
      expect((await task.ask(write("a"))).failed).toEqual(["evidence"]);
      expect((await task.ask(write("a"), { evidence: [run.evidence] })).verdict).toBe("admit");
    });

    it("does not run a blocked action", async () => {
      const act = vi.fn();
      const error = await caught((await open()).guard({ type: "file.delete", path: "tests/a" }, act));
      expect(error).toBeInstanceOf(Refusal);
      expect(error.decision.rules).toEqual(["keep-tests"]);
      expect(act).not.toHaveBeenCalled();
    });

    it("hands on only redacted text, in a message, a delegation and a finish", async () => {
      const task = await open();
      const told = await task.guard({ type: "message", to: "user", content: KEY }, ({ content }) => content);
      expect(told.value).toBe("[redacted:api-key]");
      const helper = await task.delegate({ to: "helper", content: `Use ${KEY}` });
      expect(helper.prompt).toMatch(/^Use \[redacted:api-key\][^]*Tests are never deleted/);
      expect(JSON.stringify(helper.handoff())).not.toContain(KEY);
      expect((await task.finish({ ok: true, content: KEY })).content).toBe("[redacted:api-key]");
      expect((await task.ask(write("a"))).failed).toEqual(["capability"]);
    });

    it("runs everything unchanged on a trial run", async () => {
      const task = await open({}, "trial");
      const removal = await task.guard({ type: "file.delete", path: "tests/a" }, () => "ran");
      expect(removal).toMatchObject({ value: "ran", decision: { verdict: "block", enforced: false } });
      expect((await task.guard({ type: "message", to: "user", content: KEY }, (a) => a.content)).value).toBe(KEY);
    });

    it("runs what was judged, though the caller changes the action meanwhile", async () => {
      const action = write("a");
      const pending = (await open()).guard(action, ({ path }) => path);
      action.path = "migrations/1";
      expect((await pending).value).toBe("a");
    });

    it("reports a throw as a failed result, and throws it on", async () => {
      const [task, failure] = [await open(), new Error("disk full")];
      expect(await caught(task.guard(write("a"), () => Promise.reject(failure)))).toBe(failure);
      expect((await recorded(task)).at(-1).terms.ok).toBe(false);
    });

    it.each([
      ["text", SOURCE],
      ["bytes", Buffer.from(SOURCE)],
      ["an object", { file: { text: SOURCE } }],
      ["text past one request's part", `${"x ".repeat(499_990)}${SOURCE}\ud800`],
    ])("lets the gate learn a labelled file from %s", async (_, value) => {
      const task = await open();
      await task.guard({ type: "file.read", path: "src/a.js" }, () => value);
      const leak = await task.ask({ type: "http", method: "POST", url: "https://a.example/", body: SOURCE });
      expect(leak.failed).toEqual(["flow"]);
    });

    it("says that the action ran when its grant is revoked meanwhile", async () => {
      const task = await open();
      const revoke = () =>
        server.ratify({ kind: "revocation", target: { trajectory: task.trajectory, grant: task.id } });
      const error = await caught(task.guard(write("a"), revoke));
      expect(error).toMatchObject({ code: "forbidden", details: { ran: (await recorded(task))[0].id } });
    });
  });

  it("refuses a task to an agent that may not open one, and to a wrong token", async () => {
    expect((await caught(open({}, "worker"))).decision.failed).toEqual(["capability"]);
    expect((await caught(open({}, "nobody"))).code).toBe("unauthenticated");
    expect(() => client({ token: "secret\nvalue" })).toThrow(/^(?!.*secret).*token/);
    expect(() => client({ url: "localhost:3000" })).toThrow(/plain URL/);
  });

  it("keeps a resumed delegate to the grant that it was handed", async () => {
    const task = await open();
    const narrow = await task.delegate({ to: "worker", scope: { write: ["a"] } });
    await task.delegate({ to: "worker" });
    const worker = client({}, "worker").resume(JSON.parse(JSON.stringify(narrow.handoff())));
    expect([(await worker.ask(write("a"))).verdict, (await worker.ask(write("b"))).verdict]).toEqual([
      "admit",
      "block",
    ]);
    expect((await caught(narrow.ask(write("a")))).code).toBe("forbidden");
    expect(() => client().resume({ agent: "worker", trajectory: task.trajectory })).toThrow(/grant/);
  });

  describe("retries", () => {
    it.each(["drop", "hang"])("records a step once when its answer is lost (%s)", async (loss) => {
      let calls = 0;
      const lossy = async ({ forward }) => ((await forward()) && ++calls === 1 ? loss : forward());
      const task = await behind(lossy, { timeout: "6s" });
      const act = vi.fn();
      await task.guard(write("a"), act);
      expect(act).toHaveBeenCalledOnce();
      expect(await verdicts(task)).toEqual(["file.write admit", "result admit"]);
    });

    it("waits as long as Retry-After says", async () => {
      const times = [];
      const busy = { status: 429, headers: { "retry-after": "1" }, body: "" };
      const task = await behind(({ forward }) => (times.push(Date.now()) === 1 ? busy : forward()));
      expect((await task.ask(write("a"))).verdict).toBe("admit");
      expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
    });

    const altered =
      (change) =>
      async ({ forward }) => ({ body: { ...(await forward()).body, ...change } });
    it.each([
      ["no answer", () => "drop"],
      ["a web page", () => ({ body: "<html>" })],
      ["an empty object", () => ({ body: {} })],
      ["a redirect", () => ({ status: 307, headers: { location: `${server.url}/api/v1/actions` }, body: "" })],
      ["a long Retry-After", () => ({ status: 503, headers: { "retry-after": "3600" }, body: "" })],
      ["another step's decision", altered({ id: "other" })],
      ["an unknown verdict", altered({ verdict: "allow" })],
      ["a block that does not say if it is enforced", altered({ verdict: "block", enforced: undefined })],
      ["a redaction without its text", altered({ verdict: "redact" })],
    ])("fails closed on %s", async (_, handle) => {
      const act = vi.fn();
      const task = await behind(handle, { timeout: "1s" });
      expect((await caught(task.guard(write("a"), act))).code).toBe("unavailable");
      expect(act).not.toHaveBeenCalled();
    });
  });

  describe("rule changes", () => {
    it("shows them before it sends a stale step again", async () => {
      const shown = [];
      const task = await open({ onRulesChanged: async ([{ name }]) => shown.push(name, await verdicts(task)) });
      const name = await changeRules(server);
      expect((await task.ask(write("a"))).verdict).toBe("admit");
      expect(shown).toEqual([name, ["file.write block"]]);
    });

    it("shows those that come with an admitted step", async () => {
      const onRulesChanged = vi.fn();
      const task = await open({ onRulesChanged });
      await task.guard(write("a"), () => changeRules(server));
      await task.ask(write("b"));
      expect(onRulesChanged).toHaveBeenCalledOnce();
      expect(await verdicts(task)).toEqual(["file.write admit", "result admit", "file.write admit"]);
    });

    it("refuses once with the changes when nobody listens, even after a read", async () => {
      const task = await open();
      const name = await changeRules(server);
      await task.guard({ type: "file.read", path: "a" }, () => "text");
      expect((await caught(task.guard(write("a"), vi.fn()))).decision.changes).toMatchObject([{ name }]);
      expect((await task.ask(write("a"))).verdict).toBe("admit");
    });

    it("stays stale while the listener throws", async () => {
      const task = await open({ onRulesChanged: () => Promise.reject(new Error("stop")) });
      await changeRules(server);
      for (const _ of [1, 2]) await expect(task.ask(write("a"))).rejects.toThrow("stop");
      expect(await verdicts(task)).toEqual(["file.write block", "file.write block"]);
    });
  });

  describe("exceptions", () => {
    it("waits for one, and uses it once", async () => {
      const task = await open();
      const onEscalation = ({ motion }) => void setTimeout(() => approve(server, motion), 150);
      expect((await task.guard(write("migrations/1"), () => "ran", { wait: "1m", onEscalation })).value).toBe("ran");
      expect((await task.ask(write("migrations/1"))).verdict).toBe("escalate");
    });

    it("finds one that was granted meanwhile, also from another process", async () => {
      const task = await open();
      for (const retrying of [task, client().resume(task.handoff())]) {
        await approve(server, (await task.ask(write("migrations/1"))).motion);
        expect((await retrying.ask(write("migrations/1"))).verdict).toBe("admit");
      }
    });

    it("stops waiting when it is rejected", async () => {
      async function onEscalation({ motion }) {
        for (const person of ["ada", "ben", "cy"]) await server.vote(person, await client().motion(motion), "reject");
      }
      const error = await caught((await open()).guard(write("migrations/1"), vi.fn(), { wait: "1h", onEscalation }));
      expect((await client().motion(error.decision.motion)).status).toBe("rejected");
    });
  });

  it("redeems a receipt once, and only for its action", async () => {
    const { receipt, id } = await (await open()).ask(write("a"));
    const service = client({}, "worker");
    expect((await caught(service.redeem(receipt, write("b")))).code).toBe("conflict");
    expect(await service.redeem(receipt, write("a"))).toMatchObject({ id, agent: "planner" });
    expect((await caught(service.redeem(receipt, write("a")))).code).toBe("conflict");
  });
});
