import { type Draft, RetryTransaction } from "../write/draft.ts";
import type { Head } from "../read/head.ts";
import type { Damage } from "../integrity/damage.ts";
import type { RecordRow, Store } from "../read/store.ts";
import { advance, emptyLoadedTrajectory, type LoadedTrajectory } from "./loaded-trajectory.ts";
import { LRUCache } from "lru-cache";

/** About how many steps stay in memory, at under 1 KiB each. */
const KEPT_STEPS = { recent: 10_000, returned: 200_000 };
/** A trajectory that has been silent for this long has probably been left. */
const IDLE_MS = 10 * 60_000;

export interface Slot {
  loaded: LoadedTrajectory;
  users: number;
  /** It was not in memory when it was wanted, and had to be folded from its chain. */
  wasFolded: boolean;
  /** The count of catch-ups at which it was last brought up to date. */
  generation: number;
  ready: Promise<void>;
}

interface ChainRows {
  rows: RecordRow[];
  head: Head;
  missingAfter?: number;
}

interface ChainRequest {
  chain: string;
  after: number;
  resolve: (found: ChainRows) => void;
  reject: (error: unknown) => void;
}

/** The trajectories in memory: those in use, and the recently active. Any other is folded from its chain on demand. */
export class TrajectoryCache {
  readonly #store: Store;
  readonly #damage: Damage;
  readonly #committed: () => Head;
  readonly #held = new Map<string, Slot>();
  readonly #idle = new IdleTrajectories();
  #generation = 0;
  #requests: ChainRequest[] = [];

  constructor(store: Store, damage: Damage, committed: () => Head) {
    this.#damage = damage;
    this.#store = store;
    this.#committed = committed;
  }

  /** Await the slot's `ready`, and hold it until whatever was staged on it has committed. */
  hold(id: string, draft: Draft): Slot {
    let slot = this.#held.get(id) ?? this.#idle.take(id);
    if (!slot || slot.loaded.isDirty) {
      // A dirty trajectory may still have records on their way to disk.
      slot = {
        loaded: emptyLoadedTrajectory(id),
        users: 0,
        wasFolded: false,
        generation: -1,
        ready: slot ? draft.flushed.then() : Promise.resolve(),
      };
    }
    if (slot.generation !== this.#generation) this.#refresh(slot, draft);
    slot.users += 1;
    this.#held.set(id, slot);
    return slot;
  }

  release(slot: Slot): void {
    const { trajectory, isDirty } = slot.loaded;
    slot.users -= 1;
    if (slot.users > 0 || this.#held.get(trajectory.id) !== slot) return;
    this.#held.delete(trajectory.id);
    if (!isDirty) this.#idle.keep(slot);
  }

  /** After a draft is thrown away: those in use may hold its records, and idle ones may lack another writer's. */
  reset(): void {
    this.#held.clear();
    this.#generation += 1;
  }

  /** Lets go of erased trajectories, and of those that inherited their labels through memory. */
  forget(erased: ReadonlySet<string>): void {
    const holdsAny = ({ loaded: { trajectory, content } }: Slot): boolean =>
      erased.has(trajectory.id) || (content.readFrom?.some((id) => erased.has(id)) ?? false);
    for (const slot of this.#held.values()) if (holdsAny(slot)) slot.loaded.isDirty = true;
    this.#idle.drop(holdsAny);
  }

  #refresh(slot: Slot, draft: Draft): void {
    const { loaded } = slot;
    slot.generation = this.#generation;
    slot.ready = slot.ready
      .then(() => this.#read(loaded))
      .then(({ rows, head, missingAfter }) => {
        loaded.missingAfter = missingAfter;
        slot.wasFolded ||= loaded.lastIndex < 0 && rows.length > 0;
        return advance(loaded, rows, this.#store, head).catch((error: unknown) => {
          // An erasure may have taken payloads away since the rows were read.
          throw draft.head.governance.revocations.erased.size > head.governance.revocations.erased.size
            ? new RetryTransaction()
            : error;
        });
      })
      .catch((error: unknown) => {
        loaded.isDirty = true;
        throw error;
      });
  }

  /** Requests that arrive together share one query. */
  #read({ trajectory, lastIndex }: LoadedTrajectory): Promise<ChainRows> {
    return new Promise((resolve, reject) => {
      if (this.#requests.push({ chain: trajectory.id, after: lastIndex, resolve, reject }) > 1) return;
      setImmediate(() => {
        const requests = this.#requests.splice(0);
        this.#readTogether(requests).catch((error: unknown) => requests.forEach((request) => request.reject(error)));
      });
    });
  }

  async #readTogether(requests: ChainRequest[]): Promise<void> {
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

function weightOf({ trajectory, content }: LoadedTrajectory): number {
  return 4 + trajectory.steps.size + 4 * content.labels.own.length + Math.ceil((content.sources?.size ?? 0) / 100);
}

function lruOf(steps: number, ttl: number): LRUCache<string, Slot> {
  // A trajectory too large to keep would be folded again for every step.
  const sizeCalculation = ({ loaded }: Slot): number => Math.min(weightOf(loaded), steps / 2);
  return new LRUCache<string, Slot>({ maxSize: steps, sizeCalculation, ttl, ttlResolution: 0 });
}

/**
 * The trajectories that nobody is writing to just now. When more agents are at work than the recent ones have room
 * for, each would push out the next, and every step would fold a whole chain. So one that comes back after it was
 * pushed out moves to a larger cache, which takes memory only under such a load.
 */
class IdleTrajectories {
  readonly #recent = lruOf(KEPT_STEPS.recent, 0);
  readonly #returned = lruOf(KEPT_STEPS.returned, IDLE_MS);
  #nextPurge = 0;

  take(id: string): Slot | undefined {
    const slot = this.#recent.get(id) ?? this.#returned.get(id);
    if (slot && !this.#recent.delete(id)) this.#returned.delete(id);
    return slot;
  }

  drop(isUnwanted: (slot: Slot) => boolean): void {
    for (const cache of [this.#recent, this.#returned]) {
      cache.purgeStale();
      for (const [id, slot] of [...cache]) if (isUnwanted(slot)) cache.delete(id);
    }
  }

  keep(slot: Slot): void {
    const { id, task } = slot.loaded.trajectory;
    // A finished one is seldom wanted again, unless for what it wrote to memory.
    if (slot.wasFolded) (task?.grant.ended ? this.#recent : this.#returned).set(id, slot);
    else if (!task?.grant.ended) this.#recent.set(id, slot);
    if (performance.now() < this.#nextPurge) return;
    this.#nextPurge = performance.now() + IDLE_MS / 10;
    this.#returned.purgeStale();
  }
}
