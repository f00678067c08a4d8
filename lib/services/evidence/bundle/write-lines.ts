import { equalBytes, toHex } from "../../../core/crypto/encoding.ts";
import { leafHash } from "../../../core/crypto/merkle.ts";
import type { Vault } from "../../../ledger/content/vault.ts";
import type { Database } from "../../../ledger/database/database.ts";
import { ifCorrupt, type Store } from "../../../ledger/read/store.ts";
import type { StepPayload, TextPayload } from "../../../core/records/payload.ts";
import { type Content, type Header, type RecordLine, subtreesBetween } from "../../../core/verify/bundle.ts";
import { completed, isComplete, lastIndexesOf, PAGE, readPage, type Row } from "../../../ledger/read/bundle-rows.ts";
import { rootAfter } from "../../../ledger/read/parse.ts";
import { asciiLine } from "../../../ledger/backup/format.ts";

type Beside = Omit<RecordLine, "record">;

/** Whether a row's content goes into the bundle. */
export type ContentFilter = (row: Row) => boolean;

/** Without this, a bundle has no content, and needs no key. */
export interface WithContent {
  vault: Vault;
  filterFor: (page: Pick<Row, "chain" | "about">[]) => Promise<ContentFilter>;
}

/** The header is in ASCII, so that an editor cannot damage the dash of the checkpoint's signature line. */
export async function* withHeader(header: Header, lines: AsyncIterable<string>): AsyncGenerator<string> {
  yield asciiLine(header);
  yield* lines;
}

export async function* wholeLines(database: Database, size: number, content?: WithContent): AsyncGenerator<string> {
  for (let start = 0; start < size; start += PAGE) {
    const indexes = Array.from({ length: Math.min(PAGE, size - start) }, (_, offset) => start + offset);
    const page = await readPage(database, indexes, content?.vault);
    const shows = await content?.filterFor(page);
    const lasts = await lastIndexesOf(database, [...new Set(page.map(({ chain }) => chain))], size);
    for (const row of page) {
      yield lineOf(
        isComplete(row) ? row : await completed(database, row, content?.vault),
        lasts.has(row.index) ? { last: true } : {},
        shows,
      );
    }
  }
}

export async function* partialLines(
  { database, store }: { database: Database; store: Store },
  pages: Iterable<number[]>,
  content?: WithContent,
): AsyncGenerator<string> {
  let next = 0;
  for (const indexes of pages) {
    const page = await readPage(database, indexes, content?.vault);
    const shows = await content?.filterFor(page);
    const gaps = page.map(({ index }, at): [number, number] => [at === 0 ? next : page[at - 1]!.index + 1, index]);
    const proofs = await proofsAcross(store, gaps);
    for (const [at, row] of page.entries()) {
      const proof = proofs[at]!;
      yield lineOf(
        isComplete(row) ? row : await completed(database, row, content?.vault),
        proof.length > 0 ? { proof } : {},
        shows,
      );
      next = row.index + 1;
    }
  }
}

/** The subtrees across each gap. Where the stored tree has lost one there is no proof, and verification says so. */
export async function proofsAcross(store: Store, gaps: [number, number][]): Promise<string[][]> {
  const groups = gaps.map(([start, end]) => subtreesBetween(start, end));
  const hashes = await store.nodes(groups.flat()).catch(ifCorrupt([]));
  let offset = 0;
  return groups.map((group) => hashes.slice(offset, (offset += group.length)).map(toHex));
}

function lineOf(row: Row, beside: Beside, shows: ContentFilter | undefined): string {
  const isIntact = equalBytes(leafHash(row.bytes), row.leaf);
  const record = isIntact ? row.bytes : JSON.stringify(parsedOr(row.bytes));
  if (!isIntact) beside.leaf = toHex(row.leaf);
  else if (beside.last) beside.root = rootAfter(row.bytes);
  if (row.body && shows?.(row)) beside.content = contentOf(row.body);
  const rest = JSON.stringify(beside);
  return rest === "{}" ? `{"record":${record}}` : `{"record":${record},${rest.slice(1)}`;
}

/** Only what the record's hashes cover. Whatever else a payload holds could not be checked. */
function contentOf(body: string): Content {
  const { salt, action, time, nonce, text } = parsedOr(body) as StepPayload & TextPayload;
  return action ? { salt, action, ...(nonce !== undefined && { time, nonce }) } : { salt, text };
}

/** An altered row is exported as well as it can be, for the verifier to name. */
function parsedOr(text: string): object {
  try {
    return Object(JSON.parse(text)) as object;
  } catch {
    return {};
  }
}
