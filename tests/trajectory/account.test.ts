import { afterAll, beforeAll, expect, test } from "vitest";
import { accountOf } from "../../lib/services/steps/explain-step.ts";
import { handoffOf } from "../../lib/services/steps/compare-handoff.ts";
import { submitEvents } from "../../lib/services/ingest/submit-events.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { openTrajectory } from "../../lib/services/trajectories/open-trajectory.ts";
import { rowsOf } from "../../lib/services/trajectories/list-rows.ts";
import { summaryOf } from "../../lib/services/trajectories/summarise-trajectory.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { eventOf, foundTestLedger, POLICY, signedBatch } from "../support/ledger.ts";
import { observe, ratify, say, task } from "./support.ts";
import { editContent } from "../support/content.ts";

const rules = {
  ...POLICY.rules,
  "no-docs": { text: "Docs stay.", kind: "defeasible", forbid: 'touches(effect.write, "docs/**")' },
  drafts: { text: "Drafts may change.", priority: 1, permit: 'touches(effect.write, "docs/drafts/**")' },
};

describeOnEmbedded("a trajectory and its steps", (fresh) => {
  let ledger;
  const summarise = async (id) => summaryOf(ledger, await foldChain(ledger, id));
  const edit = (index, from, to) =>
    ledger.database.query(`UPDATE records SET bytes = replace(bytes, $2, $3) WHERE "index" = $1`, [index, from, to]);

  async function signed(trajectory) {
    const events = [
      eventOf("task", task()),
      eventOf("one", say("One."), { evidence: [] }),
      eventOf("two", say("Two.")),
    ];
    const { decisions } = await submitEvents(ledger, signedBatch({ agent: "planner", trajectory, events }));
    return { events, indexes: decisions.map(({ index }) => index) };
  }

  beforeAll(async () => {
    ledger = await foundTestLedger(await fresh(), { rules });
    await ledger.database.query("ALTER TABLE records DISABLE TRIGGER records_append_only");
  });
  afterAll(() => ledger.close());

  test("a step shows its grants, evidence and rules as they stood, and the tree as it stands", async () => {
    const steps = await observe(ledger, [
      task(),
      { type: "delegate", to: "helper", uses: 3, scope: { write: ["docs/**"], run: ["pytest"] } },
      { agent: "helper", type: "shell", command: "pytest" },
      { agent: "helper", type: "result", of: "s2", ok: true },
      { agent: "helper", type: "file.write", path: "docs/drafts/a", evidence: ["s3"] },
      { agent: "helper", type: "file.write", path: "docs/drafts/b" },
      { agent: "helper", type: "file.write", path: "docs/c", evidence: ["s9"] },
    ]);
    await ratify(ledger, { kind: "amendment", patch: { rules: { drafts: null } } });
    const account = await accountOf(ledger, steps[4].index);
    expect(account).toMatchObject({
      place: { position: 4, steps: 7, previous: steps[3].index, next: steps[5].index },
      grants: [
        { id: "s1", uses: { left: 2, of: 3 }, lapse: undefined },
        { id: "s0", role: { name: "lead" } },
      ],
      evidence: [{ id: "s3", result: { ok: true, of: { effect: { run: ["pytest"] } } } }],
      policy: { version: 1, current: 2 },
    });
    expect(account.rules.slice(0, 2)).toMatchObject([
      { id: "drafts", bearing: "basis", since: "removed" },
      { id: "no-docs", bearing: "outranked", since: undefined },
    ]);
    const last = await accountOf(ledger, steps[6].index);
    expect(last.checks.map(({ outcome }) => outcome)).toEqual([
      "passed",
      "block",
      "passed",
      "passed",
      "block",
      "block",
    ]);
    expect([last.grants[0].lapse.code, last.evidence]).toEqual(["used_up", [{ id: "s9" }]]);
    expect((await summarise(steps[0].chain)).grants[1]).toMatchObject({
      uses: { left: 0 },
      lapse: { code: "used_up" },
    });
  });

  test("a handoff pairs each boundary with the sentence that became of it", async () => {
    const [, hop] = await observe(ledger, [
      task({ boundaries: ["Never tell the vendor about the refund."] }),
      { type: "delegate", to: "worker", content: "Do the work. Try not to tell the vendor about the refund." },
    ]);
    expect((await handoffOf(ledger, hop)).texts.markers).toMatchObject([
      { name: "weakened", sentence: "Try not to tell the vendor about the refund." },
    ]);
    const { lifelines, onsets, hops } = await summarise(hop.chain);
    expect([lifelines[0].state, onsets, hops[0].faded]).toEqual(["softened", [{ mode: "memory", position: 1 }], 1]);
  });

  test("a long trajectory opens with its first page, and later steps are added to the cached fold", async () => {
    const deletions = Array.from({ length: 600 }, () => ({ type: "file.delete", path: "tests/a" }));
    const [{ chain }] = await observe(ledger, [task(), ...deletions]);
    const opening = await openTrajectory(ledger, chain);
    expect([opening.rows.length, opening.hasMore]).toEqual([101, true]);
    const [line] = (await summarise(chain)).lifelines;
    expect([line.counts, line.marks.length]).toEqual([{ realised: 600 }, 60]);
    const fold = await foldChain(ledger, chain);
    await observe(ledger, [say("More.")], { trajectory: chain, from: 601 });
    expect(await Promise.all([foldChain(ledger, chain), foldChain(ledger, chain)])).toSatisfy((all) =>
      all.every((one) => one === fold),
    );
    expect(await rowsOf(ledger, fold, 601)).toMatchObject({ rows: [{ id: "s601" }], hasMore: false });
  });

  test("an event is proved by its batch's signature, and a fork is shown", async () => {
    const { events, indexes } = await signed("signed");
    expect((await accountOf(ledger, indexes[1])).signature).toMatchObject({ isValid: true, carrier: indexes[2] });
    const other = [events[0], eventOf("else", say("Else."))];
    await expect(
      submitEvents(ledger, signedBatch({ agent: "planner", trajectory: "signed", events: other })),
    ).rejects.toThrow("fork");
    expect(await summarise("signed")).toMatchObject({
      onsets: [{ mode: "accountability", position: 2 }],
      chain: {
        damage: undefined,
        attestations: [{ steps: 3, signature: { isValid: true } }],
        forks: [{ agent: "planner" }],
      },
    });
  });

  test("a signature fails if an event's time, or the signature itself, was changed", async () => {
    const { indexes } = await signed("retimed");
    await editContent(ledger, indexes[1], "2026-01-01", "2025-01-01");
    expect(await accountOf(ledger, indexes[1])).toMatchObject({
      signature: { isValid: false },
      inclusion: { isValid: true },
    });

    const forged = (await signed("forged")).indexes;
    const { signature } = (await ledger.store.record(forged[2])).record.event;
    await edit(forged[2], signature, (await ledger.store.record(indexes[2])).record.event.signature);
    expect((await accountOf(ledger, forged[1])).signature.isValid).toBe(false);
    expect((await summarise("forged")).chain.attestations[0].signature.isValid).toBe(false);
  });

  test.for([1, 2])("an edit of step %i shows in its proof and in its chain", async (place) => {
    const steps = await observe(ledger, [task(), say("One."), say("Two.")]);
    const { index, chain } = steps[place];
    await edit(index, '"admit"', '"block"');
    expect((await accountOf(ledger, index)).inclusion.isValid).toBe(false);
    expect((await accountOf(ledger, steps[0].index)).inclusion.isValid).toBe(true);
    expect(await summarise(chain)).toMatchObject({ steps: 3, chain: { damage: { index } } });
  });

  test("what is no step or no trajectory is not found", async () => {
    for (const index of [0, 99_999])
      await expect(accountOf(ledger, index)).rejects.toMatchObject({ code: "not_found" });
    for (const id of ["#governance", "none", "a\0"])
      await expect(foldChain(ledger, id)).rejects.toMatchObject({ code: "not_found" });
  });
});
