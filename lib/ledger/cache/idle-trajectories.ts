import { LRUCache } from "lru-cache";
import type { LoadedTrajectory } from "./loaded-trajectory.ts";

/** About how many steps stay in memory, at under 1 KiB each. */
const KEPT_STEPS = { recent: 10_000, returned: 200_000 };
/** A trajectory that has been silent for this long has probably been left. */
const SILENCE_MS = 10 * 60_000;

interface Kept {
  workspace: LoadedTrajectory;
  /** It was not in memory when it was wanted, and had to be folded from its chain. */
  wasFolded: boolean;
}

function weightOf({ trajectory, content }: LoadedTrajectory): number {
  return 4 + trajectory.steps.size + 4 * content.labels.own.length + Math.ceil((content.sources?.size ?? 0) / 100);
}

function shelfFor<Item extends Kept>(steps: number, ttl: number): LRUCache<string, Item> {
  // A trajectory too large to keep would be folded again for every step.
  const sizeCalculation = ({ workspace }: Item): number => Math.min(weightOf(workspace), steps / 2);
  return new LRUCache<string, Item>({ maxSize: steps, sizeCalculation, ttl, ttlResolution: 0 });
}

/**
 * The trajectories that nobody is writing to just now. When more agents are at work than the recent ones have room
 * for, each would push out the next, and every step would fold a whole chain. So one that comes back after it was
 * pushed out moves to a larger shelf, which takes memory only under such a load.
 */
export class IdleTrajectories<Item extends Kept> {
  readonly #recent = shelfFor<Item>(KEPT_STEPS.recent, 0);
  readonly #returned = shelfFor<Item>(KEPT_STEPS.returned, SILENCE_MS);
  #nextPurge = 0;

  take(id: string): Item | undefined {
    const item = this.#recent.get(id) ?? this.#returned.get(id);
    if (item && !this.#recent.delete(id)) this.#returned.delete(id);
    return item;
  }

  keep(item: Item): void {
    const { id, task } = item.workspace.trajectory;
    // A finished one is seldom wanted again, unless for what it wrote to memory.
    if (item.wasFolded) (task?.grant.ended ? this.#recent : this.#returned).set(id, item);
    else if (!task?.grant.ended) this.#recent.set(id, item);
    if (performance.now() < this.#nextPurge) return;
    this.#nextPurge = performance.now() + SILENCE_MS / 10;
    this.#returned.purgeStale();
  }
}
