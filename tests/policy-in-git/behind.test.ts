import { describe, expect, test } from "vitest";
import { describeUndone } from "../../lib/authoring/describe-undone.ts";
import { editsBetween, mergePolicies, policyDigest, withEdits } from "../../lib/authoring/edits.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { findUndone } from "../../lib/services/policy/find-undone.ts";
import { amendment, chamber } from "../governance/chamber.ts";
import { credentialOf, POLICY } from "../support/ledger.ts";

const person = (id) => ({ people: { [id]: { access: "viewer" } } });
const gone = (id) => ({ people: { [id]: null } });
const writes = (...more) => ({ roles: { lead: { scope: { write: ["**", ...more] } } } });
const rule = (text) => ({ rules: { quiet: { text, forbid: '"log" in effect.tell' } } });
const bot = (token) => ({ agents: { bot: { role: "lead", tokens: [credentialOf(token).token] } } });
const edited = (...patches) => patches.reduce((policy, patch) => applyMergePatch(policy, patch), POLICY);
const [ME, OTHER] = [{ agent: "worker" }, { person: "noor" }];
const [mine, theirs] = [ME, OTHER].map((proposer) => (patch) => [proposer, patch]);

function ledgerAfter(history) {
  const house = chamber();
  for (const [proposer, patch] of history) {
    const id = house.propose(proposer, amendment(patch));
    for (const voter of ["ada", "ben"]) house.vote(id, voter);
  }
  return house;
}
const compare = ({ governance }, copy, lineage) =>
  findUndone(governance, copy, { lineage, isOwn: (by) => by.agent === ME.agent });
const named = ({ undone }) => describeUndone(undone).map((line) => line.replace(/^.*?\) |\.$/g, ""));

describe.each([
  ["marked", { base: 1 }],
  ["unmarked", {}],
])("a copy of version 1 that is %s", (_, lineage) => {
  test.each([
    ["a person", [theirs(person("zed"))], [{ name: "x" }], ["added people.zed"]],
    ["a person whom its own proposer added elsewhere", [mine(person("zed"))], [person("yan")], ["added people.zed"]],
    ["a removal", [theirs(gone("vera"))], [{ name: "x" }], ["removed people.vera"]],
    ["an item", [mine(writes("docs/**"))], [writes("lib/**")], ['added "docs/**" to roles.lead.scope.write']],
    ["a value", [theirs({ name: "b" })], [person("yan")], ["changed name"]],
    ["a value that it changes otherwise", [theirs({ name: "b" })], [{ name: "c" }], ["changed name"]],
    [
      "the removal of its own addition",
      [mine(person("zed")), theirs(gone("zed"))],
      [person("zed")],
      ["removed people.zed"],
    ],
    ["one of two changes", [theirs(person("zed")), theirs(rule("No."))], [rule("No.")], ["added people.zed"]],
    ["half of a change", [mine({ ...person("zed"), ...rule("No.") })], [rule("No.")], ["added people.zed"]],
    ["its own later value", [mine({ name: "b" }), mine({ name: "c" })], [{ name: "b" }], ["changed name"]],
  ])("is behind if it lacks %s", async (_, history, edits, expected) => {
    const house = ledgerAfter(history);
    const found = await compare(house, edited(...edits), lineage);
    expect(named(found)).toEqual(expected);
    expect(named(await compare(house, found.caughtUp, lineage))).toEqual([]);
    expect(named(await compare(house, edited(...edits), { base: house.governance.version }))).toEqual([]);
  });

  test.each([
    ["adds something else", [mine(person("zed"))], [person("zed"), person("yan")]],
    ["changes the value again", [mine({ name: "b" })], [{ name: "c" }]],
    ["edits the new entry", [mine(rule("No."))], [rule("Never.")]],
    ["removes somebody from before", [mine(person("zed"))], [person("zed"), gone("vera")]],
    ["holds another's change, copied by hand", [theirs(person("zed"))], [person("zed"), { name: "x" }]],
  ])("is not behind if it then %s", async (_, history, edits) => {
    expect(named(await compare(ledgerAfter(history), edited(...edits), lineage))).toEqual([]);
  });

  test("is behind the addition that was ratified while its own was open", async () => {
    const house = chamber();
    const own = house.propose(ME, amendment(bot("a")));
    house.ratify(amendment(person("zed")));
    for (const voter of ["ada", "ben"]) house.vote(own, voter);
    expect(named(await compare(house, edited(bot("a")), lineage))).toEqual(["added people.zed"]);
  });

  test("takes back its own change if its comment or git shows that it had it", async () => {
    const house = ledgerAfter([mine(person("zed"))]);
    expect(named(await compare(house, POLICY, lineage))).toEqual(["added people.zed"]);
    for (const evidence of [{ proposed: ["m1"] }, { held: [policyDigest(edited(person("zed")))] }]) {
      expect(named(await compare(house, POLICY, { ...lineage, ...evidence }))).toEqual([]);
    }
  });
});

test("a marked copy conflicts where it adds another agent under a name that was taken", async () => {
  const { undone } = await compare(ledgerAfter([mine(bot("a"))]), edited(bot("b")), { base: 1 });
  expect(undone).toMatchObject([{ path: ["agents", "bot", "tokens"], conflicts: true }]);
});

test("an unmarked copy may remove what was added before its own last change", async () => {
  const house = ledgerAfter([theirs(person("zed")), mine(rule("No."))]);
  expect(named(await compare(house, edited(rule("No.")), {}))).toEqual([]);
});

test("catching up brings a whole entry, as later versions left it, and keeps the copy's edits", async () => {
  const history = [person("zed"), { people: { zed: { name: "Zed" } } }, writes("docs/**"), gone("ivo")];
  const found = await compare(ledgerAfter(history.map(theirs)), edited(writes("lib/**")), { base: 1 });
  expect(found.caughtUp).toEqual(edited(...history, writes("lib/**", "docs/**")));
  expect(found.undone.filter(({ conflicts }) => conflicts)).toEqual([]);
});

test("the edits between two policies turn one into the other", () => {
  const policies = [
    {},
    POLICY,
    edited(bot("a"), gone("ivo"), rule("No.")),
    edited({ rules: { migrations: { forbid: { write: ["m/**"] } } } }),
  ];
  for (const from of policies) {
    for (const to of policies) expect(editsBetween(withEdits(from, editsBetween(from, to)).policy, to)).toEqual([]);
  }
});

test("a merge keeps both sides' items and entries, and names what both changed", () => {
  const merged = (mine, theirs) => mergePolicies({ base: POLICY, mine: edited(...mine), theirs: edited(...theirs) });
  expect(merged([writes("a"), person("yan")], [writes("b"), gone("vera")])).toEqual({
    policy: edited(writes("b", "a"), person("yan"), gone("vera")),
    conflicts: [],
  });
  const renamed = { people: { vera: { name: "V" } } };
  expect(merged([{ name: "a" }, bot("a"), renamed], [{ name: "b" }, bot("b"), gone("vera")]).conflicts).toEqual([
    ["name"],
    ["people", "vera"],
    ["agents", "bot"],
  ]);
});
