import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { expectIntact, founded } from "../faults/servers.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { openWriter, WRITE } from "./writers.ts";

describeOnPostgres("succeeding the gate's key", (fresh) => {
  test("closes a replica that lacks the new key, until the whole file has reached it", async () => {
    const location = await founded(await fresh());
    const { dataDir } = await fresh();
    copyFileSync(join(location.dataDir, "gate.key"), join(dataDir, "gate.key"));
    const [first, replica] = [await openWriter(location), await openWriter({ ...location, dataDir })];
    const { state } = await replica.open("work");
    const earlier = await replica.send("work", "earlier", WRITE, { state });
    const pem = generatePrivateKeyPem();
    writeFileSync(join(location.dataDir, "gate-next.key"), pem);
    await first.ratify(
      await first.propose({ kind: "amendment", patch: { gate: { key: signerFromPem(pem).publicKey } } }),
    );

    const send = () => replica.send("work", "later", WRITE, { state });
    await expect(send()).rejects.toMatchObject({ code: "unavailable" });
    // A fault of the server's is never put down to the request, which the agent would then not send again.
    writeFileSync(join(dataDir, "gate-next.key"), pem.slice(0, 40));
    await expect(send()).rejects.toMatchObject({ code: "unavailable" });
    writeFileSync(join(dataDir, "gate-next.key"), pem);
    expect((await send()).verdict).toBe("admit");
    await expect(replica.redeem(earlier, WRITE)).rejects.toMatchObject({ code: "conflict" });
    await expectIntact(replica.ledger, replica.acknowledged);
  });
});
