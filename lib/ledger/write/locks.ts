/** One holder at a time for each name, in order of arrival. */
export class Locks {
  readonly #waiting = new Map<string, (() => void)[]>();

  async take(name: string): Promise<() => void> {
    const queue = this.#waiting.get(name);
    if (queue) await new Promise<void>((proceed) => queue.push(proceed));
    else this.#waiting.set(name, []);
    return () => {
      const next = this.#waiting.get(name)?.shift();
      if (next) next();
      else this.#waiting.delete(name);
    };
  }
}
