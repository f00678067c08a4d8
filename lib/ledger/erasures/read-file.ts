// The erasures that a file knows of: a later backup or bundle, or another data folder's list.
import { parseCheckpoint, restoreNote } from "../../core/crypto/checkpoint.ts";
import { CompactRange, leafHash } from "../../core/crypto/merkle.ts";
import { erasedBy } from "../../core/governance/erasure.ts";
import { HoldfastError, isHoldfastError, messageOf } from "../../core/records/errors.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import { GOVERNANCE_CHAIN, type LedgerRecord } from "../../core/records/record.ts";
import { linesOfFile } from "../backup/read-backup.ts";
import { originOf } from "../read/head.ts";
import { parseObject } from "../read/parse.ts";
import { CUTTING_MIGRATION, type UncutTexts } from "../tables/texts.ts";
import { type FoundErasures, isTorn, type ListedErasure, parseListed, toListed } from "./list.ts";
import { parseReceipt, readReceipt } from "./receipt.ts";

const KINDS = "Give a later backup or bundle, an erasure's receipt, or a data folder's erasures.jsonl.";

export interface ErasuresOfFile {
  erasures: ListedErasure[];
  /** What it could not tell. */
  caveat?: string;
}

/** Its signatures are not checked: whoever restores holds the gate's keys anyway. */
export async function erasuresOfFile(path: string, ledger: string): Promise<ErasuresOfFile> {
  const lines = linesOfFile(path);
  try {
    const receipt = await readReceipt(path);
    if (receipt !== undefined) return ofReceipt(receipt, ledger);
    const first = await lines.next();
    if (first.done) throw new Error(`It is empty. ${KINDS}`);
    const header = parseObject(first.value) ?? {};
    if (header.holdfastBackup !== undefined) return await ofBackup(lines, header, ledger);
    if (typeof header.checkpoint === "string") return await ofBundle(lines, header, ledger);
    if (parseListed(first.value) ?? isTorn(first.value)) return await ofList(first.value, lines, ledger);
    throw new Error(`It is none of the files that tell of erasures. ${KINDS}`);
  } catch (error) {
    const isOtherFile = isHoldfastError(error) && error.message.startsWith("This is not");
    const cause = isOtherFile ? `It is none of the files that tell of erasures. ${KINDS}` : messageOf(error);
    throw new HoldfastError("invalid", `${path}: ${cause} Nothing was restored.`);
  } finally {
    await lines.return(undefined);
  }
}

function assertSameLedger(found: unknown, ledger: string): void {
  if (found !== ledger) throw new Error("It is of another ledger.");
}

function ofReceipt(text: string, ledger: string): ErasuresOfFile {
  const { proof } = parseReceipt(text);
  const checkpoint = parseCheckpoint(proof.checkpoint);
  assertSameLedger(checkpoint.origin, originOf({ ledger }));
  const found = new Erasures();
  for (const { record } of proof.records) found.add(record);
  return { erasures: toListed(found, { ledger, ...checkpoint }), caveat: "a receipt tells only of its own erasure" };
}

async function ofList(first: string, rest: AsyncIterable<string>, ledger: string): Promise<ErasuresOfFile> {
  const lines = [first];
  for await (const line of rest) lines.push(line);
  const all = lines.map(parseListed);
  const erasures = all.flatMap((erasure) => (erasure?.ledger === ledger ? erasure : []));
  if (erasures.length === 0) throw new Error("It is of another ledger.");
  const damaged = all.filter((erasure, at) => !erasure && !isTorn(lines[at]!)).length;
  return { erasures, caveat: damaged > 0 ? `${damaged} of its lines cannot be read` : undefined };
}

/** A damaged backup is often why an earlier one is restored, so it gives what it can. */
async function ofBackup(
  lines: AsyncIterable<string>,
  header: Record<string, unknown>,
  ledger: string,
): Promise<ErasuresOfFile> {
  assertSameLedger(header.ledger, ledger);
  const isScreening = Array.isArray(header.migrations) && header.migrations.includes(CUTTING_MIGRATION);
  const found = new Erasures();
  const tree = new CompactRange();
  const hashes = new Map<number, string>();
  const destroyed = new Set<number>();
  let uncut: UncutTexts = { below: 0, unscreened: [] };
  let isWhole = false;
  try {
    for await (const line of lines) {
      const { table, row, seal } = parseObject(line) ?? {};
      const { index = -1, bytes = "" } = (row ?? {}) as { index?: number; bytes?: string };
      if (table === "destroyed_texts") destroyed.add(index);
      if (table === "uncut_texts") uncut = row as UncutTexts;
      // More records may follow the content, if retention erased during the backup.
      isWhole = seal !== undefined;
      if (isWhole) break;
      if (table !== "records") continue;
      const record = parseObject(bytes);
      if (record?.index !== tree.size) break;
      tree.append(leafHash(bytes));
      found.add(record as unknown as LedgerRecord);
      if (typeof record.text === "string") hashes.set(index, record.text);
    }
  } catch (error) {
    if (!isHoldfastError(error)) throw error;
  }
  const texts = [...hashes].flatMap(([index, hash]) => (destroyed.has(index) ? { index, hash } : []));
  return {
    erasures: toListed(
      found,
      { ledger, size: tree.size, root: tree.root() },
      isScreening ? { texts, ...uncut } : undefined,
    ),
    caveat: isWhole ? undefined : `it is damaged after its first ${tree.size} records`,
  };
}

async function ofBundle(
  lines: AsyncIterable<string>,
  header: Record<string, unknown>,
  ledger: string,
): Promise<ErasuresOfFile> {
  const checkpoint = parseCheckpoint(restoreNote(String(header.checkpoint)));
  assertSameLedger(checkpoint.origin, originOf({ ledger }));
  const found = new Erasures();
  let count = 0;
  for await (const line of lines) {
    const record = parseObject(line)?.record as LedgerRecord | undefined;
    if (!record) continue;
    found.add(record);
    count += 1;
  }
  const caveat = header.selection
    ? "a bundle of one trajectory or period lacks most of what retention erased"
    : `it holds ${count} of its ${checkpoint.size} records`;
  return { erasures: toListed(found, { ledger, ...checkpoint }), caveat: count < checkpoint.size ? caveat : undefined };
}

/** Collects the erasures among records that come in the ledger's order. */
class Erasures implements FoundErasures {
  readonly #bodies = new Map<string, MotionBody>();
  readonly byMotion = new Map<string, number>();
  readonly byRetention: string[] = [];

  add(record: LedgerRecord): void {
    if (record.kind === "expiry") this.byRetention.push(record.chain);
    if (record.chain !== GOVERNANCE_CHAIN) return;
    if (record.kind === "motion" && record.body.kind === "erasure") this.#bodies.set(record.id, record.body);
    for (const id of this.#erasedBy(record)) if (!this.byMotion.has(id)) this.byMotion.set(id, record.index);
  }

  #erasedBy(record: LedgerRecord): string[] {
    if (record.kind === "halt") return record.lost?.erased ?? [];
    if (record.kind !== "vote" || record.outcome !== "ratified") return [];
    const body = this.#bodies.get(record.motion);
    return body ? erasedBy(body, record) : [];
  }
}
