import type { IncomingMessage } from "node:http";
import type { Ledger } from "../../ledger/ledger.ts";
import type { HoldfastError } from "../../core/records/errors.ts";
import type { Credential } from "../../services/agents/authenticate.ts";
import type { Runtime } from "../runtime.ts";

export interface Answer {
  status: number;
  body: string | Uint8Array;
  type: string;
}

export interface Call {
  request: IncomingMessage;
  runtime: Runtime;
  ledger: Ledger;
  body: Buffer;
  /** What the path's groups matched. */
  params: string[];
  /** The agent whose bearer token came with the request. It throws if none did. */
  credential: () => Credential;
}

export interface Route {
  method: "GET" | "POST";
  /** As OpenAPI writes it: `{id}` stands for one segment. */
  path: string;
  /** A bearer token is checked before the body is read. With `optional`, the handler may take another proof. */
  bearer: "required" | "optional" | "unused";
  /** In bytes. The default is 8 MiB. */
  limit?: number;
  /** People's decisions get through a full queue, as they may be what ends the flood. */
  isUrgent?: boolean;
  /** The agent that the body proves to have sent it. It decides whose share of the queue is used, and nothing else. */
  identify?: (call: Call) => string | undefined;
  handle: (call: Call) => Promise<Answer>;
  /** For a protocol with an error form of its own. */
  refuse?: (error: HoldfastError, request: IncomingMessage) => Answer;
}

const LONG_TEXT = 16 * 1024;

export function json(value: unknown, status: number = 200): Answer {
  const text = JSON.stringify(value);
  if (text.length < LONG_TEXT) return { status, body: text, type: "application/json" };
  // Measuring a long text takes longer than encoding it, and Node would measure it twice.
  const room = Buffer.allocUnsafe(3 * text.length);
  return { status, body: room.subarray(0, room.write(text)), type: "application/json" };
}
