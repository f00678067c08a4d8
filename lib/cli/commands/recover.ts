import type { Command } from "commander";
import { describeMotion } from "../motions/describe.ts";
import { atDesk, type DeskOptions, withDeskOptions } from "../motions/desk.ts";
import { print, printJson } from "../output.ts";

export function register(program: Command): void {
  const command = program
    .command("recover")
    .description("propose the recovery that ends a halt, or show the one that is open");
  withDeskOptions(command.option("--reason <text>", "what happened, and what was done about it", "")).action(recover);
}

function recover(options: DeskOptions & { reason: string }): Promise<void> {
  return atDesk(options, async (desk) => {
    const motion = await desk.propose({ kind: "recovery", title: "Resume the gate", reason: options.reason });
    if (options.json) return printJson(motion);
    print(describeMotion(desk, await desk.read(motion.id)));
    print(`Authorities vote with: holdfast vote ${motion.id} approve --key FILE`);
  });
}
