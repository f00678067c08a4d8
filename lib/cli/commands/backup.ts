import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { withLedger } from "../location.ts";
import { dataOption } from "../options.ts";
import { print, printJson, warn } from "../output.ts";

export function register(program: Command): void {
  program
    .command("backup")
    .description("copy the ledger, its content and its accounts to one file, while it runs")
    .addOption(dataOption())
    .requiredOption("--out <file>", "the file to write, or - for standard output")
    .option("--json", "print the number of records as JSON")
    .action(backup);
}

async function backup(options: { data: string; out: string; json?: boolean }): Promise<void> {
  const { data, out, json } = options;
  if (json && out === "-") throw new HoldfastError("invalid", "--json and --out - both need standard output.");
  if (out.toLowerCase().endsWith(".key")) {
    throw new HoldfastError("invalid", `${out} is named like a key, and a backup is never written over one.`);
  }
  const [{ backUp }, { writeLines }] = await Promise.all([
    import("../../ledger/backup/back-up.ts"),
    import("../write-lines.ts"),
  ]);
  const { records } = await withLedger(options, (ledger) => writeLines(out, async () => backUp(ledger)));
  if (json) return printJson({ records });
  const say = out === "-" ? warn : print;
  say(
    `Backed up ${records} ${records === 1 ? "record" : "records"}. Content is encrypted, but records and password hashes are not.`,
  );
  say(`It cannot be restored without gate*.key from ${data}. Keep a copy of that apart from it.`);
}
