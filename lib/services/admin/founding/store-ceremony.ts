import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plan } from "./check-plan.ts";

const FILE = "founding-ceremony.json";

export interface FounderState {
  id: string;
  name: string;
  /** Random, so that the link of a founder who was dropped is not the link of one added later under that id. */
  nonce: string;
  key?: string;
  /** The founding digest that they confirmed. It counts only while that is still the digest. */
  confirmed?: string;
}

/** A founding under way. It holds public keys only, and outlives a restart so that no passkey is made in vain. */
export interface Ceremony {
  plan: Plan;
  seats: FounderState[];
  /** Record 0's time, fixed at the last change so that the digest can be shown beforehand. */
  time: string;
  /** When record 0 was written, in milliseconds since 1970. */
  foundedAt?: number;
}

export function readCeremony(dataDir: string): Ceremony | undefined {
  const path = join(dataDir, FILE);
  return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Ceremony) : undefined;
}

/** A crash leaves the old file or the new one. Callers read and write with no `await` between, so none loses another's change. */
export function writeCeremony(dataDir: string, ceremony: Ceremony): void {
  const path = join(dataDir, FILE);
  writeFileSync(`${path}.new`, JSON.stringify(ceremony), { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}
