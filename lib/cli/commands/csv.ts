import { Argument, type Command } from "commander";
import type { CsvRequest } from "../../services/evidence/export-csv.ts";
import { withLedger } from "../location.ts";
import { dataOption } from "../options.ts";
import { print } from "../output.ts";

interface Options {
  data: string;
  out: string;
  trajectory?: string;
  from?: string;
  to?: string;
  content?: boolean;
}

export function register(program: Command): void {
  program
    .command("csv")
    .description("write steps or dispositions as CSV, for a spreadsheet")
    .addArgument(new Argument("[table]", "which table").choices(["steps", "dispositions"]).default("steps"))
    .addOption(dataOption())
    .requiredOption("--out <file>", "the file to write, or - for standard output")
    .option("--trajectory <id>", "only this trajectory")
    .option("--from <date>", "only what was recorded on or after this date or time, in UTC")
    .option("--to <date>", "only what was recorded on or before this date or time")
    .option("--content", "add each step's action, with its labelled values masked")
    .action(writeCsv);
}

async function writeCsv(table: CsvRequest["table"], options: Options): Promise<void> {
  const [{ exportCsv }, { parseAsked }, { writeLines }] = await Promise.all([
    import("../../services/evidence/export-csv.ts"),
    import("../../services/evidence/bundle/parse-asked.ts"),
    import("../write-lines.ts"),
  ]);
  const { out, content } = options;
  const request = { table, asked: parseAsked(options), content };
  await withLedger(options, (ledger) => writeLines(out, () => exportCsv(ledger, request)));
  if (out !== "-") print(`Exported the ${table} to ${out}.`);
}
