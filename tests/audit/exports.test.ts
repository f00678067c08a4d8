import { afterAll, beforeAll, expect, test } from "vitest";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { viewerIn } from "../../lib/server/auth/viewer.ts";
import { whileAllowed } from "../../lib/server/auth/while-allowed.ts";
import { exportBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { exportCsv } from "../../lib/services/evidence/export-csv.ts";
import { pastExports } from "../../lib/services/evidence/list-exports.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { tableOf } from "../evidence/support.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { collect, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";
import { ASKED, END, PERIOD, threeDays } from "./support.ts";

const textsIn = (value) => [...new Set(JSON.stringify(value).match(/(?:before|during|after)-[a-z-]+/g))].sort();

describeOnEachDatabase("an export", (fresh) => {
  let world;
  beforeAll(async () => (world = await threeDays(await fresh())));
  afterAll(() => world.ledger.close());

  /** Both verifiers must accept it. */
  async function bundle(person, request = {}) {
    const lines = await collect(
      (await exportBundle(person ? world.as(person) : world.ledger, { ...request, person })).lines,
    );
    const key = verifierKeyOf(world.ledger.head.governance);
    const result = await verifyLines(lines, { key });
    expect(result.failures).toEqual([]);
    const parsed = lines.map((line) => JSON.parse(line));
    verifyIndependently(parsed, key);
    const records = parsed.slice(1).map(({ record }) => record);
    return { result, lines, records, chains: [...new Set(records.map(({ chain }) => chain))].sort() };
  }
  const csv = async (person, request) =>
    tableOf(
      `${(await collect((await exportCsv(world.as(person), { table: "steps", ...request, person })).lines)).join("\n")}\n`,
    );

  test("has unmasked content only for an authority with a reason, or for the operator", async () => {
    const { size } = world.ledger.head.tree;
    await expect(bundle("ivo", { content: true, reason: "Audit." })).rejects.toMatchObject({ code: "forbidden" });
    await expect(bundle("ada", { content: true, reason: " " })).rejects.toThrow("needs a reason");
    expect(world.ledger.head.tree.size).toBe(size);
    expect(textsIn((await bundle("ivo")).lines)).toEqual([]);
    const reason = `Case 12, sk-${"a".repeat(24)}`;
    expect(textsIn((await bundle("ada", { content: true, reason })).lines)).toContain("after-comment");
    expect((await pastExports(world.ledger)).rows[0]).toMatchObject({
      person: "ada",
      reason: "Case 12, [masked:api-key]",
    });
    expect(textsIn((await bundle(undefined, { content: true })).lines)).toContain("before-goal");
  });

  test("of a period or a trajectory has the content of nothing else", async () => {
    const kinds = ["comment", "content", "goal", "joint-note", "pay-goal", "title", "web-note"];
    const ofPeriod = await bundle(undefined, { asked: ASKED, content: true });
    expect(textsIn(ofPeriod.lines)).toEqual(kinds.map((kind) => `during-${kind}`));
    const reader = await bundle(undefined, { asked: { trajectory: "reader" }, content: true });
    expect([reader.chains, textsIn(reader.lines)]).toEqual([["#governance", "pay-during", "reader"], []]);
    const erasable = await bundle(undefined, { asked: { trajectory: "pay-after" }, content: true });
    expect(erasable.lines.join().match(/pay-title/g)).toHaveLength(1);
  });

  test("for somebody with a period stops where that does, and says so", async () => {
    const { result, records, chains } = await bundle("quin");
    expect(result.asked).toEqual({ ...ASKED, before: PERIOD.to });
    expect(result.notProved.join()).toContain(`from ${PERIOD.to} on`);
    expect(chains).toEqual(["#governance", "#oversight", "long", "mixed", "pay-during", "reader", "web-during"]);
    const later = (all) => [...new Set(all.filter(({ time }) => time >= PERIOD.to).map(({ chain }) => chain))];
    expect(later(records)).toEqual(["#governance"]);
    expect(later((await bundle("quin", { asked: { trajectory: "long" } })).records)).toEqual(["#governance"]);
    await expect(bundle("quin", { asked: { from: PERIOD.to } })).rejects.toThrow("outside your period");
    await expect(bundle("quin", { asked: { trajectory: "web-after" } })).rejects.toMatchObject({ code: "not_found" });

    expect(textsIn(await csv("quin", { content: true, asked: { trajectory: "long" } }))).toEqual(["during-content"]);
    expect(textsIn(await csv("quin", { table: "dispositions" }))).toEqual(["during-joint-note", "during-web-note"]);
    const report = await makeReport(world.as("quin"));
    expect([report.verification.ok, report.trajectories, textsIn(report)]).toEqual([true, 5, ["during-title"]]);
    expect(new Set((await pastExports(world.as("quin"))).rows.map(({ person }) => person))).toEqual(new Set(["quin"]));
  });

  test("for somebody with teams holds no other team's step, and says what it leaves out", async () => {
    const { result, chains } = await bundle("tess");
    expect(chains).toEqual(["#governance", "long", "web-after", "web-before", "web-during"]);
    expect([result.asked, result.notProved.join()]).toEqual([
      { teams: ["web"] },
      expect.stringContaining("is left out"),
    ]);
    expect((await bundle("tess", { asked: ASKED })).chains).toEqual(["#governance", "long", "web-during"]);
    const refusal = (trajectory) => bundle("tess", { asked: { trajectory } }).catch(({ code }) => code);
    expect([await refusal("mixed"), await refusal("reader"), await refusal("pay-during")]).toEqual([
      "forbidden",
      "forbidden",
      "not_found",
    ]);

    const [steps, settled] = [await csv("tess", { content: true }), await csv("tess", { table: "dispositions" })];
    expect(steps.map(({ trajectory }) => trajectory)).toEqual(expect.arrayContaining(["mixed", "reader"]));
    expect(textsIn(settled)).toEqual(["after-web-note", "before-web-note", "during-web-note"]);
    const report = await makeReport(world.as("tess"));
    expect([report.verification, report.verdicts.block.enforced]).toEqual([{ ok: true }, 6]);
    const all = [steps, settled, report, await pastExports(world.as("tess"))];
    expect(JSON.stringify(all)).not.toMatch(/pay-|joint-note|Case 12/);
  });

  test("breaks off when its auditor's end date comes", async () => {
    const { ledger, clock } = world;
    const { lines } = await exportBundle(world.as("quin"), { person: "quin" });
    const download = whileAllowed(lines, ledger, viewerIn(ledger.head.governance.policy, "quin", ledger.now));
    expect((await download.next()).value).toContain("checkpoint");
    clock.now = Date.parse(END);
    await expect(download.next()).rejects.toMatchObject({ code: "forbidden" });
  });
});
