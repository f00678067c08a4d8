import { join } from "node:path";
import { listedAgent } from "../../core/checks/listed.ts";
import { type Checkpoint, signCheckpoint } from "../../core/crypto/checkpoint.ts";
import { openHalts, proposeHalt } from "../../core/governance/halts.ts";
import { holdKey, holdsUnder } from "../../core/governance/holds.ts";
import type { Governance } from "../../core/governance/state.ts";
import { defined } from "../../core/records/json.ts";
import type { LostGovernance } from "../../core/records/record.ts";
import { expireAgain } from "../erasures/expire-again.ts";
import type { KnownErasures } from "../erasures/known.ts";
import { erasuresAmong } from "../read/erasures.ts";
import { recordsAt } from "../read/parse.ts";
import { lacks } from "./lacks.ts";
import { replaceFile } from "../keys/durable-files.ts";
import type { Head } from "../read/head.ts";
import type { Ledger } from "../ledger.ts";
import { stageUpgrade } from "../write/upgrade.ts";
import { type GovernanceSummary, type SignedCheckpoint, summaryOf } from "./known-head.ts";

/**
 * Compares the database with what the data folder knows, and records a halt if it lacks that. On the ledger, the halt
 * binds every replica, and outlives the folder's files. Whatever the folder knows to be erased is erased again.
 */
export async function haltIfRolledBack(ledger: Ledger): Promise<void> {
  const erasures = await ledger.erasures.lost();
  const quoting = (await recordsAt(ledger, erasures.textIndexes)).filter((record) => erasures.hasText(record));
  const texts = quoting.map(({ index }) => index);
  await recordHalt(ledger, erasures, texts);
  await expireAgain(ledger, erasures.erasedBy("retention"), texts);
  // These erasures are another process's, which answered for them. A folder that is read-only must still open.
  await ledger.erasures.follow().catch(() => undefined);
}

async function recordHalt(ledger: Ledger, erasures: KnownErasures, texts: number[]): Promise<void> {
  const { known, keyring } = ledger;
  // Read before the head, so that another process's later commit cannot look like a loss. Catching up may itself
  // replace the files, so all three are read at once.
  const [summaryThen, saved, commit] = [known.summary(), known.checkpoint(), known.commit()];
  const latestFirst = [saved, commit].flatMap((one) => one ?? []).sort((first, second) => second.size - first.size);
  const findLoss = async (head: Head): Promise<SignedCheckpoint | undefined> => {
    const signed = (one: Checkpoint): SignedCheckpoint => ({
      ...one,
      note: signCheckpoint(one, [ledger.signer(head.governance)]),
    });
    for (const one of latestFirst) {
      if (!(await lacks(ledger.store, head, one))) continue;
      const loss = one === saved ? saved : signed(one);
      if (!known.isReported(loss, head.governance, summaryThen)) return loss;
    }
    // A lost erasure proves a rollback by itself, also one that another replica has reported without knowing of it.
    const needsHalt = erasures.erasedBy("retention").length > 0 && openHalts(head.governance).length === 0;
    const wanted = needsHalt ? [...erasures.trajectories.keys()] : erasures.erasedBy("motion");
    const erased = await erasuresAmong({ store: ledger.store, head }, wanted);
    return erased.size < wanted.length ? signed(erasures.latest!) : undefined;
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
      const between = summary && lostBetween(summary, stage.governance);
      const erased = [...new Set([...(between?.erased ?? []), ...erasures.erasedBy("motion")])].filter(
        (id) => !stage.governance.revocations.erased.has(id),
      );
      const lost = erased.length > 0 ? { ...(between ?? { partial: true as const }), erased } : between;
      stage.toGovernance(proposeHalt(stage.governance, { checkpoint: loss.note, lost }, stage.place("governance")));
      stage.destroy(texts);
    });
  });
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
  const holds = then.holds.filter(
    ({ target, person }) => !holdsUnder(governance, [holdKey(target)]).some(({ record }) => record.person === person),
  );
  return defined({
    holds: holds.length > 0 ? holds : undefined,
    version: hasPolicy ? undefined : then.version,
    agents: lacking("barred", "revoked"),
    enrolled: revived.length > 0 ? revived : undefined,
    erased: lacking("erased"),
  });
}
