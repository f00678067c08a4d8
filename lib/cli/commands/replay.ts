import { InvalidArgumentError, type Command } from "commander";
import type { ReplayOptions } from "../replay-run.ts";

export function register(program: Command): void {
  program
    .command("replay")
    .description("measure what AgentLeak traces expose with no defence, an output filter, and the gate")
    .argument("<path...>", "a trace, a folder of them or a .tar.gz")
    .option("--out <file>", "write each governed message as a line of JSON")
    .option("--search", "also search five families of policy, and score them on held-out scenarios")
    .option("--seed <number>", "the seed of the search's split", parseSeed, 1)
    .option("--json", "print the figures as JSON")
    .action(async (paths: string[], options: ReplayOptions): Promise<void> => {
      const { runReplay } = await import("../replay-run.ts");
      await runReplay(paths, options);
    });
}

function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}
