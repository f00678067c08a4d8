// The data folder's list of erasures. It is kept outside the database, so that no older database brings content back.
import { existsSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { toHex } from "../../core/crypto/encoding.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { idSchema } from "../../core/records/schemas/names.ts";
import { syncFolder } from "../keys/durable-files.ts";
import { parseObject } from "../read/parse.ts";
import type { UncutTexts } from "../tables/texts.ts";

export const ERASURE_LIST = "erasures.jsonl";
/** Ends a line that a crash cut short. Its erasure was not acknowledged, and is listed again. */
const TORN = " (torn)";

const IDS_A_LINE = 5000;

const hash = z.string().regex(/^[0-9a-f]{64}$/);

const listedSchema = z.object({
  ledger: hash,
  /** A head of the ledger that had these erasures. */
  size: z.int().min(1),
  root: hash,
  by: z.enum(["motion", "retention"]),
  trajectories: z.array(idSchema),
  /** The texts that were destroyed for quoting them, each with its record's hash of it. Absent where nobody knows. */
  texts: z.array(z.object({ index: z.int().min(0), hash })).optional(),
});
export type ListedErasure = z.infer<typeof listedSchema>;

export interface FoundErasures {
  /** With the index of the record that erased each. */
  byMotion: ReadonlyMap<string, number>;
  byRetention: readonly string[];
}

/** Without `screening`, it is not known which texts the erasures destroyed. */
export function toListed(
  { byMotion, byRetention }: FoundErasures,
  { ledger, size, root }: { ledger: string; size: number; root: Uint8Array },
  screening?: UncutTexts & Pick<ListedErasure, "texts">,
): ListedErasure[] {
  const head = { ledger, size, root: toHex(root) };
  const { texts, below = Infinity } = screening ?? {};
  const unscreened = new Set(screening?.unscreened);
  const lines: ListedErasure[] = [];
  const add = (by: ListedErasure["by"], ids: readonly string[], wasScreened: (id: string) => boolean): void => {
    for (const isScreened of [false, true]) {
      const some = ids.filter((id) => isScreened === (wasScreened(id) && !unscreened.has(id)));
      for (let at = 0; at < some.length; at += IDS_A_LINE) {
        lines.push({ ...head, by, trajectories: some.slice(at, at + IDS_A_LINE), ...(isScreened && { texts }) });
      }
    }
  };
  add("motion", [...byMotion.keys()], (id) => byMotion.get(id)! >= below);
  add("retention", byRetention, () => screening !== undefined);
  return lines;
}

export function parseListed(line: string): ListedErasure | undefined {
  return listedSchema.safeParse(parseObject(line.replace(TORN, ""))).data;
}

export function isTorn(line: string): boolean {
  return line.endsWith(TORN.trim());
}

/** It only ever grows, a line at a time. Lines of another ledger are passed over. */
export class ErasureList {
  readonly path: string;
  readonly #dataDir: string;
  readonly #ledger: string;

  constructor(dataDir: string, ledger: string) {
    this.path = join(dataDir, ERASURE_LIST);
    this.#dataDir = dataDir;
    this.#ledger = ledger;
  }

  get length(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Between two offsets. */
  async *read(start: number = 0, end: number = this.length): AsyncGenerator<ListedErasure> {
    if (start >= end) return;
    // The last line may be one that is being written, or that a crash cut short.
    let isUnreadable = false;
    try {
      for await (const line of (await open(this.path)).readLines({ start, end: end - 1 })) {
        if (line.trim() === "") continue;
        if (isUnreadable) throw new Error("A line of it is damaged.");
        const listed = parseListed(line.trim());
        isUnreadable = !listed && !isTorn(line);
        if (listed?.ledger === this.#ledger) yield listed;
      }
      if (isUnreadable && (await this.bytesBefore(end)).at(-1) === 0x0a) throw new Error("Its last line is damaged.");
    } catch (error) {
      throw new HoldfastError(
        "unavailable",
        `${this.path} cannot be read, so erased content could come back unnoticed. ${messageOf(error)} Put back a good copy, or delete it if the database is certainly the latest: it is then made again.`,
      );
    }
  }

  /** On disk when it resolves. Gives the number of bytes that it added. */
  async append(erasures: readonly ListedErasure[]): Promise<number> {
    if (erasures.length === 0) return 0;
    const isNew = !existsSync(this.path);
    const last = (await this.bytesBefore(this.length)).at(-1) ?? 0x0a;
    const lines = erasures.map((erasure) => `${JSON.stringify(erasure)}\n`);
    const bytes = Buffer.from((last === 0x0a ? "" : `${TORN}\n`) + lines.join(""));
    const file = await open(this.path, "a");
    try {
      // One write, so that two processes' lines cannot mix.
      if ((await file.write(bytes)).bytesWritten < bytes.length) throw new Error("The disk is full.");
      await file.sync();
    } finally {
      await file.close();
    }
    if (isNew) syncFolder(this.#dataDir);
    return bytes.length;
  }

  /** Enough to tell this list from another at the same offset. */
  async bytesBefore(offset: number): Promise<Buffer> {
    const length = Math.min(offset, 1024);
    if (length === 0 || offset > this.length) return Buffer.alloc(0);
    const file = await open(this.path);
    try {
      return (await file.read(Buffer.alloc(length), 0, length, offset - length)).buffer;
    } finally {
      await file.close();
    }
  }
}
