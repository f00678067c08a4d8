import { readFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import { fromHex, toHex } from "../../core/crypto/encoding.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import type { Database } from "../database/database.ts";
import { lacks } from "../integrity/lacks.ts";
import { replaceFile } from "../keys/durable-files.ts";
import type { Keyring } from "../keys/keyring.ts";
import { erasureIndexes, erasuresAmong, expiriesBetween } from "../read/erasures.ts";
import type { Head } from "../read/head.ts";
import { parseObject } from "../read/parse.ts";
import type { Store } from "../read/store.ts";
import { textsDestroyedBetween, uncutTextsOf } from "../tables/texts.ts";
import { KnownErasures } from "./known.ts";
import { ERASURE_LIST, ErasureList, type ListedErasure, toListed } from "./list.ts";

const MARK = "erasures.checked";
const IDS_AT_ONCE = 5000;

/**
 * How far the list and the ledger are known to agree: the list has every erasure of the first `size` records, and those
 * records have every erasure of the list's first `offset` bytes. It only saves work, so it is not synced.
 */
const markSchema = z.object({
  size: z.int().min(1),
  root: z.string().regex(/^[0-9a-f]{64}$/),
  offset: z.int().min(0),
  tail: z.string(),
});

interface Followed {
  readonly database: Database;
  readonly store: Store;
  readonly keyring: Keyring;
  readonly head: Head;
  currentHead(): Promise<Head>;
}

/** Keeps the data folder's list in step with the ledger, whoever erased, and tells this process's caches. */
export class ErasureKeeper {
  readonly list: ErasureList;
  readonly #ledger: Followed;
  readonly #listeners = new Set<(trajectories: ReadonlySet<string>) => void>();
  readonly #oneAtATime = pLimit(1);
  #at?: { size: number; offset: number };
  /** How many trajectories governance had erased at `#at`. */
  #erasedCount = 0;
  /** What the list holds beyond the mark, until the ledger has been followed again. */
  #listed = new Set<string>();
  #isMarkStale = false;

  constructor(ledger: Followed) {
    this.#ledger = ledger;
    this.list = new ErasureList(ledger.keyring.dataDir, ledger.head.governance.ledger);
  }

  /** For whatever holds content in memory. `listener` must not throw. */
  onErasure(listener: (trajectories: ReadonlySet<string>) => void): void {
    this.#listeners.add(listener);
  }

  /** The listed erasures that the ledger lacks. */
  lost(): Promise<KnownErasures> {
    return this.#oneAtATime(async () => {
      // Measured before the head is read, so that another process's later erasure cannot look like a loss.
      const end = this.list.length;
      const head = await this.#ledger.currentHead();
      const at = await this.#position();
      const lost = new KnownErasures();
      let page: ListedErasure[] = [];
      let count = 0;
      const check = async (): Promise<void> => {
        const ids = page.flatMap(({ trajectories }) => trajectories);
        const erased = await erasuresAmong({ store: this.#ledger.store, head }, ids);
        for (const id of ids) this.#listed.add(id);
        for (const erasure of page) {
          const trajectories = erasure.trajectories.filter((id) => !erased.has(id));
          if (trajectories.length > 0) lost.add({ ...erasure, trajectories });
        }
        [page, count] = [[], 0];
      };
      for await (const erasure of this.list.read(at.offset, end)) {
        page.push(erasure);
        if ((count += erasure.trajectories.length) >= IDS_AT_ONCE) await check();
      }
      await check();
      const endsInLine = at.offset !== end && (await this.list.bytesBefore(end)).at(-1) === 0x0a;
      if (lost.trajectories.size === 0 && endsInLine) {
        at.offset = end;
        this.#isMarkStale = true;
      }
      return lost;
    });
  }

  /** Lists the erasures up to the ledger's head. They are on disk when it resolves. */
  follow(): Promise<void> {
    return this.#oneAtATime(() => this.#follow(this.#ledger.head)).catch((error: unknown) => {
      if (isHoldfastError(error)) throw error;
      const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      throw new HoldfastError(
        "unavailable",
        `The erasure is recorded, but ${ERASURE_LIST} cannot be saved in the data folder (${cause}), so a restore could still undo it. The gate keeps trying.`,
      );
    });
  }

  async #follow(head: Head): Promise<void> {
    const at = await this.#position();
    const found = at.size < head.tree.size ? await this.#erasuresSince(at.size, head) : [];
    const ids = new Set(found.flatMap(({ trajectories }) => trajectories));
    if (ids.size > 0) for (const listener of this.#listeners) listener(ids);
    const unlisted = found.filter(({ trajectories }) => trajectories.some((id) => !this.#listed.has(id)));
    const added = await this.list.append(unlisted);
    // What another process added meanwhile has still to be checked.
    if (this.list.length === at.offset + added) at.offset += added;
    at.size = Math.max(at.size, head.tree.size);
    this.#erasedCount = head.governance.revocations.erased.size;
    this.#listed = new Set();
    if (found.length === 0 && !this.#isMarkStale) return;
    const tail = sha256Hex(await this.list.bytesBefore(at.offset));
    const mark = { size: head.tree.size, root: toHex(head.tree.root()), offset: at.offset, tail };
    replaceFile(this.#markPath, `${JSON.stringify(mark)}\n`, { flush: false });
    this.#isMarkStale = false;
  }

  async #erasuresSince(from: number, { tree, governance }: Head): Promise<ListedErasure[]> {
    const { store, database } = this.#ledger;
    const range = { from, to: tree.size };
    const hasErased = governance.revocations.erased.size !== this.#erasedCount;
    const byMotion = new Map(hasErased ? [...erasureIndexes(governance)].filter(([, index]) => index >= from) : []);
    const byRetention = await expiriesBetween({ database, governance }, range);
    if (byMotion.size + byRetention.length === 0) return [];
    const screening = { ...(await uncutTextsOf(store, database)), texts: await textsDestroyedBetween(database, range) };
    return toListed(
      { byMotion, byRetention },
      { ledger: governance.ledger, size: tree.size, root: tree.root() },
      screening,
    );
  }

  get #markPath(): string {
    return join(this.#ledger.keyring.dataDir, MARK);
  }

  /** From the very start, unless the mark fits both this ledger and this list. */
  async #position(): Promise<{ size: number; offset: number }> {
    if (this.#at && this.#at.offset <= this.list.length) return this.#at;
    const { store, head } = this.#ledger;
    const { data: mark } = markSchema.safeParse(parseObject(await readFile(this.#markPath, "utf8").catch(() => "")));
    const fits =
      mark &&
      mark.offset > 0 &&
      mark.tail === sha256Hex(await this.list.bytesBefore(mark.offset)) &&
      !(await lacks(store, head, { size: mark.size, root: fromHex(mark.root) }));
    this.#erasedCount = 0;
    return (this.#at = fits ? { size: mark.size, offset: mark.offset } : { size: 0, offset: 0 });
  }
}
