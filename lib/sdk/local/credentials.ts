import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { type Credential, DEFAULT_URL } from "../connection.ts";
import { LoginStore, notLoggedIn } from "../login/store.ts";
import { parseQuietly } from "../parse-quietly.ts";
import { fs, ifPresent, os, path } from "./builtins.ts";
import { shortHash } from "./evidence.ts";

/** A gate, and what an agent shows there. */
export interface Credentials extends Credential {
  url: string;
  token: string;
  /** For a login: its folder and its agent. They stay the same while the token and the key rotate. */
  login?: string;
  agent?: string;
}

/** Outside every project, so that what is in it is neither committed nor inside an agent's `**`. */
export function configFolder(): string {
  return path.resolve(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), ".config"), "holdfast");
}

export function defaultConnectionFile(): string {
  return path.join(configFolder(), "connection.json");
}

/** A connection file that leads to the latest login. */
export function defaultLoginFile(): string {
  return path.join(configFolder(), "login.json");
}

export function latestLoginUrl(): string | undefined {
  const saved = parseQuietly(ifPresent(() => fs.readFileSync(defaultLoginFile(), "utf8")) ?? "");
  return isJsonObject(saved) && typeof saved.url === "string" ? saved.url : undefined;
}

function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url).origin : url;
}

/** Each gate has its own, so that a login to one leaves the projects of another connected. */
export function loginFolder(url: string): string {
  const origin = originOf(url);
  const host = origin.replace(/^\w+:\/\//, "").replace(/[^\w.]+/g, "-");
  return path.join(configFolder(), "logins", `${host.slice(0, 100)}.${shortHash(origin)}`);
}

/** Where `init --starter` and `connect` keep the key that they make for a token's agent. */
export function agentKeyFile(token: string): string {
  return path.join(configFolder(), "agent-keys", `${shortHash(token)}.key`);
}

/** Names an agent's notes, which must outlast a rotation. */
export function holderName({ url, token, agent }: Credentials): string {
  return shortHash(url + (agent ?? token));
}

/** The files that this process took a token from. They are hidden from the commands that it confines. */
export const connectionFilesRead = new Set<string>();

/** For a program that an adapter starts, which must not act as the agent. */
export function withoutCredentials<Environment extends object>(env: Environment): Environment {
  return { ...env, HOLDFAST_TOKEN: undefined, HOLDFAST_AGENT_KEY: undefined };
}

function readLogin(login: string): Credentials | undefined {
  const saved = new LoginStore(login).read();
  if (!saved) return undefined;
  connectionFilesRead.add(login);
  return { url: saved.url, token: saved.token, key: saved.key, login, agent: saved.state.agent };
}

/** The key that was given, or else the one that was made here for this token. */
export function keyFor(token: string, given: string | undefined): Pick<Credential, "key" | "isKeyOptional"> {
  if (given) return { key: given };
  try {
    return { key: fs.readFileSync(agentKeyFile(token), "utf8"), isKeyOptional: true };
  } catch {
    // A program with only a token needs no home folder, and `doctor` says whether steps are signed.
    return {};
  }
}

export function readConnectionFile(file: string): Credentials {
  connectionFilesRead.add(path.resolve(file));
  const bytes = fs.readFileSync(file);
  // Not `decodeText`: the hook reads this file before every tool call, and loads no package.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const saved = parseQuietly(new TextDecoder(encoding).decode(bytes));
  const { url, token, key, login } = isJsonObject(saved) ? saved : {};
  if (typeof url === "string" && typeof login === "string") {
    const credentials = readLogin(login);
    if (!credentials) throw notLoggedIn(url);
    return credentials;
  }
  if (typeof url === "string" && typeof token === "string" && (key === undefined || typeof key === "string")) {
    return { url, token, ...keyFor(token, key) };
  }
  const form = 'a "url" and a "token", and perhaps a "key" in PEM';
  throw new HoldfastError("invalid", `${file} must be JSON with ${form}, saved as UTF-8.`);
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

function atAddress(saved: Credentials, url: string | undefined): Credentials {
  if (!url) return saved;
  if (saved.login === undefined) return { ...saved, url };
  // A login's token goes to no other gate.
  if (originOf(url) !== saved.url) throw notLoggedIn(url);
  return saved;
}

/** The login to that gate, or with no `url` the latest one. */
export function findLogin(url: string | undefined): Credentials | undefined {
  return url ? readLogin(loginFolder(url)) : ifPresent(() => readConnectionFile(defaultLoginFile()));
}

/** From the named file; else from the environment; else a login; else what `holdfast init --starter` saved. */
export function findCredentials({ connection, url }: { connection?: string; url?: string }): Credentials {
  if (connection !== undefined) return atAddress(readConnectionFile(connection), url);
  const { HOLDFAST_URL, HOLDFAST_TOKEN, HOLDFAST_AGENT_KEY } = process.env;
  const named = url || HOLDFAST_URL;
  if (HOLDFAST_TOKEN) {
    const token = HOLDFAST_TOKEN.trim();
    return { url: named || savedUrlOf(token) || DEFAULT_URL, token, ...keyFor(token, HOLDFAST_AGENT_KEY) };
  }
  const saved = findLogin(named) ?? ifPresent(() => readConnectionFile(defaultConnectionFile()));
  if (saved) return atAddress(saved, named);
  const advice = `Run holdfast login ${named || "URL"}, set HOLDFAST_TOKEN, pass --connection FILE, or start with holdfast init --starter.`;
  throw new HoldfastError("unauthenticated", `There is no agent's token. ${advice}`);
}
