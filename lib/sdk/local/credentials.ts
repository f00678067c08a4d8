import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { DEFAULT_URL } from "../connection.ts";
import { parseQuietly } from "../parse-quietly.ts";

/** What a connection file holds. */
export interface Credentials {
  url: string;
  token: string;
}

/** Outside every project, so that what is in it is neither committed nor inside an agent's `**`. */
export function configFolder(): string {
  return resolve(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "holdfast");
}

export function defaultConnectionFile(): string {
  return join(configFolder(), "connection.json");
}

/** The files that this process took a token from. They are hidden from the commands that it confines. */
export const connectionFilesRead = new Set<string>();

export function readConnectionFile(file: string): Credentials {
  connectionFilesRead.add(resolve(file));
  const bytes = readFileSync(file);
  // Not `decodeText`: the hook reads this file before every tool call, and loads no package.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const saved = parseQuietly(new TextDecoder(encoding).decode(bytes));
  if (isJsonObject(saved) && typeof saved.url === "string" && typeof saved.token === "string") {
    return { url: saved.url, token: saved.token };
  }
  throw new HoldfastError("invalid", `${file} must be JSON with a "url" and a "token", saved as UTF-8.`);
}

/** The saved address, if this is the saved token. */
function savedUrlOf(token: string): string | undefined {
  try {
    const saved = readConnectionFile(defaultConnectionFile());
    return saved.token === token ? saved.url : undefined;
  } catch {
    return undefined;
  }
}

/** From the named file; else from the environment; else what `holdfast init --starter` saved. */
export function findCredentials({ connection, url }: { connection?: string; url?: string }): Credentials {
  if (connection !== undefined) return { ...readConnectionFile(connection), ...(url && { url }) };
  const { HOLDFAST_URL, HOLDFAST_TOKEN } = process.env;
  const named = url || HOLDFAST_URL;
  if (HOLDFAST_TOKEN) {
    const token = HOLDFAST_TOKEN.trim();
    return { url: named || savedUrlOf(token) || DEFAULT_URL, token };
  }
  try {
    return { ...readConnectionFile(defaultConnectionFile()), ...(named && { url: named }) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const advice = "Set HOLDFAST_TOKEN, pass --connection FILE, or start with holdfast init --starter.";
    throw new HoldfastError("unauthenticated", `There is no agent's token. ${advice}`);
  }
}
