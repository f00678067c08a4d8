import { existsSync } from "node:fs";
import { parsePolicyText, policyToYaml } from "../authoring/yaml/load.ts";
import { randomHex, sha256Hex } from "../core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../core/crypto/signature.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { ID_PATTERN } from "../core/records/names.ts";
import { type Policy, ratificationOf } from "../core/records/policy.ts";
import { readTextFile } from "../importers/text.ts";
import { DEFAULT_URL } from "../sdk/connection.ts";
import { defaultConnectionFile, readConnectionFile } from "../sdk/local/credentials.ts";
import { gitUserName } from "../sdk/local/origin.ts";
import { withPlan } from "../services/admin/founding/advance-ceremony.ts";
import { writeCeremony } from "../services/admin/founding/store-ceremony.ts";
import { starterFile } from "../services/policy/read-starter.ts";
import { saveCredentials } from "./adapters.ts";
import { withAgentKey } from "./connect/agent-key.ts";

/** A founding policy for one person and one agent, which lacks only the person's key. */
export interface Starter {
  policy: Policy;
  person: string;
  /** What others see in place of the id `me`, which each of them would take for themselves. */
  name?: string;
  agent: string;
  connectionFile: string;
}

/** The agent's token and key are made once, and never replaced. */
export async function prepareStarter({ policy: given, person }: { policy?: string; person: string }): Promise<Starter> {
  if (!ID_PATTERN.test(person)) throw new HoldfastError("invalid", "--person must be an id, such as ada.");
  const file = given ?? starterFile();
  const base = parsePolicyText(await readTextFile(file), { file });
  const [agent, listing] = Object.entries(base.agents ?? {}).find(([, { opensTasks }]) => opensTasks) ?? [];
  if (!agent || !listing) throw new HoldfastError("invalid", `${file} lists no agent with opensTasks.`);

  const connectionFile = defaultConnectionFile();
  if (!existsSync(connectionFile))
    saveCredentials(connectionFile, { url: DEFAULT_URL, token: `holdfast_${randomHex(32)}` });
  const { token, key } = withAgentKey(readConnectionFile(connectionFile));
  const tokens = [...(listing.tokens ?? []), `sha256:${sha256Hex(token)}`];
  const keys = [...(listing.keys ?? []), signerFromPem(key).publicKey];
  const policy = { ...base, agents: { ...base.agents, [agent]: { owner: person, ...listing, tokens, keys } } };
  const starter = { policy, person, name: person === "me" ? gitUserName() : undefined, agent, connectionFile };
  // With a key that is thrown away, so that nobody chooses a passphrase for a policy that is then refused.
  const trial = policyWithKey(starter, signerFromPem(generatePrivateKeyPem()).publicKey);
  parsePolicyText(JSON.stringify(trial), { file, needsAuthorities: true });
  return starter;
}

export function policyWithKey({ policy, person, name }: Starter, publicKey: string): Policy {
  return { ...policy, authorities: { ...policy.authorities, [person]: { ...(name && { name }), keys: [publicKey] } } };
}

/** Only a browser can make a passkey, so the founding page gets the plan, and founds the ledger. */
export function planForPasskey({ policy, person, name = person }: Starter, dataDir: string): void {
  const { authorities = {}, ...rest } = policy;
  if (Object.keys(authorities).some((id) => id !== person)) {
    const advice = "Use a passphrase, or run holdfast serve and name every founder in the browser.";
    throw new HoldfastError("invalid", `A founding with a passkey would drop the policy's authorities. ${advice}`);
  }
  const { quorum, selfApproval } = ratificationOf(policy);
  const plan = { founders: [{ id: person, name }], quorum, selfApproval, policyText: policyToYaml(rest) };
  writeCeremony(dataDir, withPlan(undefined, plan, new Date().toISOString()));
}
