import { existsSync } from "node:fs";
import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { hookCommands } from "../../sdk/hooks/settings.ts";
import { DEFAULT_WAIT } from "../../sdk/hooks/timeouts.ts";
import { pathWithin, realPath } from "../../sdk/local/workspace.ts";
import { type ConnectionOptions, replaceFile, saveCredentials, withConnectionOptions } from "../adapters.ts";
import { arrangeSigning } from "../connect/agent-key.ts";
import { awaitsFounding, confinementLine, FOUNDING_ADVICE, readListing, waitLine } from "../connect/check-gate.ts";
import type { Client } from "../connect/client.ts";
import { CLIENTS } from "../connect/clients.ts";
import { findGate, rememberGate } from "../connect/find-gate.ts";
import { gitCautions, keepOutOfGit, returnToGit } from "../connect/out-of-git.ts";
import { readSettings } from "../connect/settings-file.ts";
import { optionIn, wiringFor } from "../connect/wiring.ts";
import { print, warn } from "../output.ts";

interface Options extends ConnectionOptions {
  project: string;
  settings?: string;
  wait?: string;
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
      .option(
        "--wait <duration>",
        `how long a call waits for a person; 0 for not at all (default: as before, or ${DEFAULT_WAIT})`,
      )
      .option("--remove", "take the hooks out again");
    withConnectionOptions(command).action((options: Options) => connect(client, options));
  }
}

async function connect(client: Client, options: Options): Promise<void> {
  const wiring = wiringFor(client, options);
  const { workspace, settingsFile: file, connection } = wiring;
  if (options.remove) {
    if (existsSync(file)) {
      const { text, before, settings } = await readSettings(file, (found) => client.edit(found, undefined, workspace));
      const others = client.otherFiles?.({ workspace, settingsFile: file, before, after: settings });
      for (const [path, content] of Object.entries({ [file]: text, ...others })) replaceFile(path, content);
      if (options.settings === undefined && hookCommands(settings, "PreToolUse").length === 0) returnToGit(file);
    }
    return print(`${file} has no hooks of Holdfast's for ${workspace.root} now.`);
  }
  const credentials = await findGate(options, workspace.root);
  if (pathWithin(workspace.root, realPath(connection)) !== undefined) {
    const advice = "Run this in a project's own folder, or set XDG_CONFIG_HOME to one outside it.";
    throw new HoldfastError("invalid", `The token would be kept inside the project, at ${connection}. ${advice}`);
  }
  const [installed = ""] = hookCommands((await readSettings(file)).settings, "PreToolUse");
  wiring.wait = options.wait ?? optionIn(installed, "--wait") ?? wiring.wait;
  // Before anything is written, since it refuses what is no duration.
  const waiting = waitLine(wiring.wait);
  const listing = await readListing(credentials);
  wiring.url = credentials.url;
  wiring.requests = `${listing?.publicUrl ?? credentials.url.replace(/\/+$/, "")}/requests`;
  const { text, before, settings } = await readSettings(file, (found) => client.edit(found, wiring));
  const others = client.otherFiles?.({ ...wiring, before, after: settings }) ?? {};

  saveCredentials(connection, credentials);
  await rememberGate(credentials);
  const signing = listing && (await arrangeSigning(credentials, listing));
  client.install?.(settings, wiring);
  for (const [path, content] of Object.entries({ ...others, [file]: text })) replaceFile(path, content);
  const cautions = [
    ...keepOutOfGit(file, { isNamed: options.settings !== undefined }),
    ...Object.keys(others).flatMap(gitCautions),
    ...client.faults(settings, wiring),
  ];
  if (!listing && (await awaitsFounding(credentials.url))) {
    cautions.push(`the gate denies every call for now. ${FOUNDING_ADVICE}`);
  } else if (!listing && credentials.login) {
    cautions.push("the gate does not answer, and until it does every call is denied. Check your network.");
  } else if (!listing) {
    cautions.push(
      "the gate does not answer there yet, and until it does every call is denied. Start it with holdfast serve.",
    );
  } else if (listing.mayRead([connection, workspace.locate(connection)])) {
    cautions.push(`role ${listing.role} may read the token's file. Narrow its scope, or move XDG_CONFIG_HOME.`);
  }
  if (process.env.HOLDFAST_AGENT_KEY && credentials.key === process.env.HOLDFAST_AGENT_KEY) {
    cautions.push(
      `unset HOLDFAST_AGENT_KEY before you start ${client.title}, or its agent may read it. It is saved now.`,
    );
  }
  print(`${client.title} in ${workspace.root} now asks ${credentials.url} before each tool call.`);
  print(`Hooks: ${file}\n${credentials.login ? `Login: ${credentials.login}` : `Token: ${connection}`}`);
  print(confinementLine(client.whyNotConfined(settings, wiring), listing));
  print(waiting);
  if (signing) print(signing);
  for (const caution of cautions) warn(`Note: ${caution}`);
  if (client.nextStep) print(client.nextStep);
  print("To test the connection: holdfast doctor");
}
