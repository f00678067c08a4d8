import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openLedger } from "../../lib/ledger/open.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { proveByIdentity, proveByPassword } from "../../lib/server/auth/accounts.ts";
import { invitedViewer } from "../../lib/server/auth/invites.ts";
import { sessionViewer } from "../../lib/server/auth/sessions.ts";
import { startServer } from "../../lib/server/serve.ts";
import { ledgerHealth } from "../../lib/ledger/integrity/damage.ts";
import { eventually } from "../faults/servers.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { clientOf, eventOf, signedBatch } from "../support/ledger.ts";
import { signerOf } from "../verify/golden/keys.ts";
import { approve, ERASED_TEXT, PASSWORD, PAYMENT, POSTCODE } from "./cast.ts";
import { readDashboardTables } from "./dashboard-tables.ts";
import { byMoving, fromBackup, fromDump, holdfast, resumeWitness, unpack } from "./fixtures.ts";
import { readTables } from "./tables.ts";

describeOnEmbedded("what release 0.1.0 left", (fresh) => {
  opensWhole("its data folder", () => unpack("embedded"));
  opensWhole("its backup of PostgreSQL", async () => fromBackup("postgres", await fresh()));
});

describeOnPostgres("what release 0.1.0 left", (fresh) => {
  opensWhole("its dump", async () => fromDump(await fresh()));
  opensWhole("its backup of a data folder", async () => fromBackup("embedded", await fresh()));
  opensWhole("its data folder, moved,", async () => byMoving(await fresh()));
});

function opensWhole(name, install) {
  test(`${name} holds every row, and is backed up and exported with no upgrade`, async () => {
    const released = await install();
    const { location, expected, home } = released;
    await withLedger(location, async (ledger) => {
      // A later migration may add columns.
      expect(await readTables(ledger)).toMatchObject(expected.tables);
      // Its projections may have to be made again, and a list does not wait long for that.
      await caughtUp(ledger, { patience: Infinity });
      expect(await readDashboardTables(ledger)).toEqual(expected.dashboard);
    });
    const { records } = await holdfast(location, "backup", "--out", join(home, "backup.jsonl"));
    expect(records).toBe(expected.tables.records.length);
    const added = await expectExportVerifies(released, await resumeWitness(released));
    expect(added.map(({ kind }) => kind)).toEqual(["export"]);
  });

  test(`${name} is upgraded once by a server, and its work carries on`, async () => {
    const released = await install();
    const { location, expected } = released;
    const witness = await resumeWitness(released);
    const first = await serve(location, witness);
    await expectSound(first);
    await expectWaitingSpanJudged(first);
    await expectLiveWorkGoesOn(first, expected);
    await expectStopsHold(first, expected);
    await expectAmendmentKeepsItsVote(first, expected);
    await first.close();

    const second = await serve(location, witness);
    await expectSound(second);
    expect((await second.openTask()).opened.verdict).toBe("admit");
    await second.close();

    const added = await expectExportVerifies(released, witness);
    expect(added.filter(({ kind }) => kind === "upgrade" || kind === "halt")).toMatchObject([
      { kind: "upgrade", semantics: 2, chain: "#governance", index: expected.tables.records.length },
    ]);
    await withLedger(location, (ledger) => expectPeopleSignIn(ledger, expected));
  });
}

async function withLedger(location, use) {
  const ledger = await openLedger(location);
  await use(ledger).finally(() => ledger.close());
}

async function serve(location, witness) {
  const server = await startServer({ ...location, host: "127.0.0.1", port: 0, environment: {}, witnesses: [witness] });
  onTestFinished(() => server.close());
  return { ...server, ...clientOf(server.url), ledger: server.runtime.ledger };
}

/** Checks a whole export as an auditor of the old release would. Gives the records that came after the fixture's. */
async function expectExportVerifies({ location, expected, home, keyFile, checkpointFile }, witness) {
  const file = join(home, "bundle.jsonl");
  await holdfast(location, "export", "--content", "--out", file, "--witness", `${witness.url} ${witness.key}`);
  const trust = ["--key", keyFile, "--since", checkpointFile, "--witness", witness.key];
  const result = JSON.parse((await runCliAsync(["verify", file, ...trust, "--json"])).stdout);
  const { records, payloads } = expected.tables;
  expect(result).toMatchObject({ ok: true, failures: [], since: records.length - 1 });
  expect(result.witnesses).toMatchObject([{ size: result.records }]);

  const text = readFileSync(file, "utf8");
  const lines = text
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => JSON.parse(line));
  expect(lines.slice(0, records.length).map(({ record }) => record)).toEqual(
    records.map(({ bytes }) => JSON.parse(bytes)),
  );
  for (const { index, body } of payloads) {
    const { salt, action, text } = JSON.parse(body);
    expect(lines[index].content, `record ${index}`).toMatchObject(action ? { salt, action } : { salt, text });
  }
  expect([text.includes(POSTCODE), text.includes(ERASED_TEXT)]).toEqual([true, false]);
  return lines.slice(records.length).map(({ record }) => record);
}

/** Months have passed since its last record, which is no reason to halt. */
async function expectSound(server) {
  await eventually(() => expect(ledgerHealth().walks).toBeGreaterThan(0));
  expect(ledgerHealth()).toMatchObject({ status: "sound", faults: [] });
  expect(await server.call("/healthz")).toMatchObject({ status: 200, body: { ok: true } });
}

async function expectWaitingSpanJudged({ ledger }) {
  await eventually(async () => expect(await ledger.database.query("SELECT FROM waiting_spans")).toEqual([]));
  const rows = await ledger.database.query("SELECT bytes FROM records WHERE chain = $1", [`${"f".repeat(32)}@planner`]);
  expect(rows.flatMap(({ bytes }) => JSON.parse(bytes).effect.call ?? [])).toEqual(["look_up"]);
}

async function expectLiveWorkGoesOn(server, { state, motions, events }) {
  async function act(id, action, fields = {}) {
    const step = { id, agent: "planner", trajectory: "live", state, action, ...fields };
    const { status, body } = await server.call("/api/v1/actions", step);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  }
  // The released gate spent two of the helper's three uses, and gave this state token.
  const read = { type: "file.read", path: "src/c.ts" };
  expect(await act("third-use", read, { agent: "helper" })).toMatchObject({ verdict: "admit" });
  expect(await act("fourth-use", read, { agent: "helper" })).toMatchObject({
    verdict: "block",
    failed: ["capability"],
  });
  expect(await act("write", { type: "file.write", path: "a.txt" })).toMatchObject({ verdict: "admit" });

  const exception = (await server.call(`/api/v1/motions/${motions.exception}`)).body;
  expect(await act("ask-again", PAYMENT)).toMatchObject({ verdict: "escalate", motion: exception.id });
  expect(await approve(server, "ada", exception)).toMatchObject({ status: "ratified" });
  expect(await act("pay", PAYMENT, { exception: exception.id })).toMatchObject({ verdict: "admit" });

  const reader = await server.openTask();
  await reader.act({ type: "memory.read", key: "address" });
  expect(await reader.act({ type: "message", to: "user", content: POSTCODE })).toMatchObject({ verdict: "redact" });

  const chain = { agent: "planner", trajectory: "signed", signer: signerOf("planner"), from: events.length };
  const batch = signedBatch({ ...chain, events: [...events, eventOf("done", { type: "finish", ok: true })] });
  expect(await server.call("/api/v1/events", batch, null)).toMatchObject({ status: 200 });
}

async function expectStopsHold(server, { motions }) {
  for (const agent of ["trial", "worker"]) {
    expect((await server.openTask({}, { agent })).opened).toMatchObject({ verdict: "block", failed: ["capability"] });
  }
  const late = { id: "late", agent: "planner", trajectory: "erased", action: { type: "file.read", path: "a" } };
  expect((await server.call("/api/v1/actions", late)).body).toMatchObject({ verdict: "block", failed: ["capability"] });
  const stop = (await server.call(`/api/v1/motions/${motions.stop}`)).body;
  expect(stop).toMatchObject({ status: "open", approvals: 1, needed: 2, votes: [{ authority: "ada" }] });
  expect(await approve(server, "ben", stop)).toMatchObject({ status: "ratified" });
}

/** The policy also has a pattern that could no longer be written, which must not stand in its way. */
async function expectAmendmentKeepsItsVote(server, { motions }) {
  const amendment = (await server.call(`/api/v1/motions/${motions.amendment}`)).body;
  expect(amendment).toMatchObject({
    title: "Keep the docs",
    status: "open",
    approvals: 1,
    votes: [{ authority: "ben" }],
  });
  expect(await approve(server, "cy", amendment)).toMatchObject({ status: "ratified", approvals: 2 });
  const run = await server.openTask();
  expect(await run.act({ type: "file.delete", path: "docs/a.md" })).toMatchObject({
    verdict: "block",
    failed: ["rules"],
  });
}

async function expectPeopleSignIn(ledger, { time, session, invite, identity }) {
  const roll = { ledger, database: ledger.database };
  const attempt = { person: "noor", password: PASSWORD, address: "127.0.0.1" };
  expect(await proveByPassword(roll, attempt)).toMatchObject({ person: "noor" });
  await expect(proveByPassword(roll, { ...attempt, password: "another" })).rejects.toThrow(
    "That id and password do not match.",
  );
  expect(await proveByIdentity(roll, identity)).toMatchObject({ person: "ada" });

  // A session lasts 12 hours and an invite at most 30 days, so these are tried on the day of the fixture.
  const viewers = async () => [await sessionViewer(roll, session, { demo: false }), await invitedViewer(roll, invite)];
  expect(await viewers()).toEqual([undefined, undefined]);
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.parse(time));
  expect(await viewers().finally(() => clock.mockRestore())).toMatchObject([{ id: "noor" }, { id: "vera" }]);
}
