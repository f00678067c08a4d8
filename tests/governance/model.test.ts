import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { voteMessage } from "../../lib/crypto/messages.ts";
import { foundingRecord, governanceFrom, seal } from "../../lib/engine/seal.ts";
import { applyToGovernance } from "../../lib/governance/apply.ts";
import { proposeMotion, proposeWithdrawal } from "../../lib/governance/motions.ts";
import { openStops } from "../../lib/governance/stops.ts";
import { tallyOf } from "../../lib/governance/tally.ts";
import { proposeVote } from "../../lib/governance/votes.ts";
import { isHoldfastError } from "../../lib/records/errors.ts";
import { POLICY, SIGNERS } from "../support/ledger.ts";

const DAY = 86_400_000;

/** The governance chain alone, with a clock that the test moves. */
function chamber(policy = POLICY) {
  let now = Date.UTC(2026, 0, 1);
  let index = 0;
  const time = () => new Date(now).toISOString();
  const place = () => ({ v: 1, index: index + 1, time: time(), chain: "#governance", prev: state.governance.root });
  const apply = (record) => {
    index += 1;
    state.governance = applyToGovernance(state.governance, record, seal(record).root);
    return record.id;
  };
  const motion = (id) => state.governance.motions.get(id);
  const state = {
    governance: governanceFrom(seal(foundingRecord({ policy, gate: SIGNERS.trial.publicKey, time: time() }))),
    wait: (milliseconds) => (now += milliseconds),
    propose: (proposer, body) => apply(proposeMotion(state.governance, { proposer, body }, place())),
    withdraw: (id, by) => apply(proposeWithdrawal(state.governance.policy, motion(id), by, place())),
    status: (id) => tallyOf(motion(id), state.governance.policy, now).status,
    vote(id, authority, vote = "approve", holder = authority) {
      const signature = SIGNERS[holder].sign(voteMessage(motion(id).record.digest, vote));
      apply(proposeVote(state.governance, motion(id), { authority, vote, signature }, place()));
    },
  };
  return state;
}

const amendment = (patch) => ({ kind: "amendment", patch });
const codeOf = (act) => {
  try {
    act();
  } catch (error) {
    if (isHoldfastError(error)) return error.code;
    throw error;
  }
};

describe("motions", () => {
  it("lets no late vote revive an expired motion", () => {
    const house = chamber();
    const id = house.propose({ agent: "worker" }, amendment({ name: "late" }));
    house.wait(7 * DAY - 1);
    house.vote(id, "ada");
    house.wait(1);
    expect(codeOf(() => house.vote(id, "ben"))).toBe("closed");
    expect([house.status(id), house.governance.version]).toEqual(["expired", 1]);
  });

  it("keeps a stop open past the deadline once it has an approval, and not before", () => {
    const house = chamber();
    const [approved, ignored] = ["planner", "worker"].map((agent) =>
      house.propose({ person: "ada" }, { kind: "revocation", target: { agent } }),
    );
    house.vote(approved, "ada");
    house.wait(30 * DAY);
    expect([house.status(approved), house.status(ignored)]).toEqual(["open", "expired"]);
    expect(openStops(house.governance)).toEqual([{ motion: approved, target: { agent: "planner" } }]);
  });

  it("counts a proposer only for an amendment to the authorities alone, or under selfApproval", () => {
    const renaming = { authorities: { cy: { name: "Cy" } } };
    const house = chamber();
    expect(
      codeOf(() => house.vote(house.propose({ person: "ada" }, amendment({ ...renaming, name: "x" })), "ada")),
    ).toBe("not_eligible");
    expect(codeOf(() => house.vote(house.propose({ agent: "planner" }, amendment(renaming)), "ada"))).toBe(
      "not_eligible",
    );
    expect(codeOf(() => house.vote(house.propose({ person: "ada" }, amendment(renaming)), "ada"))).toBeUndefined();
    const alone = chamber({ ...POLICY, ratification: { quorum: 1, selfApproval: true } });
    alone.vote(alone.propose({ person: "ada" }, amendment({ name: "x" })), "ada");
    expect(alone.governance.policy.name).toBe("x");
  });

  it("takes no motion from a viewer, an auditor or a stranger", () => {
    for (const proposer of [{ person: "vera" }, { person: "ivo" }, { person: "constructor" }, { agent: "ghost" }]) {
      expect(codeOf(() => chamber().propose(proposer, amendment({ name: "x" })))).toBe("forbidden");
    }
  });
});

describe("a seeded model of agents and people who act together", () => {
  const bodies = [
    amendment({ ratification: { quorum: 1, selfApproval: true } }),
    amendment({ rules: null }),
    amendment({ authorities: { cy: null, dee: { keys: [SIGNERS.trial.publicKey] } }, agents: { trial: null } }),
    amendment({ authorities: { cy: { name: "Renamed" } } }),
    { kind: "revocation", target: { rule: "keep-tests" } },
    { kind: "revocation", target: { all: true } },
    { kind: "erasure", trajectory: "t" },
  ];
  const anyone = fc.constantFrom("ada", "ben", "cy", "dee", "planner", "noor");
  const proposer = fc.constantFrom({ agent: "planner" }, { agent: "worker" }, { person: "ben" }, { person: "noor" });
  const move = (people) =>
    fc.oneof(
      fc.record({ propose: fc.constantFrom(...bodies), proposer }),
      fc.record({ withdraw: fc.nat(), proposer }),
      fc.record({ wait: fc.constantFrom(1, DAY, 8 * DAY) }),
      fc.record({
        on: fc.nat(),
        as: anyone,
        holder: fc.constantFrom(...people, "planner", "trial"),
        vote: fc.constantFrom("approve", "reject"),
      }),
      { weight: 4, arbitrary: fc.record({ on: fc.nat(), holder: fc.constantFrom(...people) }) },
    );

  function changesPolicy(moves) {
    const house = chamber();
    for (const next of moves) {
      const ids = [...house.governance.motions.keys()];
      const id = ids[(next.on ?? next.withdraw ?? 0) % ids.length];
      codeOf(() => {
        if (next.propose) house.propose(next.proposer, next.propose);
        else if (next.wait) house.wait(next.wait);
        else if (id && next.holder) house.vote(id, next.as ?? next.holder, next.vote, next.holder);
        else if (id) house.withdraw(id, next.proposer);
      });
    }
    return house.governance.policy !== POLICY || house.governance.revocations.erased.size > 0;
  }
  const runs = (people) => fc.array(move(people), { minLength: 20, maxLength: 40 });

  it("never changes the policy with fewer people than the quorum", () => {
    fc.assert(
      fc.property(runs(["ben"]), (moves) => !changesPolicy(moves)),
      { seed: 20260101, numRuns: 300 },
    );
  });

  it("does change it with a quorum, so the model can tell", () => {
    expect(fc.sample(runs(["ben", "cy"]), { seed: 20260101, numRuns: 30 }).some(changesPolicy)).toBe(true);
  });
});
