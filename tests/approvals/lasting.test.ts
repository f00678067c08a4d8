// Standing approvals where the ledger is shared, copied or put back.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listApprovals } from "../../lib/services/approvals/list-approvals.ts";
import { retractApproval } from "../../lib/services/approvals/retract-approval.ts";
import { listWaiting } from "../../lib/services/requests/list-requests.ts";
import { begin } from "../exceptions/support.ts";
import { environmentOf } from "../faults/servers.ts";
import { halted } from "../halts/support.ts";
import { openWriter, replicaOf } from "../ledger/writers.ts";
import { ratify } from "../motions/support.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded, describeOnPostgres } from "../support/databases.ts";
import { copyOf } from "../support/rows.ts";
import { answer, approveAhead, expectSound, shell, SHOP, teamLedger } from "./support.ts";

const IN_SHOP = { project: SHOP };
const [TEST, LINT, BUILD] = ["test", "lint", "build"].map((task) => shell(`mise ${task}`));
const outcomeOf = async (act, action) => act(action).then(({ standing, verdict }) => standing ?? verdict);

async function founded(location) {
  await (await teamLedger(location)).ledger.close();
  return location;
}

describeOnPostgres("a standing approval, on two live replicas", (fresh) => {
  test.each(["trajectory", "project"])("for a %s holds, and ends, on both at once", async (reach) => {
    const location = await founded(await fresh());
    const [{ ledger: one }, { ledger: other }] = [await openWriter(location), await openWriter(replicaOf(location))];
    const [here, there] = [await begin(one, "t", IN_SHOP), await begin(other, "t", IN_SHOP)];
    const waiting = async () => (await listWaiting(other, { viewer: "dev" })).own.count;
    const { motion } = await here(TEST);
    await there(shell("mise test -v"));
    expect(await waiting()).toBe(2);

    await answer(one, motion, "dev", { reach });
    expect([await outcomeOf(there, TEST), await waiting()]).toEqual([motion, 0]);
    await retractApproval(one, motion, "dev");
    expect((await there(TEST, { exception: motion })).verdict).toBe("escalate");
    await expect(retractApproval(other, motion, "noor")).rejects.toMatchObject({ code: "closed" });
    await expectSound(other);
  });
});

describeOnEmbedded("a standing approval", (fresh) => {
  test("is restored from a backup as it stood", async () => {
    const [old, restored] = [await fresh(), await fresh()];
    const first = await teamLedger(old);
    const act = await begin(first.ledger, "t", IN_SHOP);
    const wide = await approveAhead(first.ledger, act, TEST, "project");
    const narrow = await approveAhead(first.ledger, act, LINT, "trajectory");
    await retractApproval(first.ledger, await approveAhead(first.ledger, act, BUILD, "project"), "dev");
    await answer(first.ledger, (await act(shell("mise deploy"))).motion, "dev", { reason: "Not today." });
    await act(TEST);
    await first.ledger.close();

    const file = join(old.dataDir, "backup.jsonl");
    const holdfast = (at, ...args) => runCliAsync([...args, "--data", at.dataDir], { env: environmentOf(at) });
    copyFileSync(join(old.dataDir, "gate.key"), join(restored.dataDir, "gate.key"));
    expect(await holdfast(old, "backup", "--out", file)).toMatchObject({ status: 0 });
    expect(await holdfast(restored, "restore", file)).toMatchObject({ status: 0 });

    const { ledger } = await openWriter(restored);
    expect((await listApprovals(ledger)).approvals).toMatchObject([{ id: narrow }, { id: wide, uses: 1 }]);
    const [same, next] = [await begin(ledger, "t", IN_SHOP), await begin(ledger, "next", IN_SHOP)];
    const outcomes = [await outcomeOf(same, LINT), await outcomeOf(next, TEST), await outcomeOf(next, BUILD)];
    expect(outcomes).toEqual([narrow, wide, "escalate"]);
    expect((await same(shell("mise deploy"))).refusal).toMatchObject({ by: "dev", reason: "Not today." });
    await expectSound(ledger);
  });

  test.each(["trajectory", "project"])("for a %s does not return when its taking back is lost", async (reach) => {
    const location = await founded(await fresh());
    const first = await openWriter(location);
    const id = await approveAhead(first.ledger, await begin(first.ledger, "t", IN_SHOP), TEST, reach);
    const putBack = await copyOf(first.real);
    await retractApproval(first.ledger, id, "dev");
    await putBack();

    const { ledger } = await openWriter(location);
    await expect(begin(ledger, "next", IN_SHOP)).rejects.toMatchObject(halted("rollback"));
    await ratify(ledger, { kind: "recovery" });
    expect(await outcomeOf(await begin(ledger, "next", IN_SHOP), TEST)).toBe("escalate");
    expect((await listApprovals(ledger, { ended: true })).approvals).toMatchObject([
      { id, ended: { cause: "recovered" } },
    ]);
    await expectSound(ledger);
  });
});
