import type { Database } from "../../ledger/database/database.ts";
import type { Head } from "../../ledger/read/head.ts";
import { type RecordRow, Store, unseal } from "../../ledger/read/store.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import type { ClockJump } from "../../services/retention/confirm-date.ts";
import { GATHER_SECONDS, toGather } from "./gathering.ts";
import { type Notice, NOTICE_TYPES, noticeOf, pauseNotice } from "./notices.ts";
import type { Endpoint } from "./settings.ts";
import { WebhookQueue } from "../../ledger/tables/webhook-queue.ts";

const PAGE = 500;
/** An endpoint that comes back after a long time away is not told of older records. */
const OLDEST_NEWS_MS = 3 * 86_400_000;
const KINDS = ["motion", "vote", "fork"] as const;

/** An endpoint's queue, filled from the ledger. */
export class Outbox extends WebhookQueue<Notice> {
  readonly #store: Store;
  readonly #endpoint: Endpoint;
  #next: number | undefined;
  #toldOfJumpSince: string | undefined;

  constructor(database: Database, endpoint: Endpoint) {
    super(database, endpoint.id);
    this.#store = new Store(database);
    this.#endpoint = endpoint;
  }

  /** Queues the notices of new records. An endpoint that the database has not met begins at `start`. */
  async follow({ tree, governance, time }: Head, start: number): Promise<void> {
    this.#next ??= await this.cursor({ start, prune: true });
    const since = time - OLDEST_NEWS_MS + 1;
    while (this.#next < tree.size) {
      const from: number = this.#next;
      const rows = await this.#store.rows({ kinds: KINDS, from, to: tree.size, since, limit: PAGE });
      const to = rows.length === PAGE ? rows.at(-1)!.index + 1 : tree.size;
      const notices = await this.#noticesOf(rows, governance);
      const ranks = notices.map(({ type }) => NOTICE_TYPES.indexOf(type));
      const isQueued = await this.enqueue(notices, { from, to, ranks, gatherSeconds: GATHER_SECONDS });
      this.#next = isQueued ? to : await this.cursor({ start, prune: false });
    }
  }

  /** Queues the news of a jump of the clock, once for each start of this server. Call it after `follow`. */
  async tellOf(jump: ClockJump | undefined): Promise<void> {
    if (!jump || jump.since === this.#toldOfJumpSince) return;
    const place = { from: this.#next!, to: this.#next!, ranks: [NOTICE_TYPES.indexOf("retention")], gatherSeconds: 0 };
    if (await this.enqueue([pauseNotice(jump)], place)) this.#toldOfJumpSince = jump.since;
  }

  /** An agent's gathered exceptions need one notice, since it finds the later ones when it is sent. */
  async #noticesOf(rows: RecordRow[], governance: Head["governance"]): Promise<Notice[]> {
    const read = rows.flatMap((row) => readIn(row, governance));
    const notices = read.flatMap(({ notice }) =>
      notice && this.#endpoint.types.includes(notice.type) ? [notice] : [],
    );
    if (!notices.some(({ type }) => type === "escalation")) return notices;
    const earlier = await this.#store.rows({ kinds: KINDS, to: rows[0]!.index, newestFirst: true, limit: PAGE });
    const recent = [...earlier.reverse().flatMap((row) => readIn(row, governance)), ...read];
    const owners = toGather(recent.map(({ record }) => record));
    const held = new Set<string>();
    return notices.flatMap((notice) => {
      const gathers = owners.get(notice.index);
      if (gathers === undefined) return [notice];
      if (held.has(gathers)) return [];
      held.add(gathers);
      return [{ ...notice, gathers }];
    });
  }
}

/** One altered row must not silence every later notice. Verification is what reports it. */
function readIn(row: RecordRow, governance: Head["governance"]): { record: LedgerRecord; notice?: Notice }[] {
  try {
    const { record } = unseal(row);
    return [{ record, notice: noticeOf(record, governance) }];
  } catch {
    return [];
  }
}
