import { equalBytes } from "../../core/crypto/encoding.ts";
import { CompactRange, leafHash, type NodeId } from "../../core/crypto/merkle.ts";
import { type Head, sealOf } from "../read/head.ts";
import type { Fault } from "./damage.ts";
import type { Ledger } from "../ledger.ts";
import { LOWEST_STORED_LEVEL } from "../read/store.ts";
import { concernedBy, problemOf, type StoredRow } from "./check-row.ts";
import { erasuresAmong, erasureStamp } from "../read/erasures.ts";
import { readHead } from "../read/read-head.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import { parseObject, rootAfter } from "../read/parse.ts";
import { destroyedAmong } from "../tables/texts.ts";

const SLICE_ROWS = 256;
const SLICE_BYTES = 1024 * 1024;
const MOST_FAULTS = 20;

// The rows that begin within the slice's byte budget, so that large payloads come a few at a time.
const SLICE_SQL = `
  SELECT * FROM (
    SELECT stored.*,
           sum(octet_length(bytes) + coalesce(content.length, 0))
             OVER (ORDER BY stored."index" ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
    FROM (SELECT * FROM records WHERE "index" >= $1 AND "index" < $2 ORDER BY "index" LIMIT ${SLICE_ROWS}) AS stored
    LEFT JOIN LATERAL (SELECT octet_length(body) AS length FROM payloads WHERE "index" = stored."index" LIMIT 1) AS content ON true
  ) AS slice WHERE coalesce(before, 0) < ${SLICE_BYTES} ORDER BY "index"`;

const NODES_SQL = `
  SELECT (SELECT hash FROM tree_nodes WHERE level = wanted.level AND "index" = wanted."index") AS hash
  FROM unnest($1::int[], $2::bigint[]) WITH ORDINALITY AS wanted(level, "index", place) ORDER BY place`;

type Node = NodeId & { hash: Uint8Array };

/**
 * One pass over the stored ledger, up to a head that the gate sealed. It rebuilds the tree from the records' bytes,
 * and holds only that tree's frontier and one slice of rows.
 */
export class Walk {
  readonly head: Head;
  readonly faults: Fault[] = [];
  /** The first fault of each chain or memory key that has one. Unlike `faults`, it leaves none out. */
  readonly altered = new Map<string, Fault>();
  isDone = false;
  readonly #ledger: Ledger;
  readonly #tree = new CompactRange();
  /** The last record whose leaf is known to be wrong. The nodes above it are then bound to differ too. */
  #lastBadLeaf = -1;

  constructor(ledger: Ledger, head: Head) {
    this.#ledger = ledger;
    this.head = head;
  }

  get checked(): number {
    return this.#tree.size;
  }

  async advance(mostRows: number = SLICE_ROWS): Promise<void> {
    const { size } = this.head.tree;
    const end = Math.min(size, this.checked + Math.min(mostRows, SLICE_ROWS));
    const rows = await this.#ledger.database.query<StoredRow>(SLICE_SQL, [this.checked, end]);
    const contents = await this.#ledger.vault.read(rows.map(({ index }) => index));
    for (const row of rows) row.content = contents.get(row.index);
    const problems = await this.#problemsIn(rows);
    const nodes: Node[] = [];
    const append = (leaf: Uint8Array): void =>
      this.#tree.append(leaf, ({ level, index }, hash) => {
        if (level >= LOWEST_STORED_LEVEL) nodes.push({ level, index, hash });
      });
    const badLeaves = [this.#lastBadLeaf];
    const skipTo = (index: number): void => {
      if (this.checked < index)
        this.#report(
          this.checked,
          index - this.checked > 1 ? `and the ${index - this.checked - 1} after it are missing` : "is missing",
        );
      while (this.checked < index) {
        badLeaves.push(this.checked);
        append(new Uint8Array(32));
      }
    };
    for (const [place, { index, leaf, stored, problem }] of problems.entries()) {
      skipTo(index);
      if (problem) this.#report(index, problem, concernedBy(rows[place]!));
      if (!equalBytes(leaf, stored) || problem === "is out of place") badLeaves.push(index);
      append(leaf);
    }
    if (rows.length === 0) skipTo(end);
    await this.#compare(nodes, badLeaves);
    this.#lastBadLeaf = Math.max(...badLeaves);
    if (this.checked < size) return;
    if (this.#lastBadLeaf < 0 && !equalBytes(this.#tree.root(), this.head.tree.root())) await this.#blameRewrite();
    this.isDone = true;
  }

  async #problemsIn(
    rows: StoredRow[],
  ): Promise<{ index: number; leaf: Uint8Array; stored: Uint8Array; problem?: string }[]> {
    const leaves = rows.map(({ bytes }) => leafHash(bytes));
    const under = async (head: Head): Promise<(string | undefined)[]> => {
      const source = { store: this.#ledger.store, head };
      const erasures = await erasuresAmong(
        source,
        rows.map(({ chain }) => chain),
      );
      const isAny = (await erasureStamp(source)) !== "";
      const bare = isAny ? rows.filter(({ kind, content }) => kind !== "step" && !content) : [];
      const texts = await destroyedAmong(
        this.#ledger.database,
        bare.map(({ index }) => index),
      );
      const erased = { has: (id: string): boolean => erasures.has(id), isAny, texts };
      return rows.map((row, place) => problemOf(row, leaves[place]!, erased));
    };
    let problems = await under(this.head);
    // A trajectory may have been erased since the walk began. Only what is wrong both before and after it counts.
    if (problems.some(Boolean)) {
      const later = await under(await this.#ledger.lastSoundHead());
      problems = problems.map((problem, place) => problem && later[place]);
    }
    return rows.map(({ index, leaf: stored }, place) => ({
      index,
      leaf: leaves[place]!,
      stored,
      problem: problems[place],
    }));
  }

  async #compare(nodes: Node[], badLeaves: number[]): Promise<void> {
    if (nodes.length === 0) return;
    const params = [nodes.map(({ level }) => level), nodes.map(({ index }) => index)];
    const stored = await this.#ledger.database.query<{ hash: Uint8Array | null }>(NODES_SQL, params);
    for (const [place, { level, index, hash }] of nodes.entries()) {
      const [from, to] = [index * 2 ** level, (index + 1) * 2 ** level];
      const kept = stored[place]?.hash;
      if ((kept && equalBytes(kept, hash)) || badLeaves.some((bad) => bad >= from && bad < to)) continue;
      const fault = level === LOWEST_STORED_LEVEL ? await locateRewrite(this.#ledger, from, to) : undefined;
      this.#report(
        fault?.index ?? from,
        fault?.problem ?? `or one up to ${to - 1} disagrees with a stored node of the tree`,
        fault && [fault.chain],
      );
      badLeaves.push(from);
    }
  }

  /** Every row agrees with its leaf and every stored node with its rows, yet the root is not the sealed one. */
  async #blameRewrite(): Promise<void> {
    const { size } = this.head.tree;
    const from = size - (size % 2 ** LOWEST_STORED_LEVEL);
    const fault = await locateRewrite(this.#ledger, from, size);
    this.#report(
      fault?.index ?? size - 1,
      fault?.problem ?? "or one before it was rewritten: the tree is not the one that the gate sealed",
      fault && [fault.chain],
    );
  }

  #report(index: number, problem: string, concerned: string[] = []): void {
    for (const name of concerned) if (!this.altered.has(name)) this.altered.set(name, { index, problem });
    if (this.faults.length < MOST_FAULTS) this.faults.push({ index, problem });
  }
}

/** The seal on a walk's last record, and any row after it that the gate did not write. */
export async function checkEnd({ database, keyring }: Ledger, head: Head): Promise<Fault[]> {
  const last = head.tree.size - 1;
  const [row] = await database.query<{ seal: string | null }>(`SELECT seal FROM records WHERE "index" = $1`, [last]);
  if (!row) return [];
  if (row.seal !== sealOf(head, keyring)) return [{ index: last, problem: "does not bear the gate's seal" }];
  try {
    await readHead(database, keyring, head);
    return [];
  } catch (error) {
    if (!isHoldfastError(error, "corrupt")) throw error;
    // Damage at or before `last` is the walk's to name.
    const index = Number(error.details.index);
    return index > last ? [{ index, problem: "does not extend the ledger that the gate sealed" }] : [];
  }
}

/** Why the ledger would not open if the server started now, as when a governance record was altered. */
export async function whyUnopenable({ database, keyring }: Ledger): Promise<string | undefined> {
  try {
    await readHead(database, keyring);
    return undefined;
  } catch (error) {
    if (isHoldfastError(error, "corrupt")) return error.message;
    throw error;
  }
}

/** A record that was rewritten together with its leaf is given away by the `prev` of the next one in its chain. */
async function locateRewrite(
  { database }: Ledger,
  from: number,
  to: number,
): Promise<(Fault & { chain: string }) | undefined> {
  const rows = await database.query<{ index: number; chain: string; bytes: string; next: string | null }>(
    `SELECT "index", chain, bytes, (SELECT bytes FROM records WHERE chain = stored.chain AND "index" > stored."index"
                             ORDER BY chain, "index" LIMIT 1) AS next
     FROM records AS stored WHERE "index" >= $1 AND "index" < $2 ORDER BY "index"`,
    [from, to],
  );
  const unlinked = rows.find(({ bytes, next }) => {
    const root = rootAfter(bytes);
    return next !== null && (root === undefined || root !== parseObject(next)?.prev);
  });
  const problem = "is not the record that its chain goes on from";
  return unlinked && { index: unlinked.index, chain: unlinked.chain, problem };
}
