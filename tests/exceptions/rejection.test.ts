import { expect, test } from "vitest";
import { upgradeLedger } from "../../lib/ledger/write/upgrade.ts";
import { withdrawMotion } from "../../lib/services/motions/cast-vote.ts";
import { ratify } from "../motions/support.ts";
import { vote } from "../projections/traffic.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf } from "../support/ledger.ts";
import {
  answerOf,
  begin,
  delegateTo,
  expectVerifiedTwice,
  migration,
  newLedger,
  reject,
  releasedLedger,
} from "./support.ts";

const AIDE = { agent: "aide" };
const WORKER = { agent: "worker", as: "worker" };

describeOnEmbedded("an exception", (fresh) => {
  test("once rejected, blocks that action in its trajectory under any name, and no other", async () => {
    const { ledger } = await newLedger(await fresh());
    const act = await begin(ledger, "t");
    const { motion } = await act(migration());
    await vote(ledger, motion, "ada", "reject");
    await vote(ledger, motion, "ben", "reject");
    expect(await act(migration())).toMatchObject({ verdict: "escalate", motion });
    await vote(ledger, motion, "cy", "reject");

    await act(delegateTo("aide"));
    await act(delegateTo("worker"));
    for (const fields of [{}, { exception: motion }, AIDE, WORKER]) {
      const decision = await act(migration(), fields);
      expect([decision.verdict, decision.motion]).toEqual(["block", undefined]);
      expect(decision.reason).toContain(`Blocked: a person rejected this action in exception ${motion}`);
    }
    expect((await act(migration(2))).verdict).toBe("escalate");
    expect((await (await begin(ledger, "other"))(migration())).verdict).toBe("escalate");

    await ratify(ledger, { kind: "revocation", target: { rule: "migrations" } });
    await act(migration(3));
    expect([(await act(migration(2))).verdict, (await act(migration())).verdict]).toEqual(["admit", "block"]);
    await expectVerifiedTwice(ledger);
  });

  test("cannot be withdrawn and opened again to be rid of a vote against it", async () => {
    const { ledger } = await newLedger(await fresh());
    const act = await begin(ledger, "t");
    await withdrawMotion(ledger, (await act(migration())).motion, credentialOf("planner"));
    const { verdict, motion } = await act(migration());
    expect(verdict).toBe("escalate");
    await vote(ledger, motion, "ada", "reject");
    await withdrawMotion(ledger, motion, credentialOf("planner"));
    expect((await act(migration())).reason).toMatch(/^Blocked: a person rejected/);
    await expectVerifiedTwice(ledger);
  });

  test("is shared by a listed agent and its helpers, admits once, and is of no use to another listed agent", async () => {
    const { ledger } = await newLedger(await fresh());
    const act = await begin(ledger, "t");
    await act(delegateTo("aide"));
    await act(delegateTo("worker"));
    const { motion: exception } = await act(migration(), AIDE);
    expect((await act(migration())).motion).toBe(exception);
    await vote(ledger, exception, "ada");
    const others = await act(migration(), { ...WORKER, exception });
    expect(others).toMatchObject({ verdict: "escalate", motion: `m${others.index + 1}` });
    expect((await act(migration(), { exception })).verdict).toBe("admit");
    const again = await act(migration(), { ...AIDE, exception });
    expect(again).toMatchObject({ verdict: "escalate", motion: `m${again.index + 1}` });

    // An approval that comes after a rejection stands, for the agent that it was given to.
    await reject(ledger, again.motion);
    await vote(ledger, others.motion, "ada");
    expect((await act(migration(), { ...WORKER, exception: others.motion })).verdict).toBe("admit");
    expect((await act(migration())).verdict).toBe("block");
    await expectVerifiedTwice(ledger);
  });

  test("from before the upgrade keeps its votes, and admits only the agent that its voters were shown", async () => {
    const ledger = await releasedLedger(await fresh());
    const act = await begin(ledger, "t");
    await act(delegateTo("aide"));
    const [approved, refused, askedTwice] = [await act(migration(1)), await act(migration(2)), await act(migration(3))];
    await vote(ledger, approved.motion, "ada");
    await reject(ledger, refused.motion);
    await reject(ledger, askedTwice.motion);
    const { motion: reopened } = await act(migration(3));
    await vote(ledger, reopened, "ada", "reject");
    await upgradeLedger(ledger);

    expect((await act(migration(1), { exception: approved.motion, ...AIDE })).verdict).toBe("escalate");
    expect((await act(migration(1), { exception: approved.motion })).verdict).toBe("admit");
    expect((await act(migration(2))).verdict).toBe("block");
    expect(await answerOf(ledger, reopened)).toMatchObject({ status: "open", votes: [{ authority: "ada" }] });
    expect((await act(migration(3))).motion).toBe(reopened);
    expect((await act(migration(3), AIDE)).verdict).toBe("block");
    await vote(ledger, reopened, "ben");
    expect((await act(migration(3), { exception: reopened })).verdict).toBe("admit");
    await expectVerifiedTwice(ledger);
  });
});
