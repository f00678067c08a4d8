import { toHex } from "../../core/crypto/encoding.ts";
import { hmacSha256 } from "../../core/crypto/hash.ts";
import type { CompactRange } from "../../core/crypto/merkle.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { Keyring } from "../keys/keyring.ts";

/** The ledger at one size: all that is needed to extend it. */
export interface Head {
  tree: CompactRange;
  governance: Governance;
  oversightRoot: string;
  /** Of the last record, in milliseconds. */
  time: number;
}

/** The name under which checkpoints are signed. */
export function originOf({ ledger }: Pick<Governance, "ledger">): string {
  return `holdfast/${ledger}`;
}

/**
 * Stored with the last record of each commit. Whoever can write to the database but lacks the gate's key cannot make
 * one, so the gate never builds on rows that it did not write. It does not show a ledger cut back to an earlier commit.
 */
export function sealOf({ tree, governance }: Pick<Head, "tree" | "governance">, keyring: Keyring): string {
  const sealed = `${tree.size} ${toHex(tree.root())} ${governance.root}`;
  return toHex(hmacSha256(keyring.secret(governance.gateKey, "seal"), sealed));
}
