// A row for each task with a subject, written in the task's commit and deleted with its content. So once a subject's
// last trajectory is erased, in whatever way, nothing leads from the reference to the records.
import { toHex } from "../../core/crypto/encoding.ts";
import { hmacSha256 } from "../../core/crypto/hash.ts";
import { type LedgerRecord, SUBJECT_FORMAT } from "../../core/records/record.ts";
import type { SubjectReference } from "../../core/records/step.ts";
import { canonicalSubject, looseSubject } from "../../extract/subject.ts";
import type { Database } from "../database/database.ts";

/** Keyed, so that the database alone cannot confirm a guess. */
export interface SubjectHashes {
  hash: string;
  /** Shared by references that are spelled alike. */
  loose: string;
}

export interface SubjectRow extends SubjectHashes {
  pseudonym: string;
}

export function subjectHashes(secret: Uint8Array, reference: SubjectReference): SubjectHashes {
  const keyed = (text: string): string => toHex(hmacSha256(secret, text).subarray(0, 16));
  return { hash: keyed(`exact ${canonicalSubject(reference)}`), loose: keyed(`loose ${looseSubject(reference)}`) };
}

/** A write under a key in which the subject was masked has a row too, so that a reader of any trajectory finds it. */
export function memoryKeyHashes(secret: Uint8Array, key: string): SubjectHashes {
  const hash = toHex(hmacSha256(secret, `memory ${key}`).subarray(0, 16));
  return { hash, loose: hash };
}

export async function findLastRow(database: Database, { hash, loose }: SubjectHashes): Promise<number | undefined> {
  const sql = `SELECT "index" FROM subjects WHERE loose = $1 AND hash = $2 ORDER BY "index" DESC LIMIT 1`;
  return (await database.query<{ index: number }>(sql, [loose, hash]))[0]?.index;
}

/** The `records.key` of a subject's tasks. */
export function subjectKey(pseudonym: string): string {
  return `subject:${pseudonym}`;
}

/** The `records.key` of look-ups and of exports of a subject. */
export const LOOKUP_KEY = "lookup";

export function subjectKeyOf(record: LedgerRecord): string | undefined {
  if (record.kind === "lookup" || (record.kind === "export" && record.format === SUBJECT_FORMAT)) return LOOKUP_KEY;
  return record.kind === "step" && record.terms?.subject !== undefined ? subjectKey(record.terms.subject) : undefined;
}

export async function findPseudonym(database: Database, { hash, loose }: SubjectHashes): Promise<string | undefined> {
  const sql = "SELECT pseudonym FROM subjects WHERE loose = $1 AND hash = $2 LIMIT 1";
  return (await database.query<{ pseudonym: string }>(sql, [loose, hash]))[0]?.pseudonym;
}

/** The pseudonyms of other subjects whose references are spelled like this one. */
export async function findAlike(database: Database, { hash, loose }: SubjectHashes): Promise<string[]> {
  const sql = "SELECT DISTINCT pseudonym FROM subjects WHERE loose = $1 AND hash <> $2";
  return (await database.query<{ pseudonym: string }>(sql, [loose, hash])).map(({ pseudonym }) => pseudonym);
}
