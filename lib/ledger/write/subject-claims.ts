import { randomHex } from "../../core/crypto/hash.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import { memoryRowKey } from "../cache/memory-lookups.ts";
import type { Database } from "../database/database.ts";
import type { Store } from "../read/store.ts";
import {
  findLastRow,
  findPseudonym,
  memoryKeyHashes,
  type SubjectHashes,
  subjectHashes,
  type SubjectRow,
} from "../tables/subjects.ts";
import type { Draft } from "./draft.ts";
import { Locks } from "./locks.ts";

/** What it needs of an `Attempt`. */
interface Attempt {
  draft: Draft;
  governance: Governance;
  store: Store;
  committedSize: number;
}

interface Claim {
  pseudonym: Promise<string>;
  holders: number;
}

/**
 * Gives the tasks of one subject one pseudonym, and lets its erasure see them all. That takes care only within this
 * process: what another replica has outrun is decided again.
 */
export class SubjectClaims {
  readonly #database: Database;
  readonly #secret: () => Promise<Uint8Array>;
  /** By hash, for as long as some task's row may be staged and not yet on disk. */
  readonly #claims = new WeakMap<Draft, Map<string, Claim>>();
  readonly #locks = new Locks();

  constructor(database: Database, secret: () => Promise<Uint8Array>) {
    this.#database = database;
    this.#secret = secret;
  }

  /** `stage` gets the row to store with the task. The subject is not erased before it returns. */
  async withRow<Result>(
    attempt: Attempt,
    reference: SubjectReference,
    stage: (row: SubjectRow) => Promise<Result>,
  ): Promise<Result> {
    const hashes = subjectHashes(await this.#secret(), reference);
    const claims = this.#claims.get(attempt.draft) ?? new Map<string, Claim>();
    const claim = claims.get(hashes.hash) ?? {
      pseudonym: findPseudonym(this.#database, hashes).then((found) => found ?? randomHex(16)),
      holders: 0,
    };
    this.#claims.set(attempt.draft, claims.set(hashes.hash, claim));
    claim.holders += 1;
    try {
      for (;;) {
        const claimed = claim.pseudonym;
        const pseudonym = await claimed;
        const release = await this.lock(pseudonym);
        try {
          if (!attempt.governance.erasedSubjects.has(pseudonym)) return await stage({ ...hashes, pseudonym });
        } finally {
          release();
        }
        if (claim.pseudonym === claimed) claim.pseudonym = Promise.resolve(randomHex(16));
      }
    } finally {
      void attempt.draft.flushed.then(() => (claim.holders -= 1) === 0 && claims.delete(hashes.hash));
    }
  }

  async memoryKeyHashes(key: string): Promise<SubjectHashes> {
    return memoryKeyHashes(await this.#secret(), key);
  }

  /** What records hold for the latest write under a memory key. `masked` is how the reader's own trajectory writes it. */
  async recordedKey({ store, committedSize }: Attempt, key: string, masked: string): Promise<string> {
    const index = await findLastRow(this.#database, await this.memoryKeyHashes(key));
    const write = index === undefined ? undefined : (await store.record(index))?.record;
    const keys = [...new Set([masked, key, (write?.kind === "step" && write.terms?.key) || key])];
    if (keys.length === 1) return key;
    const rows = await Promise.all(keys.map((one) => store.lastOfKey(memoryRowKey(one), committedSize)));
    const indexes = rows.map((row) => row?.index ?? -1);
    return keys[indexes.indexOf(Math.max(...indexes))]!;
  }

  /** No task of this subject is staged until the function that it gives is called. */
  lock(pseudonym: string): Promise<() => void> {
    return this.#locks.take(pseudonym);
  }
}
