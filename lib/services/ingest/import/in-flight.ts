/** Lets many jobs run at once, so that their commits are grouped, but not so many that memory grows. */
export class InFlight {
  readonly #capacity: number;
  readonly #running = new Map<string, Promise<void>>();
  #load = 0;
  #failure?: { error: unknown };
  #wake = (): void => {};

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Resolves once the job has started, after any other of its name has ended. Rejects if an earlier job failed. */
  async start(name: string, weight: number, job: () => Promise<void>): Promise<void> {
    await this.#running.get(name);
    while (this.#load > 0 && this.#load + weight > this.#capacity) {
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    if (this.#failure) await this.drain();
    this.#load += weight;
    const ended = job()
      .catch((error: unknown) => void (this.#failure ??= { error }))
      .finally(() => {
        this.#running.delete(name);
        this.#load -= weight;
        this.#wake();
      });
    this.#running.set(name, ended);
  }

  /** Waits for all that is running, then rejects if a job failed. */
  async drain(): Promise<void> {
    await Promise.all(this.#running.values());
    if (this.#failure) throw this.#failure.error;
  }
}
