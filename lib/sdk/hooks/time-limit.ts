import { fstatSync, writeSync } from "node:fs";
import type { Wait } from "../await-answer.ts";
import { notifyPerson } from "../local/notify.ts";
import { chosenWait, DEFAULT_WAIT } from "./timeouts.ts";

/** Of `--timeout`, the share that a hook without `--wait` may spend waiting. The rest is for asking again. */
const WAITING_SHARE = 0.75;

/** A client that was killed leaves its hook running, and only a write shows that. A pipe needs a byte for it. */
function isClientThere(): boolean {
  try {
    writeSync(2, fstatSync(2).isFIFO() ? " " : "");
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EAGAIN";
  }
}

/**
 * Ends a hook before its client would. Only settings with `--wait` are known to allow more than `--timeout`, so under
 * any others the wait for a person is a part of that time.
 */
export class TimeLimit {
  readonly #began = Date.now() - process.uptime() * 1000;
  readonly #milliseconds: number;
  readonly #wait: string | undefined;
  readonly #onExpiry: () => void;
  #timer: NodeJS.Timeout;

  constructor({ milliseconds, wait }: { milliseconds: number; wait?: string }, onExpiry: () => void) {
    this.#milliseconds = milliseconds;
    this.#wait = wait;
    this.#onExpiry = onExpiry;
    this.#timer = setTimeout(onExpiry, milliseconds);
  }

  /** The wait for a person of the gate at `url`. */
  waitAt(url: string): Wait {
    const most = this.#wait === undefined ? this.#milliseconds * WAITING_SHARE : Infinity;
    const until = this.#began + Math.min(chosenWait(this.#wait ?? DEFAULT_WAIT), most);
    return {
      until,
      isWanted: () => Date.now() >= until || isClientThere(),
      onEscalation: (decision): void => {
        if (Date.now() >= until) return;
        notifyPerson(decision, url);
        if (this.#wait === undefined) return;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(this.#onExpiry, until - Date.now() + this.#milliseconds);
      },
    };
  }

  end(): void {
    clearTimeout(this.#timer);
  }
}
