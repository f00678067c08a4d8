const QUIET_MS = 1000;

/**
 * What was asked for in quick succession. The router takes up each change of the address a moment later, and on a busy
 * machine it then puts back one that has been overtaken. The next change must not start from that.
 */
export class Burst<Value> {
  #values: Value[] = [];
  #until = 0;

  add(value: Value): void {
    this.#values = [...this.#current(), value];
    this.#until = performance.now() + QUIET_MS;
  }

  /** `seen`, or the last value if `seen` is only an earlier one of this burst. */
  latest(seen: Value): Value {
    const values = this.#current();
    return values.includes(seen) ? values.at(-1)! : seen;
  }

  end(): void {
    this.#values = [];
  }

  #current(): Value[] {
    return performance.now() < this.#until ? this.#values : [];
  }
}
