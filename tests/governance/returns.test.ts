import { describe, expect, it } from "vitest";
import { policyHistory } from "../../lib/services/policy/list-versions.ts";
import { POLICY } from "../support/ledger.ts";
import { amendment, chamber, stopOf } from "./chamber.ts";

const BACK = amendment({ agents: { planner: {} } });
const ACCIDENTS = {
  "removing its owner": (house) => {
    house.ratify(stopOf("planner"));
    house.ratify(amendment({ agents: { planner: { owner: null } } }));
  },
  "repeating its role": (house) => {
    house.ratify(stopOf("planner"));
    house.ratify(amendment({ agents: { planner: { role: "lead" } } }));
  },
  "an amendment proposed before the revocation": (house) => {
    const older = house.propose({ person: "noor" }, BACK);
    house.ratify(stopOf("planner"));
    for (const voter of ["ben", "cy"]) house.vote(older, voter);
  },
  "an amendment proposed while it was only suspended": (house) => {
    const stop = house.propose({ person: "ada" }, stopOf("planner"));
    house.vote(stop, "ada");
    const older = house.propose({ person: "noor" }, BACK);
    house.vote(stop, "ben");
    for (const voter of ["ben", "cy"]) house.vote(older, voter);
  },
  "a return proposed before everything was revoked": (house) => {
    house.ratify(stopOf("planner"));
    const older = house.propose({ person: "noor" }, BACK);
    house.ratify({ kind: "revocation", target: { all: true } });
    for (const voter of ["ben", "cy"]) house.vote(older, voter);
  },
  "removing it and adding it again": (house) => {
    house.ratify(stopOf("planner"));
    house.ratify(amendment({ agents: { planner: null } }));
    house.ratify(amendment({ agents: { planner: POLICY.agents.planner } }));
  },
};

describe.each(Object.entries(ACCIDENTS))("%s", (_, accident) => {
  it("leaves a revoked agent revoked, until a later {} brings it back", () => {
    const house = chamber();
    accident(house);
    expect(house.lapse("planner")).toBe("revoked");
    expect(house.governance.history.at(-1).sideEffects).toMatchObject({ returned: [], stillRevoked: ["planner"] });
    house.ratify(BACK);
    expect(house.lapse("planner")).toBeUndefined();
  });

  it("brought it back in version 1, and the upgrade keeps that", async () => {
    const house = chamber(POLICY, 1);
    accident(house);
    house.upgrade();
    expect(house.lapse("planner")).toBeUndefined();
    const head = { governance: house.governance };
    expect((await policyHistory({ head, currentHead: () => head })).versions[0].meaning.changes[0]).toMatchObject({
      direction: "widens",
      sentence: "Agent planner, which was revoked, may act again.",
    });
  });
});

it("reads an amendment that is open at the upgrade by version 2", () => {
  const house = chamber(POLICY, 1);
  house.ratify(stopOf("planner"));
  const id = house.propose({ person: "noor" }, amendment({ agents: { planner: { role: "lead" } } }));
  house.vote(id, "ben");
  house.upgrade();
  house.vote(id, "cy");
  expect([house.status(id), house.lapse("planner")]).toEqual(["ratified", "revoked"]);
});

it("brings back an agent that a recovery revoked, only by a later {}", () => {
  const house = chamber();
  house.halt();
  const older = house.propose({ person: "noor" }, BACK);
  const recovery = house.ratify(house.recovery(["planner"]));
  expect([house.status(older), house.lapse("planner")]).toEqual(["superseded", "revoked"]);
  expect(house.governance.revocations.revokedBy.get("planner").motion).toBe(recovery);
  house.ratify(BACK);
  expect(house.lapse("planner")).toBeUndefined();
});
