import { RetryTransaction } from "../write/attempt.ts";
import type { Draft } from "../write/draft.ts";
import type { Head } from "../read/head.ts";
import { IdleTrajectories } from "./idle-trajectories.ts";
import type { Damage } from "../integrity/damage.ts";
import type { RecordRow, Store } from "../read/store.ts";
import { advance, emptyLoadedTrajectory, type LoadedTrajectory } from "./loaded-trajectory.ts";

export interface Slot {
  workspace: LoadedTrajectory;
  users: number;
  wasFolded: boolean;
  /** The count of catch-ups at which it was last brought up to date. */
  era: number;
  ready: Promise<void>;
}

interface Found {
  rows: RecordRow[];
  head: Head;
  missingAfter?: number;
}

interface Request {
  chain: string;
  after: number;
  resolve: (found: Found) => void;
  reject: (error: unknown) => void;
}

/** The trajectories in memory: those in use, and the recently active. Any other is folded from its chain on demand. */
export class TrajectoryCache {
  readonly #store: Store;
  readonly #damage: Damage;
  readonly #committed: () => Head;
  readonly #held = new Map<string, Slot>();
  readonly #idle = new IdleTrajectories<Slot>();
  #era = 0;
  #requests: Request[] = [];

  constructor(store: Store, damage: Damage, committed: () => Head) {
    this.#damage = damage;
    this.#store = store;
    this.#committed = committed;
  }

  /** Await the slot's `ready`, and hold it until whatever was staged on it has committed. */
  hold(id: string, draft: Draft): Slot {
    let slot = this.#held.get(id) ?? this.#idle.take(id);
    if (!slot || slot.workspace.isSpoiled) {
      // A spoiled workspace may still have records on their way to disk.
      slot = {
        workspace: emptyLoadedTrajectory(id),
        users: 0,
        wasFolded: false,
        era: -1,
        ready: slot ? draft.flushed.then() : Promise.resolve(),
      };
    }
    if (slot.era !== this.#era) this.#refresh(slot, draft);
    slot.users += 1;
    this.#held.set(id, slot);
    return slot;
  }

  release(slot: Slot): void {
    const { trajectory, isSpoiled } = slot.workspace;
    slot.users -= 1;
    if (slot.users > 0 || this.#held.get(trajectory.id) !== slot) return;
    this.#held.delete(trajectory.id);
    if (!isSpoiled) this.#idle.keep(slot);
  }

  /** After a draft is thrown away: those in use may hold its records, and idle ones may lack another writer's. */
  reset(): void {
    this.#held.clear();
    this.#era += 1;
  }

  #refresh(slot: Slot, draft: Draft): void {
    const { workspace } = slot;
    slot.era = this.#era;
    slot.ready = slot.ready
      .then(() => this.#read(workspace))
      .then(({ rows, head, missingAfter }) => {
        workspace.missingAfter = missingAfter;
        slot.wasFolded ||= workspace.lastIndex < 0 && rows.length > 0;
        return advance(workspace, rows, this.#store, head).catch((error: unknown) => {
          // An erasure may have taken payloads away since the rows were read.
          throw draft.head.governance.revocations.erased.size > head.governance.revocations.erased.size
            ? new RetryTransaction()
            : error;
        });
      })
      .catch((error: unknown) => {
        workspace.isSpoiled = true;
        throw error;
      });
  }

  /** Requests that arrive together share one query. */
  #read({ trajectory, lastIndex }: LoadedTrajectory): Promise<Found> {
    return new Promise((resolve, reject) => {
      if (this.#requests.push({ chain: trajectory.id, after: lastIndex, resolve, reject }) > 1) return;
      setImmediate(() => {
        const requests = this.#requests.splice(0);
        this.#readTogether(requests).catch((error: unknown) => requests.forEach((request) => request.reject(error)));
      });
    });
  }

  async #readTogether(requests: Request[]): Promise<void> {
    const head = this.#committed();
    const { size } = head.tree;
    const chains = await this.#store.chains(requests, size);
    // A chain with no record has no authority that a lost row could have spent.
    const ends = requests.map(({ after }, place) => chains[place]!.at(-1)?.index ?? (after < 0 ? size : after));
    const missing = (await this.#damage.lastMissing(Math.min(...ends), size)) ?? -1;
    requests.forEach(({ resolve }, place) =>
      resolve({ rows: chains[place]!, head, missingAfter: missing > ends[place]! ? missing : undefined }),
    );
  }
}
