import { linkSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { hiddenPaths } from "../../lib/sdk/confine/hidden.ts";
import { Connection } from "../../lib/sdk/connection.ts";
import { nodeTransport } from "../../lib/sdk/local/node-transport.ts";
import { Workspace } from "../../lib/sdk/local/workspace.ts";
import { scratch } from "../sdk/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, startTestServer, tokenOf } from "../support/ledger.ts";
import { STARTER } from "../tools/support.ts";

describeOnEmbedded("the files that are hidden from a confined command", (fresh) => {
  let server;
  let tasks = 0;
  beforeAll(async () => {
    const listed = (agent, role) => ({ role, opensTasks: true, tokens: [credentialOf(agent).token] });
    const roles = { ...STARTER.roles, narrow: { confine: true, scope: { read: ["src/**"] } } };
    const agents = {
      planner: listed("planner", "coder"),
      worker: listed("worker", "narrow"),
      trial: { ...listed("trial", "coder"), mode: "observe" },
    };
    server = await startTestServer(await fresh(), { ...STARTER, roles, agents, ratification: { quorum: 2 } });
  });
  afterAll(() => server.close());

  /** Opens a task in the project `app`, in a home folder with these files. Paths start from the home. */
  async function begin(names, { agent = "planner" } = {}) {
    const home = scratch(Object.fromEntries(names.map((name) => [name, "text"])));
    for (const [name, value] of Object.entries({ HOME: home, XDG_STATE_HOME: "" })) vi.stubEnv(name, value);
    onTestFinished(() => vi.unstubAllEnvs());
    const trajectory = `t${tasks++}`;
    const step = { id: "task", agent, trajectory, action: { type: "task", goal: "Work." } };
    expect((await server.call("/api/v1/actions", step, agent)).body.verdict).toBe("admit");
    const asked = [];
    const transport = (request) => (asked.push(...JSON.parse(request.body).paths), nodeTransport(request));
    const connection = new Connection({ url: server.url, token: tokenOf(agent), transport, milliseconds: 60_000 });
    async function hidden() {
      asked.length = 0;
      const paths = await hiddenPaths(new Workspace(join(home, "app")), { connection, agent, trajectory });
      return paths.filter((path) => path.startsWith(home)).map((path) => relative(home, path));
    }
    return { hidden, asked, path: (name) => join(home, name) };
  }

  it("are the starter's secrets, in the project and near it, and no samples or packages", async () => {
    const secret = [
      ".aws/config",
      ".npmrc",
      "app/.env",
      "app/a/b/.env.local",
      "app/a/tls.key",
      "app/secrets/db",
      "code/next/.env",
    ];
    const plain = [
      "app/.env.example",
      "app/.npmrc",
      "app/a/b/c.js",
      "app/node_modules/a/test.pem",
      "app/secrets/db.example",
      "notes/a",
    ];
    const { hidden } = await begin([...secret, ...plain]);
    expect(await hidden()).toEqual([".aws", ...secret.slice(1)]);
  });

  it("include what a forbidden link leads to, another name for a secret, and a gate's data folder", async () => {
    const { hidden, path } = await begin([
      "app/a.key",
      "shared/settings",
      "app/data/gate.key",
      "app/data/verifier.key",
    ]);
    symlinkSync(path("shared/settings"), path("app/.env"));
    linkSync(path("app/a.key"), path("app/innocent"));
    expect(await hidden()).toEqual(
      expect.arrayContaining(["app/a.key", "app/data", "app/innocent", "shared/settings"]),
    );
  });

  it("are, for a narrow scope, the rest of the project and the person's own files, but not their tools", async () => {
    const files = [
      "app/src/a.js",
      "app/docs/a.md",
      "app/node_modules/a/b.js",
      "letters/a",
      ".nvm/node",
      "jdk/bin/java",
    ];
    const { hidden } = await begin(files, { agent: "worker" });
    expect(await hidden()).toEqual(["app/docs", "letters"]);
  });

  it("include what a rule names far from the project, also in a list of maps", async () => {
    const { hidden } = await begin(["app/a", ".local/a/b/c/d/vault.txt", ".local/a/b/c/d/plain.txt"]);
    const forbid = [{ run: ["nothing"] }, { read: ["~/.local/a/b/c/*/vault.txt"] }];
    await server.ratify({ kind: "amendment", patch: { rules: { vault: { forbid } } } });
    expect(await hidden()).toEqual([".local/a/b/c/d/vault.txt"]);
  });

  it("are none for an agent that is only observed", async () => {
    expect(await (await begin(["app/.env"], { agent: "trial" })).hidden()).toEqual([]);
  });

  it("are remembered for a folder until it changes, or the rules do", async () => {
    const { hidden, asked, path } = await begin(["app/a/plan.txt", "app/b/c.js"]);
    // A folder that has only just changed is not remembered.
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3000, shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    expect(await hidden()).toEqual([]);
    writeFileSync(path("app/b/.env"), "");
    expect(await hidden()).toEqual(["app/b/.env"]);
    expect(asked.filter((name) => name.endsWith("plan.txt"))).toEqual([]);
    await server.ratify({ kind: "amendment", patch: { rules: { plans: { forbid: { read: ["a/plan.txt"] } } } } });
    expect(await hidden()).toEqual(["app/a/plan.txt", "app/b/.env"]);
  });
});
