import { HoldfastError } from "../../records/errors.ts";

const MIB = 1024 * 1024;

interface Load {
  requests: number;
  bytes: number;
}

/** What may be in the server at once. One sender gets a part of it, so its flood leaves room for the others. */
const LIMITS: Record<"server" | "sender", Load> = {
  server: { requests: 4096, bytes: 160 * MIB },
  sender: { requests: 512, bytes: 33 * MIB },
};

export interface Pass {
  /** Claims room for more of the body, or throws. */
  grow: (bytes: number) => void;
  leave: () => void;
}

/** Bounds the requests in flight, and so the memory that they hold. */
export class Admission {
  readonly #total: Load = { requests: 0, bytes: 0 };
  readonly #bySender = new Map<string, Load>();

  get inFlight(): number {
    return this.#total.requests;
  }

  /** An urgent request, such as a vote, passes a full server. */
  enter(sender: string, isUrgent: boolean): Pass {
    const load = this.#bySender.get(sender) ?? { requests: 0, bytes: 0 };
    const own: Load = { requests: 0, bytes: 0 };
    const add = ({ requests, bytes }: Load): void => {
      for (const counted of [own, load, this.#total]) {
        counted.requests += requests;
        counted.bytes += bytes;
      }
    };
    const claim = (more: Load): void => {
      const exceeds = (current: Load, limit: Load): boolean =>
        current.requests + more.requests > limit.requests || current.bytes + more.bytes > limit.bytes;
      if (exceeds(load, LIMITS.sender))
        throw new HoldfastError("busy", "This sender has too much in flight. Slow down, and send it again.");
      if (!isUrgent && exceeds(this.#total, LIMITS.server))
        throw new HoldfastError("unavailable", "The gate's queue is full. Send it again shortly.");
      add(more);
    };
    claim({ requests: 1, bytes: 0 });
    this.#bySender.set(sender, load);
    return {
      grow: (bytes) => claim({ requests: 0, bytes }),
      leave: () => {
        add({ requests: -own.requests, bytes: -own.bytes });
        if (load.requests === 0) this.#bySender.delete(sender);
      },
    };
  }
}
