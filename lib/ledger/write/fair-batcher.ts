interface Waiting {
  share: number;
  start: () => void;
}

/**
 * Starts waiting work, one batch of it in each turn of the event loop. Between batches the loop hears that a commit has
 * ended and sends the next, so the database writes one batch while the next is judged.
 */
export class FairBatcher {
  /** Senders are served in rotation, so that none waits behind another's backlog. */
  readonly #queues = new Map<string, Waiting[]>();

  /** Resolves when its batch starts. `share` is how much of a batch the work fills. Nothing waits for a batch to be full. */
  join(sender: string, share: number): Promise<void> {
    return new Promise((start) => {
      if (this.#queues.size === 0) setImmediate(() => this.#startNext());
      if (!this.#queues.get(sender)?.push({ share, start })) this.#queues.set(sender, [{ share, start }]);
    });
  }

  #startNext(): void {
    let filled = 0;
    // A sender with more waiting goes to the back, where this loop meets it again.
    for (const [sender, queue] of this.#queues) {
      if (filled >= 1) return void setImmediate(() => this.#startNext());
      const { share, start } = queue.shift()!;
      this.#queues.delete(sender);
      if (queue.length > 0) this.#queues.set(sender, queue);
      filled += share;
      start();
    }
  }
}
