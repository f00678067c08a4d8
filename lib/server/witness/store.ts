import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { createOnce, makeFolder } from "../../ledger/keys/durable-files.ts";

export interface Stored {
  /** Counts the notes stored for this ledger. It is 0, with no note, before the first. */
  generation: number;
  note?: string;
}

const NOTE_FILE = /^([1-9][0-9]*)\.note$/;

/**
 * The last note cosigned for one ledger: the file `N.note` with the highest N. Only one writer can create the next, so
 * the store needs no lock, survives `kill -9`, and stays right if two witnesses share it.
 */
export class CheckpointStore {
  readonly folder: string;

  constructor(checkpointsFolder: string, origin: string) {
    this.folder = join(checkpointsFolder, sha256Hex(origin));
    makeFolder(this.folder);
  }

  latest(): Stored {
    const generation = Math.max(0, ...this.generations());
    if (generation === 0) return { generation };
    try {
      return { generation, note: readFileSync(this.pathOf(generation), "utf8") };
    } catch (error) {
      if (this.generations().some((other) => other > generation)) return this.latest();
      throw error;
    }
  }

  /** True once the note is on disk as the successor of `previous`. False if another writer got there first. */
  replace(previous: Stored, note: string): boolean {
    const next = previous.generation + 1;
    if (!createOnce(this.pathOf(next), note)) return false;
    const generations = this.generations();
    // The name may have been free only because later writers had already cleared it away.
    if (generations.some((generation) => generation > next)) return false;
    for (const generation of generations) if (generation < next) rmSync(this.pathOf(generation), { force: true });
    return true;
  }

  /** Keeps the first pair of signed notes that differ at one size: proof, for anyone, that the ledger has two histories. */
  keepFork({ size, cosigned, offered }: { size: number; cosigned: string; offered: string }): boolean {
    createOnce(join(this.folder, `fork-${size}-cosigned.note`), cosigned);
    return createOnce(join(this.folder, `fork-${size}-offered.note`), offered);
  }

  private generations(): number[] {
    return readdirSync(this.folder).flatMap((name) => NOTE_FILE.exec(name)?.slice(1).map(Number) ?? []);
  }

  private pathOf(generation: number): string {
    return join(this.folder, `${generation}.note`);
  }
}
