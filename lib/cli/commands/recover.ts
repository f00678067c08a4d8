import type { Command } from "commander";
import { describeMotion } from "../motions/describe.ts";
import { withSigningSession, type SigningOptions, withSigningOptions } from "../motions/signing-session.ts";
import { print, printJson } from "../output.ts";

export function register(program: Command): void {
  const command = program
    .command("recover")
    .description("propose the recovery that ends a halt, or show the one that is open");
  withSigningOptions(command.option("--reason <text>", "what happened, and what was done about it", "")).action(
    recover,
  );
}

function recover(options: SigningOptions & { reason: string }): Promise<void> {
  return withSigningSession(options, async (session) => {
    const motion = await session.propose({ kind: "recovery", title: "Resume the gate", reason: options.reason });
    if (options.json) return printJson(motion);
    print(describeMotion(session, await session.read(motion.id)));
    print(`Authorities vote with: holdfast vote ${motion.id} approve --key FILE`);
  });
}
