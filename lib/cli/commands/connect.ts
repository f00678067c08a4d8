import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { configFolder, findCredentials } from "../../sdk/local/credentials.ts";
import { pathWithin, realPath, Workspace } from "../../sdk/local/workspace.ts";
import {
  type ConnectionOptions,
  replaceFile,
  saveCredentials,
  shellCommand,
  withConnectionOptions,
} from "../adapters.ts";
import { checkAgainstGate } from "../connect/check-gate.ts";
import type { Client } from "../connect/client.ts";
import { CLIENTS } from "../connect/clients.ts";
import { readSettings } from "../connect/settings-file.ts";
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
  const workspace = new Workspace(options.project);
  const file = resolve(options.settings ?? client.settingsFile(workspace));
  if (options.remove) {
    if (existsSync(file)) replaceFile(file, (await readSettings(file, (settings) => client.edit(settings))).text);
    return print(`${file} has no hooks of Holdfast's now.`);
  }
  const credentials = findCredentials(options);
  const connection = join(configFolder(), "projects", `${sha256Hex(workspace.root).slice(0, 16)}.json`);
  if (pathWithin(workspace.root, realPath(connection)) !== undefined) {
    const advice = "Run this in a project's own folder, or set XDG_CONFIG_HOME to one outside it.";
    throw new HoldfastError("invalid", `The token would be kept inside the project, at ${connection}. ${advice}`);
  }
  const command = shellCommand([
    "hook",
    "--client",
    client.name,
    "--connection",
    connection,
    "--project",
    workspace.root,
  ]);
  const wiring = { workspace, settingsFile: file, connection, command };
  const { text, settings } = await readSettings(file, (before) => client.edit(before, wiring));
  const cautions = await checkAgainstGate(credentials, [connection, workspace.locate(connection)]);

  saveCredentials(connection, credentials);
  replaceFile(file, text);
  print(`${client.title} in ${workspace.root} now asks ${credentials.url} before each tool call.`);
  print(`Hooks: ${file}\nToken: ${connection}`);
  for (const caution of [...cautions, ...client.faults(settings, wiring)]) warn(`Note: ${caution}`);
  if (client.nextStep) print(client.nextStep);
}
