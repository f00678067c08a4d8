import { expect, it } from "vitest";
import { timeOf } from "../../components/lists/filters.ts";
import { countSentence } from "../../components/lists/words.ts";
import { inStableOrder } from "../../components/review/words.ts";
import { reviewSubjectOf } from "../../lib/ledger/projections/review-subject.ts";
import { stepQuerySchema } from "../../lib/services/review/parse-filters.ts";
import { axisOf, fittingRange, RANGES } from "../../lib/services/review/bucket-counts.ts";

const [NOW, DAY] = [Date.UTC(2026, 5, 3, 13, 30), 86_400_000];

it.each(RANGES)("ends the axis of %s in the bucket that holds the present", (range) => {
  const { from, width, count } = axisOf(range, { founded: NOW - 900 * DAY, now: NOW });
  expect(Math.floor((NOW - from) / width)).toBe(count - 1);
  expect(count).toBeLessThanOrEqual(62);
  expect(from <= NOW - 900 * DAY).toBe(range === "all");
});

it.each([
  [0.1, 0, "24h"],
  [3, 0, "7d"],
  [90, 2, "30d"],
  [90, 45, "all"],
])("opens a ledger %d days old, and quiet for %d, on %s", (age, quiet, range) => {
  expect(fittingRange({ founded: NOW - age * DAY, now: NOW }, NOW - quiet * DAY)).toBe(range);
});

it.each(["2026-06-03", "2026-06-03T09:00:00+05:30", String(NOW)])("reads the time %s as the server does", (text) => {
  const read = stepQuerySchema.parse({ from: text, to: text });
  expect(read).toEqual({ from: timeOf(text, "from"), to: timeOf(text, "to") });
  expect(read.to - read.from).toBe(text === "2026-06-03" ? DAY : 0);
});

it.each([
  ["tests/unit/a.ts", "tests/"],
  ["/etc/ssh/config", "/etc/"],
  ["~/.ssh/id", "~/.ssh/"],
  ["../../other/a", "../../other/"],
  ["report-17.csv", "*.csv"],
  [".env", ".env"],
  ["Makefile", "Makefile"],
])("groups a write to %s under %s", (entry, place) => {
  const findings = [{ check: "scope", code: "outside_scope", verdict: "block", verb: "write", entry }];
  const step = { kind: "step", agent: "a", verdict: "block", enforced: true, findings, effect: { type: "file.write" } };
  expect(reviewSubjectOf(step).target).toBe(`write ${place}`);
});

it("keeps groups where the reviewer saw them, and puts a new one at the end of its kind", () => {
  const groups = ["realised new", "block larger", "block new", "block first"].map((id) => ({
    id,
    kind: id.split(" ")[0],
  }));
  const order = inStableOrder(groups, ["block first", "block larger"]).map(({ id }) => id);
  expect(order).toEqual(["realised new", "block first", "block larger", "block new"]);
});

it("says how many a filter hides, unless it could not count them all", () => {
  const noun = { one: "step", many: "steps" };
  expect(countSentence({ count: 1, total: 3001 }, noun)).toBe("1 step · 3,000 hidden by the filters");
  expect(countSentence({ count: 9, total: 90, isCapped: true }, noun)).toBe("At least 9 steps, of 90");
});
