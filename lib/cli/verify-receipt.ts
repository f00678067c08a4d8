import { listed, when } from "../authoring/meaning/change.ts";
import { parseKeyFor, verifierKey } from "../core/crypto/verifier-key.ts";
import { HoldfastError, isHoldfastError } from "../core/records/errors.ts";
import type { Trust } from "../core/verify/result.ts";
import { verifyBundle } from "../core/verify/verify-bundle.ts";
import { checkReceipt } from "../ledger/erasures/receipt.ts";
import { countTrajectories } from "../services/subjects/words.ts";
import { print, printJson } from "./output.ts";
import { readChunks } from "./read-start.ts";

/** The pinned key, and the successors that a bundle proves. */
async function keysOf(key: string, bundle: string | undefined): Promise<string[]> {
  const { name } = parseKeyFor("note", key);
  if (bundle === undefined) return [key];
  const { ok, ledger } = await verifyBundle(readChunks(bundle), { key });
  if (!ok || !ledger) throw new HoldfastError("invalid", `${bundle} does not verify. Check it by itself to see why.`);
  return ledger.gateKeys.map((one) => verifierKey(name, one.key));
}

export async function verifyReceipt(
  text: string,
  { key, since, witnesses = [] }: Trust,
  { bundle, json }: { bundle?: string; json?: boolean },
): Promise<void> {
  if (since !== undefined || witnesses.length > 0) {
    throw new HoldfastError("invalid", "--since and --witness go with a bundle, and this is an erasure's receipt.");
  }
  const keys = await keysOf(key, bundle);
  try {
    const checked = checkReceipt(text, keys);
    if (json) return printJson({ ok: true, receipt: checked });
    const { motion, time, trajectories, approvers, ledger } = checked;
    print(`The receipt is genuine: the gate of ledger ${ledger} signed its words.`);
    print(
      `Motion ${motion} erased ${countTrajectories(trajectories.length)} on ${when(time)}, approved by ${listed(approvers)}.`,
    );
    print(
      "Not proved: that they were a quorum of authorities, which a bundle shows, or that no copy exists elsewhere.",
    );
  } catch (error) {
    if (!isHoldfastError(error)) throw error;
    if (json) printJson({ ok: false, failures: [{ code: "signature", message: error.message }] });
    else print(`The receipt does NOT verify. ${error.message}`);
    process.exitCode = 1;
  }
}
