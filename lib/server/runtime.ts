import type { Signer } from "../core/crypto/signature.ts";
import type { Database } from "../ledger/database/database.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { WitnessAddress } from "../ledger/tables/witnesses.ts";

export interface Settings {
  dataDir: string;
  /** The origin at which people reach this server, without a trailing slash. */
  publicUrl: string;
  demo: boolean;
  /** Set only by `holdfast demo`: the key of one of its fictional people, so that the server can vote for them. */
  demoSigner?: (person: string) => Signer | undefined;
  witnesses?: WitnessAddress[];
  /** A secret derived from the gate's key, so the same on every replica. */
  secret: (purpose: string) => string;
}

export interface Runtime {
  settings: Settings;
  database: Database;
  /** Undefined until the ledger is founded. */
  ledger: Ledger | undefined;
  /** Sets `ledger` if one has been founded since the start, here or by another process. */
  adoptLedger?: () => Promise<Ledger | undefined>;
  /** The server is stopping, and waits for the requests in flight. */
  isStopping?: boolean;
}

// Next gives pages and handlers their own copies of a module, so the one runtime lives on globalThis.
const SLOT = Symbol.for("holdfast.runtime");
const shared = globalThis as { [SLOT]?: Runtime };

export function setRuntime(current: Runtime): void {
  shared[SLOT] = current;
}

export function runtime(): Runtime {
  const current = shared[SLOT];
  if (!current) throw new Error("The dashboard runs only inside `holdfast serve`.");
  return current;
}
