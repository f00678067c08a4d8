import { expect, it } from "vitest";
import { LIMITS } from "../../lib/core/records/schemas/parts.ts";
import { credentialOf, POLICY } from "../support/ledger.ts";
import { amendment, chamber, KEYS } from "./chamber.ts";

const agent = (id, rest = {}) => ({ agents: { [id]: { role: "lead", ...rest } } });
const person = (id) => ({ people: { [id]: { access: "viewer" } } });
const [tokens, keys] = [[credentialOf("new").token], [KEYS.spare.publicKey]];

function statusAfter(open, ratified, house = chamber()) {
  const id = house.propose({ person: "noor" }, amendment(open));
  house.vote(id, "ada");
  house.ratify(amendment(ratified));
  if (house.status(id) === "open") house.vote(id, "ben");
  return house.status(id);
}

it.each([
  ["two agents", agent("a"), agent("b")],
  ["an agent and a person", agent("a"), person("a")],
  ["several of each", { ...agent("a", { tokens }), ...person("p") }, { ...agent("b", { keys }), ...person("q") }],
])("keeps the votes where %s are added, and in version 1 does not", (_, open, ratified) => {
  const house = chamber();
  expect(statusAfter(open, ratified, house)).toBe("ratified");
  expect(house.governance.policy).toMatchObject(open);
  expect(house.governance.policy).toMatchObject(ratified);
  expect(statusAfter(open, ratified, chamber(POLICY, 1))).toBe("superseded");
});

it.each([
  ["the same id", agent("a"), agent("a", { opensTasks: true })],
  ["the same token", agent("a", { tokens }), agent("b", { tokens })],
  ["the same key", agent("a", { keys }), agent("b", { keys })],
  ["a change to an agent", agent("a"), { agents: { worker: { opensTasks: true } } }],
  ["a return", agent("a"), { agents: { worker: {} } }],
  ["a removal", agent("a"), { people: { vera: null } }],
  ["a removal of nobody", agent("a"), { people: { nobody: null } }],
  ["another section", agent("a"), { ...agent("b"), name: "x" }],
  ["an authority", agent("a"), { authorities: { dee: { keys } } }],
  ["nothing", agent("a"), { agents: {} }],
])("supersedes either way round where they meet on %s", (_, one, other) => {
  expect([statusAfter(one, other), statusAfter(other, one)]).toEqual(["superseded", "superseded"]);
});

it("supersedes an addition for which there is no room left", () => {
  const crowd = Array.from({ length: LIMITS.table - 4 }, (_, at) => [`p${at}`, { access: "viewer" }]);
  const house = chamber({ ...POLICY, people: { ...POLICY.people, ...Object.fromEntries(crowd) } });
  expect(statusAfter(person("a"), person("b"), house)).toBe("superseded");
}, 60_000);
