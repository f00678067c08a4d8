import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { voteMessage } from "../../lib/core/crypto/messages.ts";
import { openLedger } from "../../lib/ledger/open.ts";
import { stageUpgrade } from "../../lib/ledger/write/upgrade.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { POSTCODE, VOTERS } from "../released/cast.ts";
import { fixturePath, holdfast, unpack } from "../released/fixtures.ts";
import { expectVerified } from "../support/verify.ts";
import { faultsOf, readable } from "./support.ts";
import { createDataDir } from "../support/embedded.ts";

test("a backup of release 0.1.0 is restored without what was erased after the upgrade", async () => {
  const { location } = unpack("embedded");
  const upgraded = await openLedger(location);
  await upgraded.transact((attempt) => attempt.stage(stageUpgrade));
  const request = { kind: "erasure", trajectory: "live", title: `Forget ${POSTCODE}`, reason: "" };
  const { id, digest } = (await submitMotion(upgraded, { person: "ada" }, request)).motion;
  for (const authority of ["ben", "cy"]) {
    const signature = VOTERS[authority].sign(voteMessage(digest, "approve"));
    await castVote(upgraded, id, { authority, vote: "approve", signature });
  }
  expect((await viewMotion(upgraded, id)).title).toBe("Forget [masked:postcode]");
  await upgraded.close();

  const empty = await createDataDir();
  rmSync(join(location.dataDir, "database"), { recursive: true });
  renameSync(join(empty, "database"), join(location.dataDir, "database"));
  rmSync(empty, { recursive: true });
  const answer = await holdfast(location, "restore", fixturePath("embedded", "backup.jsonl"));
  expect(answer).toMatchObject({ erased: 1, halted: true });
  const restored = await openLedger(location);
  try {
    expect([...restored.head.governance.revocations.erased].sort()).toEqual(["erased", "live"]);
    expect(await readable(restored)).toContain("Rightly so.");
    expect(await readable(restored)).not.toContain("Pay the bills.");
    expect(await faultsOf(restored)).toEqual([]);
    await expectVerified(restored);
  } finally {
    await restored.close();
  }
});
