import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { verifyFile } from "../../components/verifier/verify-file.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { exportCsv } from "../../lib/services/evidence/export-csv.ts";
import { pastExports } from "../../lib/services/evidence/list-exports.ts";
import { evidenceOverview } from "../../lib/services/evidence/read-overview.ts";
import { parseAsked } from "../../lib/services/evidence/bundle/parse-asked.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { ballotOf, credentialOf, foundTestLedger } from "../support/ledger.ts";
import { collect } from "../support/verify.ts";
import { tableOf } from "./support.ts";

const [API_KEY, SURNAME, LATER] = ["sk-abcdefghijklmnopqrstuvwxyz", "Quillfeather", "ACCT-991234"];
const [Q1, Q2] = [
  parseAsked({ from: "2026-01-01", to: "2026-03-31" }),
  parseAsked({ from: "2026-04-01", to: "2026-06-30" }),
];
const deleteTests = { type: "file.delete", path: "tests/a.py" };

describeOnEachDatabase("the report and CSV", (fresh) => {
  let ledger, location, now, blocked, realised, exception, amendment;
  const at = (time) => (now = Date.parse(time));
  const oversee = (act, person, note) => recordOversight(ledger, { act, person, note });
  const settle = (disposition, steps, note) => oversee({ kind: "disposition", disposition, steps }, "noor", note);
  const textOf = async ({ lines }) => `${(await collect(lines)).join("\n")}\n`;
  const csv = async (request) => textOf(await exportCsv(ledger, { table: "steps", ...request }));

  async function open(agent, trajectory, task = {}) {
    let [count, state] = [0, undefined];
    const act = async (action) => {
      const decision = await submitStep(ledger, credentialOf(agent), {
        id: `s${++count}`,
        agent,
        trajectory,
        state,
        action,
      });
      state = decision.state;
      return decision;
    };
    await act({ type: "task", goal: "Work.", ...task });
    return act;
  }

  async function move(request, voters = ["ben", "cy"]) {
    const { motion } = await submitMotion(ledger, credentialOf("planner"), {
      title: "A change",
      reason: "",
      ...request,
    });
    for (const voter of voters) await castVote(ledger, motion.id, ballotOf(voter, motion));
    return motion.id;
  }

  beforeAll(async () => {
    at("2025-12-01T00:00:00Z");
    location = await fresh();
    ledger = await foundTestLedger(location, {}, { clock: () => now });
    at("2026-01-01T00:00:00Z");
    const planner = await open("planner", "enforced", { labels: { surname: { values: [SURNAME] } } });
    await planner({ type: "message", to: "user", content: `=HYPERLINK("x") ${API_KEY} for ${SURNAME}` });
    await planner({ type: "file.read", path: `data/${LATER};=cmd()` });
    blocked = (await planner(deleteTests)).index;
    exception = (await planner({ type: "file.write", path: "migrations/1.sql" })).motion;
    const trial = await open("trial", "observed");
    at("2026-03-31T23:59:59.999Z");
    realised = [(await trial(deleteTests)).index, (await trial(deleteTests)).index, (await trial(deleteTests)).index];
    await settle("false_alarm", realised.slice(0, 2));
    await settle("correct_block", [blocked], `=1+1 about ${SURNAME}`);
    await oversee({ kind: "reveal", step: 2, label: "surname" }, "noor", `Was it ${SURNAME}?`);

    at("2026-04-01T00:00:00Z");
    await trial(deleteTests);
    await settle("incident", realised.slice(0, 2), `It used ${API_KEY}`);
    const rules = {
      "keep-tests": { text: "Tests stay." },
      brief: { text: "Brief.", forbid: "depth > 9", until: "2026-05-01" },
    };
    const labels = { account: { patterns: ["ACCT-[0-9]+"] } };
    const cites = [{ trajectory: "enforced", step: "s2" }];
    amendment = await move({ kind: "amendment", title: `For ${SURNAME}`, cites, patch: { rules, labels } });
    await move({ kind: "revocation", target: { agent: "worker" } }, ["ben"]);
    at("2026-08-01T00:00:00Z");
  });
  afterAll(() => ledger.close());

  it("counts a quarter to its last millisecond, with what was decided about it later", async () => {
    const report = await makeReport(ledger, Q1);
    expect(report.verification).toMatchObject({ ok: true, asked: Q1 });
    expect(report.verdicts).toEqual({
      admit: { enforced: 2, observed: 1 },
      redact: { enforced: 1, observed: 0 },
      escalate: { enforced: 1, observed: 0 },
      block: { enforced: 1, observed: 3 },
    });
    expect(report.settlements).toEqual({
      realised: { incident: 2, false_alarm: 0, correct_block: 0, unsettled: 1 },
      prevented: { incident: 0, false_alarm: 0, correct_block: 1, unsettled: 2 },
    });
    expect(report.violations.rows).toMatchObject([
      {
        agent: "trial",
        count: 2,
        rules: ["keep-tests"],
        settled: { person: "noor", note: "It used [masked:api-key]" },
      },
      { count: 1, indexes: [realised[2]] },
    ]);
    expect(report.motions.rows).toMatchObject([{ id: exception, status: "expired" }]);
    expect(report.reveals.rows).toMatchObject([{ person: "noor", reason: "Was it [masked:surname]?" }]);
    expect(report.rules.rows.map(({ id, version, ended }) => [id, version, ended])).toEqual([
      ["keep-tests", 1, undefined],
      ["migrations", 1, undefined],
    ]);
    expect([report.trajectories, report.stops.total]).toEqual([2, 0]);
  });

  it("says who ratified each wording of a rule, and when it ended", async () => {
    const { rules, motions, stops, verdicts } = await makeReport(ledger, Q2);
    expect(rules.rows).toMatchObject([
      { id: "brief", ratifiedBy: ["ben", "cy"], motion: amendment, ended: "2026-05-01T00:00:00.000Z" },
      { id: "keep-tests", version: 1, ratifiedBy: [], ended: Q2.from },
      { id: "keep-tests", version: 2, text: "Tests stay.", ended: undefined },
      { id: "migrations", version: 1 },
    ]);
    expect(motions.rows).toMatchObject([{ title: "For [masked:surname]", status: "ratified" }]);
    expect(stops.rows).toMatchObject([{ status: "open", votes: [{ authority: "ben" }] }]);
    expect(verdicts.block).toEqual({ enforced: 0, observed: 1 });

    const later = await makeReport(ledger, parseAsked({ from: "2026-07-01" }));
    expect([later.rules.rows.map(({ id }) => id), later.stops.total]).toEqual([["keep-tests", "migrations"], 1]);
  });

  it.each([{ to: "2020-01-01" }, { from: "2030-01-01" }])("has nothing in force %j", async (dates) => {
    const { rules, versions, stops, verification } = await makeReport(ledger, parseAsked(dates));
    expect([rules.total, versions.total, stops.total, verification.ok]).toEqual([0, 0, 0, true]);
  });

  it("gives up a report that nobody waits for, and makes the next", async () => {
    await expect(makeReport(ledger, Q1, AbortSignal.abort())).rejects.toMatchObject({ code: "unavailable" });
    expect((await makeReport(ledger)).verdicts.block.observed).toBe(4);
  });

  it("writes each step with its standing disposition, and no labelled value or formula", async () => {
    const text = await csv({ asked: Q1, content: true, person: "ivo" });
    for (const secret of [API_KEY, SURNAME, LATER]) expect(text).not.toContain(secret);
    const rows = tableOf(text);
    const row = (index) => rows.find((one) => one.index === String(index));
    expect(rows).toHaveLength(9);
    expect(row(2).content).toContain("[masked:api-key] for [masked:surname]");
    expect(row(3).effect).toBe("read: data/[masked:account];'=cmd()");
    expect(row(blocked)).toMatchObject({ outcome: "prevented", note: "'=1+1 about [masked:surname]" });
    expect(row(realised[0])).toMatchObject({ outcome: "realised", disposition: "incident", settled_by: "noor" });
    expect((await pastExports(ledger)).rows).toMatchObject([{ format: "steps-csv", person: "ivo", selection: Q1 }]);
    expect((await makeReport(ledger)).exports.total).toBe(1);
  });

  it("writes replaced dispositions too", async () => {
    const rows = tableOf(await csv({ table: "dispositions", asked: { trajectory: "observed" } }));
    const [replaced, stands] = ["false_alarm false", "incident true"];
    expect(rows.map((row) => `${row.disposition} ${row.stands}`)).toEqual([replaced, replaced, stands, stands]);
    expect(tableOf(await csv({ table: "dispositions", asked: Q1 }))).toHaveLength(3);
  });

  it("pages through a long trajectory, and through past exports", async () => {
    const act = await open("planner", "long");
    await Promise.all(Array.from({ length: 399 }, () => act({ type: "file.read", path: "a" })));
    const steps = tableOf(await csv({ asked: { trajectory: "long" } })).map(({ step }) => step);
    expect([steps.length, new Set(steps).size]).toEqual([400, 400]);
    for (let n = 0; n < 17; n++) await exportCsv(ledger, { table: "steps" });
    const first = await pastExports(ledger);
    const second = await pastExports(ledger, first.next);
    expect([first.rows.length, second.rows.length, second.next]).toEqual([20, 1, undefined]);
  });

  it("verifies a file in slices, with the key that the page shows, and can be stopped", async () => {
    const { verifierKey: key, checkpoint } = await evidenceOverview(ledger);
    const file = new Blob([await textOf(await readBundle(ledger))]);
    const watch = { onProgress: () => {}, signal: new AbortController().signal };
    expect(await verifyFile(file, { key }, watch)).toMatchObject({ ok: true, records: checkpoint.size });
    await expect(verifyFile(file, { key }, { ...watch, signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  });

  it("exports CSV from the command line, and records nothing for a bad request", async () => {
    const out = join(location.dataDir, "steps.csv");
    const env = location.databaseUrl ? { DATABASE_URL: location.databaseUrl } : {};
    const run = (...args) => runCliAsync(["csv", ...args, "--data", location.dataDir, "--out", out], { env });
    const { size } = ledger.head.tree;
    expect(await run("--trajectory", "absent")).toMatchObject({ status: 2, stderr: expect.stringContaining("absent") });
    expect([(await run("dispositions", "--content")).status, existsSync(out)]).toEqual([2, false]);
    expect((await run("--from", "2026-04-01", "--to", "2026-06-30")).status).toBe(0);
    expect(tableOf(readFileSync(out, "utf8"))).toMatchObject([{ trajectory: "observed", verdict: "block" }]);
    expect((await ledger.currentHead()).tree.size).toBe(size + 1);
  });

  it("leaves out erased content and notes", async () => {
    await move({ kind: "erasure", trajectory: "enforced" });
    const text = await csv({ asked: { trajectory: "enforced" }, content: true });
    expect(new Set(tableOf(text).map(({ content }) => content))).toEqual(new Set(["(erased)"]));
    expect(text + JSON.stringify(await makeReport(ledger))).not.toContain(SURNAME);
  });

  it("fails its verification when a stored verdict was changed", async () => {
    await ledger.database.query("ALTER TABLE records DISABLE TRIGGER USER");
    const sql = `UPDATE records SET bytes = replace(bytes, '"verdict":"block"', '"verdict":"admit"') WHERE "index" = $1`;
    await ledger.database.query(sql, [realised[2]]);
    const { verification } = await makeReport(ledger, Q1);
    expect(verification.ok).toBe(false);
    expect(verification.failures.map(({ index }) => index)).toContain(realised[2]);
  });
});
