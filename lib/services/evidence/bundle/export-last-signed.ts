import { type Checkpoint, parseCheckpoint } from "../../../core/crypto/checkpoint.ts";
import { equalBytes } from "../../../core/crypto/encoding.ts";
import { frontierOf, rootOfFrontier } from "../../../core/crypto/merkle.ts";
import type { Database } from "../../../ledger/database/database.ts";
import { ifCorrupt, Store } from "../../../ledger/read/store.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import { BUNDLE_VERSION } from "../../../core/verify/bundle.ts";
import type { Bundle } from "./export-bundle.ts";
import { wholeLines, withHeader } from "./write-lines.ts";

export interface SavedNote {
  /** Where it was found, for messages. */
  source: string;
  note: string;
}

export interface LastSignedBundle extends Bundle {
  source: string;
  /** The records after the checkpoint, which no signature covers. */
  leftOut: number;
  /** Sentences on the notes that could not be used although they may be later. */
  passedOver: string[];
}

/**
 * The ledger up to the latest checkpoint that the database bears out, among these and the witnesses' copies. It needs no
 * private key and is not recorded, so it holds no content. The signature is left for `verify`, which has the pinned key.
 */
export async function lastSignedBundle(database: Database, saved: SavedNote[]): Promise<LastSignedBundle> {
  const store = new Store(database);
  const witnesses = await database.prisma.witness.findMany({ select: { note: true } });
  const witnessed = witnesses.flatMap(({ note }) =>
    note === null ? [] : { source: "the copy that a witness cosigned", note },
  );
  const [last] = await store.rows({ newestFirst: true, limit: 1 });
  const stored = last ? last.index + 1 : 0;
  const passedOver: string[] = [];
  const readable = [...witnessed, ...saved].flatMap((one) => {
    try {
      return { ...one, ...parseCheckpoint(one.note) };
    } catch {
      passedOver.push(`No checkpoint can be read in ${one.source}.`);
      return [];
    }
  });
  for (const checkpoint of readable.sort((first, second) => second.size - first.size)) {
    const { source, note, size } = checkpoint;
    if (size > stored || !(await holds(store, checkpoint))) {
      const cause = "the database has gone back, was altered, or is another ledger's";
      passedOver.push(`The ${size} records signed in ${source} are not all in the database: ${cause}.`);
      continue;
    }
    const lines = withHeader({ holdfast: BUNDLE_VERSION, checkpoint: note, marked: true }, wholeLines(database, size));
    return { checkpoint: note, records: size, witnesses: [], lines, source, leftOut: stored - size, passedOver };
  }
  const advice = "Name an earlier checkpoint or bundle of this ledger: --last-checkpoint FILE.";
  throw new HoldfastError("not_found", [...passedOver, "No signed checkpoint fits this database.", advice].join(" "));
}

function holds(store: Store, { size, root }: Checkpoint): Promise<boolean> {
  return store.nodes(frontierOf(size)).then((nodes) => equalBytes(rootOfFrontier(nodes), root), ifCorrupt(false));
}
