import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { haltIfRolledBack } from "../../lib/ledger/integrity/rollback.ts";
import { keepLatestCheckpoint } from "../../lib/server/keep-checkpoint.ts";
import { recoverySentences } from "../../lib/services/motions/explain-motion.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { environmentOf, eventually, founded, serve, serveHere } from "../faults/servers.ts";
import { openWriter, READ, replicaOf } from "../ledger/writers.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase, describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { credentialOf, eventOf, PEMS, signedBatch } from "../support/ledger.ts";
import { expectVerified } from "../support/verify.ts";
import { halted, propose, ratify, recover, vote } from "./support.ts";
import { copyOf } from "../support/rows.ts";

const REVOKE = { kind: "revocation", target: { agent: "planner" } };
const savedSize = ({ dataDir }) => parseCheckpoint(readFileSync(join(dataDir, "latest.checkpoint"), "utf8")).size;

describeOnEmbedded("an older database put back under a killed server", (fresh) => {
  test("halts the gate until a recovery, after which the revoked agent is still revoked", async () => {
    const location = await founded(await fresh());
    const [database, older] = [join(location.dataDir, "database"), join(location.dataDir, "older")];
    cpSync(database, older, { recursive: true });
    const first = await serve(location);
    await first.ratify(REVOKE);
    await first.end();
    rmSync(database, { recursive: true });
    cpSync(older, database, { recursive: true });

    const server = await serve(location);
    const error = {
      code: "halted",
      cause: "rollback",
      message: expect.stringContaining("at least 3 of the 4 records"),
    };
    expect(await server.call("/healthz")).toMatchObject({ status: 503, body: { error } });
    expect((await server.call("/livez")).status).toBe(200);
    await expect(server.openTask()).rejects.toMatchObject({ status: 503, code: "halted" });
    const events = [eventOf("task", { type: "task", goal: "Work." })];
    const batch = signedBatch({ agent: "planner", trajectory: "observed", events });
    expect(await server.call("/api/v1/events", batch, null)).toMatchObject({ status: 503, body: { error } });
    await eventually(() => expect(server.output.stderr).toContain('"event":"gate_halted"'));

    const holdfast = (person, ...args) => {
      const key = join(location.dataDir, `${person}.pem`);
      writeFileSync(key, PEMS[person]);
      return runCliAsync([...args, "--key", key, "--url", server.url], { env: environmentOf(location) });
    };
    const shown = await holdfast("ada", "recover");
    expect(shown.stdout).toMatch(/Motion m2,[^]*Agent planner, which was stopped[^]*> Resume the gate/);
    expect(JSON.parse((await holdfast("ben", "recover", "--json")).stdout).id).toBe("m2");
    await holdfast("ada", "vote", "m2", "approve", "--yes");
    expect((await server.call("/healthz")).status).toBe(503);
    await holdfast("ben", "vote", "m2", "approve", "--yes");
    expect((await server.call("/healthz")).status).toBe(200);
    expect((await server.openTask()).opened).toMatchObject({ verdict: "block", failed: ["capability"] });
    expect((await server.openTask({}, { agent: "trial" })).opened.verdict).toBe("admit");
    expect((await holdfast("ada", "recover")).stderr).toContain("not halted");
  });
});

describeOnEachDatabase("a database that went back", (fresh) => {
  async function begin() {
    const location = await founded(await fresh());
    const writer = await openWriter(location);
    return { location, writer, restart: () => openWriter(location) };
  }

  test("is proved by a checkpoint that was saved before each governance record was acknowledged", async () => {
    const { location, writer } = await begin();
    const motion = await propose(writer.ledger, REVOKE);
    expect(savedSize(location)).toBe(2);
    await vote(writer.ledger, "ben", motion);
    expect(savedSize(location)).toBe(3);
  });

  test("gives no spent use back, neither while halted nor after the recovery", async () => {
    const { writer, restart } = await begin();
    await writer.open("work", { uses: 1 });
    const earlier = await writer.send("work", "task", { type: "task", goal: "Work.", uses: 1 });
    const putBack = await copyOf(writer.real);
    expect((await writer.send("work", "first", READ)).verdict).toBe("admit");
    await putBack();
    const after = await restart();
    await expect(after.send("work", "second", READ)).rejects.toMatchObject(halted("rollback"));
    await expect(after.open("work", { uses: 1 })).rejects.toMatchObject(halted("rollback"));
    await expect(after.redeem(earlier, READ)).rejects.toMatchObject(halted("rollback"));
    await recover(after.ledger);
    expect((await after.send("work", "second", READ)).failed).toEqual(["capability"]);
    expect((await (await restart()).open("new")).verdict).toBe("admit");
    await expectVerified(after.ledger);
  });

  test("stays halted when the folder's files are deleted, and halts again when the recovery is lost", async () => {
    const { location, writer, restart } = await begin();
    const putBack = await copyOf(writer.real);
    for (let count = 0; count < 20; count++) await writer.open(`lost-${count}`);
    await putBack();
    await restart();
    for (const name of ["checkpoint", "commit", "governance"]) rmSync(join(location.dataDir, `latest.${name}`));
    const after = await restart();
    await expect(after.open("work")).rejects.toMatchObject(halted("rollback"));
    await recover(after.ledger);

    // This loss is smaller than the one that was recovered from, and is a new one all the same.
    const putBackAgain = await copyOf(writer.real);
    await ratify(after.ledger, REVOKE);
    await putBackAgain();
    expect((await restart()).ledger.halts).toMatchObject([{ cause: "rollback", lost: { agents: ["planner"] } }]);
  });

  test("revokes an agent whose stop it still holds, but not the vote that made that final", async () => {
    const { writer, restart } = await begin();
    const stop = await propose(writer.ledger, REVOKE);
    await vote(writer.ledger, "ben", stop);
    const putBack = await copyOf(writer.real);
    await vote(writer.ledger, "cy", stop);
    await putBack();
    const after = await restart();
    expect((await recover(after.ledger)).body.revoke).toEqual(["planner"]);
    for (const authority of ["ada", "cy"]) await vote(after.ledger, authority, stop, "reject");
    expect((await after.open("work")).verdict).toBe("block");
  });

  test("needs no recovery once the right database is back", async () => {
    const { writer, restart } = await begin();
    const putOlderBack = await copyOf(writer.real);
    await ratify(writer.ledger, REVOKE);
    const putLatestBack = await copyOf(writer.real);
    await putOlderBack();
    expect((await restart()).ledger.halts).toHaveLength(1);
    await putLatestBack();
    expect((await restart()).ledger.halts).toEqual([]);
  });

  test("says what governance lost, and its recovery takes no vote from before the rollback", async () => {
    const { writer, restart } = await begin();
    await writer.open("private");
    const rejected = await propose(writer.ledger, { kind: "amendment", patch: { rules: { "keep-tests": null } } });
    await vote(writer.ledger, "ada", rejected);
    const putBack = await copyOf(writer.real);
    await ratify(writer.ledger, { kind: "amendment", patch: { agents: { worker: null } } });
    await ratify(writer.ledger, { kind: "erasure", trajectory: "private" });
    await vote(writer.ledger, "ada", await propose(writer.ledger, REVOKE));
    await putBack();
    const first = await restart();
    const lost = { version: 2, agents: ["planner", "worker"], erased: ["private"] };
    expect(first.ledger.halts).toMatchObject([{ lost }]);
    const earlier = await propose(first.ledger, { kind: "recovery" });

    await putBack();
    const { ledger } = await restart();
    expect(ledger.halts).toMatchObject([{ lost }]);
    const byAgent = submitMotion(ledger, credentialOf("trial"), { kind: "recovery", title: "Mine", reason: "" });
    await expect(byAgent).rejects.toMatchObject({ code: "forbidden" });
    const later = await propose(ledger, { kind: "recovery" });
    expect(recoverySentences(later.body).join(" ")).toMatch(
      /Version 2 of the policy was lost.*erasure of private was lost/,
    );
    expect([later.id, later.body.nonce === earlier.body.nonce]).toEqual([earlier.id, false]);
    await expect(vote(ledger, "ben", earlier)).rejects.toMatchObject({ code: "bad_signature" });
    await recover(ledger);
    await expect(vote(ledger, "ben", rejected)).rejects.toThrow("already superseded");
    await expectVerified(ledger);
  });

  test("is not overlooked because the checkpoint cannot be read or written", async () => {
    const { location, writer, restart } = await begin();
    await writer.open("work");
    const path = join(location.dataDir, "latest.checkpoint");
    writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    expect((await restart()).ledger.halts).toEqual([]);
    writeFileSync(path, "");
    await expect(restart()).rejects.toThrow("latest.checkpoint cannot be read");
    rmSync(path);
    rmSync(join(location.dataDir, "latest.commit"));
    mkdirSync(join(location.dataDir, "latest.commit"));
    await expect(propose(writer.ledger, REVOKE)).rejects.toThrow("nothing is acknowledged");
    await expect(writer.open("more")).rejects.toThrow("nothing is acknowledged");
    await expect(writer.ledger.assertCanRecord()).rejects.toThrow("nothing is acknowledged");
  });
});

describeOnPostgres("replicas of a database that went back", (fresh) => {
  test("do not halt again when one learns of the recovery just as it looks for a loss", async () => {
    const location = await founded(await fresh());
    const replica = replicaOf(location);
    const writer = await openWriter(location);
    const putBack = await copyOf(writer.real);
    await (await openWriter(replica)).open("early");
    await writer.open("late");
    await putBack();
    const [one, other] = [await openWriter(location), await openWriter(replica)];
    const stopKeeping = keepLatestCheckpoint(other.ledger);
    await recover(one.ledger);
    await haltIfRolledBack(other.ledger).finally(stopKeeping);
    expect(other.ledger.halts).toEqual([]);
  });

  test("halt while they run, and resume together on one recovery, also one that starts later", async () => {
    const location = await founded(await fresh());
    const [absent, stranger] = [replicaOf(location), replicaOf(location)];
    const [one, other] = [await serveHere(location), await serveHere(replicaOf(location))];
    const putBack = await copyOf(one.ledger.database);
    await (await openWriter(absent)).open("early");
    const run = await other.openTask();
    await one.ratify(REVOKE);
    await putBack();

    for (const server of [one, other]) {
      await expect(server.openTask()).rejects.toMatchObject({ status: 503, code: "halted" });
      await eventually(async () => expect((await server.call("/healthz")).body.error.cause).toBe("rollback"));
    }
    await expect((await openWriter(stranger)).open("new")).rejects.toMatchObject(halted("rollback"));
    await recover(other.runtime.ledger);
    expect((await openWriter(absent)).ledger.halts).toEqual([]);
    for (const server of [one, other]) {
      expect((await server.call("/healthz")).status).toBe(200);
      expect((await server.openTask({}, { trajectory: run.trajectory })).opened.verdict).toBe("block");
      expect((await server.openTask({}, { agent: "trial" })).opened.verdict).toBe("admit");
    }
    await expectVerified(one.runtime.ledger);
  });
});
