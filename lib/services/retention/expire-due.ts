import { holdsOn, reaches } from "../../core/governance/retention.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { proposeExpiry, whyKept } from "../../core/transitions/expiry.ts";
import { hasJumped, readTrustedTime } from "../../ledger/integrity/trusted-time.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { advanceProjections } from "../../ledger/projections/projector.ts";
import { firstUnprojected, keptAfter } from "../../ledger/projections/queries/kept.ts";
import { erasuresAmong } from "../../ledger/read/erasures.ts";
import { ifCorrupt } from "../../ledger/read/store.ts";
import { textsQuoting } from "../privacy/screen-texts.ts";

const LOOKED_AT_ONCE = 500;
/** They share a commit or two, which an agent's step may have to wait for. */
const ERASED_AT_ONCE = 32;

/**
 * Erases one trajectory if its own chain says that it is due. A step or a hold is either staged before this and stops
 * it, or comes after it. `trusted` is from `readTrustedTime`.
 */
export function expire(ledger: Ledger, id: string, trusted: number, mayBeQuoted: boolean = true): Promise<boolean> {
  return ledger.transact(async (attempt) => {
    const loaded = await attempt.lock(id);
    const quoting = mayBeQuoted ? await textsQuoting(ledger, [id]) : [];
    return attempt.stage((stage) => {
      if (attempt.halts.length > 0 || hasJumped(trusted, stage.time)) {
        throw new HoldfastError("halted", "Retention is paused.");
      }
      const state = { governance: stage.governance, trajectory: loaded.trajectory };
      if (whyKept(state, stage.time)) return false;
      stage.expire(loaded, proposeExpiry(state, stage.place(loaded)));
      stage.destroy(quoting);
      return true;
    });
  });
}

export interface Round {
  erased: number;
  /** Due, and refused because their records or content were altered. */
  damaged: number;
  /** For the next round: every trajectory whose last step is at or before this index has been dealt with. */
  after: number;
  /** Nothing more falls due before this time, unless governance changes. */
  next: number;
  /** An import that was passed over falls due at this time. A round must then start from the beginning. */
  again: number;
}

/** Erases the next few trajectories that are past `retention.max`. The projections only say where to look. */
export async function expireDue(ledger: Ledger, after: number = -1): Promise<Round> {
  const { governance, tree } = await ledger.currentHead();
  const { now } = ledger;
  const round = { erased: 0, damaged: 0, after, next: now, again: Infinity };
  const dueAt = (step: { index: number; time: number }): number => reaches(governance, "max", step) ?? Infinity;
  const latest = dueAt({ index: tree.size, time: now });
  if (latest === Infinity || ledger.halts.length > 0) return { ...round, next: latest };
  const trusted = await readTrustedTime(ledger);
  if (hasJumped(trusted, now)) return { ...round, next: Infinity };

  // Asked first, so that a record which is projected in between is in one answer or the other.
  const unprojected = await firstUnprojected(ledger);
  const rows = await keptAfter(ledger, after, LOOKED_AT_ONCE);
  if (rows.length === 0) {
    round.next = unprojected ? dueAt(unprojected) : latest;
    if (round.next <= now && (await advanceProjections(ledger)) === undefined) round.next = Infinity;
    return round;
  }
  const due: string[] = [];
  for (const row of rows) {
    round.next = Math.max(now, dueAt({ index: row.index, time: row.recorded }));
    if (round.next > now || due.length === ERASED_AT_ONCE) break;
    round.after = row.index;
    if (dueAt(row) > now) round.again = Math.min(round.again, dueAt(row));
    else if (holdsOn(governance, row).length === 0) due.push(row.id);
  }
  const erased = await erasuresAmong(ledger, due);
  const ids = due.filter((id) => !erased.has(id));
  // Seldom does any text quote them, and asking once costs much less than asking for each.
  const mayBeQuoted = await textsQuoting(ledger, ids).then(({ length }) => length > 0, ifCorrupt(true));
  const outcomes = await Promise.allSettled(ids.map((id) => expire(ledger, id, trusted, mayBeQuoted)));
  for (const outcome of outcomes) {
    if (outcome.status === "fulfilled") round.erased += Number(outcome.value);
    else if (isHoldfastError(outcome.reason, "corrupt")) round.damaged += 1;
    else if (isHoldfastError(outcome.reason, "halted")) round.after = after;
    else throw outcome.reason;
  }
  return round;
}
