import { existsSync } from "node:fs";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import {
  type Credentials,
  defaultConnectionFile,
  findCredentials,
  readConnectionFile,
} from "../../sdk/local/credentials.ts";
import { pathWithin } from "../../sdk/local/workspace.ts";
import { clientFor, type ConnectionOptions, saveCredentials } from "../adapters.ts";
import { awaitsFounding } from "./check-gate.ts";
import { type RunningGate, runningGates } from "./running-gates.ts";

/** A gate that waits for its founder's passkey knows no token yet. */
function accepts(credentials: Credentials): Promise<boolean> {
  return clientFor(credentials, "2s")
    .policy()
    .then(
      () => true,
      () => awaitsFounding(credentials.url),
    );
}

/** The running gates that know a token. The starter gives every ledger of a machine the same one. */
export async function gatesWithToken(token: string): Promise<RunningGate[]> {
  const gates = runningGates();
  const answers = await Promise.all(gates.map(({ url }) => accepts({ url, token })));
  return gates.filter((_, place) => answers[place]);
}

/** The gate that was named; else the project's own, the saved one, or the only one that is running. */
export async function findGate(options: ConnectionOptions, project: string): Promise<Credentials> {
  const saved = findCredentials(options);
  if (saved.login || options.url || options.connection !== undefined || process.env.HOLDFAST_URL) return saved;
  const gates = await gatesWithToken(saved.token);
  if (gates.length === 0) return saved;
  const own = gates.find(({ data }) => pathWithin(project, data) !== undefined);
  if (gates.some(({ url }) => url === saved.url) || (!own && (await accepts(saved)))) {
    return { ...saved, url: own?.url ?? saved.url };
  }
  if (!own && gates.length > 1) {
    const choices = gates.map(({ url, data }) => `${url} (${data})`).join(", ");
    throw new HoldfastError("invalid", `Several gates are running: ${choices}. Choose one with --url.`);
  }
  return { ...saved, url: (own ?? gates[0]!).url };
}

/** For a gate that has just started: `exec` must work before any `connect`, and after a change of port. */
export async function rememberOwnGate(url: string, { agents = {} }: Policy): Promise<void> {
  if (!existsSync(defaultConnectionFile())) return;
  const { token } = readConnectionFile(defaultConnectionFile());
  const hash = `sha256:${sha256Hex(token)}`;
  if (Object.values(agents).some(({ tokens }) => tokens?.includes(hash))) await rememberGate({ url, token });
}

/** Has `exec`, `mcp` and `git` use the gate that was found, if their saved address leads to none. */
export async function rememberGate(found: Credentials): Promise<void> {
  const file = defaultConnectionFile();
  if (!existsSync(file) || !runningGates().some(({ url }) => url === found.url)) return;
  const saved = readConnectionFile(file);
  const isLocal = saved.url.startsWith("http://127.0.0.1:");
  if (saved.token === found.token && saved.url !== found.url && isLocal && !(await accepts(saved)))
    saveCredentials(file, { ...saved, url: found.url });
}
