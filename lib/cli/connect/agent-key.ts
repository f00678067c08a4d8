import { dirname } from "node:path";
import { generatePrivateKeyPem, signerFromPem } from "../../core/crypto/signature.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { createOnce, makeFolder } from "../../ledger/keys/durable-files.ts";
import { makeSecretFolder } from "../../ledger/keys/secret-files.ts";
import { agentKeyFile, configFolder, type Credentials, keyFor } from "../../sdk/local/credentials.ts";
import { clientFor } from "../adapters.ts";
import type { Listing } from "./check-gate.ts";

/** Makes a key for a token that has none. It is kept beside the tokens, and so is hidden as they are. */
export function withAgentKey(credentials: Credentials): Credentials & { key: string } {
  const { token, key } = credentials;
  if (key !== undefined) return { ...credentials, key };
  const file = agentKeyFile(token);
  makeSecretFolder(configFolder());
  makeFolder(dirname(file));
  createOnce(file, generatePrivateKeyPem(), 0o600);
  const made = keyFor(token, undefined);
  if (made.key === undefined) throw new HoldfastError("invalid", `The agent's key in ${file} cannot be read.`);
  return { ...credentials, ...made, key: made.key };
}

export interface SigningState {
  /** `unlisted`: steps go unsigned until the policy has the key. `refused`: they are signed with it all the same. */
  state: "signed" | "keyless" | "unlisted" | "refused";
  text: string;
}

export function signingOf({ key, isKeyOptional }: Credentials, { agent, keys }: Listing): SigningState {
  if (key === undefined) return { state: "keyless", text: `Steps are not signed: there is no key for ${agent} here.` };
  const { publicKey } = signerFromPem(key);
  if (keys.includes(publicKey)) return { state: "signed", text: `Steps are signed with the key of ${agent}.` };
  const lack = `the policy lists ${publicKey} under the keys of ${agent}.`;
  return isKeyOptional
    ? { state: "unlisted", text: `Steps are not signed until ${lack}` }
    : { state: "refused", text: `Every step is refused until ${lack}` };
}

/** Gives the agent a key if it has none, and proposes one that the policy lacks. Says how that leaves its steps. */
export async function arrangeSigning(found: Credentials, listing: Listing): Promise<string> {
  const { agent, keys } = listing;
  if (found.login) return `Steps are signed with the key of ${agent}.`;
  const credentials = withAgentKey(found);
  const { state, text } = signingOf(credentials, listing);
  if (state === "signed") return text;
  try {
    const { id } = await clientFor(credentials, "10s").propose({
      kind: "amendment",
      patch: { agents: { [agent]: { keys: [...keys, signerFromPem(credentials.key).publicKey] } } },
      title: `Let ${agent} sign its steps`,
      reason: "holdfast connect made this key on the agent's machine. Compare it with the one that it printed there.",
    });
    return `${text}\nThat is proposed, for an authority to approve: ${credentials.url.replace(/\/+$/, "")}/motions/${id}`;
  } catch (error) {
    if (!isHoldfastError(error)) throw error;
    return `${text}\nThat could not be proposed. ${error.message}`;
  }
}
