import type { Command } from "commander";
import type { Ledger } from "../../ledger/ledger.ts";
import { noteRunningGate } from "../connect/running-gates.ts";
import { complain, describeFailure } from "../failure.ts";
import { dataArgument, dataOption } from "../options.ts";
import { print } from "../output.ts";
import { serveUntilStopped, type ServingOptions, withServingOptions } from "../serving.ts";

export function register(program: Command): void {
  const command = program
    .command("serve")
    .description("run the gate and the dashboard on one port")
    .addOption(dataOption());
  withServingOptions(command).action(serve);
}

/** What a ledger that an earlier release founded may lack. */
async function printAdvice(ledger: Ledger, data: string): Promise<void> {
  const [{ offerStarterUpgrade }, { plainKeyWarning, plainStarterKeys }] = await Promise.all([
    import("../../services/policy/offer-starter-upgrade.ts"),
    import("../keys/starter-key.ts"),
  ]);
  const offer = await offerStarterUpgrade(ledger);
  if (offer) {
    const next = offer.motion
      ? `To see the open motion: holdfast vote ${offer.motion}`
      : "To put it to a vote: holdfast propose --starter";
    print(`There is a newer starter policy. ${next} --key FILE${dataArgument(data)}`);
  }
  for (const file of await plainStarterKeys(ledger.head.governance.policy)) print(plainKeyWarning(file));
}

async function serve(options: ServingOptions): Promise<void> {
  const { url, runtime } = await serveUntilStopped(options, { demo: false });
  noteRunningGate({ url, data: options.data });
  if (runtime.ledger) {
    const { rememberOwnGate } = await import("../connect/find-gate.ts");
    // The saved address is the agent's concern, and a fault in it must not end a gate that is serving.
    await rememberOwnGate(url, runtime.ledger.head.governance.policy).catch(() => undefined);
  }
  print(`Listening on ${url}`);
  print(`Dashboard: ${runtime.settings.publicUrl}`);
  if (runtime.ledger) {
    print(`To sign in, get a link with: holdfast invite PERSON --data ${options.data}`);
    // Advice that cannot be worked out must not end a gate that is serving.
    return printAdvice(runtime.ledger, options.data).catch((error: unknown) => complain(describeFailure(error)));
  }
  const [{ foundingLink }, { readCeremony }] = await Promise.all([
    import("../../server/founding/links.ts"),
    import("../../services/admin/founding/store-ceremony.ts"),
  ]);
  const how = readCeremony(options.data) ? "Finish founding it" : "Found one with holdfast init, or";
  print(`No ledger is founded here yet. ${how} in a browser:`);
  print(`\n  ${foundingLink(runtime.settings)}\n`);
  print("Keep this link private: whoever has it can found the ledger, once.");
}
