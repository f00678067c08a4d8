import type { Connection } from "../connection.ts";
import { type AgentSettings, openConnection } from "../open-connection.ts";
import { nodeCryptography } from "./node-cryptography.ts";
import { nodeTransport } from "./node-transport.ts";

export const NODE = { transport: nodeTransport, cryptography: nodeCryptography };

/** For an adapter's process, which must start quickly. Few attempts, so that a gate that is down is soon reported. */
export function localConnection(settings: AgentSettings): Connection {
  return openConnection({ attempts: 4, ...settings }, NODE);
}
