import { textOf } from "./folders.ts";

const LISTENING = "0A";
/** From here on are the ports that Linux hands to whoever asks for any, as tests do, and the proxy's. */
const FIRST_ASSIGNED_PORT = 32_768;

/** Finds a server in the sandbox that waits for callers from outside, who can never come. */
export class IdleServers {
  readonly #used: Set<number>;
  #waiting = new Set<number>();

  constructor(relays: number[]) {
    this.#used = new Set(relays);
  }

  /** The ports that had no caller at this look and the last, in the network of this process. Each is given once. */
  look(pid: number): number[] {
    const table = textOf(`/proc/${pid}/net/tcp`) + textOf(`/proc/${pid}/net/tcp6`);
    const listening = new Set<number>();
    // A closed connection stays in the table for a minute, on one side or the other.
    for (const [, local = "", remote = "", state] of table.matchAll(/^ *\d+: \w+:(\w+) \w+:(\w+) (\w+)/gm)) {
      if (state === LISTENING) listening.add(parseInt(local, 16));
      else for (const port of [local, remote]) this.#used.add(parseInt(port, 16));
    }
    const idle = [...this.#waiting].filter((port) => listening.has(port) && !this.#used.has(port));
    for (const port of idle) this.#used.add(port);
    this.#waiting = new Set([...listening].filter((port) => port < FIRST_ASSIGNED_PORT));
    return idle;
  }
}
