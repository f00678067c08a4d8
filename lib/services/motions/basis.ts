import { type Governance, type Motion, versionOf } from "../../governance/state.ts";
import { tallyOf } from "../../governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { revocationsByRoot } from "../revocation-history.ts";
import type { Basis } from "./meaning.ts";

/** An open motion is read against what is in force. Any other is read against what it was made on. */
export async function basisOf(ledger: Ledger, governance: Governance, motion: Motion): Promise<Basis> {
  if (tallyOf(motion, governance.policy, ledger.now).status === "open") {
    return { policy: governance.policy, revoked: governance.revocations.agents };
  }
  const { prev } = motion.votes.at(-1) ?? motion.record;
  const revoked = (await revocationsByRoot(ledger)).get(prev)?.agents;
  return { policy: versionOf(governance, motion.record.version).policy, revoked };
}
