import type { PGlite } from "@electric-sql/pglite";
import { EMPTY_PARSE, message, MessageReader, statementOf, typeOf } from "./wire.ts";

/** PGlite's one session. Each call runs to its end before it returns. */
export class Session {
  readonly #engine: PGlite;
  readonly #prepared = new Set<string>();

  constructor(engine: PGlite) {
    this.#engine = engine;
  }

  get inTransaction(): boolean {
    return this.#engine.isInTransaction();
  }

  /** Runs a client's messages, up to and including a Sync or a Query, and gives the bytes of the answer. */
  answer(request: Buffer[]): Buffer {
    // Each client prepares a statement for itself. A name always means the same SQL, so the first one's will do.
    const parse = request.find((part) => typeOf(part) === "P");
    const name = parse ? statementOf(parse) : "";
    const known = this.#prepared.has(name);
    const answer = this.#run(known ? request.map((part) => (part === parse ? EMPTY_PARSE : part)) : request);
    if (name !== "" && !known && split(answer).some((part) => typeOf(part) === "1")) this.#prepared.add(name);
    return answer;
  }

  /** Runs our own SQL, and gives the first column of its rows. An error gives none. */
  execute(sql: string): string[] {
    const rows = split(this.#run([message("Q", `${sql}\0`)])).filter((part) => typeOf(part) === "D");
    return rows.map((row) => row.toString("utf8", 11, 11 + row.readInt32BE(7)));
  }

  #run(request: Buffer[]): Buffer {
    const chunks: Buffer[] = [];
    // Despite its promise, this runs the whole request before it returns.
    void this.#engine.execProtocolRawStream(Buffer.concat(request), {
      syncToFs: false,
      onRawData: (bytes) => chunks.push(Buffer.from(bytes)),
    });
    return Buffer.concat(chunks);
  }
}

function split(answer: Buffer): Buffer[] {
  return new MessageReader("typed").read(answer);
}
