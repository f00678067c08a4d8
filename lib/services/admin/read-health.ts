import { openRecovery } from "../../core/governance/halts.ts";
import { describeHalt, type Halt } from "../../ledger/integrity/halts.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { messageOf } from "../../core/records/errors.ts";
import { type LedgerHealth, ledgerHealth } from "../../ledger/integrity/damage.ts";
import { type ClockJump, readClockJump } from "../retention/confirm-date.ts";

export type HaltView = Halt & {
  why: string;
  /** The id of the open motion that would end it. */
  recovery?: string;
};

export interface GateHealth extends Omit<LedgerHealth, "status"> {
  /** Rows that agree with each other are not sound while the gate is halted. */
  status: LedgerHealth["status"] | "halted";
  halts: HaltView[];
  /** Why the latest write failed, while that still counts. */
  cannotRecord?: string;
  /** Retention waits for an authority to confirm the date. */
  jump?: ClockJump;
}

/** What verification has found, why the gate is halted, and whether it can record. */
export async function readHealth(ledger: Ledger): Promise<GateHealth> {
  const halts = (await ledger.currentHalts()).map((halt): HaltView => {
    const open = halt.cause === "damage" ? undefined : openRecovery(ledger.head.governance, halt.cause, ledger.now);
    // What was lost may be any team's, and the records that would say whose are gone.
    const seen = halt.cause === "rollback" && ledger.sight ? { ...halt, lost: undefined } : halt;
    return { ...seen, why: describeHalt(halt), recovery: open?.record.id };
  });
  const stored = ledgerHealth();
  const failure = ledger.recentFailure;
  // The database's own words may quote the row that it refused.
  const cannotRecord = failure && (ledger.sight ? "The server's log says why." : messageOf(failure));
  return {
    ...stored,
    status: halts.length > 0 && stored.faults.length === 0 ? "halted" : stored.status,
    halts,
    cannotRecord,
    jump: halts.length > 0 ? undefined : await readClockJump(ledger),
  };
}
