import type { Command } from "commander";
import { dataOption } from "../options.ts";
import { print, warn } from "../output.ts";
import { serveUntilStopped, type ServingOptions, withServingOptions } from "../serving.ts";

export function register(program: Command): void {
  const command = program
    .command("demo")
    .description("serve a fictional company's ledger, founding it first if needed")
    .addOption(dataOption().default(".holdfast-demo", ".holdfast-demo"));
  withServingOptions(command).action(demo);
}

async function demo(options: ServingOptions): Promise<void> {
  const [{ prepareDemo }, { demoSigner, demoToken }] = await Promise.all([
    import("../../demo/prepare-demo.ts"),
    import("../../demo/keys.ts"),
  ]);
  const { runtime } = await serveUntilStopped(options, {
    demo: true,
    demoSigner: (person) => demoSigner(options.data, person),
    prepare: (database) =>
      prepareDemo(database, options.data, () => warn("Founding the demo and playing three weeks of traffic…")),
  });
  print(`The Holdfast demo is at ${runtime.settings.publicUrl}`);
  print("Sign in with one click, as any of its fictional people. Ada and Ben can ratify the open amendment.");
  const planner = demoSigner(options.data, "planner");
  if (planner) print(`To call the gate as the demo's agent planner: HOLDFAST_TOKEN=${demoToken(planner)}`);
  print(`Its data is in ${options.data}. Delete that folder to start afresh. Ctrl-C stops it.`);
  if (options.host !== "127.0.0.1") warn("Anyone who can reach this address can act as anyone in the demo.");
}
