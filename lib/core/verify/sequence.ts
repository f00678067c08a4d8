import { equalBytes, toHex } from "../crypto/encoding.ts";
import { leafHash } from "../crypto/merkle.ts";
import type { Findings } from "./findings.ts";
import type { ParsedHeader } from "./header.ts";
import { NOT_JSON, type ReadLine } from "./read-line.ts";
import { count } from "./shape-parts.ts";
import { GrowingTree } from "./tree.ts";

function span(first: number, last: number): string {
  return first === last ? `Record ${first} is` : `Records ${first} to ${last} are`;
}

/** A run of lines with no record between them. */
interface UnreadLines {
  first: number;
  last: number;
  count: number;
  /** Of the first. */
  reason: string;
  /** The last is not whole JSON. */
  mayBeCut: boolean;
}

/** Are these the checkpoint's records: each in its place, none missing, and with its root? */
export class Sequence {
  readonly tree: GrowingTree;
  /** The index that the next record should have, unless a proof bridges to it. */
  next = 0;
  #highest = -1;
  /** The line of the latest record, or else of the header. */
  #lastLine: number;
  #unread: UnreadLines | undefined;
  /** The index with which the bundle should end. */
  readonly #last: number;
  readonly #opening: ParsedHeader;
  readonly #findings: Findings;

  constructor(opening: ParsedHeader, findings: Findings, watchedSize?: number) {
    this.#opening = opening;
    this.#findings = findings;
    this.#lastLine = findings.line;
    this.tree = new GrowingTree(watchedSize);
    const { selection, checkpoint } = opening;
    this.#last = selection?.heads.reduce((most, { index }) => Math.max(most, index), 0) ?? (checkpoint?.size ?? 0) - 1;
  }

  /** A line that holds no record that can be hashed. Which it should hold is known once the next one is read. */
  skip(reason: string): void {
    const { line } = this.#findings;
    this.tree.isWhole = false;
    this.#unread = { first: line, reason, count: 0, ...this.#unread, last: line, mayBeCut: reason === NOT_JSON };
    this.#unread.count++;
  }

  /** Gives the index at which the record stands. */
  add({ record, fields, bytes }: ReadLine): number {
    const stated = count(record.index) === undefined ? (record.index as number) : undefined;
    if (this.#unread) this.#reportUnread(this.#unread, stated ?? this.next + this.#unread.count);
    const index = stated ?? this.next;
    this.#lastLine = this.#findings.line;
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

  /** Says how the records stand to the checkpoint's root. `unknown` follows a failure that is already listed. */
  finish(): "signed" | "other" | "unknown" {
    const { checkpoint, selection } = this.#opening;
    const unread = this.#unread;
    const reached = Math.max(this.next, this.#highest + 1);
    if (unread && (reached > this.#last || !unread.mayBeCut)) {
      this.#reportUnread(unread, Math.min(this.next + unread.count, this.#last + 1));
      if (checkpoint && !selection && this.next <= this.#last)
        this.#reportCut(this.next, `after line ${unread.last}`, unread.last);
    } else if (unread) {
      const lines = unread.count > 1 ? `lines ${unread.first} to ${unread.last} are` : "that line is";
      this.#reportCut(reached, `in line ${unread.first}: ${lines} not whole JSON`, unread.first);
    } else if (reached <= this.#last) this.#reportCut(reached, `after line ${this.#lastLine}`, this.#lastLine);
    if (!checkpoint || !this.tree.isWhole) return "unknown";
    const isBridged = !selection || this.tree.bridge(checkpoint.size, selection.rest);
    if (isBridged && this.tree.size === checkpoint.size && equalBytes(this.tree.root(), checkpoint.root))
      return "signed";
    this.tree.isWhole = false;
    return "other";
  }

  #reportCut(reached: number, where: string, line?: number): void {
    const { selection } = this.#opening;
    const held = reached > 0 ? `Its last whole record is ${reached - 1}` : "It has no whole record";
    const lacking = selection
      ? `${held}, and it should end with record ${this.#last}`
      : `${span(reached, this.#last)} missing`;
    this.tree.isWhole = false;
    this.#findings.damage(
      "cut",
      `The bundle is cut short ${where}. ${lacking}.`,
      selection ? this.#last : reached,
      line,
    );
  }

  /** `following` is the index of the record after the lines. */
  #reportUnread({ first, last, count, reason }: UnreadLines, following: number): void {
    const isPartial = this.#opening.selection !== undefined;
    const lines = count > 1 ? `Lines ${first} to ${last}` : `Line ${first}`;
    const held = following - this.next > 1 ? `records ${this.next} to ${following - 1}` : `record ${this.next}`;
    const after = this.next > 0 ? `after record ${this.next - 1}` : "before any record";
    const place = !isPartial && following > this.next ? `where ${held} should be` : after;
    const index = isPartial ? undefined : this.next;
    this.#findings.damage("malformed", `${lines}, ${place}, cannot be read. ${reason}`, index, first);
    // The record being read is not itself the damage.
    this.#findings.damagedAt = last;
    this.next = Math.max(this.next, following);
    this.#unread = undefined;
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

  #lose(code: "order" | "altered" | "missing", message: string, index?: number): void {
    this.tree.isWhole = false;
    this.#findings.damage(code, message, index);
  }
}
