import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { signCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { originOf } from "../../lib/ledger/read/head.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { scratch } from "../sdk/support.ts";
import { runCli } from "../support/cli.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { startTestServer } from "../support/ledger.ts";

describeOnEachDatabase("a ledger whose gate.key is lost", (fresh) => {
  let dataDir, env, early, latest, ahead, forked, key;
  const run = (...args) => runCli([...args, "--data", dataDir], { env });
  const save = (note) => writeFileSync(join(dataDir, "latest.checkpoint"), note);
  const sizeOf = (note) => Number(note.split("\n")[1]);

  beforeAll(async () => {
    const location = await fresh();
    [dataDir, env] = [location.dataDir, location.databaseUrl ? { DATABASE_URL: location.databaseUrl } : {}];
    const server = await startTestServer(location);
    const { ledger } = server;
    await server.openTask();
    early = ledger.checkpointOf(await ledger.currentHead());
    await (await server.openTask()).act({ type: "file.read", path: "a" });
    await recordOversight(ledger, { act: { kind: "export", format: "bundle", selection: {}, content: false } });
    const { governance, tree } = await ledger.currentHead();
    const signed = (size) =>
      signCheckpoint({ origin: originOf(governance), size, root: new Uint8Array(32) }, [ledger.signer(governance)]);
    [ahead, forked] = [signed(tree.size + 5), signed(tree.size)];
    await server.close();
    latest = readFileSync(join(dataDir, "latest.checkpoint"), "utf8");
    expect(sizeOf(latest)).toBe(tree.size);
    key = join(dataDir, "verifier.key");
    expect(run("export", "--out", "-", "--last-checkpoint")).toMatchObject({ status: 2, stdout: "" });
    renameSync(join(dataDir, "gate.key"), join(dataDir, "elsewhere"));
  });

  function exportAndVerify(...args) {
    const out = join(scratch(), "last.jsonl");
    const { status, stderr } = run("export", "--out", out, "--last-checkpoint", ...args);
    expect(status, stderr).toBe(0);
    const { ok, records } = JSON.parse(runCli(["verify", out, "--key", key, "--json"]).stdout);
    expect(ok).toBe(true);
    return { stderr, records };
  }

  it("is named by every command, and none makes a new key", () => {
    for (const command of [
      ["serve", "--port", "0"],
      ["demo", "--port", "0"],
      ["init", "--policy", "examples/starter.policy.yaml", "--starter", "--plain-key"],
      ["export", "--out", "-"],
      ["export", "--out", "-", "--rollouts"],
      ["csv", "--out", "-"],
      ["backup", "--out", "-"],
      ["invite", "ada"],
      ["rebuild"],
    ]) {
      const { status, stderr } = runCli([...command, "--data", dataDir], {
        env: { ...env, XDG_CONFIG_HOME: scratch() },
      });
      expect([status, stderr], command[0]).toEqual([2, expect.stringContaining("No gate*.key in")]);
    }
    expect(readdirSync(dataDir).filter((name) => name.startsWith("gate"))).toEqual([]);
  });

  it("is exported up to its last checkpoint, as export offers", () => {
    expect(run("export", "--out", "-").stderr).toContain("--last-checkpoint");
    expect(exportAndVerify()).toEqual({ records: sizeOf(latest), stderr: expect.stringContaining("every record") });
    save(early);
    expect(exportAndVerify()).toEqual({ records: sizeOf(early), stderr: expect.stringContaining("but the last 3") });
  });

  it("passes over a checkpoint that the database does not bear out, and says so", () => {
    const earlier = join(scratch({ saved: early }), "saved");
    for (const note of [ahead, forked]) {
      save(note);
      const refusal = run("export", "--out", "-", "--last-checkpoint");
      expect(refusal).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("has gone back") });
      expect(exportAndVerify(earlier)).toEqual({
        records: sizeOf(early),
        stderr: expect.stringContaining("gone back"),
      });
    }
  });

  it("is exported too when the key's file is damaged, and opens again once it is put back", () => {
    save(latest);
    writeFileSync(join(dataDir, "gate.key"), "");
    expect(run("export", "--out", "-").stderr).toMatch(/gate\.key: .*--last-checkpoint/);
    expect(exportAndVerify().records).toBe(sizeOf(latest));
    rmSync(join(dataDir, "gate.key"));
    renameSync(join(dataDir, "elsewhere"), join(dataDir, "gate.key"));
    expect(run("export", "--out", "-").status).toBe(0);
  });
});
