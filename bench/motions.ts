// npm run bench -- motions [--motions=10000]
// Each history is timed at that size and at a tenth of it. Linear work takes ten times as long, and quadratic a hundred.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { voteMessage } from "../lib/core/crypto/messages.ts";
import { generatePrivateKeyPem, type Signer, signerFromPem } from "../lib/core/crypto/signature.ts";
import { foundingRecord, governanceFrom, seal, type Sealed } from "../lib/core/transitions/seal.ts";
import { applyToGovernance, type GovernanceEvent } from "../lib/core/governance/apply.ts";
import { proposeMotion } from "../lib/core/governance/motions.ts";
import type { Governance } from "../lib/core/governance/state.ts";
import { proposeVote } from "../lib/core/governance/votes.ts";
import { openDatabase } from "../lib/ledger/database/open.ts";
import { Keyring } from "../lib/ledger/keys/keyring.ts";
import { foundLedger } from "../lib/ledger/open.ts";
import type { MotionBody } from "../lib/core/records/motion.ts";
import type { Policy } from "../lib/core/records/policy.ts";
import { GOVERNANCE_CHAIN, type Place, RECORD_VERSION } from "../lib/core/records/record.ts";
import { submitMotion } from "../lib/services/motions/propose-motion.ts";
import { milliseconds, reportRatio, sideBySide } from "./support/ratio.ts";

const WORST_RATIO = 20;
const TIME = "2026-01-01T00:00:00.000Z";
const { values } = parseArgs({ options: { motions: { type: "string" } }, strict: false });
const MANY = Number(values.motions ?? 10_000);
const FEW = MANY / 10;

const newSigner = (): Signer => signerFromPem(generatePrivateKeyPem());
const signers = Object.entries({ ada: newSigner(), ben: newSigner(), cy: newSigner() });
const policy: Policy = {
  authorities: Object.fromEntries(signers.map(([id, { publicKey }]) => [id, { keys: [publicKey] }])),
  people: { noor: { access: "reviewer" } },
};
const founded = governanceFrom(seal(foundingRecord({ policy, gate: newSigner().publicKey, time: TIME })));

const stop = (at: number): MotionBody => ({ kind: "revocation", target: { agent: `agent-${at}` } });
const rename = (at: number): MotionBody => ({ kind: "amendment", patch: { name: `policy-${at}` } });
const HISTORIES: Record<string, { body: (at: number) => MotionBody; approvals: number }> = {
  "open amendments": { body: rename, approvals: 0 },
  "stops in force": { body: stop, approvals: 1 },
  "ratified stops": { body: stop, approvals: 2 },
  "ratified erasures": { body: (at) => ({ kind: "erasure", trajectory: `t-${at}` }), approvals: 2 },
  "ratified amendments": { body: rename, approvals: 2 },
};

function recordsOf({ body, approvals }: (typeof HISTORIES)[string]): Sealed<GovernanceEvent>[] {
  const records: Sealed<GovernanceEvent>[] = [];
  let governance = founded;
  const place = (): Place => ({
    v: RECORD_VERSION,
    index: records.length + 1,
    time: TIME,
    chain: GOVERNANCE_CHAIN,
    prev: governance.root,
  });
  function add(record: GovernanceEvent): void {
    records.push(seal(record));
    governance = applyToGovernance(governance, record, records.at(-1)!.root);
  }
  for (let at = 0; at < MANY; at++) {
    const motion = proposeMotion(governance, { proposer: { person: "noor" }, body: body(at) }, place());
    add(motion);
    for (const [authority, signer] of signers.slice(0, approvals)) {
      const signature = signer.sign(voteMessage(motion.digest, "approve"));
      add(
        proposeVote(governance, governance.motions.get(motion.id)!, { authority, vote: "approve", signature }, place()),
      );
    }
  }
  return records;
}

/** As start-up and the verifier fold. It keeps the revocations at every root, as the impact preview does. */
function fold(records: Sealed<GovernanceEvent>[]): unknown {
  let governance: Governance = founded;
  return records.map(({ record, root }) => (governance = applyToGovernance(governance, record, root)).revocations);
}

for (const [name, history] of Object.entries(HISTORIES)) {
  const records = recordsOf(history);
  const tenth = records.slice(0, records.length / 10);
  const { many, few } = await sideBySide({ many: () => fold(records), few: () => fold(tenth) });
  reportRatio(`Folding ${MANY} against ${FEW} ${name}`, { ours: many, baseline: few, unit: "ms", atMost: WORST_RATIO });
}

const dataDir = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
const ledger = await foundLedger(await openDatabase({ dataDir }), new Keyring(dataDir), { policy });
try {
  const tenths: number[] = [];
  for (let from = 0; from < MANY; from += FEW) {
    const requests = Array.from(
      { length: FEW },
      (_, at) =>
        ({ kind: "amendment", patch: { name: `policy-${from + at}` }, title: "Rename it", reason: "" }) as const,
    );
    tenths.push(
      await milliseconds(() =>
        Promise.all(requests.map((request) => submitMotion(ledger, { person: "noor" }, request))),
      ),
    );
  }
  // The first tenth warms up.
  reportRatio(`Proposing the last ${FEW} of ${MANY} against the second`, {
    ours: tenths.at(-1)!,
    baseline: tenths[1]!,
    unit: "ms",
    atMost: 2,
  });
} finally {
  await ledger.close();
  rmSync(dataDir, { recursive: true });
}
