// A backup is JSON Lines: a header, a line for each row, and an ending whose seal covers every line before it.
import { createHash } from "node:crypto";
import { z } from "zod";
import { toHex } from "../../../core/crypto/encoding.ts";
import { hmacSha256 } from "../../../core/crypto/hash.ts";
import type { Keyring } from "../../../ledger/keys/keyring.ts";

export const BACKUP_VERSION = 1;

export const headerSchema = z.object({
  holdfastBackup: z.literal(BACKUP_VERSION),
  ledger: z.string(),
  time: z.string(),
  /** The public half of the key that seals it. */
  gateKey: z.string(),
  migrations: z.array(z.string()),
});
export type Header = z.infer<typeof headerSchema>;

export const endingSchema = z.object({ checkpoint: z.string(), seal: z.string() });

/** Of a record, only what does not follow from its bytes. */
export interface RecordCopy {
  index: number;
  key: string | null;
  bytes: string;
  seal: string | null;
}

/** Accounts are not in the tree, so only this shows that nobody has put their own password into a backup. */
export class BackupSeal {
  readonly #secret: Uint8Array;
  readonly #hash = createHash("sha256");

  constructor(keyring: Keyring, gateKey: string) {
    this.#secret = keyring.secret(gateKey, "backup");
  }

  cover(line: string): string {
    this.#hash.update(line).update("\n");
    return line;
  }

  finish(checkpoint: string): string {
    return toHex(hmacSha256(this.#secret, this.#hash.update(checkpoint).digest()));
  }
}

/** In ASCII, so that no tool can change it by guessing at its encoding. */
export function asciiLine(value: object): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, escape);
}
