import { join, resolve } from "node:path";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { shellWords } from "../../sdk/hooks/shell-words.ts";
import { DEFAULT_WAIT } from "../../sdk/hooks/timeouts.ts";
import { configFolder } from "../../sdk/local/credentials.ts";
import { Workspace } from "../../sdk/local/workspace.ts";
import { shellCommand } from "../adapters.ts";
import type { Client, Wiring } from "./client.ts";

export function optionIn(command: string, name: string): string | undefined {
  const words = shellWords(command) ?? [];
  return words.includes(name) ? words[words.indexOf(name) + 1] : undefined;
}

/** What `connect` sets up for a project. */
export function wiringFor(client: Client, options: { project: string; settings?: string }): Wiring {
  const workspace = new Workspace(options.project);
  const connection = join(configFolder(), "projects", `${sha256Hex(workspace.root).slice(0, 16)}.json`);
  const hookOptions = client.hookOptions?.() ?? ["--connection", connection, "--project", workspace.root];
  return {
    workspace,
    settingsFile: resolve(options.settings ?? client.settingsFile(workspace)),
    connection,
    command: shellCommand(["hook", "--client", client.name, ...hookOptions]),
    wait: DEFAULT_WAIT,
  };
}
