import { describe, expect, it } from "vitest";
import { remediesFor, removePerson } from "../../components/people/drafts.ts";
import { POLICY } from "../support/ledger.ts";
import { verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";
import { amendment, chamber, codeOf, KEYS } from "./chamber.ts";

const asks = (approvers) => ({ ...POLICY.rules.migrations, approvers });
const THREE = {
  ...POLICY,
  people: { ...POLICY.people, cy: { access: "viewer" }, noor: { access: "approver" } },
  roles: { ...POLICY.roles, coder: POLICY.roles.lead },
  agents: { planner: { role: "lead", owner: "cy" }, worker: { role: "lead", owner: "ben" } },
  rules: { alone: asks(["cy"]), shared: asks(["cy", "ben"]), other: asks(["ben"]) },
  enrolment: { lead: { who: ["cy"] }, coder: { who: ["cy", "vera"] } },
};
const FOUR = { ...THREE, authorities: { ...THREE.authorities, dee: { keys: [KEYS.dee.publicKey] } } };
const [remedy] = remediesFor(THREE, "cy");
const REMOVAL = removePerson(THREE, "cy", { owner: "vera", approver: "ada", remedy }).patch;
const also = (section, entries) => ({ ...REMOVAL, [section]: { ...REMOVAL[section], ...entries } });

/** Both verifiers' word on a ledger in which Ada has signed her own patch. */
async function verdictsOn(house) {
  const lines = house.bundle();
  const texts = lines.map((line) => JSON.stringify(line));
  const { failures } = await verifyLines(texts, { key: house.key });
  try {
    return [failures.length === 0, verifyIndependently(lines, house.key) === house.records.length];
  } catch (error) {
    expect(error.message).toContain("a vote that may be cast");
    return [failures.length === 0, false];
  }
}

async function expectRecused(house, id) {
  expect(codeOf(() => house.vote(id, "ada"))).toBe("not_eligible");
  // As a gate would that let her vote all the same.
  const { motions } = house.governance;
  const record = { ...motions.get(id).record, proposer: { person: "noor" } };
  house.governance = { ...house.governance, motions: motions.with(id, { ...motions.get(id), record }) };
  house.vote(id, "ada");
  expect(await verdictsOn(house)).toEqual([false, false]);
}

describe("removing one of three founders", () => {
  it("takes the two who stay, whatever the leaver votes", async () => {
    const house = chamber(THREE);
    const id = house.propose({ person: "ada" }, amendment(REMOVAL));
    house.vote(id, "cy", "reject");
    house.vote(id, "ada");
    expect(house.status(id)).toBe("open");
    house.vote(id, "ben");
    expect(Object.keys(house.governance.policy.authorities)).toEqual(["ada", "ben"]);
    expect(await verdictsOn(house)).toEqual([true, true]);
  });

  it.each([
    ["lowers the quorum", also("ratification", { quorum: 1 })],
    ["turns on self-approval for no need", REMOVAL, FOUR],
    ["changes another authority", also("authorities", { ben: { keys: [KEYS.spare.publicKey] } })],
    ["removes somebody else", also("people", { ivo: null })],
    ["changes the role of their agent", also("agents", { planner: { owner: null, role: "coder" } })],
    ["brings an agent back", also("agents", { worker: {} })],
    ["takes another's agent", also("agents", { worker: { owner: "ada" } })],
    ["removes their rule", also("rules", { alone: null })],
    ["opens their rule to all", also("rules", { alone: { approvers: null } })],
    ["puts two in their place", also("rules", { alone: { approvers: ["ada", "noor"] } })],
    ["drops another approver", also("rules", { shared: { approvers: ["ada"] } })],
    ["changes another rule", also("rules", { other: { approvers: ["ben", "ada"] } })],
    ["lets everyone enrol", also("enrolment", { lead: { who: "everyone" } })],
    ["removes all rules", { ...REMOVAL, rules: null }],
    ["changes a role", also("roles", { spare: POLICY.roles.lead })],
  ])("recuses its proposer if it also %s", async (_, patch, policy = THREE) => {
    const house = chamber(policy);
    await expectRecused(house, house.propose({ person: "ada" }, amendment(patch)));
  });

  const plain = { authorities: { cy: null }, ratification: { selfApproval: true } };

  it("recuses the proposer of one that was made under semantics 1", async () => {
    const house = chamber(POLICY, 1);
    const id = house.propose({ person: "ada" }, amendment(plain));
    house.upgrade();
    await expectRecused(house, id);
  });

  it("recuses the owner of an agent that proposes it", async () => {
    const house = chamber();
    await expectRecused(house, house.propose({ agent: "planner" }, amendment(plain)));
  });

  it("says what a bare patch lacks", () => {
    const bare = amendment({ authorities: { cy: null }, people: { cy: null } });
    expect(() => chamber(THREE).propose({ person: "ada" }, bare)).toThrow(
      /set selfApproval: true under ratification.*planner.owner.*another owner.*coder.who\[0\].*take them off/s,
    );
  });
});
