import type { Command } from "commander";
import { chosenGate, rotateLogin } from "../login/saved.ts";
import { oneLine, print } from "../output.ts";

export function register(program: Command): void {
  program
    .command("rotate")
    .description("replace the token and key of this machine's login now")
    .argument("[url]", "the gate's address (default: $HOLDFAST_URL, or that of your last login)")
    .action(rotate);
}

async function rotate(typed: string | undefined): Promise<void> {
  const { agent, expires } = (await rotateLogin(chosenGate(typed))).state;
  print(oneLine(`${agent} has a new token and key, good until ${expires}. The old ones no longer work.`));
  print("Conversations and proxies that are running here carry on.");
}
