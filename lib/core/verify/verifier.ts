import { parseCheckpoint, restoreNote } from "../crypto/checkpoint.ts";
import { equalBytes, toHex } from "../crypto/encoding.ts";
import { parseKeyFor, type VerifierKey } from "../crypto/verifier-key.ts";
import { HoldfastError, messageOf } from "../records/errors.ts";
import { defined } from "../records/json.ts";
import { checkCheckpoint, checkSince, checkWitness, keysInForce } from "./checkpoints.ts";
import { Findings } from "./findings.ts";
import { type Opening, readHeader } from "./header.ts";
import { notABundle } from "./lines.ts";
import { RecordCheck, type RecordOptions } from "./records.ts";
import type { Trust, Verification, Witnessed } from "./result.ts";
import { factsOfLedger, notProvedBy } from "./summary.ts";

/**
 * Checks a bundle that is fed to it line by line. It throws `invalid` only when it cannot start: for a key or an
 * earlier checkpoint that cannot be read, or a file that is no bundle. All else is a failure in the result.
 */
export class Verifier {
  readonly #findings = new Findings();
  readonly #pinned: VerifierKey;
  readonly #witnesses: string[];
  readonly #since: { note: string; size: number } | undefined;
  readonly #options: RecordOptions;
  #begun: { opening: Opening; records: RecordCheck } | undefined;

  constructor({ key, since, witnesses = [] }: Trust, options: RecordOptions = {}) {
    this.#pinned = parseKeyFor("note", key);
    for (const witness of witnesses) parseKeyFor("cosignature", witness);
    this.#witnesses = witnesses;
    this.#since = since === undefined ? undefined : readEarlier(since);
    this.#options = options;
  }

  line(text: string): void {
    this.#findings.line++;
    if (!text.startsWith("{") && text.trim() === "") return;
    if (this.#begun) return this.#begun.records.add(text);
    const opening = readHeader(text, this.#findings);
    this.#begun = { opening, records: new RecordCheck(opening, this.#findings, this.#since?.size, this.#options) };
  }

  finish(): Verification {
    if (!this.#begun) throw notABundle("it is empty");
    const { opening, records } = this.#begun;
    const { note, checkpoint, selection } = opening;
    const findings = this.#findings;
    const { governance, sequence } = records;
    const known = { pinned: this.#pinned, governance, tree: sequence.tree, findings };
    let since: number | undefined;
    let witnesses: Witnessed[] = [];

    const earlier = this.#since && parseCheckpoint(this.#since.note);
    const { watchedRoot } = sequence.tree;
    records.finish(earlier && watchedRoot && equalBytes(watchedRoot, earlier.root) ? earlier.size : 0);
    records.selection?.finish(checkpoint, keysInForce(known, checkpoint?.size ?? 0));
    if (note !== undefined && checkpoint) {
      const ending = { ...known, opening: { ...opening, note, checkpoint } };
      checkCheckpoint(ending);
      if (this.#since && checkSince(ending, this.#since.note)) since = this.#since.size;
      witnesses = this.#witnesses.flatMap((key) => checkWitness(ending, key, records.sizeBeforeExports) ?? []);
    }

    const result = defined({
      ok: findings.total === 0,
      records: records.count,
      failures: findings.failures,
      unlisted: findings.unlisted,
      checkpoint: checkpoint && { ...checkpoint, root: toHex(checkpoint.root) },
      ledger: governance.latest && factsOfLedger(governance.latest),
      asked: selection?.asked,
      since,
      witnesses,
      checked: findings.counts,
    });
    return { ...result, notProved: notProvedBy(result) };
  }
}

/** A saved checkpoint, or the first line of an earlier bundle. */
export function readEarlier(saved: string): { note: string; size: number } {
  try {
    const text = saved.trim();
    const note = text.startsWith("{") ? (readHeader(text.split(/[\r\n]/, 1)[0]!, new Findings()).note ?? "") : text;
    return { note: restoreNote(note), size: parseCheckpoint(restoreNote(note)).size };
  } catch (error) {
    throw new HoldfastError("invalid", `The earlier checkpoint cannot be read. ${messageOf(error)}`);
  }
}
