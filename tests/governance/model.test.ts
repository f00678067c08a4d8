import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { motionDigest } from "../../lib/core/governance/motions.ts";
import { openStops } from "../../lib/core/governance/stops.ts";
import { tallyOf } from "../../lib/core/governance/tally.ts";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { credentialOf, POLICY, SIGNERS } from "../support/ledger.ts";
import { verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";
import * as independent from "../verify/independent/governance.ts";
import { amendment, chamber, codeOf, DAY, KEYS, stopOf } from "./chamber.ts";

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

describe("a seeded model of stops, returns, additions and halts, across the upgrade", () => {
  const AGENTS = ["planner", "worker"];
  const VOTERS = ["ada", "ben", "cy", "dee"];
  const FOUR = { ...POLICY, authorities: { ...POLICY.authorities, dee: { keys: [KEYS.dee.publicKey] } } };
  const tokens = [credentialOf("shared").token];
  const bodies = [
    ...[...AGENTS, ...AGENTS].map(stopOf),
    { kind: "revocation", target: { all: true } },
    ...AGENTS.map((agent) => amendment({ agents: { [agent]: {} } })),
    amendment({ agents: { planner: { owner: null } } }),
    ...[null, POLICY.agents.worker].map((worker) => amendment({ agents: { worker } })),
    ...["a", "b"].map((id) => amendment({ agents: { [id]: { role: "lead", tokens } } })),
    ...["p", "q", "r"].map((id) => amendment({ people: { [id]: { access: "viewer" } } })),
    ...[1, 2, 3].map((quorum) => amendment({ ratification: { quorum, selfApproval: true } })),
    ...[null, { keys: [] }, FOUR.authorities.dee].map((dee) => amendment({ authorities: { dee } })),
  ];
  const votes = fc.array(fc.constantFrom("approve", "approve", "reject", undefined), { minLength: 4, maxLength: 4 });
  const move = fc.oneof(
    { weight: 8, arbitrary: fc.record({ body: fc.constantFrom(...bodies), votes }) },
    { weight: 4, arbitrary: fc.record({ on: fc.nat(), votes }) },
    fc.record({ wait: fc.constantFrom(1, DAY, 8 * DAY) }),
    fc.record({ halt: fc.boolean(), revoke: fc.option(fc.subarray(AGENTS), { nil: undefined, freq: 2 }), votes }),
  );
  // Chance alone seldom leaves one motion half-approved while another is ratified.
  const [one, all] = [["approve"], VOTERS.map(() => "approve")];
  const overtaken = (first, second) =>
    fc
      .tuple(fc.constantFrom(...first), fc.constantFrom(...second), fc.boolean())
      .map(([early, late, isResumed]) => [
        { body: early, votes: one },
        { body: late, votes: all },
        ...(isResumed ? [{ on: -1, votes: all }] : []),
      ]);
  const additions = bodies.filter(({ patch }) => patch?.people || patch?.agents?.a || patch?.agents?.b);
  const quorums = bodies.filter(({ patch }) => patch?.ratification);
  const turn = fc.oneof(
    { weight: 8, arbitrary: fc.tuple(move) },
    overtaken(additions, additions),
    overtaken(AGENTS.map(stopOf), quorums),
  );
  const moves = fc.array(turn, { minLength: 30, maxLength: 30 }).map((turns) => turns.flat());
  const run = fc.record({ upgradeAt: fc.nat(20), moves });

  /** Each of these adds at most one record. */
  function* actsOf(house, { upgradeAt, moves }) {
    for (const [at, next] of moves.entries()) {
      if (at === upgradeAt) yield () => house.upgrade();
      if (next.wait) house.wait(next.wait);
      if (next.halt) yield () => house.halt();
      const open = [...house.governance.motions.keys()].filter((id) => house.status(id) === "open");
      let id = open.at(next.on < 0 ? next.on : next.on % open.length);
      if (next.body || "halt" in next)
        yield () => (id = house.propose({ person: "noor" }, next.body ?? house.recovery(next.revoke)));
      for (const [place, vote] of (next.votes ?? []).entries())
        if (id && vote) yield () => house.vote(id, VOTERS[place], vote);
    }
  }

  const summary = ({ motions, revocations }) =>
    JSON.stringify([
      [...motions].map(([id, { closed, votes }]) => [id, closed, votes.length]),
      [...revocations.agents],
    ]);

  function expectAgreement(house, twin) {
    const { policy, motions, revocations } = house.governance;
    expect([twin.policy, [...twin.agents.keys()].sort()]).toEqual([policy, [...revocations.agents].sort()]);
    expect([...twin.motions.values()].map(({ closed }) => closed).join()).toBe(
      [...motions.values()].map(({ closed }) => closed?.status).join(),
    );
  }

  function expectDecidable(house, id) {
    const { approvals, needed } = tallyOf(house.governance.motions.get(id), house.governance.policy, 0);
    expect(approvals).toBeLessThan(needed);
    house.imagine(() => {
      for (const voter of [...VOTERS, ...VOTERS]) codeOf(() => house.vote(id, voter));
      expect(house.status(id)).toBe("ratified");
    });
  }

  it("gives authority back only by a signed return or rejection, and leaves no stop undecidable", async () => {
    const seen = new Set();
    const property = fc.asyncProperty(run, async (plan) => {
      const house = chamber(FOUR, 1);
      const twin = independent.found(house.records[0], house.governance.ledger);
      const snapshots = [];
      for (const act of actsOf(house, plan)) {
        const [before, revokedAt] = [house.governance, new Map(twin.agents)];
        if (codeOf(act)) continue;
        const { governance } = house;
        const record = house.records.at(-1);
        const motion = record.motion && before.motions.get(record.motion);
        snapshots.push([governance, summary(governance)]);
        independent[record.kind](twin, record);
        expectAgreement(house, twin);
        if (!governance.semantics.explicitReturns) continue;

        for (const agent of before.revocations.agents) {
          if (governance.revocations.agents.has(agent)) {
            if (record.outcome === "ratified" && motion.record.body.patch?.agents?.[agent]) seen.add("no return");
            continue;
          }
          expect([record.outcome, motion.record.body.patch.agents[agent]]).toEqual(["ratified", {}]);
          expect(motion.record.index).toBeGreaterThan(revokedAt.get(agent));
          seen.add("return");
        }
        for (const { motion: id } of openStops(before)) {
          const status = house.status(id);
          if (status === "ratified" && record.motion !== id) seen.add(`quorum by ${record.kind}`);
          if (status !== "open" && status !== "ratified") expect(record).toMatchObject({ motion: id, vote: "reject" });
        }
        if (governance.version !== before.version || record.kind === "upgrade") {
          expect(policyProblems(governance.policy, { needsAuthorities: true, amends: governance.policy })).toEqual([]);
          for (const stop of openStops(governance)) expectDecidable(house, stop.motion);
          if (motion && motion.record.version !== before.version) seen.add("late addition");
        }
        if (motion?.votes.some(({ authority }) => authority === record.authority)) seen.add("second vote");
        if (record.outcome === "ratified" && motion.record.body.cause) seen.add(motion.record.body.cause);
      }
      for (const stop of openStops(house.governance)) expectDecidable(house, stop.motion);
      for (const [snapshot, was] of snapshots) expect(summary(snapshot)).toBe(was);
      const bundle = house.bundle();
      const lines = bundle.map((line) => JSON.stringify(line));
      expect((await verifyLines(lines, { key: house.key })).failures).toEqual([]);
      expect(verifyIndependently(bundle, house.key)).toBe(house.records.length);
    });
    await fc.assert(property, { seed: 20261229, numRuns: 40, endOnFailure: true });
    expect([...seen].sort()).toEqual([
      ...["clock", "late addition", "no return", "quorum by upgrade", "quorum by vote"],
      ...["return", "rollback", "second vote"],
    ]);
  }, 120_000);

  it("has both verifiers refuse a recovery from another halt, and a time that goes back without one", async () => {
    const house = chamber();
    house.halt();
    const stale = house.recovery([]);
    house.halt();
    house.propose({ person: "noor" }, house.recovery([]));
    const wound = house.records.at(-1);
    const digest = motionDigest(house.governance.ledger, { ...wound, body: stale });
    for (const forged of [{ body: stale, digest }, { time: "2025-01-01T00:00:00.000Z" }]) {
      const bundle = house.bundle([...house.records.slice(0, -1), { ...wound, ...forged }]);
      const lines = bundle.map((line) => JSON.stringify(line));
      expect((await verifyLines(lines, { key: house.key })).failures).toMatchObject([{ index: 3 }]);
      expect(() => verifyIndependently(bundle, house.key)).toThrow(/recovery|in order/);
    }
  });
});
