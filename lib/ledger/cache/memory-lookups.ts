import { sha256Hex } from "../../core/crypto/hash.ts";
import type { FoundMemory } from "../../gate/prepare.ts";
import type { LoadedTrajectory } from "./loaded-trajectory.ts";

/** The latest entry under a key, kept current until the step that reads it is staged. */
export interface MemoryLookup {
  key: string;
  found?: FoundMemory & { writer: LoadedTrajectory };
}

/** Hashed, because a key may hold NUL, which a text column cannot. */
export function memoryRowKey(key: string): string {
  return `memory:${sha256Hex(key)}`;
}

/** Memory is the one thing that a step may read from another trajectory. */
export class MemoryLookups {
  readonly #watching = new Set<MemoryLookup>();

  /** Call `end` when done. */
  begin(key: string): MemoryLookup {
    const lookup: MemoryLookup = { key };
    this.#watching.add(lookup);
    return lookup;
  }

  end(lookup: MemoryLookup): void {
    this.#watching.delete(lookup);
  }

  /** Tells the open lookups of an entry that has just been staged. */
  announce(key: string, found: NonNullable<MemoryLookup["found"]>): void {
    for (const lookup of this.#watching) if (lookup.key === key) lookup.found = found;
  }
}
