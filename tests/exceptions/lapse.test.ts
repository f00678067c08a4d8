import { expect, test } from "vitest";
import { proposeMotion } from "../../lib/core/governance/motions.ts";
import { proposeVote } from "../../lib/core/governance/votes.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { dropProjections } from "../../lib/ledger/projections/tables.ts";
import { upgradeLedger } from "../../lib/ledger/write/upgrade.ts";
import { castVote, withdrawMotion } from "../../lib/services/motions/cast-vote.ts";
import { overview } from "../../lib/services/review/read-overview.ts";
import { listClosed, listWaiting } from "../../lib/services/requests/list-requests.ts";
import { viewRequest } from "../../lib/services/requests/view-request.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { propose, ratify } from "../motions/support.ts";
import { dump, vote } from "../projections/traffic.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf, credentialOf } from "../support/ledger.ts";
import { expectVerified } from "../support/verify.ts";
import { answerOf, appendUnchecked, begin, delegateTo, failuresOf, FINISH, HOUR } from "./support.ts";
import { migration, newLedger, releasedLedger, verifyByTheDocs } from "./support.ts";

const revoke =
  (target) =>
  ({ ledger }) =>
    ratify(ledger, { kind: "revocation", target });

async function recover({ ledger }) {
  const time = new Date(ledger.head.time - 1).toISOString();
  const body = {
    kind: "recovery",
    cause: "clock",
    time,
    checkpoint: ledger.checkpointOf(ledger.head),
    nonce: "0".repeat(32),
  };
  const { id } = await ledger.transact((attempt) =>
    attempt.stage((stage) => {
      const record = proposeMotion(stage.governance, { body, proposer: { person: "ada" } }, stage.place("governance"));
      stage.toGovernance(record);
      return record;
    }),
  );
  for (const authority of ["ada", "ben"]) await vote(ledger, id, authority);
}

/** `planner` opens the task, and the exception is that of `aide`, a helper of `worker`. */
const ENDINGS = [
  ["its trajectory finishes", "finished", ({ act }) => act(FINISH)],
  ["its trajectory is erased", "erased", ({ ledger }) => ratify(ledger, { kind: "erasure", trajectory: "t" })],
  ["its root grant is revoked", "grant_revoked", revoke({ trajectory: "t", grant: "task" })],
  ["the task's agent is revoked", "grant_revoked", revoke({ agent: "planner" })],
  ["its root grant expires", "grant_expired", ({ clock }) => (clock.now += HOUR)],
  ["its listed agent is revoked", "agent_revoked", revoke({ agent: "worker" })],
  ["a recovery ends its grants", "recovered", recover],
  ["everything is revoked", "agent_revoked", revoke({ all: true })],
  [
    "its listed agent is removed",
    "agent_revoked",
    ({ ledger }) => ratify(ledger, { kind: "amendment", patch: { agents: { worker: null } } }),
  ],
];

async function statusesShown(ledger, id) {
  const rows = [...(await listWaiting(ledger, { viewer: "ben" })).answerable.rows, ...(await listClosed(ledger)).rows];
  return {
    api: (await answerOf(ledger, id)).status,
    page: (await viewRequest(ledger, id, "ada")).motion.status,
    list: rows.find((row) => row.id === id).status,
    report: (await makeReport(ledger)).motions.rows.find((row) => row.id === id).status,
    counted: (await overview(ledger)).attention.exceptions,
  };
}
const everywhere = (status, counted) => ({ api: status, page: status, list: status, report: status, counted });

describeOnEmbedded("an exception", (fresh) => {
  test.each(ENDINGS)("lapses when %s", async (_, lapsed, end) => {
    const { ledger, clock } = await newLedger(await fresh());
    const act = await begin(ledger, "t", { expires: "1h" });
    await act(delegateTo("worker"));
    await act(delegateTo("aide"), { agent: "worker", as: "worker" });
    const { motion: id } = await act(migration(), { agent: "aide", as: "worker" });
    clock.now += HOUR - 1;
    expect(await statusesShown(ledger, id)).toEqual(everywhere("open", 1));

    await end({ ledger, clock, act });
    expect(await statusesShown(ledger, id)).toEqual(everywhere("expired", 0));
    expect((await viewRequest(ledger, id, "ada")).motion.lapsed).toBe(lapsed);
    const refusal = { code: "closed", message: expect.stringContaining("has lapsed") };
    await expect(vote(ledger, id, "ada")).rejects.toMatchObject(refusal);
    await expect(vote(ledger, id, "ada", "reject")).rejects.toMatchObject(refusal);
    await expectVerified(ledger);

    const projected = await dump(ledger);
    await dropProjections(ledger.database);
    await caughtUp(ledger, { patience: Infinity });
    expect(await dump(ledger)).toEqual(projected);

    const ballot = ballotOf("ada", await answerOf(ledger, id));
    const { index } = await appendUnchecked(ledger, "t", ({ governance, trajectory }, place) =>
      proposeVote(governance, trajectory.exceptions.get(id), ballot, place),
    );
    expect(await failuresOf(ledger)).toMatchObject([{ code: "vote", index, message: refusal.message }]);
    // The independent verifier knows no recoveries.
    if (end !== recover) await expect(verifyByTheDocs(ledger)).rejects.toThrow("an exception that has not lapsed");
  });

  test("outlives a stop that is rejected", async () => {
    const { ledger } = await newLedger(await fresh());
    const { motion: id } = await (await begin(ledger, "t"))(migration());
    const stop = await propose(ledger, { kind: "revocation", target: { agent: "planner" } });
    await castVote(ledger, stop.id, ballotOf("ada", stop));
    expect(await statusesShown(ledger, id)).toEqual(everywhere("open", 1));
    for (const authority of ["ben", "cy"]) await castVote(ledger, stop.id, ballotOf(authority, stop, "reject"));
    expect((await vote(ledger, id, "ada")).status).toBe("ratified");
  });

  test("does not come back with its agent, ratified or open", async () => {
    const { ledger } = await newLedger(await fresh());
    const act = await begin(ledger, "t");
    const worker = { agent: "worker", as: "worker" };
    await act(delegateTo("worker"));
    const earlier = [await act(migration(0), worker), await act(migration(1), worker)];
    await vote(ledger, earlier[0].motion, "ada");
    await revoke({ agent: "worker" })({ ledger });
    await ratify(ledger, { kind: "amendment", patch: { agents: { worker: {} } } });
    await act(delegateTo("worker"));
    for (const [name, { motion: exception }] of earlier.entries()) {
      const again = await act(migration(name), { ...worker, exception });
      expect(again).toMatchObject({ verdict: "escalate", motion: `m${again.index + 1}` });
    }
    expect(await answerOf(ledger, earlier[0].motion)).toMatchObject({ status: "ratified", lapsed: "agent_revoked" });
    await expect(withdrawMotion(ledger, earlier[1].motion, credentialOf("worker"))).rejects.toThrow("has lapsed");
    await expectVerified(ledger);
  });

  test("for a task lapses with the task that is then admitted in its place", async () => {
    const tasks = { text: "Ask first.", kind: "escalation", forbid: 'effect.type == "task" && agent == "worker"' };
    const { ledger } = await newLedger(await fresh(), { rules: { tasks } });
    await begin(ledger, "t", { agent: "worker" });
    const id = `m${ledger.head.tree.size - 1}`;
    expect(await statusesShown(ledger, id)).toEqual(everywhere("open", 1));
    const act = await begin(ledger, "t", { id: "second" });
    await act(FINISH);
    expect(await statusesShown(ledger, id)).toEqual(everywhere("expired", 0));
  });

  test("of work that ended before the upgrade lapses with it", async () => {
    const ledger = await releasedLedger(await fresh());
    const act = await begin(ledger, "t");
    const [voted, left] = [await act(migration(1)), await act(migration(2))];
    await act(FINISH);
    expect((await vote(ledger, voted.motion, "ada")).status).toBe("ratified");
    expect(await statusesShown(ledger, left.motion)).toEqual(everywhere("open", 1));
    await upgradeLedger(ledger);
    expect(await statusesShown(ledger, left.motion)).toEqual(everywhere("expired", 0));
    await expectVerified(ledger);
  });

  test("is left out of the report on a period that began after it lapsed", async () => {
    const { ledger, clock } = await newLedger(await fresh());
    const [done, live] = [await begin(ledger, "done"), await begin(ledger, "live")];
    await done(migration());
    await done(FINISH);
    const { motion } = await live(migration());
    clock.now += HOUR;
    for (const act of [done, live]) await act({ type: "file.read", path: "a" });
    const { motions } = await makeReport(ledger, { from: new Date(clock.now - 1).toISOString() });
    expect(motions.rows.map(({ id }) => id)).toEqual([motion]);
  });
});
