import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLedger } from "../../lib/ledger/open.ts";
import { readMotion } from "../../lib/services/motions/read-motion.ts";
import { serveHere } from "../faults/servers.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { expectVerified } from "../support/verify.ts";
import { writeGateKeys } from "../verify/golden/keys.ts";
import { MOTIONS, RECORDS, widePath } from "../verify/golden/wide/read.ts";
import { holdfast } from "./fixtures.ts";

async function standings(ledger, motions) {
  const found = {};
  for (const [name, { id }] of Object.entries(motions)) {
    const { status, approvals, needed } = (await readMotion(ledger, id)).answer;
    found[name] = { id, status, approvals, needed };
  }
  return found;
}

describeOnEachDatabase("the wide golden ledger", (fresh) => {
  test("folds to the state that release 0.1.0 had, and its upgrade undoes nothing that was decided", async () => {
    const location = await fresh();
    writeGateKeys(location.dataDir);
    for (const name of ["gate.key", "gate-next.key"]) chmodSync(join(location.dataDir, name), 0o600);
    expect(await holdfast(location, "restore", widePath("backup.jsonl.gz"))).toMatchObject({ records: RECORDS.length });
    const ledger = await openLedger(location);
    expect(await standings(ledger, MOTIONS).finally(() => ledger.close())).toEqual(MOTIONS);

    const server = await serveHere(location);
    expect((await server.ledger.store.record(RECORDS.length)).record).toMatchObject({ kind: "upgrade", semantics: 2 });
    const decided = Object.fromEntries(Object.entries(MOTIONS).filter(([, { status }]) => status !== "open"));
    expect(await standings(server.ledger, decided)).toEqual(decided);
    const verdicts = {};
    for (const agent of ["unowned", "older", "emptied", "twice", "typist", "gone", "tied", "stranded"]) {
      verdicts[agent] = (await server.openTask({}, { agent })).opened.verdict;
    }
    expect(verdicts).toEqual({
      ...{ unowned: "admit", older: "admit", emptied: "admit", twice: "admit", typist: "admit" },
      ...{ gone: "block", tied: "block", stranded: "block" },
    });
    await expectVerified(server.ledger);
  });
});
