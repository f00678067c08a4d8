import { existsSync } from "node:fs";
import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { pathWithin, realPath } from "../../sdk/local/workspace.ts";
import { type ConnectionOptions, replaceFile, saveCredentials, withConnectionOptions } from "../adapters.ts";
import { confinementLine, readListing } from "../connect/check-gate.ts";
import type { Client } from "../connect/client.ts";
import { CLIENTS } from "../connect/clients.ts";
import { findGate, rememberGate } from "../connect/find-gate.ts";
import { keepOutOfGit, returnToGit } from "../connect/out-of-git.ts";
import { readSettings } from "../connect/settings-file.ts";
import { wiringFor } from "../connect/wiring.ts";
import { print, warn } from "../output.ts";

interface Options extends ConnectionOptions {
  project: string;
  settings?: string;
  remove?: boolean;
}

export function register(program: Command): void {
  const parent = program.command("connect").description("put an agent's client behind the gate");
  for (const client of CLIENTS) {
    const command = parent
      .command(client.name)
      .description(`merge Holdfast's hooks into the settings of ${client.title}`)
      .option("--project <dir>", "the project's folder", ".")
      .option("--settings <file>", `the settings file (default: ${client.settingsPlace})`)
      .option("--remove", "take the hooks out again");
    withConnectionOptions(command).action((options: Options) => connect(client, options));
  }
}

async function connect(client: Client, options: Options): Promise<void> {
  const wiring = wiringFor(client, options);
  const { workspace, settingsFile: file, connection } = wiring;
  if (options.remove) {
    if (existsSync(file)) {
      replaceFile(file, (await readSettings(file, (settings) => client.edit(settings))).text);
      if (options.settings === undefined) returnToGit(file);
    }
    return print(`${file} has no hooks of Holdfast's now.`);
  }
  const credentials = await findGate(options, workspace.root);
  if (pathWithin(workspace.root, realPath(connection)) !== undefined) {
    const advice = "Run this in a project's own folder, or set XDG_CONFIG_HOME to one outside it.";
    throw new HoldfastError("invalid", `The token would be kept inside the project, at ${connection}. ${advice}`);
  }
  const { text, settings } = await readSettings(file, (before) => client.edit(before, wiring));
  const listing = await readListing(credentials);

  saveCredentials(connection, credentials);
  await rememberGate(credentials);
  client.install?.(settings, wiring);
  replaceFile(file, text);
  const cautions = [
    ...keepOutOfGit(file, { isNamed: options.settings !== undefined }),
    ...client.faults(settings, wiring),
  ];
  if (!listing) {
    cautions.push(
      "the gate does not answer there yet, and until it does every call is denied. Start it with holdfast serve.",
    );
  } else if (listing.mayRead([connection, workspace.locate(connection)])) {
    cautions.push(`role ${listing.role} may read the token's file. Narrow its scope, or move XDG_CONFIG_HOME.`);
  }
  print(`${client.title} in ${workspace.root} now asks ${credentials.url} before each tool call.`);
  print(`Hooks: ${file}\nToken: ${connection}`);
  print(confinementLine(client.whyNotConfined(settings, wiring), listing));
  for (const caution of cautions) warn(`Note: ${caution}`);
  if (client.nextStep) print(client.nextStep);
  print("To test the connection: holdfast doctor");
}
