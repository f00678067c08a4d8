import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { PREFIX_VARIABLE, prefixScript } from "../../sdk/claude-code/prefix.ts";
import { confinementProblem } from "../../sdk/confine/availability.ts";
import { hooksFor, withHooks } from "../../sdk/hooks/settings.ts";
import { quoteForShell } from "../../sdk/hooks/shell-words.ts";
import { parseQuietly } from "../../sdk/parse-quietly.ts";
import { replaceFile, shellCommand } from "../adapters.ts";
import type { Client, Trial, Wiring } from "./client.ts";
import { askHook, runProgram } from "./probe.ts";

const RECONNECT = "Run: holdfast connect claude-code";
const NETWORK = "/proc/self/ns/net";
const OUR_PREFIX = /\/holdfast\/projects\/[0-9a-f]{16}\.sh$/;

/** The settings that apply, strongest first. */
function layersOf(settings: JsonObject, { workspace, settingsFile }: Wiring): { file: string; settings: JsonObject }[] {
  const files = [
    ...["settings.local.json", "settings.json"].map((name) => join(workspace.root, ".claude", name)),
    join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json"),
  ];
  return (files.includes(settingsFile) ? files : [settingsFile, ...files]).flatMap((file) => {
    if (file === settingsFile) return { file, settings };
    const found = existsSync(file) ? parseQuietly(readFileSync(file, "utf8").replace(/^\ufeff/, "")) : undefined;
    return isJsonObject(found) ? { file, settings: found } : [];
  });
}

/** The value in force, and the file that sets it. */
function inForce(
  settings: JsonObject,
  wiring: Wiring,
  read: (layer: JsonObject) => Json | undefined,
): { file: string; value: Json } | undefined {
  return layersOf(settings, wiring).flatMap(({ file, settings: layer }) => {
    const value = read(layer);
    return value === undefined ? [] : { file, value };
  })[0];
}

function prefixIn({ env }: JsonObject): string | undefined {
  return isJsonObject(env) && env[PREFIX_VARIABLE] !== undefined ? String(env[PREFIX_VARIABLE]) : undefined;
}

function ourPrefixIn(settings: JsonObject): string | undefined {
  const prefix = prefixIn(settings);
  return OUR_PREFIX.test(prefix ?? "") ? prefix : undefined;
}

function withoutOurPrefix(settings: JsonObject): JsonObject {
  if (ourPrefixIn(settings) === undefined) return settings;
  const { env, ...others } = settings;
  const { [PREFIX_VARIABLE]: _ours, ...kept } = env as JsonObject;
  return Object.keys(kept).length > 0 ? { ...settings, env: kept } : others;
}

function prefixFor({ connection }: Wiring): string {
  return connection.replace(/(?:\.json)?$/, ".sh");
}

/** Why `connect` leaves the prefix out. */
function obstacleTo(settings: JsonObject, wiring: Wiring): string | undefined {
  const set = inForce(withoutOurPrefix(settings), wiring, prefixIn);
  const theirs = set ?? { file: "the environment", value: process.env[PREFIX_VARIABLE] ?? "" };
  if ((theirs.value !== "" || prefixIn(settings) === "") && !OUR_PREFIX.test(String(theirs.value))) {
    return `${PREFIX_VARIABLE} is already set in ${theirs.file}, and there can be only one. Take it out.`;
  }
  const sandbox = inForce(settings, wiring, (layer) =>
    isJsonObject(layer.sandbox) ? layer.sandbox.enabled : undefined,
  );
  if (sandbox?.value)
    return `${sandbox.file} turns on Claude Code's own sandbox, which cannot be combined with it. Turn that off.`;
  if (settings.env !== undefined && !isJsonObject(settings.env))
    return `The env of ${wiring.settingsFile} is not an object. Mend it.`;
  // The client takes what follows for the prefix's arguments.
  if (prefixFor(wiring).includes(" -"))
    return `Claude Code cannot start ${prefixFor(wiring)}. Set XDG_CONFIG_HOME to a path without " -".`;
  return confinementProblem();
}

function edit(settings: JsonObject, wiring?: Wiring): JsonObject {
  const hooked = withHooks(settings, wiring ? hooksFor(claudeCode.events, wiring) : {});
  if (!wiring || obstacleTo(settings, wiring) !== undefined) return withoutOurPrefix(hooked);
  return { ...hooked, env: { ...(hooked.env as JsonObject), [PREFIX_VARIABLE]: prefixFor(wiring) } };
}

function install(settings: JsonObject, wiring: Wiring): void {
  const path = ourPrefixIn(settings);
  if (path === undefined) return;
  const command = shellCommand(["claude-shell", wiring.connection, wiring.workspace.root, wiring.wait]);
  replaceFile(path, prefixScript({ path, command }), 0o700);
}

function faults(settings: JsonObject, wiring: Wiring): string[] {
  const disabled = inForce(settings, wiring, (layer) => layer.disableAllHooks);
  const prefix = ourPrefixIn(settings);
  const isGone = prefix !== undefined && !existsSync(prefix);
  return [
    ...(disabled?.value
      ? [`${disabled.file} sets disableAllHooks, so the hooks check nothing until you drop it.`]
      : []),
    ...(isGone ? [`The shell prefix ${prefix} is gone, so no hook or command can start. ${RECONNECT}`] : []),
  ];
}

function whyNotConfined(settings: JsonObject, wiring: Wiring): string | undefined {
  const obstacle = obstacleTo(settings, wiring);
  if (ourPrefixIn(settings) !== undefined) return obstacle;
  return obstacle === undefined ? `The settings have no shell prefix. ${RECONNECT}` : `${obstacle} Then connect again.`;
}

function launch(settings: JsonObject, command: string): { argv: string[]; env: Record<string, string> } {
  const prefix = ourPrefixIn(settings);
  return prefix
    ? { argv: [prefix, command], env: { [PREFIX_VARIABLE]: prefix } }
    : { argv: ["/bin/sh", "-c", command], env: {} };
}

/** Has the hook admit a command that does nothing, and runs it as the client would. */
async function proveConfined(trial: Trial): Promise<string | undefined> {
  // A confined command has a network of its own.
  const check = `fs.readlinkSync("${NETWORK}") === "${readlinkSync(NETWORK)}" && (console.error("It ran unconfined."), process.exit(1))`;
  const command = `${quoteForShell(process.execPath)} -e ${quoteForShell(check)}`;
  const { denial, failure } = await askHook(trial, command);
  if (denial ?? failure) return `A command that should run confined is denied. ${denial ?? failure}`;
  const { argv, env } = launch(trial.settings, `eval ${quoteForShell(command)} && pwd -P >| /dev/null`);
  const { status, stderr } = await runProgram(argv, {
    cwd: trial.wiring.workspace.root,
    env: { ...env, CLAUDE_CODE_SESSION_ID: trial.session },
  });
  return status === 0 ? undefined : `A confined command fails. ${stderr.trim().split("\n")[0]} ${RECONNECT}`;
}

export const claudeCode: Client = {
  name: "claude-code",
  title: "Claude Code",
  settingsPlace: ".claude/settings.local.json in the project",
  settingsFile: ({ root }) => join(root, ".claude", "settings.local.json"),
  events: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStop"],
  ...{ edit, install, faults, whyNotConfined, launch, proveConfined },
};
