import { describe, expect, it } from "vitest";
import { signCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { ZERO_HASH } from "../../lib/core/crypto/hash.ts";
import { verifierKey } from "../../lib/core/crypto/verifier-key.ts";
import { OF_A_PARTIAL_BUNDLE, WITH_THE_GATE_KEY, WITHOUT_THE_KEY } from "./alteration-table.ts";
import { EARLIER, GATES, goldenLines, goldenRecords, goldenText, named, ORIGIN } from "./forge.ts";
import { signedAnew, stepAt, SUCCESSION, verify } from "./forge.ts";

describe.each([
  ["without the gate's key", WITHOUT_THE_KEY],
  ["signed anew with the gate's own key", WITH_THE_GATE_KEY],
  ["of a partial bundle", OF_A_PARTIAL_BUNDLE],
])("an alteration %s", (_, table) => {
  it.each(table)("is caught: %s", async (_name, make, expected) => {
    const result = await verify(make());
    expect(named(result)).toEqual(expected);
    expect(result.ok).toBe(false);
  });
});

describe("a whole bundle", () => {
  it("passes when it is only signed anew, so the table's failures come from its alterations", async () => {
    expect(named(await verify(signedAnew(goldenRecords())))).toEqual([]);
  });

  it("needs nothing but a checkpoint and records, in any order of keys", async () => {
    const reversed = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    const [{ checkpoint }, ...lines] = goldenLines();
    const bare = [{ holdfast: 1, checkpoint }, ...lines.map(({ record }) => ({ record }))];
    expect(await verify(bare.map((line) => JSON.stringify(line, reversed)))).toMatchObject({ ok: true });
  });

  it("lists failures that have nothing to do with each other", async () => {
    const records = goldenRecords();
    const [first, second] = [stepAt("fix", "rm"), stepAt("recall", "late")];
    for (const index of [first, second]) records[index].failed = [];
    expect(named(await verify(signedAnew(records)))).toEqual([`decision ${first}`, `decision ${second}`]);
  });

  it("is not a partial one with its selection taken off", async () => {
    const lines = goldenLines("trajectory.jsonl");
    delete lines[0].selection;
    expect((await verify(lines)).failures[0].code).toBe("missing");
  });
});

describe("the gate's keys", () => {
  const before = () => signedAnew(goldenRecords().slice(0, SUCCESSION), { signers: [GATES[0]] });
  const successor = verifierKey(ORIGIN, GATES[1].publicKey);

  it("follows a succession from the first key, and still takes a bundle from before it", async () => {
    expect((await verify(signedAnew(goldenRecords(), { signers: [GATES[1]] }))).ok).toBe(true);
    expect((await verify(before())).ok).toBe(true);
  });

  it("refuses a history that stops short of the succession when the successor is pinned", async () => {
    expect((await verify(goldenLines(), { key: successor })).ok).toBe(true);
    expect(named(await verify(before(), { key: successor }))).toEqual(["key"]);
  });

  it("says when the key is another ledger's", async () => {
    const key = verifierKey(`holdfast/${ZERO_HASH}`, GATES[0].publicKey);
    expect(named(await verify(goldenLines(), { key }))).toEqual(["key"]);
  });
});

describe("an earlier checkpoint", () => {
  const size = Number(EARLIER.split("\n")[1]);

  it.each(["whole.jsonl", "trajectory.jsonl"])("is extended by %s, and may be given as a bundle", async (file) => {
    expect(await verify(goldenLines(file), { since: EARLIER })).toMatchObject({ ok: true, since: size });
    expect((await verify(goldenLines(file), { since: goldenText("trajectory.jsonl") })).ok).toBe(true);
  });

  it("shows a rollback and a rewritten history, which pass without it", async () => {
    const rewritten = goldenRecords();
    rewritten[stepAt("fix", "rm")].id = "other";
    for (const lines of [signedAnew(goldenRecords().slice(0, size - 1)), signedAnew(rewritten)]) {
      expect((await verify(lines)).ok).toBe(true);
      expect(named(await verify(lines, { since: EARLIER }))).toEqual(["rollback"]);
    }
  });

  it("must be this ledger's, and signed by the key of its time", async () => {
    const foreign = signCheckpoint({ origin: "other", size, root: new Uint8Array(32) }, GATES);
    const [{ checkpoint: early }] = signedAnew(goldenRecords().slice(0, size), { signers: [GATES[1]] });
    for (const since of [foreign, early]) expect(named(await verify(goldenLines(), { since }))).toEqual(["since"]);
  });

  it("fails a partial bundle that cannot show it, and says what to ask for", async () => {
    const [{ checkpoint: since }] = signedAnew(goldenRecords().slice(0, stepAt("signed", "done") | 1));
    const { failures } = await verify(goldenLines("trajectory.jsonl"), { since });
    expect(failures).toEqual([{ code: "since", message: expect.stringContaining("export with --since") }]);
  });
});
