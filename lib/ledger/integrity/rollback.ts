import { join } from "node:path";
import { listedAgent } from "../../core/checks/listed.ts";
import { type Checkpoint, signCheckpoint } from "../../core/crypto/checkpoint.ts";
import { consistencyProof } from "../read/merkle-proof.ts";
import { verifyConsistency } from "../../core/crypto/merkle-verify.ts";
import { proposeHalt } from "../../core/governance/halts.ts";
import type { Governance } from "../../core/governance/state.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { LostGovernance } from "../../core/records/record.ts";
import { replaceFile } from "../keys/durable-files.ts";
import type { Head } from "../read/head.ts";
import type { Ledger } from "../ledger.ts";
import type { Store } from "../read/store.ts";
import { stageUpgrade } from "../write/upgrade.ts";
import { type GovernanceSummary, type SignedCheckpoint, summaryOf } from "./known-head.ts";

/**
 * Compares the database with what the data folder knows, and records a halt if it lacks that. On the ledger, the halt
 * binds every replica, and outlives the folder's files.
 */
export async function haltIfRolledBack(ledger: Ledger): Promise<void> {
  const { known, keyring } = ledger;
  // Read before the head, so that another process's later commit cannot look like a loss. Catching up may itself
  // replace the files, so all three are read at once.
  const [summaryThen, saved, commit] = [known.summary(), known.checkpoint(), known.commit()];
  const latestFirst = [saved, commit].flatMap((one) => one ?? []).sort((first, second) => second.size - first.size);
  const findLoss = async (head: Head): Promise<SignedCheckpoint | undefined> => {
    for (const one of latestFirst) {
      if (!(await lacks(ledger.store, head, one))) continue;
      const loss = one === saved ? saved : { ...one, note: signCheckpoint(one, [ledger.signer(head.governance)]) };
      if (!known.isReported(loss, head.governance, summaryThen)) return loss;
    }
    return undefined;
  };
  if (!(await findLoss(await ledger.currentHead()))) return;
  await ledger.transact(async (attempt) => {
    // Asked again on the head that the halt will follow: the first answer may have come from a standby that lags.
    const loss = await findLoss(ledger.head);
    if (!loss) return;
    const summary = known.summary();
    known.keepAsProof(loss.note);
    replaceFile(join(keyring.dataDir, `lost-${loss.size}.checkpoint`), loss.note, { flush: true });
    attempt.stage((stage) => {
      stageUpgrade(stage);
      const lost = summary && lostBetween(summary, stage.governance);
      stage.toGovernance(proposeHalt(stage.governance, { checkpoint: loss.note, lost }, stage.place("governance")));
    });
  });
}

async function lacks(store: Store, { tree }: Head, { size, root }: Checkpoint): Promise<boolean> {
  if (size > tree.size) return true;
  try {
    const proof = await consistencyProof({ from: size, size: tree.size }, store.nodes);
    return !verifyConsistency({ oldSize: size, oldRoot: root, size: tree.size, root: tree.root(), proof });
  } catch (error) {
    // A row that is missing from the midst is no rollback. What it casts doubt on is refused by itself.
    if (isHoldfastError(error, "corrupt")) return false;
    throw error;
  }
}

function lostBetween(then: GovernanceSummary, governance: Governance): LostGovernance {
  const now = summaryOf(governance);
  const lacking = (...names: ("barred" | "revoked" | "erased")[]): string[] | undefined => {
    const lost = names.flatMap((name) => {
      const kept = new Set(now[name]);
      return then[name].filter((id) => !kept.has(id));
    });
    return lost.length > 0 ? [...new Set(lost)] : undefined;
  };
  const version = governance.history[then.version - 1];
  const hasPolicy = version !== undefined && `${version.index} ${version.time}` === then.since;
  const revived = Object.entries(then.enrolled).flatMap(([id, token]) =>
    listedAgent(governance, id) && !governance.credentials.has(token) ? [id] : [],
  );
  return defined({
    version: hasPolicy ? undefined : then.version,
    agents: lacking("barred", "revoked"),
    enrolled: revived.length > 0 ? revived : undefined,
    erased: lacking("erased"),
  });
}
