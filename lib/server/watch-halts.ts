import { describeHalt } from "../ledger/integrity/halts.ts";
import { haltIfRolledBack } from "../ledger/integrity/rollback.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { ledgerIn } from "../ledger/open.ts";
import { log } from "./log.ts";
import { pause } from "./pause.ts";

const LOOK_EVERY_MS = 500;
/** Opening reads the whole governance chain, and comparing reads the folder, so both are done less often. */
const LOOKS_BETWEEN_CHECKS = 10;

/**
 * Logs each halt and its end. A database that goes back under a running server no longer fits what is in memory, so
 * the ledger is opened anew, which records the halt, and `replace` gets it: then people can vote without a restart.
 */
export function watchHalts(ledger: Ledger, replace: (reopened: Ledger) => void): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  let logged = "";
  let nextCheck = LOOKS_BETWEEN_CHECKS;

  async function look(count: number): Promise<void> {
    const { halts } = ledger;
    const causes = halts.map(({ cause }) => cause).join();
    if (causes !== logged) {
      for (const halt of halts) log("error", "gate_halted", { cause: halt.cause, message: describeHalt(halt) });
      if (halts.length === 0) log("info", "gate_resumed");
      logged = causes;
      if (ledger.hasDiverged) nextCheck = count;
    }
    if (count < nextCheck) return;
    nextCheck = count + LOOKS_BETWEEN_CHECKS;
    // A command on this folder may have saved a checkpoint that was lost before this server saw it.
    if (!ledger.hasDiverged) return haltIfRolledBack(ledger);
    ledger.keepHead({ isDurable: true });
    const reopened = await ledgerIn(ledger.database, ledger.keyring);
    if (reopened && !signal.aborted) replace(reopened);
  }

  const running = (async (): Promise<void> => {
    for (let count = 0; !signal.aborted; count++) {
      // Whatever stops it also stops steps, and /healthz says what that is.
      await look(count).catch(() => undefined);
      await pause(LOOK_EVERY_MS, { signal, ref: false });
    }
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
