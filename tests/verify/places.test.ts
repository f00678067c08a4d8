import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ZERO_HASH } from "../../lib/core/crypto/hash.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { EARLIER, goldenLines, goldenRecords, named, signedAnew, textOf, verify } from "./forge.ts";
import { loadGolden } from "./golden/load.ts";

/** An edit that breaks no rule, so that only a hash shows it. */
function retimed(lines, index) {
  const edited = structuredClone(lines);
  const { record } = edited[index + 1];
  record.time = new Date(Date.parse(record.time) + 1).toISOString();
  return edited;
}

describeOnEmbedded("an edit to a chain's last record", (fresh) => {
  let ledger;
  const lines = [];
  beforeAll(async () => {
    ledger = await loadGolden(await fresh());
    for await (const line of (await readBundle(ledger)).lines) lines.push(JSON.parse(line));
  });
  afterAll(() => ledger.close());

  it("is named, in every chain", async () => {
    const lasts = lines.filter(({ last }) => last).map(({ record }) => record);
    expect(lasts.length).toBe(new Set(goldenRecords().map(({ chain }) => chain)).size);
    for (const { index } of lasts) {
      const { ok, failures } = await verify(retimed(lines, index));
      expect([ok, failures.some((failure) => failure.index === index)], `record ${index}`).toEqual([false, true]);
    }
  });

  it("is named when the bundle is cut as well", async () => {
    const { index } = lines.find(({ last }) => last).record;
    expect(named(await verify(retimed(lines, index).slice(0, -1)))).toContain(`chain ${index}`);
  });

  it("still fails, and is still found, when the hash beside it is taken off", async () => {
    const index = lines.length - 2;
    const edited = retimed(lines, index);
    delete edited.at(-1).root;
    expect(named(await verify(edited))).toEqual([`tree ${index}`]);
  });

  it("is not claimed of a record that the checkpoint vouches for", async () => {
    expect(named(await verify(lines.with(-1, { ...lines.at(-1), root: ZERO_HASH })))).toEqual([]);
  });

  it("is narrowed to the last records in a bundle without those hashes", async () => {
    const lasts = new Map(goldenRecords().map(({ chain, index }) => [chain, index]));
    // A later step names the governance chain's root.
    lasts.delete("#governance");
    const indexes = [...lasts.values()].sort((a, b) => a - b);
    const edited = retimed(goldenLines(), indexes.at(-1));
    const size = Number(EARLIER.split("\n")[1]);
    for (const [trust, suspects] of [
      [{}, indexes],
      [{ since: EARLIER }, indexes.filter((index) => index >= size)],
    ]) {
      const message = expect.stringContaining(`records ${suspects.join(", ")}.`);
      expect((await verify(edited, trust)).failures).toEqual([{ code: "tree", message }]);
    }
  });

  it("is not guessed at when every hash was rewritten", async () => {
    const [{ checkpoint }] = signedAnew(goldenRecords().map((one, at) => (at === 64 ? { ...one, format: "x" } : one)));
    expect((await verify(lines.with(0, { ...lines[0], checkpoint }))).failures).toEqual([
      { code: "tree", message: expect.stringContaining("cannot show where") },
    ]);
  });
});

describe("a damaged file says where", () => {
  const whole = textOf(goldenLines());
  const partial = textOf(goldenLines("trajectory.jsonl"));
  const half = (line) => line.slice(0, 90);
  const third = JSON.parse(partial[3]).record.index;

  it.each([
    ["a garbled line", whole.with(11, "{oops"), ["malformed", 10, 12], "Line 12, where record 10 should be,"],
    ["blank lines before it", ["", "", ...whole.with(11, "{oops")], ["malformed", 10, 14], "Line 14, where record 10"],
    [
      "a line broken in two",
      whole.toSpliced(11, 1, half(whole[11]), whole[11].slice(90)),
      ["malformed", 10, 12],
      "Lines 12 to 13, where record 10 should be,",
    ],
    [
      "two lines joined",
      whole.toSpliced(11, 2, whole[11] + whole[12]),
      ["malformed", 10, 12],
      "Line 12, where records 10 to 11 should be,",
    ],
    ["an added line", whole.toSpliced(11, 0, "page 2"), ["malformed", 10, 12], "Line 12, after record 9,"],
    ["a last line with no record", whole.with(-1, "{}"), ["malformed", 64, 66], "Line 66, where record 64 should be,"],
    ["a cut between lines", whole.slice(0, 11), ["cut", 10, 11], "after line 11. Records 10 to 64 are missing."],
    ["a cut in a line", [...whole.slice(0, 11), half(whole[11])], ["cut", 10, 12], "in line 12: that line is not"],
    ["a cut in the first line", [half(whole[0])], ["cut", undefined, 1], "The first line is cut short"],
    [
      "a cut in a partial bundle",
      [...partial.slice(0, 4), half(partial[4])],
      ["cut", JSON.parse(partial.at(-1)).record.index, 5],
      `Its last whole record is ${third},`,
    ],
  ])("%s", async (_, lines, place, words) => {
    const { failures } = await verify(lines);
    expect(failures.map(({ code, index, line }) => [code, index, line])).toEqual([place]);
    expect(failures[0].message).toContain(words);
  });

  it("a garbled line in a partial bundle", async () => {
    const [{ message }] = (await verify(partial.with(4, "{oops"))).failures;
    expect(message).toContain(`Line 5, after record ${third}, cannot be read.`);
  });
});
