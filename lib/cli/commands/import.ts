import type { Command } from "commander";
import type { ImportCounts } from "../../services/ingest/import/import-files.ts";
import { withUpgradedLedger } from "../location.ts";
import { dataOption } from "../options.ts";
import { oneLine, print, printJson, warn } from "../output.ts";
import { ProgressBar } from "../progress.ts";

export function register(program: Command): void {
  program
    .command("import")
    .description("judge and record AgentLeak traces, OTLP JSON or step files")
    .argument("<path...>", "a file, a folder or a .tar.gz")
    .addOption(dataOption())
    .option("--json", "print the counts as JSON")
    .action(runImport);
}

async function runImport(paths: string[], options: { data: string; json?: boolean }): Promise<void> {
  const { importFiles } = await import("../../services/ingest/import/import-files.ts");
  const progress = new ProgressBar();
  const tell = (file: string, text: string): void => {
    progress.clear();
    warn(`holdfast: ${oneLine(file)}: ${oneLine(text)}`);
  };
  const onProgress = (done: number, total: number): void => progress.update(done, total);
  const counts = await withUpgradedLedger(options, (ledger) =>
    importFiles(ledger, paths, { onProgress, onProblem: tell, onNote: tell }),
  ).finally(() => progress.clear());
  if (counts.skipped > 0) process.exitCode = 2;
  if (options.json) printJson(counts);
  else print(describe(counts));
}

function describe({ trajectories, steps, skipped }: ImportCounts): string {
  const added = `Imported ${counted(steps, "step", "steps")} and ${counted(trajectories, "new trajectory", "new trajectories")}.`;
  const outcome = steps === 0 ? "Nothing new was imported." : added;
  return skipped === 0 ? outcome : `${outcome} ${counted(skipped, "file", "files")} did not load.`;
}

function counted(count: number, one: string, many: string): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
