import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import type { JsonObject } from "../../core/records/json.ts";
import { type ProjectList, readProjectList } from "../../sdk/codex/projects.ts";
import { hooksFor, withHooks } from "../../sdk/hooks/settings.ts";
import { configFolder, readConnectionFile } from "../../sdk/local/credentials.ts";
import { pathWithin, realPath } from "../../sdk/local/workspace.ts";
import type { Client, SettingsChange, Wiring } from "./client.ts";
import { editConfig, hooksIn, isTrusted, moveTrust, readConfig } from "./codex-config.ts";
import { faultsByCodex } from "./codex-trial.ts";

const EVENTS = ["PreToolUse", "PostToolUse", "SubagentStop"];

/** Spelled as Codex spells it, because a hook is trusted under its file's path. */
function codexHome(): string {
  return process.env.CODEX_HOME ? realPath(resolve(process.env.CODEX_HOME)) : join(homedir(), ".codex");
}

function configBeside(settingsFile: string): string {
  return join(dirname(settingsFile), "config.toml");
}

function listFile(): string {
  return join(configFolder(), "codex.json");
}

function projectList(): ProjectList {
  return existsSync(listFile()) ? readProjectList(listFile()) : { projects: {} };
}

/** One hook serves all projects, so it can name a gate only if they share one. */
function sharesOneGate({ workspace, url }: Wiring): boolean {
  const others = Object.entries(projectList().projects).filter(([root]) => root !== workspace.root && existsSync(root));
  try {
    return others.every(([, connection]) => readConnectionFile(connection).url === url);
  } catch {
    return false;
  }
}

function otherFiles({ workspace, settingsFile, connection, before, after }: SettingsChange): Record<string, string> {
  const isInProject = pathWithin(workspace.root, realPath(settingsFile)) !== undefined;
  if (connection !== undefined && (isInProject || basename(settingsFile) !== "hooks.json")) {
    const expected = "Codex's hooks go in the hooks.json of its home folder (CODEX_HOME), outside the project";
    throw new HoldfastError("invalid", `${expected}, and not in ${settingsFile}.`);
  }
  const list = projectList();
  if (connection === undefined) delete list.projects[workspace.root];
  else list.projects[workspace.root] = connection;

  const text = editConfig(configBeside(settingsFile), (config) => {
    const hooks = hooksIn(after, settingsFile);
    moveTrust(config, { before: hooksIn(before, settingsFile), after: hooks });
    if (connection !== undefined && config.features?.unified_exec_tty === undefined) {
      config.features = { ...config.features, unified_exec_tty: false };
      list.switchedOffTerminals = true;
    } else if (list.switchedOffTerminals && !hooks.some((hook) => hook.isOurs)) {
      if (config.features?.unified_exec_tty === false) delete config.features.unified_exec_tty;
      if (Object.keys(config.features ?? {}).length === 0) delete config.features;
      delete list.switchedOffTerminals;
    }
  });
  return { [listFile()]: `${JSON.stringify(list, null, 2)}\n`, [configBeside(settingsFile)]: text };
}

function faults(settings: JsonObject, { workspace, settingsFile }: Wiring): string[] {
  const found: string[] = [];
  const own = configBeside(settingsFile);
  const config = readConfig(own);
  const skipped = hooksIn(settings, settingsFile).filter((hook) => hook.isOurs && !isTrusted(hook, config));
  if (skipped.length > 0) {
    const events = skipped.map(({ event }) => event).join(", ");
    found.push(
      `Codex silently skips the hooks for ${events}, which ${own} does not trust or has disabled. Run: holdfast connect codex`,
    );
  }
  // A project's own settings override the user's.
  for (const file of [own, join(workspace.root, ".codex", "config.toml")]) {
    const {
      hooks,
      codex_hooks: oldName,
      unified_exec_tty: terminals = file === own,
    } = (file === own ? config : readConfig(file)).features ?? {};
    if ((hooks ?? oldName) === false) {
      found.push(`${file} switches hooks off under [features], so nothing is checked until you drop that line.`);
    }
    if (terminals) {
      const advice = "Set unified_exec_tty = false under [features].";
      found.push(`${file} lets Codex type into running commands, and no hook sees what it types. ${advice}`);
    }
  }
  return found;
}

export const codex: Client = {
  name: "codex",
  title: "Codex",
  settingsPlace: "hooks.json in $CODEX_HOME or ~/.codex",
  settingsFile: () => join(codexHome(), "hooks.json"),
  events: EVENTS,
  serves: ({ workspace }) => Object.hasOwn(projectList().projects, workspace.root),
  hookOptions: () => ["--projects", listFile()],
  edit(settings, wiring, workspace) {
    if (wiring) {
      const requests = sharesOneGate(wiring) ? wiring.requests : undefined;
      return withHooks(settings, hooksFor(EVENTS, { ...wiring, requests }));
    }
    const isStillNeeded = Object.keys(projectList().projects).some(
      (root) => root !== workspace?.root && existsSync(root),
    );
    return isStillNeeded ? settings : withHooks(settings, {});
  },
  otherFiles,
  faults,
  prove: (_, { workspace }) => faultsByCodex(workspace.root, EVENTS),
  whyNotConfined: () => "Codex has no way to wrap its commands, and does not tell the hooks their exit status.",
  nextStep: [
    "Codex's config.toml now trusts these hooks. Unless it said otherwise, it also has unified_exec_tty = false,",
    "for all your projects, because no hook sees what is typed into a running command. Start Codex again to load both.",
  ].join("\n"),
};
