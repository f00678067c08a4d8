import type { IncomingMessage } from "node:http";
import type { ZodType } from "zod";
import { parseStrictJson } from "../../core/crypto/strict-json.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { parseWith } from "../../core/records/schemas/parse.ts";
import type { Admission, Ticket } from "./admission.ts";

export const MAX_BODY_BYTES = 8 * 1024 * 1024;
const MOST_CHUNKS = 256;

function tooLarge(limit: number): HoldfastError {
  const size = limit >= 1024 * 1024 ? `${limit / 1024 / 1024} MiB` : `${limit / 1024} KiB`;
  return new HoldfastError("too_large", `This request may hold at most ${size}.`);
}

/** A request that states more than the limit is refused unread. One that states no length gives 0. */
export function statedLength({ headers }: IncomingMessage, limit: number): number {
  const stated = headers["transfer-encoding"] === undefined ? Number(headers["content-length"] ?? 0) : undefined;
  if (stated !== undefined && stated > limit) throw tooLarge(limit);
  return stated ?? 0;
}

/** Reads the body, claiming room for it as it arrives. */
export function readBytes(
  request: IncomingMessage,
  { limit, admission, ticket }: { limit: number; admission: Admission; ticket: Ticket },
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] = [];
    let length = 0;
    const refuse = (error: unknown): void => {
      // The rest is read and dropped, so that the sender gets the answer rather than a reset.
      chunks = [];
      request.off("data", collect).resume();
      reject(error);
    };
    const collect = (chunk: Buffer): void => {
      try {
        if ((length += chunk.length) > limit) throw tooLarge(limit);
        admission.receive(ticket, chunk.length);
        chunks.push(chunk);
        // Each buffer costs far more than a byte, so a body that trickles in is kept in few of them.
        if (chunks.length >= MOST_CHUNKS) chunks = [Buffer.concat(chunks)];
      } catch (error) {
        refuse(error);
      }
    };
    const cut = (): void => reject(new HoldfastError("invalid", "The request's body was cut short."));
    if (request.destroyed) return cut();
    admission.startUpload(ticket, refuse);
    request.on("data", collect).on("error", cut);
    request.on("end", () => {
      admission.endUpload(ticket);
      resolve(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks.splice(0)));
    });
  });
}

const decoder = new TextDecoder("utf-8", { fatal: true });

export function parseBody<Body>(bytes: Buffer, schema: ZodType<Body>): Body {
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch {
    throw new HoldfastError("invalid", "The request's body is not UTF-8.");
  }
  return parseWith(schema, parseStrictJson(text));
}
