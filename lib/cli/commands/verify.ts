import { existsSync } from "node:fs";
import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { printJson } from "../output.ts";
import { repeated } from "../witness-option.ts";

interface Options {
  key: string;
  since?: string;
  witness?: string[];
  bundle?: string;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("verify")
    .description("check an evidence bundle offline: its signatures, votes and every decision; or an erasure's receipt")
    .argument("<file>", "the bundle or the receipt; - reads a bundle from standard input")
    .requiredOption("--key <file>", "the ledger's verifier.key, got from someone you trust")
    .option("--since <file>", "an earlier checkpoint or bundle, which this one must extend")
    .option("--witness <key>", "require this witness's cosignature: its key, or a file with it; repeatable", repeated)
    .option("--bundle <file>", "for a receipt that a later key signed: a bundle that shows the succession")
    .option("--json", "print the result as JSON")
    .action(verify);
}

async function verify(file: string, options: Options): Promise<void> {
  const [{ verifyBundle }, { readChunks, readStart }, { printVerification }] = await Promise.all([
    import("../../core/verify/verify-bundle.ts"),
    import("../read-start.ts"),
    import("../verify-report.ts"),
  ]);
  const keyIn = async (given: string): Promise<string> =>
    /\+[0-9a-f]{8}\+/.test(given) && !existsSync(given) ? given : readStart(given);
  const trust = {
    key: await keyIn(options.key),
    since: options.since === undefined ? undefined : await readStart(options.since),
    witnesses: await Promise.all((options.witness ?? []).map(keyIn)),
  };
  const receipt = file === "-" ? undefined : await (await import("../../ledger/erasures/receipt.ts")).readReceipt(file);
  if (receipt !== undefined) return (await import("../verify-receipt.ts")).verifyReceipt(receipt, trust, options);
  if (options.bundle !== undefined) throw new HoldfastError("invalid", "--bundle goes with an erasure's receipt.");
  const result = await verifyBundle(file === "-" ? process.stdin : readChunks(file), trust);
  if (options.json) printJson(result);
  else printVerification(result);
  if (!result.ok) process.exitCode = 1;
}
