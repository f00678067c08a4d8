import { TEXTS } from "../content/encryptor.ts";
import type { KnownErasures } from "../erasures/known.ts";
import { parseObject } from "../read/parse.ts";

interface AnyRow {
  index?: number;
  bytes?: string;
  trajectory?: string | null;
  about?: string[] | null;
  owner?: string;
  id?: unknown;
}

/** Picks out the rows of a backup that later erasures took, so that they never reach the database or its log. */
export class WithheldRows {
  /** The erased trajectories whose content the backup held. */
  readonly trajectories = new Set<string>();
  /** The texts that were destroyed for quoting one. */
  readonly quoting = new Set<number>();
  readonly #texts = new Set<number>();
  readonly #suspects: ReadonlySet<number>;
  readonly #known: KnownErasures;

  constructor(known: KnownErasures) {
    this.#known = known;
    this.#suspects = new Set(known.textIndexes);
  }

  /** Those of them of which nobody knows which texts quoted them. */
  get unscreened(): string[] {
    return this.#known.unscreened.filter((id) => this.trajectories.has(id));
  }

  /** Give it every row in the backup's order: records come before their content, and content before its keys. */
  has(table: string, { index = -1, bytes = "", trajectory, about, owner, id }: AnyRow): boolean {
    const erased = this.#known.trajectories;
    if (table === "records") {
      const text = this.#suspects.has(index) ? parseObject(bytes)?.text : undefined;
      if (this.#known.hasText({ index, text })) this.quoting.add(index);
      return false;
    }
    if (table === "content_keys") return owner === TEXTS ? this.#texts.has(Number(id)) : erased.has(owner ?? "");
    if (typeof trajectory === "string" && erased.has(trajectory)) {
      this.trajectories.add(trajectory);
      return true;
    }
    const isGone = table === "payloads" && (this.quoting.has(index) || about?.every((one) => erased.has(one)) === true);
    if (isGone) this.#texts.add(index);
    return isGone;
  }
}
