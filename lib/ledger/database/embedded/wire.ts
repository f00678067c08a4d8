// As much of PostgreSQL's protocol as it takes to put several `pg` clients on one session.
// A message is a type byte, then a length that counts itself, then a body. The first has no type byte.
import { NOT_RUN } from "../backend.ts";

export function message(type: string, body: string): Buffer {
  const bytes = Buffer.from(`${type}\0\0\0\0${body}`);
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

/** Authentication succeeded, ready for a query. */
export const WELCOME = Buffer.concat([message("R", "\0\0\0\0"), message("Z", "I")]);
export const GOODBYE = message("E", `SFATAL\0C${NOT_RUN}\0Mthe process that held the database has closed it\0\0`);
/** Parses an empty, unnamed statement: it gets the answer that any Parse gets. */
export const EMPTY_PARSE = message("P", "\0\0\0\0");

export function typeOf(bytes: Buffer): string {
  return String.fromCharCode(bytes[0] ?? 0);
}

/** The prepared statement that a Parse or Bind message names. */
export function statementOf(bytes: Buffer): string {
  const start = typeOf(bytes) === "B" ? bytes.indexOf(0, 5) + 1 : 5;
  return bytes.toString("latin1", start, bytes.indexOf(0, start));
}

export function applicationOf(startup: Buffer): string | undefined {
  return /\0application_name\0([^\0]*)/.exec(startup.toString("latin1"))?.[1];
}

/** Cuts a stream into whole messages, joining the chunks of a large one only once. */
export class MessageReader {
  #chunks: Buffer[] = [];
  #size = 0;
  #needed = 5;
  #lengthAt: number;

  constructor(first: "startup" | "typed") {
    this.#lengthAt = first === "startup" ? 0 : 1;
  }

  read(chunk: Buffer): Buffer[] {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size < this.#needed) return [];
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    const messages: Buffer[] = [];
    for (;;) {
      this.#needed = rest.length < 5 ? 5 : Math.max(5, this.#lengthAt + rest.readInt32BE(this.#lengthAt));
      if (rest.length < this.#needed) break;
      messages.push(rest.subarray(0, this.#needed));
      rest = rest.subarray(this.#needed);
      this.#lengthAt = 1;
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#size = rest.length;
    return messages;
  }
}
