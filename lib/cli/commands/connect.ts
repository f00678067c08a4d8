import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { parseStrictJson } from "../../core/crypto/strict-json.ts";
import { readTextFile } from "../../importers/text.ts";
import { covers, escapeGlob } from "../../core/policy/glob/glob.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import { type JsonObject, own } from "../../core/records/json.ts";
import { withHooks } from "../../sdk/claude-code/settings.ts";
import { Holdfast } from "../../sdk/holdfast.ts";
import { configFolder, type Credentials, findCredentials } from "../../sdk/local/credentials.ts";
import { pathWithin, realPath, Workspace } from "../../sdk/local/workspace.ts";
import { agentWithToken } from "../../sdk/steps.ts";
import {
  type ConnectionOptions,
  replaceFile,
  saveCredentials,
  shellCommand,
  withConnectionOptions,
} from "../adapters.ts";
import { print, warn } from "../output.ts";

interface Options extends ConnectionOptions {
  project: string;
  settings?: string;
  remove?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("connect")
    .description("put an agent's client behind the gate")
    .command("claude-code")
    .description("merge Holdfast's hooks into a project's Claude Code settings")
    .option("--project <dir>", "the project's folder", ".")
    .option("--settings <file>", "the settings file (default: .claude/settings.local.json in the project)")
    .option("--remove", "take the hooks out again");
  withConnectionOptions(command).action(connect);
}

async function connect(options: Options): Promise<void> {
  const workspace = new Workspace(options.project);
  const file = resolve(options.settings ?? join(workspace.root, ".claude", "settings.local.json"));
  if (options.remove) {
    if (existsSync(file)) replaceFile(file, (await merged(file, undefined)).text);
    return print(`${file} has no hooks of Holdfast's now.`);
  }
  const credentials = findCredentials(options);
  const connection = join(configFolder(), "projects", `${sha256Hex(workspace.root).slice(0, 16)}.json`);
  if (pathWithin(workspace.root, realPath(connection)) !== undefined) {
    const advice = "Run this in a project's own folder, or set XDG_CONFIG_HOME to one outside it.";
    throw new HoldfastError("invalid", `The token would be kept inside the project, at ${connection}. ${advice}`);
  }
  const command = shellCommand(["hook", "--connection", connection, "--project", workspace.root]);
  const { text, settings } = await merged(file, command);
  const cautions = await checkAgainstGate(credentials, [connection, workspace.locate(connection)]);
  if (settings.disableAllHooks) cautions.push(`${file} sets disableAllHooks, so nothing is checked until you drop it.`);

  saveCredentials(connection, credentials);
  replaceFile(file, text);
  print(`Claude Code in ${workspace.root} now asks ${credentials.url} before each tool call.`);
  print(`Hooks: ${file}\nToken: ${connection}`);
  for (const caution of cautions) warn(`Note: ${caution}`);
}

/** The file's new text, indented as it was. */
async function merged(file: string, command: string | undefined): Promise<{ text: string; settings: JsonObject }> {
  const before = existsSync(file) ? await readTextFile(file) : "";
  try {
    const settings = withHooks(before.trim() === "" ? {} : parseStrictJson(before), command);
    return { settings, text: `${JSON.stringify(settings, null, /^[ \t]+(?=")/m.exec(before)?.[0] ?? 2)}\n` };
  } catch (error) {
    const expected = "Settings are one JSON object, with no comments, trailing commas or text around it.";
    throw new HoldfastError("invalid", `${file} was left as it is. ${messageOf(error)} ${expected}`);
  }
}

/** A wrong token is refused. A gate that is not running yet is only remarked on. */
async function checkAgainstGate({ url, token }: Credentials, tokenPaths: string[]): Promise<string[]> {
  try {
    const { policy } = await new Holdfast({ url, token, timeout: "2s" }).policy();
    const agent = agentWithToken(policy, sha256Hex(token));
    const { role = "", opensTasks } = own(policy.agents, agent) ?? {};
    if (!opensTasks) throw new HoldfastError("forbidden", `Agent ${agent} needs opensTasks in the policy.`);
    const readable = own(policy.roles, role)?.scope.read ?? [];
    const isExposed = tokenPaths.some((path) => covers("read", readable, escapeGlob(path)));
    return isExposed ? [`role ${role} may read the token's file. Narrow its scope, or move XDG_CONFIG_HOME.`] : [];
  } catch (error) {
    if (!isHoldfastError(error, "unavailable")) throw error;
    return [
      "the gate does not answer there yet, and until it does every call is denied. Start it with holdfast serve.",
    ];
  }
}
