import { setTimeout as delay } from "node:timers/promises";
import type { Database } from "../database/database.ts";

/** How long after meeting another writer this one keeps taking turns. */
const CONTENDED_MS = 1_000;
/** How long a turn waits for its work: briefly, unless some of it keeps being outrun. */
const TURN_LIMIT_MS = { usual: 100, starved: 4_000 };

interface Waiting {
  start: () => Promise<unknown>;
  fail: (error: unknown) => void;
  isStarved: boolean;
}

/** While several writers share a ledger, each decides only in its own turn, so that little work is done twice. */
export class WriterLease {
  readonly #database: Database;
  readonly #catchUp: () => Promise<void>;
  #contendedUntil = 0;
  #waiting: Waiting[] = [];
  #isRunning = false;

  constructor(database: Database, catchUp: () => Promise<void>) {
    this.#database = database;
    this.#catchUp = catchUp;
  }

  get isContended(): boolean {
    return this.#isRunning || performance.now() < this.#contendedUntil;
  }

  noteOtherWriter(): void {
    this.#contendedUntil = performance.now() + CONTENDED_MS;
  }

  inTurn<Result>(work: () => Promise<Result>, isStarved: boolean): Promise<Result> {
    return new Promise((resolve, fail) => {
      this.#waiting.push({ start: () => work().then(resolve, fail), fail, isStarved });
      if (!this.#isRunning) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    while (this.#waiting.length > 0) {
      await this.#takeOne().catch((error: unknown) => this.#waiting.splice(0).forEach(({ fail }) => fail(error)));
      if (performance.now() >= this.#contendedUntil) for (const { start } of this.#waiting.splice(0)) void start();
    }
    this.#isRunning = false;
  }

  async #takeOne(): Promise<void> {
    const endTurn = await this.#database.takeTurn();
    const timer = new AbortController();
    try {
      await this.#catchUp();
      const waiting = this.#waiting.splice(0);
      const limit = waiting.some(({ isStarved }) => isStarved) ? TURN_LIMIT_MS.starved : TURN_LIMIT_MS.usual;
      await Promise.race([
        Promise.all(waiting.map(({ start }) => start())),
        delay(limit, null, { signal: timer.signal }),
      ]);
    } finally {
      timer.abort();
      await endTurn();
    }
  }
}
