import type { Command } from "commander";
import { withLedger } from "../location.ts";
import { dataOption } from "../options.ts";
import { print, printJson } from "../output.ts";

export function register(program: Command): void {
  program
    .command("rebuild")
    .description("make the dashboard's lists, counts and review queue again from the records")
    .addOption(dataOption())
    .option("--json", "print the number of records as JSON")
    .action(rebuild);
}

async function rebuild(options: { data: string; json?: boolean }): Promise<void> {
  const [{ caughtUp }, { dropProjections }] = await Promise.all([
    import("../../ledger/projections/projector.ts"),
    import("../../ledger/projections/tables.ts"),
  ]);
  const showsProgress = process.stderr.isTTY && !options.json;
  const { size } = await withLedger(options, async (ledger) => {
    await dropProjections(ledger.database);
    return caughtUp(ledger, {
      patience: Infinity,
      onProgress: ({ size, behind }) => {
        if (showsProgress) process.stderr.write(`\r${size - behind} of ${size} records${behind === 0 ? "\n" : ""}`);
      },
    });
  });
  if (options.json) printJson({ records: size });
  else print(`Rebuilt from ${size} ${size === 1 ? "record" : "records"}. The ledger itself is unchanged.`);
}
