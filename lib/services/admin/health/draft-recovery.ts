import { randomHex } from "../../../core/crypto/hash.ts";
import type { Halt } from "../../../ledger/integrity/halts.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import type { RecoveryBody } from "../../../core/records/motion.ts";

/** The gate writes a recovery's body from what it found. Its proposer adds only words. */
export function draftRecovery(ledger: Ledger, [halt]: Halt[]): RecoveryBody {
  if (!halt) throw new HoldfastError("conflict", "The gate is not halted, so there is nothing to recover from.");
  if (halt.cause === "damage") {
    throw new HoldfastError(
      "conflict",
      `No recovery can mend this. ${halt.problem} Put that back, or restore a backup.`,
    );
  }
  const fresh = { kind: "recovery", nonce: randomHex(16) } as const;
  if (halt.cause === "clock") {
    return { ...fresh, cause: "clock", checkpoint: ledger.checkpointOf(ledger.head), time: halt.clock };
  }
  const { checkpoint, lost } = halt;
  const undone = lost && { version: lost.version, erased: lost.erased ?? [] };
  return { ...fresh, cause: "rollback", checkpoint, revoke: lost?.agents ?? [], undone };
}
