import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openLedger } from "../../lib/ledger/open.ts";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { renewCredential } from "../../lib/services/enrolment/renew-credential.ts";
import { expectVerifiedTwice, loop, migration, newLedger } from "../exceptions/support.ts";
import { stepRecords } from "../importers/ledger-steps.ts";
import { agent, request, span, tool } from "../importers/spans.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { foundTestLedger, startTestServer, tokenOf } from "../support/ledger.ts";
import { dead, enrol, FLEET, logoutOf, newLaptop, renewalOf, signIn, start, work } from "./support.ts";

async function rotate(ledger, laptop) {
  const next = newLaptop();
  return { ...next, ...(await renewCredential(ledger, renewalOf(laptop, next))) };
}

describeOnEmbedded("an enrolled agent in service", (fresh) => {
  test("has its own cap on open exceptions, which a rotation does not reset", async () => {
    const { ledger } = await newLedger(await fresh(), FLEET);
    const [laptop, other] = [await enrol(ledger), await enrol(ledger)];
    const asked = await loop((await work(ledger, laptop)).act, 100);
    expect(asked.filter(({ verdict }) => verdict === "escalate")).toHaveLength(100);
    const capped = await (await work(ledger, await rotate(ledger, laptop))).act(migration());
    expect(capped.reason).toContain(`${laptop.agent} and its helpers already have 100 open exceptions`);
    expect((await (await work(ledger, other)).act(migration())).verdict).toBe("escalate");
    await expectVerifiedTwice(ledger);
  });

  test("is restored from a backup with its latest credential, and stays ended if it was", async () => {
    const [old, restored] = [await fresh(), await fresh()];
    const ledger = await foundTestLedger(old, FLEET);
    const [first, gone] = [await enrol(ledger), await enrol(ledger)];
    const rotated = await rotate(ledger, first);
    await work(ledger, rotated);
    await endAgent(ledger, logoutOf(gone));
    await start(ledger, newLaptop());
    await ledger.close();
    const file = join(old.dataDir, "backup.jsonl");
    copyFileSync(join(old.dataDir, "gate.key"), join(restored.dataDir, "gate.key"));
    expect(await runCliAsync(["backup", "--out", file, "--data", old.dataDir])).toMatchObject({ status: 0 });
    expect(await runCliAsync(["restore", file, "--data", restored.dataDir])).toMatchObject({ status: 0 });

    const after = await openLedger(restored);
    onTestFinished(() => after.close());
    expect((await work(after, rotated)).opened.verdict).toBe("admit");
    await expect(signIn(after, first)).rejects.toMatchObject(dead("replaced"));
    await expect(signIn(after, gone)).rejects.toMatchObject(dead("ended"));
    await expectVerifiedTwice(after);
  });

  test("sends spans with its token until it ends", async () => {
    const server = await startTestServer(await fresh(), FLEET);
    onTestFinished(() => server.close());
    const laptop = await enrol(server.ledger);
    const spans = [span(2, 1, [1, 2], tool("ls")), span(1, 0, [0, 3], agent("top", "Bye."))];
    const headers = { authorization: `Bearer ${tokenOf(laptop.as)}`, "content-type": "application/json" };
    const body = JSON.stringify(request(spans));
    const send = async () => (await fetch(`${server.url}/v1/traces`, { method: "POST", headers, body })).status;
    expect(await send()).toBe(200);
    await vi.waitFor(async () => {
      const steps = await stepRecords(server.ledger, `${spans[0].traceId}@${laptop.agent}`);
      expect(steps.at(-1)).toMatchObject({ effect: { type: "message" }, caller: laptop.agent, verdict: "admit" });
    }, 30_000);
    await endAgent(server.ledger, logoutOf(laptop));
    expect(await send()).toBe(401);
    await expectVerifiedTwice(server.ledger);
  });
});
