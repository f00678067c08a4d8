import { expect, it } from "vitest";
import { isHoldfastError } from "../../lib/core/records/errors.ts";
import { verifyBundle } from "../../lib/core/verify/verify-bundle.ts";
import { goldenLines, goldenRecords, goldenText, KEY, signedAnew, textOf, verify } from "./forge.ts";

const seed = Number(process.env.SEED ?? 1);
let state = seed;
const below = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
const pick = (items) => items[below(items.length)];

function pathsIn(value, path = []) {
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return members.length === 0 ? [path] : members.flatMap(([name, member]) => pathsIn(member, [...path, name]));
}

function nearby(value) {
  if (typeof value === "number") return value + pick([1, -1, 7]);
  if (typeof value === "boolean") return !value;
  if (typeof value !== "string") return Array.isArray(value) ? ["scope"] : { other: 1 };
  const at = below(value.length);
  return value.slice(0, at) + (value[at] === "1" ? "2" : "1") + value.slice(at + 1);
}

function changed(original, path, change = nearby) {
  const copy = structuredClone(original);
  const holder = path.slice(0, -1).reduce((value, name) => value[name], copy);
  holder[path.at(-1)] = change(holder[path.at(-1)]);
  return copy;
}

it("fails when any one field of any record is changed", async () => {
  const records = goldenRecords();
  for (const record of records) {
    // The shortest sound ledger that holds it, where no later link gives the change away.
    let text;
    for (let size = record.index + 1; !text || !(await verify(text)).ok; size++) {
      expect(size).toBeLessThanOrEqual(records.length);
      text = textOf(signedAnew(records.slice(0, size)));
    }
    for (const path of pathsIn(record)) {
      const { ok } = await verify(text.with(record.index + 1, { record: changed(record, path) }));
      expect(ok, `SEED=${seed}: ${path.join(".")} of record ${record.index}`).toBe(false);
    }
  }
});

const DERIVED = {
  step: [
    "verdict",
    "failed",
    "findings",
    "waived",
    "rules",
    "drift",
    "basis",
    "under",
    "enforced",
    "version",
    "motion",
    "caller",
  ],
  motion: ["id", "body", "proposer", "version", "text", "digest"],
  vote: ["motion", "authority", "vote", "key", "signature", "outcome"],
  fork: ["agent", "caller", "from", "hashes", "head", "key", "signature"],
  redemption: ["step", "caller"],
  withdrawal: ["motion", "by"],
};

it("fails when a field that follows from the others is changed and signed anew", async () => {
  const records = goldenRecords();
  for (const record of records) {
    for (const path of pathsIn(record).filter(([name]) => DERIVED[record.kind]?.includes(name))) {
      const { failures } = await verify(signedAnew([...records.slice(0, record.index), changed(record, path)]));
      expect(
        failures.map(({ index }) => index),
        `SEED=${seed}: ${path.join(".")} of record ${record.index}`,
      ).toContain(record.index);
    }
  }
});

const ODD = [
  null,
  -1,
  0.5,
  2 ** 53 - 1,
  "",
  "__proto__",
  "#governance",
  "m1",
  [],
  [[]],
  {},
  { kind: "x" },
  true,
  undefined,
];

it("gives a result, and never a crash, whatever the gate's key signs", async () => {
  for (let round = 0; round < 200; round++) {
    const records = goldenRecords();
    const { index } = pick(records);
    const path = pick(pathsIn(records[index]));
    records[index] = changed(records[index], path.slice(0, 1 + below(path.length)), () => pick(ODD));
    const lines = signedAnew(JSON.parse(JSON.stringify(records)));
    await expect(verify(lines), `SEED=${seed}, round ${round}`).resolves.toMatchObject({ records: records.length });
  }
});

it.each(["whole.jsonl", "trajectory.jsonl"])(
  "passes damaged bytes of %s only if every record is intact",
  async (file) => {
    const original = Buffer.from(goldenText(file));
    const records = goldenLines(file).flatMap(({ record }) => record ?? []);
    for (let round = 0; round < 200; round++) {
      const at = below(pick([1500, original.length, original.length]));
      const from = below(original.length);
      const put = pick([
        Buffer.of(),
        Buffer.of(below(256)),
        Buffer.from(pick([...'\n"{}[],\\'])),
        original.subarray(from, from + below(900)),
      ]);
      const bytes = Buffer.concat([
        original.subarray(0, at),
        put,
        original.subarray(at + pick([0, 1, below(900), Infinity])),
      ]);
      const seen = [];
      const result = await verifyBundle([bytes], { key: KEY }, { onRecord: (record) => seen.push(record) }).catch(
        (error) => {
          expect(isHoldfastError(error, "invalid"), `SEED=${seed}, round ${round}: ${error.stack}`).toBe(true);
        },
      );
      if (result?.ok) expect(seen, `SEED=${seed}, round ${round}`).toEqual(records);
    }
  },
);
