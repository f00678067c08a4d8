import { afterAll, beforeAll, expect, it } from "vitest";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { pseudonymOf, trajectoriesOfSubject } from "../../lib/services/subjects/find-subject.ts";
import { openWriter, replicaOf } from "../ledger/writers.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { ballotOf, eventOf, signedBatch, startTestServer } from "../support/ledger.ts";
import { collect, expectVerified, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

describeOnEachDatabase("a subject", (fresh, kind) => {
  let server, ledger;
  beforeAll(async () => ({ ledger } = server = await startTestServer(await fresh())));
  afterAll(() => server.close());
  const open = async (subject) => (await server.openTask({ subject })).trajectory;
  const trajectoriesOf = async (subject) =>
    trajectoriesOfSubject(ledger.store, await pseudonymOf(ledger, subject), (await ledger.currentHead()).tree.size);
  const records = async (query) => (await ledger.store.rows(query)).map(({ bytes }) => JSON.parse(bytes));

  it("has one pseudonym, however its tasks race and spell it", async () => {
    const spellings = ["Zoë@Example.com", " zoe\u0308@example.com\n", "\ufeffzoë@example.com", "ZOË@EXAMPLE.COM"];
    const theirs = await Promise.all([...spellings, ...spellings].map(open));
    const events = [eventOf("e1", { type: "task", goal: "Observed.", subject: spellings[0] })];
    await server.call("/api/v1/events", signedBatch({ agent: "planner", trajectory: "signed", events }));
    expect((await trajectoriesOf("zoë@example.com")).sort()).toEqual([...theirs, "signed"].sort());
    const [number, digits, upper] = [await open(4711), await open("4711"), await open("003aB"), await open("003Ab")];
    expect(await trajectoriesOf(4711)).toEqual([number, digits]);
    expect(await trajectoriesOf("003aB")).toEqual([upper]);
  });

  it.each(["", "  ", "--", "x".repeat(321), 1.5, null, {}])("cannot be %j", async (subject) => {
    await expect(open(subject)).rejects.toMatchObject({ status: 400, message: expect.stringContaining("subject") });
  });

  it("is the only one in its trajectory", async () => {
    for (const first of [{ subject: "first-person" }, {}]) {
      const { act } = await server.openTask(first);
      await expect(act({ type: "task", goal: "More.", subject: "second-person" })).rejects.toThrow("did not begin");
    }
    expect(await pseudonymOf(ledger, "second-person")).toBeUndefined();
  });

  it("is erased whole by one motion, with what opens until the deciding vote, and then starts afresh", async () => {
    const [subject, other] = ["cust-90210", await open("cust-90211")];
    const before = [await open(subject), await open(subject)];
    const pseudonym = await pseudonymOf(ledger, subject);
    const words = { title: `Erase ${subject}`, reason: "CUST-90210 asked." };
    const { body: motion } = await server.propose({ kind: "erasure", subject, ...words });
    expect(motion.body).toEqual({ kind: "erasure", subject: pseudonym });
    await server.vote("ben", motion);
    const later = await open(subject);
    const racing = Array.from({ length: 12 }, (_, turn) => new Promise((go) => setTimeout(go, turn * 2)));
    const [vote, ...raced] = await Promise.all([
      server.vote("cy", motion),
      ...racing.map((turn) => turn.then(() => open(subject))),
    ]);
    expect(vote.body.status).toBe("ratified");
    const afresh = await open(subject);

    const erased = [...ledger.head.governance.revocations.erased];
    const left = await trajectoriesOf(subject);
    expect(erased).toEqual(expect.arrayContaining([...before, later]));
    expect([...erased, ...left].sort()).toEqual([...before, later, ...raced, afresh].sort());
    expect(await pseudonymOf(ledger, subject)).not.toBe(pseudonym);
    expect(await ledger.database.query("SELECT FROM subjects WHERE pseudonym = $1", [pseudonym])).toEqual([]);

    await server.ratify({ kind: "erasure", subject });
    const all = await collect((await readBundle(ledger, { content: true })).lines);
    expect(all.join().toLowerCase()).not.toContain(subject);
    const key = verifierKeyOf(ledger.head.governance);
    await expectVerified(ledger);
    expect(verifyIndependently(all.map(JSON.parse), key)).toBe(all.length - 1);
    for (const trajectory of [later, other]) {
      const part = await collect((await readBundle(ledger, { asked: { trajectory } })).lines);
      expect((await verifyLines(part, { key })).failures).toEqual([]);
      expect(verifyIndependently(part.map(JSON.parse), key)).toBe(part.length - 1);
    }
  });

  it("cannot be probed for by an agent unrecorded", async () => {
    const { status, body } = await server.propose({ kind: "erasure", subject: "nobody-here", title: "nobody-here?" });
    expect([status, body.error.message]).toEqual([400, expect.stringContaining("No trajectory has this subject")]);
    const lookup = (await records({ chain: "#oversight" })).at(-1);
    expect(lookup).toMatchObject({ kind: "lookup", agent: "planner" });
    const { text } = (await ledger.store.payloads([lookup.index])).get(lookup.index);
    expect(text).toBe("To propose erasure: [masked:subject]?");
    for (const named of [{}, { subject: "a-person", trajectory: "signed" }]) {
      expect((await server.propose({ kind: "erasure", ...named })).body.error.message).toContain("either a trajectory");
    }
  });

  it("is forgotten with its last trajectory", async () => {
    await server.ratify({ kind: "erasure", trajectory: await open("only-once") });
    expect(await pseudonymOf(ledger, "only-once")).toBeUndefined();
  });

  it.runIf(kind === "postgres")("has one pseudonym across replicas, whose tasks its erasure all takes", async () => {
    const writers = await Promise.all([1, 2].map(() => openWriter(replicaOf(server.location))));
    const [one, two] = writers;
    await Promise.all([0, 1, 2, 3].map((n) => writers[n % 2].open(`shared-${n}`, { subject: "two-gates" })));
    expect(await trajectoriesOf("two-gates")).toHaveLength(4);
    const motion = await one.propose({ kind: "erasure", subject: "two-gates" });
    await castVote(one.ledger, motion.id, ballotOf("ben", motion));
    one.onNextCommit(async (commit) => (await two.open("shared-last", { subject: "two-gates" }), commit()));
    await castVote(one.ledger, motion.id, ballotOf("cy", motion));
    expect((await records({ kinds: ["vote"] })).at(-1).erases).toContain("shared-last");
    expect(await pseudonymOf(ledger, "two-gates")).toBeUndefined();
    await expectVerified(ledger);
  });
});
