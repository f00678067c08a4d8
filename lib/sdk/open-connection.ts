import { Connection, type Credential, type Transport } from "./connection.ts";
import type { Cryptography } from "./cryptography.ts";
import { LoginRenewer } from "./login/renewal.ts";
import { type Memory, StepSigner } from "./step-signer.ts";

export interface AgentSettings extends Credential {
  url: string;
  /** The folder of a login, whose token and key are then used. */
  login?: string;
  milliseconds: number;
  attempts?: number;
  memory?: Memory;
}

/** A connection that signs its steps if there is a key, and keeps a login renewed. */
export function openConnection(
  settings: AgentSettings,
  platform: { transport: Transport; cryptography: Cryptography },
): Connection {
  const { url, login, memory } = settings;
  return new Connection({
    ...settings,
    transport: platform.transport,
    signer: new StepSigner(platform.cryptography, memory),
    renewer: login === undefined ? undefined : new LoginRenewer({ url, login, ...platform }),
  });
}
