import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { errorFields } from "../../lib/server/log.ts";
import { eventually, founded, serve, serveHere } from "../faults/servers.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { eventOf, signedBatch, SIGNERS, tokenOf } from "../support/ledger.ts";
import { startReceiver } from "./receiver.ts";

const TOKEN = tokenOf("prometheus");
const batchOf = (goal, rest = {}) =>
  signedBatch({ agent: "planner", trajectory: "e", events: [eventOf("task", { type: "task", goal })], ...rest });

test("an error's message stays out of the log, even where it looks like a stack", () => {
  const fields = errorFields(new TypeError("cannot read hush\n    at hush"));
  expect(fields.frames[0]).toContain("observing.test.ts");
  expect(JSON.stringify(fields)).not.toContain("hush");
});

describeOnPostgres("watching a server", (fresh) => {
  test("metrics are off without a token, and need it when on", async () => {
    const location = await founded(await fresh());
    expect((await (await serveHere(location)).call("/metrics", undefined, "prometheus")).status).toBe(404);
    const { call } = await serveHere(location, { HOLDFAST_METRICS_TOKEN: TOKEN });
    const answers = await Promise.all([null, "planner", "prometheus"].map((as) => call("/metrics", undefined, as)));
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 200]);
  });

  test("metrics count decisions, commits and refused batches, and no caller can add a label's value", async () => {
    const server = await serveHere(await founded(await fresh()), { HOLDFAST_METRICS_TOKEN: TOKEN });
    const run = await server.openTask({}, { trajectory: "chosen" });
    await run.act({ type: "file.delete", path: "tests/chosen.py" });
    const forged = batchOf("A.", { signer: SIGNERS.ada });
    for (const batch of [batchOf("A."), batchOf("B."), forged, forged, { ...batchOf("A."), from: 5 }, "{"]) {
      await server.call("/api/v1/events", batch, null);
    }
    for (const path of ["/api/v1/motions/chosen", "/api/v1/chosen"]) await server.call(path);
    const { body } = await server.call("/metrics", undefined, "prometheus");
    const refused = (code, count) => `holdfast_refusals_total{route="/api/v1/events",code="${code}"} ${count}`;
    expect(body.split("\n")).toEqual(
      expect.arrayContaining([
        'holdfast_decisions_total{verdict="admit",enforced="true",source="gate"} 1',
        'holdfast_decisions_total{verdict="block",enforced="true",source="gate"} 1',
        'holdfast_decisions_total{verdict="admit",enforced="false",source="events"} 1',
        'holdfast_commits_total{outcome="committed"} 4',
        'holdfast_requests_total{route="/api/v1/motions/{id}",status="404"} 1',
        ...["holdfast_commit_seconds_count 4", "holdfast_ledger_records 5"],
        ...["holdfast_queue_requests 0", "holdfast_queue_bytes 0"],
        ...[refused("fork", 1), refused("bad_signature", 2), refused("gap", 1), refused("invalid", 1)],
      ]),
    );
    expect(body).not.toMatch(/chosen|planner/);
  });

  test("the log is JSON that tells of trouble, and holds no content or secret", async () => {
    const location = await founded(await fresh());
    const receiver = await startReceiver();
    receiver.answer = () => [500, {}];
    const secret = Buffer.alloc(24, "hush").toString("base64");
    const server = await serve(location, {
      HOLDFAST_METRICS_TOKEN: TOKEN,
      HOLDFAST_WEBHOOK_URL: `${receiver.url}/hush`,
      HOLDFAST_WEBHOOK_SECRET: `whsec_${secret}`,
      HOLDFAST_COLOUR: "hush",
    });
    const run = await server.openTask({ goal: "hush", labels: { word: { values: ["hush hush"] } } });
    const tell = () => run.act({ type: "message", to: "user", content: "hush hush" });
    await run.act({ type: "file.write", path: "migrations/1.sql", content: "hush" });
    for (const as of ["planner", "hush"]) await server.call("/api/v1/actions?hush", '{"hush": hush', as);
    // PostgreSQL quotes the row that a constraint refuses.
    const database = await openDatabase(location);
    await database.query("ALTER TABLE payloads ADD CONSTRAINT refuses CHECK (false) NOT VALID");
    for (let tries = 0; tries < 3; tries++) await expect(tell()).rejects.toMatchObject({ status: 503 });
    await database.query("ALTER TABLE payloads DROP CONSTRAINT refuses").finally(() => database.close());
    await tell();
    await eventually(() => expect(server.output.stderr).toContain("webhook_failed"));
    expect(await server.end("SIGTERM")).toBe(0);

    const { stdout, stderr } = server.output;
    const events = stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).event);
    expect(events.filter((event) => event !== "webhook_failed")).toEqual([
      ...["unknown_setting", "started", "cannot_record", "recording_again", "stopping"],
    ]);
    const key = readFileSync(join(location.dataDir, "gate.key"), "utf8").split("\n")[1];
    for (const hidden of ["hush", "test-token", secret, key, new URL(location.databaseUrl).password, run.state]) {
      expect(stdout + stderr).not.toContain(hidden);
    }
  });
});
