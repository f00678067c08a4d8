import { FairBatcher } from "../../ledger/write/fair-batcher.ts";
import { HoldfastError } from "../../core/records/errors.ts";

const KIB = 1024;
const MIB = 1024 * KIB;

export interface Load {
  requests: number;
  bytes: number;
}

export const LIMITS = {
  /** One sender gets a part of the server, so its flood leaves room for the others. */
  sender: { requests: 512, bytes: 33 * MIB },
  server: { requests: 4096, bytes: 160 * MIB },
  /** The room above `server` is for urgent requests, and for agents that hold no more than `modest`. */
  ceiling: { requests: 5120, bytes: 192 * MIB },
  modest: { requests: 8, bytes: 256 * KIB },
  /** What one sender may have in front of the writer. The rest waits, so nobody else queues behind it. */
  working: { requests: 128, bytes: MIB },
} satisfies Record<string, Load>;

/**
 * Requests that start together pass through each stage side by side, while its code is in the processor's caches.
 * That about halves the time that each takes.
 */
const BATCH: Load = { requests: 32, bytes: 32 * KIB };

/** An agent that has shown who it is, or else whatever tells strangers apart. */
export type Sender = { agent: string } | { stranger: string };

interface Share {
  name: string;
  isAgent: boolean;
  held: Load;
  working: Load;
  waiting: { weight: Load; start: () => void }[];
  /** Those whose body is still arriving, the longest silent first. */
  uploads: Set<Ticket>;
}

/** One request's place in the server. */
export interface Ticket {
  readonly own: Load;
  readonly isUrgent: boolean;
  share: Share;
  /** Set while its body arrives. It ends the upload, which may have to make room for another. */
  cutOff?: (reason: HoldfastError) => void;
}

const none = (): Load => ({ requests: 0, bytes: 0 });
const fits = (load: Load, more: Load, limit: Load): boolean =>
  load.requests + more.requests <= limit.requests && load.bytes + more.bytes <= limit.bytes;

function add(load: Load, { requests, bytes }: Load, sign: 1 | -1 = 1): void {
  load.requests += sign * requests;
  load.bytes += sign * bytes;
}

/**
 * Bounds the requests in flight, and so the memory that they hold. Only bytes that have arrived count, and where room
 * runs out, a silent upload gives way first. So nobody can reserve the server by promising a body.
 */
export class Admission {
  readonly total = none();
  readonly #shares = new Map<string, Share>();
  readonly #uploads = new Set<Ticket>();
  readonly #batches = new FairBatcher();

  enter(sender: Sender, isUrgent: boolean): Ticket {
    const ticket: Ticket = { own: none(), isUrgent, share: this.#shareOf(sender) };
    this.#claim(ticket, { requests: 1, bytes: 0 });
    return ticket;
  }

  startUpload(ticket: Ticket, cutOff: (reason: HoldfastError) => void): void {
    ticket.cutOff = cutOff;
    this.#uploads.add(ticket);
    ticket.share.uploads.add(ticket);
  }

  /** Claims room for bytes of the body that have just arrived, or throws. */
  receive(ticket: Ticket, bytes: number): void {
    const { cutOff } = ticket;
    this.endUpload(ticket);
    this.#claim(ticket, { requests: 0, bytes });
    if (cutOff) this.startUpload(ticket, cutOff);
  }

  endUpload(ticket: Ticket): void {
    ticket.cutOff = undefined;
    this.#uploads.delete(ticket);
    ticket.share.uploads.delete(ticket);
  }

  cutOffUploads(reason: HoldfastError): void {
    for (const ticket of this.#uploads) this.#evict(ticket, reason);
  }

  /** Counts a request against the sender that its body has shown, or throws. */
  reassign(ticket: Ticket, sender: Sender): void {
    const load = { ...ticket.own };
    this.leave(ticket);
    ticket.share = this.#shareOf(sender);
    this.#claim(ticket, load);
  }

  /** Runs `work` once its sender's earlier requests leave room. */
  async inTurn<Result>({ own, share, isUrgent }: Ticket, work: () => Promise<Result>): Promise<Result> {
    // Huge bodies are judged in slices, so a few of them need not hold up their sender's small ones.
    const weight = { requests: 1, bytes: Math.min(own.bytes, LIMITS.working.bytes / 4) };
    if (share.waiting.length === 0 && fits(share.working, weight, LIMITS.working)) add(share.working, weight);
    else await new Promise<void>((start) => share.waiting.push({ weight, start }));
    try {
      if (!isUrgent) await this.#batches.join(share.name, Math.max(1 / BATCH.requests, own.bytes / BATCH.bytes));
      return await work();
    } finally {
      add(share.working, weight, -1);
      while (share.waiting[0] && fits(share.working, share.waiting[0].weight, LIMITS.working)) {
        const next = share.waiting.shift()!;
        add(share.working, next.weight);
        next.start();
      }
    }
  }

  /** Calling it twice does no harm. */
  leave(ticket: Ticket): void {
    const { own, share } = ticket;
    if (own.requests === 0) return;
    this.endUpload(ticket);
    for (const load of [share.held, this.total, own]) add(load, own, -1);
    if (share.held.requests === 0) this.#shares.delete(share.name);
  }

  #shareOf(sender: Sender): Share {
    const isAgent = "agent" in sender;
    // No agent's id holds a space.
    const name = isAgent ? sender.agent : ` ${sender.stranger}`;
    return this.#shares.get(name) ?? { name, isAgent, held: none(), working: none(), waiting: [], uploads: new Set() };
  }

  #claim(ticket: Ticket, more: Load): void {
    const { share } = ticket;
    if (!fits(share.held, more, LIMITS.sender)) {
      const reason = new HoldfastError("busy", "This sender has too much in flight. Slow down, and send it again.");
      this.#makeRoom(share.uploads, { load: share.held, more, limit: LIMITS.sender }, reason);
    }
    const isFavoured = ticket.isUrgent || (share.isAgent && fits(share.held, more, LIMITS.modest));
    const limit = isFavoured ? LIMITS.ceiling : LIMITS.server;
    if (!fits(this.total, more, limit)) {
      const reason = new HoldfastError("unavailable", "The gate's queue is full. Send it again shortly.");
      this.#makeRoom(this.#uploads, { load: this.total, more, limit }, reason);
    }
    for (const load of [ticket.own, share.held, this.total]) add(load, more);
    this.#shares.set(share.name, share);
  }

  #makeRoom(
    uploads: Set<Ticket>,
    { load, more, limit }: Record<"load" | "more" | "limit", Load>,
    reason: HoldfastError,
  ): void {
    for (const upload of uploads) {
      const helps = upload.own.bytes > 0 || load.requests + more.requests > limit.requests;
      if (helps) this.#evict(upload, reason);
      if (fits(load, more, limit)) return;
    }
    throw reason;
  }

  #evict(ticket: Ticket, reason: HoldfastError): void {
    ticket.cutOff?.(reason);
    this.leave(ticket);
  }
}
