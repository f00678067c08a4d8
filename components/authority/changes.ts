// What each simple form proposes. The server checks the whole policy; these only refuse what it could not see is wrong.
import type { JsonObject } from "../../lib/core/records/json.ts";
import { ID_PATTERN } from "../../lib/core/records/names.ts";

export interface Amendment {
  kind: "amendment";
  title: string;
  patch: JsonObject;
}

/** Whose keys: a person's, who signs in and signs with them, or an agent's, which signs its events. */
export interface KeyHolder {
  section: "authorities" | "people" | "agents";
  id: string;
  keys: string[];
}

export interface NewAgent {
  id: string;
  role: string;
  owner: string;
  team?: string;
  opensTasks: boolean;
  observe: boolean;
  tokenHash: string;
  publicKey: string;
}

function amendment(title: string, patch: JsonObject): Amendment {
  return { kind: "amendment", title, patch };
}

/** A patch merges, so adding under a name that is taken would silently change its holder. */
export function idProblem(id: string, taken: readonly string[]): string | undefined {
  if (id === "") return undefined;
  if (taken.includes(id)) return "The policy already lists that id.";
  return ID_PATTERN.test(id) ? undefined : "Start with a letter or digit, and use only those and . _ : @ -";
}

/** The public key in what was pasted, which may be the whole line that `holdfast keygen` prints. */
export function readKey(pasted: string): { key?: string; problem?: string } {
  if (pasted.trim() === "") return {};
  if (/PRIVATE KEY|holdfast_[0-9a-f]{16}/.test(pasted)) {
    return { problem: "That holds a secret, and was not sent anywhere. Paste only the public key." };
  }
  const keys = pasted.match(/\b(?:ed25519|passkey):[^\s"',\]]+/g) ?? [];
  if (keys.length === 1) return { key: keys[0] };
  return { problem: keys.length > 1 ? "Paste one key at a time." : "A public key starts with ed25519: or passkey:." };
}

export function addAgent({ id, role, owner, team, opensTasks, observe, tokenHash, publicKey }: NewAgent): Amendment {
  const agent = {
    role,
    ...(owner && { owner }),
    ...(team && { team }),
    ...(opensTasks && { opensTasks }),
    ...(observe && { mode: "observe" }),
  };
  return amendment(`Add the agent ${id}`, { agents: { [id]: { ...agent, tokens: [tokenHash], keys: [publicKey] } } });
}

export function replaceTokens(id: string, tokenHash: string): Amendment {
  return amendment(`Give the agent ${id} a new token`, { agents: { [id]: { tokens: [tokenHash] } } });
}

export function enforce(id: string): Amendment {
  return amendment(`Enforce the rules on ${id}`, { agents: { [id]: { mode: "enforce" } } });
}

/** Only an entry that is exactly `{}` brings a revoked agent back. */
export function reinstateAgent(id: string): Amendment {
  return amendment(`Bring back the agent ${id}`, { agents: { [id]: {} } });
}

export function addKey({ section, id, keys }: KeyHolder, key: string): Amendment {
  return amendment(`Add a key for ${id}`, { [section]: { [id]: { keys: [...keys, key] } } });
}

export function removeKey({ section, id, keys }: KeyHolder, key: string): Amendment {
  const left = keys.filter((other) => other !== key);
  return amendment(`Remove a key of ${id}`, { [section]: { [id]: { keys: left.length > 0 ? left : null } } });
}
