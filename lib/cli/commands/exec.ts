import type { Command } from "commander";
import { withConnectionOptions } from "../adapters.ts";

/** For `--help`. The `bin` runs exec's own small bundle, and never comes here for a command. */
export function register(program: Command): void {
  const command = program
    .command("exec")
    .description("run one command through the gate, confined if the gate cannot read it")
    .usage("[options] -- COMMAND...")
    .argument("<command...>", "the program and its arguments")
    .option("--trajectory <id>", "act in this trajectory, and open it if it is new (default: a new one)")
    .option("--subject <reference>", "the person that a new trajectory concerns (default: $HOLDFAST_SUBJECT)")
    .option("--wait <duration>", "wait this long for a person, such as 10m (default: do not wait)")
    .option("--confine", "confine the command even if the gate can read it")
    .option("--outside", "ask a person to let the command run unconfined")
    .option("--workspace <dir>", "the project (default: the repository around this folder, or this folder)")
    .addHelpText(
      "after",
      "\nThe status is the command's own, or 126 if it was refused or its changes were not applied.",
    )
    .passThroughOptions();
  withConnectionOptions(command).action(async (): Promise<void> => void (await import("../../sdk/exec/exec-main.ts")));
}
