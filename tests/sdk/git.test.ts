import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Holdfast } from "../../lib/sdk/index.ts";
import { cliCommand, runCliAsync, spawnCli } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { startTestServer, tokenOf } from "../support/ledger.ts";
import { approve, scratch, standIn } from "./support.ts";

const isPush = 'touches(effect.call, "git.push")';
const rules = {
  "no-force": { text: "main is never rewritten.", forbid: `${isPush} && args.ref == "refs/heads/main" && args.force` },
  "keep-releases": {
    text: "A release is never moved.",
    forbid: `${isPush} && args.ref.startsWith("refs/tags/release") && args.force`,
  },
  tags: {
    text: "A person approves tags.",
    kind: "escalation",
    forbid: `${isPush} && args.ref.startsWith("refs/tags/v")`,
  },
};

describeOnEmbedded("the git guard", (fresh) => {
  let server;
  beforeAll(async () => cliCommand() && (server = await startTestServer(await fresh(), { rules })));
  afterAll(() => server.close());
  const openTask = () => new Holdfast({ url: server.url, token: tokenOf("planner") }).openTask({ goal: "Publish." });

  async function repositories({ guardUrl = server.url, format = "sha1" } = {}) {
    const home = scratch({ ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n", "work/a.txt": "same" });
    const [cwd, bare] = [join(home, "work"), join(home, "app.git")];
    const env = { HOME: home, XDG_CONFIG_HOME: "", HOLDFAST_URL: server.url, HOLDFAST_TOKEN: tokenOf("planner") };
    const git = (...args) =>
      new Promise((done) =>
        execFile("git", args, { cwd, env: { PATH: process.env.PATH, HOME: home } }, (error, stdout, stderr) =>
          done({ ok: !error, stdout: stdout.trim(), stderr }),
        ),
      );
    await git("init", "--bare", `--object-format=${format}`, bare);
    await git("init", "--initial-branch=main", `--object-format=${format}`);
    await git("remote", "add", "origin", bare);
    await git("add", ".");
    const commit = async (...args) =>
      (await git("commit", "--allow-empty", "-m", ...args)).ok && (await git("rev-parse", "HEAD")).stdout;
    const head = await commit("First");
    const install = () =>
      runCliAsync(["git", "install", bare, "--url", guardUrl], { env: { ...env, HOLDFAST_TOKEN: tokenOf("worker") } });
    expect(await install()).toMatchObject({ status: 0 });
    return {
      home,
      cwd,
      bare,
      env,
      git,
      commit,
      head,
      install,
      push: (...args) => runCliAsync(["git", "push", ...args], { cwd, env }),
      pushWith: (receipt, refspec) => git("push", "-o", `holdfast-receipt=${receipt}`, "origin", refspec),
      refs: async () => (await git("--git-dir", bare, "for-each-ref", "--format=%(refname:short)")).stdout,
    };
  }

  async function receiptFor(grant, branch, to, repository = "app") {
    const args = { repository, ref: `refs/heads/${branch}`, from: "0".repeat(40), to, force: false, delete: false };
    return (await grant.ask({ type: "tool", name: "git.push", args })).receipt;
  }

  it("gives opposite answers to identical files under a live grant and a revoked one", async () => {
    const { head, pushWith, refs } = await repositories();
    const task = await openTask();
    const [live, revoked] = [await task.delegate({ to: "live" }), await task.delegate({ to: "revoked" })];
    const receipts = [await receiptFor(live, "main", head), await receiptFor(revoked, "main", head)];
    await server.ratify({ kind: "revocation", target: { trajectory: task.trajectory, grant: revoked.id } });
    expect(await pushWith(receipts[1], "main")).toMatchObject({
      ok: false,
      stderr: expect.stringContaining("revoked"),
    });
    expect(await refs()).toBe("");
    expect((await pushWith(receipts[0], "main")).ok).toBe(true);
    expect(await refs()).toBe("main");
  });

  it("binds a receipt to its repository, ref and commit, and spends it once", async () => {
    const { head, bare, git, commit, pushWith, refs } = await repositories();
    const task = await openTask();
    const [receipt, elsewhere] = [await receiptFor(task, "main", head), await receiptFor(task, "main", head, "other")];
    const later = await commit("Second");
    expect((await git("push", "origin", "main")).stderr).toContain("needs a receipt");
    expect((await pushWith("made-up", "main")).stderr).toContain("did not issue");
    expect((await pushWith(elsewhere, `${head}:refs/heads/main`)).stderr).toContain("differs");
    expect((await pushWith(receipt, `${later}:refs/heads/main`)).stderr).toContain("differs");
    expect((await pushWith(receipt, `${head}:refs/heads/other`)).stderr).toContain("differs");
    expect(await refs()).toBe("");
    expect((await pushWith(receipt, `${head}:refs/heads/main`)).ok).toBe(true);
    await git("--git-dir", bare, "update-ref", "-d", "refs/heads/main");
    expect((await pushWith(receipt, `${head}:refs/heads/main`)).stderr).toContain("already used");
  });

  it.each(["sha1", "sha256"])("creates, advances, forces and deletes refs as the rules allow (%s)", async (format) => {
    const { commit, push, refs } = await repositories({ format });
    expect(await push("origin", "main", "main:topic")).toMatchObject({ status: 0 });
    await commit("Second");
    expect((await push("origin", "main", "main:topic")).status).toBe(0);
    await commit("Rewritten", "--amend");
    expect(await push("origin", "+main")).toMatchObject({ status: 1, stderr: expect.stringContaining("no-force") });
    expect((await push("origin", "+main:topic")).status).toBe(0);
    expect((await push("origin", ":topic")).status).toBe(0);
    expect(await refs()).toBe("main");
  });

  it.each([[[]], [["-a", "-m", "Notes"]]])("takes a tag that moves forward as forced (git tag %j)", async (kind) => {
    const { git, commit, push, pushWith, bare } = await repositories();
    await git("tag", ...kind, "release-1");
    expect((await push("origin", "release-1")).status).toBe(0);
    const tagged = async (...where) => (await git(...where, "rev-parse", "release-1")).stdout;
    const from = await tagged();
    await commit("Second");
    await git("tag", "-f", ...kind, "release-1");
    const refused = { status: 1, stderr: expect.stringContaining("keep-releases") };
    expect(await push("origin", "+release-1")).toMatchObject(refused);

    // The guard works it out too, so a pusher cannot call the move unforced.
    const args = {
      repository: "app",
      ref: "refs/tags/release-1",
      from,
      to: await tagged(),
      force: false,
      delete: false,
    };
    const { receipt } = await (await openTask()).ask({ type: "tool", name: "git.push", args });
    expect(await pushWith(receipt, "+release-1")).toMatchObject({
      ok: false,
      stderr: expect.stringContaining("holdfast"),
    });
    expect(await tagged("-C", bare)).toBe(from);
  });

  it("waits for a person, under a grant that was handed over", async () => {
    const { home, cwd, env, git, refs } = await repositories();
    await git("tag", "-a", "v1", "-m", "One");
    writeFileSync(
      join(home, "grant.json"),
      JSON.stringify((await (await openTask()).delegate({ to: "releaser" })).handoff()),
    );
    const child = spawnCli(["git", "push", "origin", "v1", "--wait", "1m", "--handoff", "../grant.json"], { cwd, env });
    let motion;
    child.stderr.on(
      "data",
      (text) => /requests\/(m\d+)/.test(text) && approve(server, (motion = /m\d+/.exec(text)[0])),
    );
    expect(await new Promise((done) => child.on("exit", done))).toBe(0);
    expect([await refs(), (await server.call(`/api/v1/motions/${motion}`)).body.body.agent]).toEqual([
      "v1",
      "releaser",
    ]);
  });

  it("refuses a push when the gate fails", async () => {
    const { push, refs } = await repositories({ guardUrl: await standIn("", () => ({ body: {} })) });
    expect((await push("origin", "main")).status).toBe(1);
    expect(await refs()).toBe("");
  });

  it("replaces its own hook, and nobody else's", async () => {
    const { bare, install } = await repositories();
    expect((await install()).status).toBe(0);
    writeFileSync(join(bare, "hooks/pre-receive"), "theirs");
    expect((await install()).stderr).toContain("exists already");
    expect(readFileSync(join(bare, "hooks/pre-receive"), "utf8")).toBe("theirs");
  });
});
