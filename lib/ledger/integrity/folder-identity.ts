import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Governance } from "../../core/governance/state.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { decodeText } from "../../core/records/text.ts";
import { originOf } from "../read/head.ts";

/** A folder's verifier.key names its ledger. Any other database, even an empty one, is a mistake in the settings. */
export function assertFolderFits(dataDir: string, found: Pick<Governance, "ledger"> | undefined): void {
  const path = join(dataDir, "verifier.key");
  if (!existsSync(path)) return;
  const origin = decodeText(readFileSync(path), { file: path }).trim().split("+", 1)[0];
  if (found && origin === originOf(found)) return;
  const advice = found
    ? "Check --data and DATABASE_URL."
    : "Check DATABASE_URL, or run holdfast restore. To found a new ledger, use a new folder.";
  throw new HoldfastError("conflict", `${path} belongs to a ledger that is not in this database. ${advice}`);
}
