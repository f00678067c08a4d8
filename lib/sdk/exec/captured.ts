/** As much as the gate takes as a result. */
const MOST_BYTES = 16_000_000;

type Stream = "stdout" | "stderr";

/** The start of a command's output. */
export class Captured {
  readonly #chunks: [Stream, Buffer][] = [];
  #length = 0;

  add(chunk: Buffer, stream: Stream): void {
    if (this.#length < MOST_BYTES) this.#chunks.push([stream, chunk.subarray(0, MOST_BYTES - this.#length)]);
    this.#length += chunk.length;
  }

  of(stream: Stream): string {
    return Buffer.concat(this.#chunks.flatMap(([from, chunk]) => (from === stream ? [chunk] : []))).toString();
  }

  get all(): string {
    return [this.of("stdout"), this.of("stderr")].filter(Boolean).join("\n");
  }
}
