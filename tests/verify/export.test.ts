import { afterAll, beforeAll, expect, it } from "vitest";
import { CHECKS, VERDICTS } from "../../lib/core/records/decision.ts";
import { parseAsked } from "../../lib/services/evidence/bundle/parse-asked.ts";
import { exportBundle, readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { credentialOf } from "../support/ledger.ts";
import { collect, expectVerified } from "../support/verify.ts";
import { EARLIER, goldenLines, goldenRecords, goldenText, named, verify } from "./forge.ts";
import { loadGolden } from "./golden/load.ts";

const distinct = (values) => [...new Set(values.filter((value) => value !== undefined))].sort();

it("keeps a golden ledger that verifies, with every kind of record, verdict, check and source", async () => {
  const of = (read) => distinct(goldenRecords().flatMap(read));
  expect(await verify(goldenLines())).toMatchObject({ ok: true, checked: { decisions: 36, votes: 12, skipped: 0 } });
  expect(of(({ kind }) => kind).join(" ")).toBe(
    "comment disposition export fork founding motion redemption reveal step vote withdrawal",
  );
  expect(of(({ verdict }) => verdict)).toEqual(VERDICTS.toSorted());
  expect(of(({ failed }) => failed)).toEqual(CHECKS.toSorted());
  expect(of(({ source }) => source)).toEqual(["events", "gate", "import", "spans"]);
  expect(of(({ body }) => body?.kind)).toEqual(["amendment", "erasure", "exception", "revocation"]);
  expect(of(({ key }) => key?.split(":")[0])).toEqual(["ed25519", "passkey"]);
});

it("reads dates in UTC, and a last day as the whole day", () => {
  expect(parseAsked({})).toBeUndefined();
  expect(parseAsked({ from: "2026-01-01", to: "2026-03-31" })).toEqual({
    from: "2026-01-01T00:00:00.000Z",
    to: "2026-03-31T23:59:59.999Z",
  });
  expect(parseAsked({ to: "2026-03-31T12:00+02:00" })).toEqual({ to: "2026-03-31T10:00:00.000Z" });
  for (const from of ["2026-02-30", "01/02/2026", "", "2026-01-01T25:00"]) {
    expect(() => parseAsked({ from })).toThrow("must be a date");
  }
  expect(() => parseAsked({ from: "2026-02-02", to: "2026-02-01" })).toThrow("ends before it starts");
  expect(() => parseAsked({ from: "2026-02-02", trajectory: "a" })).toThrow("not for both");
});

describeOnEachDatabase("exporting the golden ledger", (fresh) => {
  let ledger;
  beforeAll(async () => {
    ledger = await loadGolden(await fresh(), { clock: () => Date.parse("2026-03-04T00:00:00Z") });
  });
  afterAll(() => ledger.close());

  async function exported(request, trust) {
    const bundle = await exportBundle(ledger, request);
    const lines = await collect(bundle.lines);
    const result = await verify(lines, trust);
    expect([named(result), result.records]).toEqual([[], bundle.records]);
    return lines.slice(1).map((line) => JSON.parse(line));
  }
  const chainsOf = (lines) => distinct(lines.map(({ record }) => record.chain));

  it("gives back the very bytes that it was loaded from", async () => {
    const lines = await collect((await readBundle(ledger, { content: true })).lines);
    // The golden bundle has no `root` beside its last records.
    expect(`${lines.join("\n")}\n`.replace(/(?<="last":true),"root":"\w+"/g, "")).toBe(goldenText("whole.jsonl"));
  });

  it("goes on from the state that the golden records left", async () => {
    const step = { id: "more", agent: "helper", trajectory: "fix", action: { type: "file.read", path: "src/a.ts" } };
    expect((await submitStep(ledger, credentialOf("planner"), step)).reason).toContain("revoked");
    await expectVerified(ledger);
  });

  it("records the export first, and leaves content out", async () => {
    const lines = await exported({ person: "ivo" }, { since: EARLIER });
    expect(lines.at(-1).record).toMatchObject({ kind: "export", person: "ivo", selection: {}, content: false });
    expect(JSON.stringify(lines)).not.toMatch(/"salt"|94110|Fix the parser/);
  });

  it("gives a trajectory with governance, and the chains that its memory reads relied on without their content", async () => {
    expect(chainsOf(await exported({ asked: { trajectory: "signed" } }))).toEqual(["#governance", "signed"]);
    const lines = await exported({ asked: { trajectory: "recall" }, content: true });
    expect(chainsOf(lines)).toEqual(["#governance", "fix", "recall"]);
    expect(chainsOf(lines.filter(({ content }) => content))).toEqual(["recall"]);
  });

  it.each([
    [{ from: "2026-03-02", to: "2026-03-02" }, ["fix", "recall", "signed"]],
    [{ from: "2026-03-03" }, ["fix", "imported", "traced", "trial"]],
    [{ to: "2026-03-01" }, ["fix"]],
    [{ from: "2020-01-01", to: "2020-12-31" }, []],
  ])("gives whole chains for the period %j", async (period, trajectories) => {
    const lines = await exported({ asked: parseAsked(period), since: EARLIER }, { since: EARLIER });
    expect(chainsOf(lines)).toEqual(["#governance", "#oversight", ...trajectories]);
  });

  it("refuses an unknown trajectory or another history's checkpoint, and records nothing", async () => {
    const { size } = ledger.head.tree;
    await expect(exportBundle(ledger, { asked: { trajectory: "nope" } })).rejects.toMatchObject({ code: "not_found" });
    const since = EARLIER.replace(/\n(\d+)\n/, "\n3\n");
    await expect(exportBundle(ledger, { since })).rejects.toMatchObject({ code: "conflict" });
    expect(ledger.head.tree.size).toBe(size);
  });

  it("exports across pages, with long content, and leaves out what is written meanwhile", async () => {
    const steps = (trajectory, from, count) =>
      Array.from({ length: count }, (_, at) => ({
        id: `s${from + at}`,
        agent: "stranger",
        trajectory,
        action: from + at === 0 ? { type: "task", goal: "\0é ".repeat(9000) } : { type: "file.read", path: "a" },
      }));
    for (let from = 0; from < 1100; from += 275) {
      await submitObserved(ledger, { source: "import", steps: steps("long", from, 275) });
      await submitObserved(ledger, { source: "import", steps: steps("between", from, 3) });
    }
    const lines = await exported({ asked: { trajectory: "long" }, content: true });
    expect(lines.filter(({ content }) => content?.action)).toHaveLength(1100);
    const bundle = await readBundle(ledger);
    await submitObserved(ledger, { source: "import", steps: steps("long", 1100, 1) });
    expect(await verify(await collect(bundle.lines))).toMatchObject({ ok: true, records: bundle.records });
  });
});
