import type { Command } from "commander";
import { dataOption } from "../options.ts";
import { print } from "../output.ts";
import { serveUntilStopped, type ServingOptions, withServingOptions } from "../serving.ts";

export function register(program: Command): void {
  const command = program
    .command("serve")
    .description("run the gate and the dashboard on one port")
    .addOption(dataOption());
  withServingOptions(command).action(serve);
}

async function serve(options: ServingOptions): Promise<void> {
  const { url, runtime } = await serveUntilStopped(options, { demo: false });
  print(`Listening on ${url}`);
  print(`Dashboard: ${runtime.settings.publicUrl}`);
  if (runtime.ledger) return print(`To sign in, get a link with: holdfast invite PERSON --data ${options.data}`);
  const { foundingLink } = await import("../../server/founding/links.ts");
  print("No ledger is founded here yet. Found one with holdfast init, or in a browser:");
  print(`\n  ${foundingLink(runtime.settings)}\n`);
  print("Keep this link private: whoever has it can found the ledger, once.");
}
