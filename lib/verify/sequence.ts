import { equalBytes, toHex } from "../crypto/encoding.ts";
import { leafHash } from "../crypto/merkle.ts";
import type { Findings } from "./findings.ts";
import type { Opening } from "./header.ts";
import type { ReadLine } from "./read-line.ts";
import { count } from "./shape-parts.ts";
import { GrowingTree } from "./tree.ts";

function span(first: number, last: number): string {
  return first === last ? `Record ${first} is` : `Records ${first} to ${last} are`;
}

/** Are these the checkpoint's records: each in its place, none missing, and with its root? */
export class Sequence {
  readonly tree: GrowingTree;
  /** The index that the next record should have, unless a proof bridges to it. */
  next = 0;
  #highest = -1;
  /** The index with which the bundle should end. */
  readonly #last: number;
  readonly #opening: Opening;
  readonly #findings: Findings;

  constructor(opening: Opening, findings: Findings, watchedSize?: number) {
    this.#opening = opening;
    this.#findings = findings;
    this.tree = new GrowingTree(watchedSize);
    const { selection, checkpoint } = opening;
    this.#last = selection?.heads.reduce((most, { index }) => Math.max(most, index), 0) ?? (checkpoint?.size ?? 0) - 1;
  }

  get expectsMore(): boolean {
    return this.next <= this.#last;
  }

  /** A line that stood for some record, and cannot be read. */
  skip(): void {
    this.tree.isWhole = false;
    this.next++;
  }

  /** Gives the index at which the record stands. */
  add({ record, fields, bytes }: ReadLine): number {
    const index = count(record.index) === undefined ? (record.index as number) : this.next;
    if (index !== this.next) this.#jumpTo(index, fields.proof);
    const size = this.#opening.checkpoint?.size;
    if (index === size) this.#lose("order", `Record ${index} and any after it lie past the checkpoint.`, index);
    this.next = index + 1;
    if (index > this.#highest) this.#highest = index;
    const leaf = leafHash(bytes);
    if (typeof fields.leaf === "string" && fields.leaf !== toHex(leaf)) {
      this.#lose("altered", `Record ${index} was altered in the database: the tree there holds another leaf.`, index);
    }
    if (this.tree.isWhole) this.tree.append(leaf);
    return index;
  }

  finish({ endsInBrokenLine }: { endsInBrokenLine: boolean }): void {
    const { checkpoint, selection } = this.#opening;
    if (!checkpoint) return;
    const last = this.#last;
    const reached = Math.max(this.next, this.#highest + 1);
    if (endsInBrokenLine)
      return this.#lose(
        "cut",
        "The bundle is cut short: its last line is not whole JSON.",
        selection ? last : this.next,
      );
    if (reached <= last) {
      const lacking = selection ? `It should end with record ${last}` : `${span(reached, last)} missing`;
      return this.#lose("cut", `The bundle is cut short. ${lacking}.`, selection ? last : reached);
    }
    if (!this.tree.isWhole) return;
    const isBridged = !selection || this.tree.bridge(checkpoint.size, selection.rest);
    if (isBridged && this.tree.size === checkpoint.size && equalBytes(this.tree.root(), checkpoint.root)) return;
    this.#lose("tree", "The records do not lead to the checkpoint's root: they are not the ones that were signed.");
  }

  #jumpTo(index: number, proof: unknown): void {
    if (index < this.next) return this.#lose("order", `Record ${index} comes after record ${this.next - 1}.`, index);
    if (!this.#opening.selection) {
      // The record after a misplaced one is where it should be.
      if (index === this.#highest + 1) this.#findings.damagedAt = this.#findings.line;
      else this.#lose("missing", `${span(this.next, index - 1)} missing.`, this.next);
    } else if (this.tree.isWhole && !this.tree.bridge(index, proof)) {
      this.#lose("missing", `A record before ${index} is missing, or the proof that leads to it is.`, index);
    }
  }

  #lose(code: "order" | "altered" | "cut" | "tree" | "missing", message: string, index?: number): void {
    this.tree.isWhole = false;
    this.#findings.damage(code, message, index);
  }
}
