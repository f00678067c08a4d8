import { sha256Hex } from "../../core/crypto/hash.ts";
import { isAuthentic } from "../../gate/payloads.ts";
import type { Recalled } from "../../gate/prepare.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { Attempt } from "../write/attempt.ts";
import { mayHaveBeen } from "../integrity/damage.ts";
import { corrupt } from "../read/store.ts";
import { OTHER_CONTENT, type LoadedTrajectory } from "./loaded-trajectory.ts";

/** The latest entry under a key, kept current while a reader is on its way to the stage. */
export interface MemoryLookup {
  key: string;
  found?: Recalled & { writer: LoadedTrajectory };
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
    const recall: MemoryLookup = { key };
    this.#watching.add(recall);
    return recall;
  }

  end(recall: MemoryLookup): void {
    this.#watching.delete(recall);
  }

  /** Tells the readers on their way of an entry that has just been staged. */
  announce(key: string, found: NonNullable<MemoryLookup["found"]>): void {
    for (const recall of this.#watching) if (recall.key === key) recall.found = found;
  }

  /** Finds what was written before `begin`. Whatever was written since has been announced, and is newer. */
  async load(recall: MemoryLookup, attempt: Attempt): Promise<void> {
    await attempt.flush();
    const [rowKey, size] = [memoryRowKey(recall.key), attempt.committedSize];
    attempt.damage.assertUnaltered(rowKey);
    const row = await attempt.store.lastOfKey(rowKey, size);
    const missing = await attempt.damage.lastMissing(row?.index ?? -1, size);
    if (missing !== undefined) throw mayHaveBeen(missing, "the latest memory entry under this key");
    if (!row) return;
    const [writer, payloads] = await Promise.all([
      attempt.peekWhole(row.chain),
      attempt.store.payloads<StepPayload>([row.index]),
    ]);
    const entry = writer.trajectory.memory.get(recall.key);
    if (!entry || recall.found) return;
    const payload = payloads.get(entry.index);
    const isErased = attempt.governance.revocations.erased.has(row.chain);
    const write = writer.trajectory.steps.get(entry.step!)!;
    if (!isErased && !isAuthentic(write, payload)) throw corrupt(entry.index, OTHER_CONTENT);
    recall.found = { entry, writer, brought: isErased ? undefined : payload?.brings };
  }
}
