import { type Command, Option } from "commander";
import type { ExportOptions } from "../export-run.ts";
import { dataOption } from "../options.ts";
import { witnessOption } from "../witness-option.ts";

export function register(program: Command): void {
  program
    .command("export")
    .description("write an evidence bundle that anyone can verify offline")
    .addOption(dataOption())
    .requiredOption("--out <file>", "the file to write, or - for standard output")
    .option("--trajectory <id>", "only this trajectory")
    .option("--from <date>", "only trajectories with a record on or after this date or time, in UTC")
    .option("--to <date>", "only trajectories with a record on or before this date or time")
    .option("--content", "add what agents and people wrote, with its salts; it may hold labelled values")
    .option("--since <file>", "add the proof that a partial bundle extends this earlier checkpoint")
    .addOption(witnessOption())
    .addOption(
      new Option("--rollouts", "write a line for each trajectory, for a trainer, in place of a bundle").conflicts([
        "content",
        "since",
        "witness",
      ]),
    )
    .addOption(
      new Option(
        "--last-checkpoint [file]",
        "with the gate's key lost: export up to the last signed checkpoint in the data folder, or in this file",
      ).conflicts(["trajectory", "from", "to", "content", "since", "rollouts"]),
    )
    .option("--json", "print what was written as JSON")
    .action(run);
}

async function run(options: ExportOptions): Promise<void> {
  const { exportToFile } = await import("../export-run.ts");
  await exportToFile(options);
}
