// Codex's config.toml. Codex runs a hook only if this file holds the hook's hash, and skips it in silence otherwise.
import { existsSync, readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { parse, patch } from "@decimalturn/toml-patch";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import { isOurs } from "../../sdk/hooks/settings.ts";

export interface CodexConfig {
  /** `unified_exec_tty` lets the model type into a running command, which no hook is told of. */
  features?: { hooks?: boolean; codex_hooks?: boolean; unified_exec_tty?: boolean };
  hooks?: { state?: Record<string, { trusted_hash?: string; enabled?: boolean }> };
}

interface PlacedHook {
  event: string;
  /** Its name under `hooks.state`, which is its position in the file. */
  key: string;
  /** What Codex hashes. That is exact only for a hook that names its timeout, as ours do. */
  identity: string;
  isOurs: boolean;
}

export function hooksIn(settings: JsonObject, file: string): PlacedHook[] {
  const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  return Object.entries(isJsonObject(settings.hooks) ? settings.hooks : {}).flatMap(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return listed(groups).flatMap((group, groupAt) => {
      const { matcher, hooks } = isJsonObject(group) ? group : ({} as JsonObject);
      return listed(hooks).flatMap((hook, hookAt) => {
        if (!isJsonObject(hook)) return [];
        const identity = { event_name: name, ...(matcher && { matcher }), hooks: [{ async: false, ...hook }] };
        const key = `${file}:${name}:${groupAt}:${hookAt}`;
        return { event, key, identity: canonicalJson(identity), isOurs: isOurs(hook) };
      });
    });
  });
}

function hashOf({ identity }: PlacedHook): string {
  return `sha256:${sha256Hex(identity)}`;
}

export function isTrusted(hook: PlacedHook, config: CodexConfig): boolean {
  const state = config.hooks?.state?.[hook.key];
  return state?.trusted_hash === hashOf(hook) && state.enabled !== false;
}

/** Trusts our hooks and no others. What the user said of their own follows each one to its new position. */
export function moveTrust(config: CodexConfig, { before, after }: { before: PlacedHook[]; after: PlacedHook[] }): void {
  const old = config.hooks?.state ?? {};
  const state = { ...old };
  for (const { key } of before) delete state[key];
  const theirs = before.filter((hook) => !hook.isOurs);
  for (const hook of after) {
    const at = theirs.findIndex(({ identity }) => identity === hook.identity);
    const entry = hook.isOurs ? { trusted_hash: hashOf(hook) } : at >= 0 && old[theirs.splice(at, 1)[0]!.key];
    if (entry) state[hook.key] = entry;
  }
  config.hooks = { ...config.hooks, state };
  if (Object.keys(state).length === 0) delete config.hooks.state;
  if (Object.keys(config.hooks).length === 0) delete config.hooks;
}

function parseConfig(file: string): { text: string; config: CodexConfig } {
  try {
    const bytes = existsSync(file) ? readFileSync(file) : new Uint8Array();
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    const config = parse(text) as CodexConfig;
    for (const table of [config.features, config.hooks, config.hooks?.state]) {
      if (table !== undefined && !isJsonObject(table)) throw new Error("features, hooks and hooks.state are tables.");
    }
    return { text, config };
  } catch (error) {
    // The parser goes on to quote the line, which may hold a key.
    const cause = messageOf(error).split("\n")[0]!.replace(/:$/, ".");
    throw new HoldfastError("invalid", `${file} must be TOML in UTF-8, and was left as it is. ${cause}`);
  }
}

export function readConfig(file: string): CodexConfig {
  return parseConfig(file).config;
}

/** The file's text after `edit`, with its comments and layout. Nothing is written. */
export function editConfig(file: string, edit: (config: CodexConfig) => void): string {
  const { text, config } = parseConfig(file);
  edit(config);
  const edited = patch(text, config, { inlineTableStart: 3 });
  if (isDeepStrictEqual(structuredClone(parse(edited)), structuredClone(config))) return edited;
  throw new HoldfastError(
    "invalid",
    `${file} could not be edited without changing its meaning, and was left as it is.`,
  );
}
