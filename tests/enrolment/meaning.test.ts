import { expect, test } from "vitest";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { POLICY } from "../support/ledger.ts";
import { FLEET } from "./support.ts";

const before = { ...POLICY, ...FLEET, roles: { ...FLEET.roles, idle: { scope: {} } } };
const entry = (role, change) => ({ enrolment: { [role]: change } });

test.each([
  [entry("idle", { who: ["dana", "eli"] }), [["widens", "dana and eli can enrol up to 5 agents of the role idle"]]],
  [entry("reader", null), [["narrows", "all that were enrolled end for good"]]],
  [
    entry("reader", { who: ["eli"] }),
    [
      ["widens", "eli can now enrol"],
      ["narrows", "dana can no longer enrol agents of the role reader, and any that they enrolled end"],
    ],
  ],
  [
    entry("reader", { who: "everyone" }),
    [
      ["widens", "ada, ben, cy, eli, ivo, noor and vera can now enrol"],
      ["widens", "Whoever is added to the policy later"],
    ],
  ],
  [entry("reader", { lifetime: "12h" }), [["narrows", "lasts 12 hours instead of 3 days"]]],
  [entry("reader", { lifetime: null }), [["widens", "lasts 30 days instead of 3 days, from its next renewal"]]],
  [entry("reader", { lifetime: "72h", most: 5 }), []],
  [entry("lead", { most: 1 }), [["narrows", "1 enrolled agent of the role lead instead of 2"]]],
  [{ people: { zoe: { access: "auditor" } } }, [["widens", "zoe can now enrol agents of the role lead"]]],
  [{ people: { eli: null } }, [["narrows", "eli can no longer enrol agents of the role lead"]]],
])("says what %j does to enrolment", (patch, expected) => {
  const { changes } = describeChange(before, applyMergePatch(before, patch));
  const said = changes.filter(({ path }) => path[0] === "enrolment");
  expect(said.map(({ direction, sentence }) => [direction, sentence])).toEqual(
    expected.map(([direction, words]) => [direction, expect.stringContaining(words)]),
  );
});
