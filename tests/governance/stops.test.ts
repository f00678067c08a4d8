import { describe, expect, it } from "vitest";
import { POLICY } from "../support/ledger.ts";
import { amendment, chamber, codeOf, KEYS, stopOf } from "./chamber.ts";

const withDee = (keys) => ({ ...POLICY, authorities: { ...POLICY.authorities, dee: { keys } } });
const FOUR = withDee([KEYS.dee.publicKey]);

/** Ada has stopped `worker`, and Ben and Cy have voted against. Only Dee has yet to vote. */
function contested(semantics, policy = FOUR) {
  const house = chamber(policy, semantics);
  const stop = house.propose({ person: "ada" }, stopOf("worker"));
  house.vote(stop, "ada");
  for (const voter of ["ben", "cy"]) house.vote(stop, voter, "reject");
  const after = (...vote) => house.imagine(() => codeOf(() => house.vote(stop, ...vote)) ?? house.status(stop));
  return { house, stop, after };
}

describe.each([1, 2])("a stop from version %i", (semantics) => {
  const change = (house, patch) => {
    house.ratify(amendment(patch));
    if (semantics === 1) house.upgrade();
  };

  it("is final once a lowered quorum leaves it at 1 of 1", () => {
    const { house, stop } = contested(semantics);
    change(house, { authorities: { dee: null }, ratification: { quorum: 1 } });
    expect([house.status(stop), house.lapse("worker")]).toEqual(["ratified", "revoked"]);
    house.ratify(amendment({ agents: { worker: {} } }), ["ben"]);
    expect(house.lapse("worker")).toBeUndefined();
  });

  it("holds when its last voter leaves, until somebody changes their vote", () => {
    const { house, after } = contested(semantics);
    expect(after("ben", "approve")).toBe("already_voted");
    change(house, { authorities: { dee: null } });
    expect(house.lapse("worker")).toBe("suspended");
    expect([after("ben", "approve"), after("ada", "reject")]).toEqual(["ratified", "rejected"]);
  });

  it("is not lifted by sending a recorded rejection again", () => {
    const { house, stop, after } = contested(semantics);
    change(house, { authorities: { dee: null }, ratification: { quorum: 3, selfApproval: true } });
    expect([after("ben", "reject"), after("ada", "approve")]).toEqual(["already_voted", "already_voted"]);
    house.vote(stop, "ben");
    expect([house.status(stop), after("ben", "reject"), after("cy")]).toEqual(["open", "already_voted", "ratified"]);
  });

  it("can be lifted by anyone once all who approved it have left", () => {
    const { house, after } = contested(semantics);
    const patch = { authorities: { ada: null, dee: null }, agents: { planner: { owner: null } } };
    change(house, { ...patch, ratification: { selfApproval: true } });
    expect([house.lapse("worker"), after("ben", "reject"), after("ben")]).toEqual(["suspended", "rejected", "open"]);
  });

  it("takes a new vote from an authority whose lost key was replaced", () => {
    const { house, after } = contested(semantics);
    change(house, { authorities: { dee: { keys: [KEYS.spare.publicKey] } } });
    expect([after("dee", "approve", "spare"), after("dee", "reject", "spare")]).toEqual(["ratified", "rejected"]);
  });
});

it("waits for no authority who has no key", () => {
  const [first, second] = [1, 2].map((semantics) => contested(semantics, withDee([])));
  expect(second.house.status(second.stop)).toBe("rejected");
  expect([first.house.status(first.stop), first.after("ada", "reject")]).toEqual(["open", "already_voted"]);
  first.house.upgrade();
  expect([first.house.lapse("worker"), first.after("ada", "reject")]).toEqual(["suspended", "rejected"]);
});

it("is never lifted by an approval, as it was in version 1", () => {
  const outcomes = [1, 2].map((semantics) => {
    const { house, after } = contested(semantics);
    house.ratify(amendment({ ratification: { quorum: 3 } }));
    return after("dee", "approve");
  });
  expect(outcomes).toEqual(["rejected", "open"]);
});

it("stays revoked when one amendment both brings it back and gives its stop a quorum", () => {
  const house = chamber();
  house.ratify(stopOf("worker"));
  house.vote(house.propose({ person: "ada" }, stopOf("worker")), "ada");
  house.ratify(amendment({ agents: { worker: {} }, ratification: { quorum: 1 } }));
  expect(house.lapse("worker")).toBe("revoked");
  expect(house.governance.history.at(-1).sideEffects.stillStopped).toEqual(["worker"]);
});
