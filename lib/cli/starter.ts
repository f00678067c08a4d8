import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { randomHex, sha256Hex } from "../core/crypto/hash.ts";
import { signerFromPem } from "../core/crypto/signature.ts";
import { decodeText } from "../core/records/text.ts";
import { readTextFile } from "../importers/text.ts";
import { packageRoot } from "../ledger/package-root.ts";
import { createKeyFile, makeSecretFolder } from "../ledger/keys/secret-files.ts";
import { parsePolicyText } from "../authoring/yaml/load.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { ID_PATTERN } from "../core/records/names.ts";
import type { Policy } from "../core/records/policy.ts";
import { DEFAULT_URL } from "../sdk/connection.ts";
import { configFolder, defaultConnectionFile, readConnectionFile } from "../sdk/local/credentials.ts";
import { saveCredentials } from "./adapters.ts";

export interface Starter {
  policy: Policy;
  person: string;
  agent: string;
  keyFile: string;
  connectionFile: string;
}

/** A founding policy for one person and one agent. Their key and token are made once, and never replaced. */
export async function prepareStarter({ policy: given, person }: { policy?: string; person: string }): Promise<Starter> {
  if (!ID_PATTERN.test(person)) throw new HoldfastError("invalid", "--person must be an id, such as ada.");
  const file = given ?? join(packageRoot(), "examples", "starter.policy.yaml");
  const base = parsePolicyText(await readTextFile(file), { file });
  const [agent, listing] = Object.entries(base.agents ?? {}).find(([, { opensTasks }]) => opensTasks) ?? [];
  if (!agent || !listing) throw new HoldfastError("invalid", `${file} lists no agent with opensTasks.`);

  makeSecretFolder(configFolder());
  const [keyFile, connectionFile] = [join(configFolder(), `${person}.key`), defaultConnectionFile()];
  createKeyFile(keyFile);
  if (!existsSync(connectionFile))
    saveCredentials(connectionFile, { url: DEFAULT_URL, token: `holdfast_${randomHex(32)}` });
  const keys = [signerFromPem(decodeText(readFileSync(keyFile), { file: keyFile })).publicKey];
  const tokens = [...(listing.tokens ?? []), `sha256:${sha256Hex(readConnectionFile(connectionFile).token)}`];

  const completed = {
    ...base,
    authorities: { ...base.authorities, [person]: { keys } },
    agents: { ...base.agents, [agent]: { owner: person, ...listing, tokens } },
  };
  const policy = parsePolicyText(JSON.stringify(completed), { file, needsAuthorities: true });
  return { policy, person, agent, keyFile, connectionFile };
}
