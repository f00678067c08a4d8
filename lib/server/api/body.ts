import type { IncomingMessage } from "node:http";
import type { ZodType } from "zod";
import { parseStrictJson } from "../../crypto/strict-json.ts";
import { HoldfastError } from "../../records/errors.ts";
import { parseWith } from "../../records/schemas/parse.ts";

export const MAX_BODY_BYTES = 8 * 1024 * 1024;

function tooLarge(limit: number): HoldfastError {
  const size = limit >= 1024 * 1024 ? `${limit / 1024 / 1024} MiB` : `${limit / 1024} KiB`;
  return new HoldfastError("too_large", `This request may hold at most ${size}.`);
}

/** The most that a request's body can hold. One that states more than the limit is refused unread. */
export function statedLength({ headers }: IncomingMessage, limit: number): number {
  const stated = headers["transfer-encoding"] === undefined ? Number(headers["content-length"] ?? 0) : undefined;
  if (stated !== undefined && stated > limit) throw tooLarge(limit);
  return stated ?? 0;
}

/** `onGrowth` hears of bytes that no Content-Length announced, and may refuse them by throwing. */
export function readBytes(request: IncomingMessage, limit: number, onGrowth: (bytes: number) => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const isChunked = request.headers["transfer-encoding"] !== undefined;
    let chunks: Buffer[] = [];
    let length = 0;
    const collect = (chunk: Buffer): void => {
      try {
        if ((length += chunk.length) > limit) throw tooLarge(limit);
        if (isChunked) onGrowth(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        // The rest is read and dropped, so that the sender gets the answer rather than a reset.
        chunks = [];
        request.off("data", collect).resume();
        reject(error);
      }
    };
    const cut = (): void => reject(new HoldfastError("invalid", "The request's body was cut short."));
    if (request.destroyed) return cut();
    request.on("data", collect).on("error", cut);
    request.on("end", () => resolve(chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)));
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
