import { parseCheckpoint } from "../../../core/crypto/checkpoint.ts";
import type { Head } from "../../../ledger/read/head.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import {
  type Asked,
  BUNDLE_VERSION,
  type ChainHead,
  type Header,
  selectionMessage,
} from "../../../core/verify/bundle.ts";
import { assertExportable } from "../assert-exportable.ts";
import { recordOversight } from "../../review/record-oversight.ts";
import { gatherCosignatures, proveEarlier, type WitnessCoverage } from "../gather-cosignatures.ts";
import type { WitnessAddress } from "../../../ledger/tables/witnesses.ts";
import { type ContentFilter, partialLines, proofsAcross, wholeLines, withHeader } from "./write-lines.ts";
import { ZERO_HASH } from "../../../core/crypto/hash.ts";
import { GOVERNANCE_CHAIN, OVERSIGHT_CHAIN, type StepRecord } from "../../../core/records/record.ts";
import { rangeOfPeriod } from "../read-period.ts";
import { outlineChains, PAGE } from "../../../ledger/read/bundle-rows.ts";
import { chainsBetween } from "../../../ledger/read/scans.ts";
import { parseObject, rootAfter } from "../../../ledger/read/parse.ts";

export interface BundleRequest {
  /** From `parseAsked`. Without it, everything. */
  asked?: Asked;
  content?: boolean;
  /** An auditor's earlier checkpoint, for which a partial bundle must carry a proof. */
  since?: string;
  /** Asks a witness to cosign: `submitCheckpoint`. Without it, only stored cosignatures are carried. */
  submit?: Parameters<typeof gatherCosignatures>[2]["submit"];
  /** Witnesses to ask beside those that the server has. */
  witnesses?: WitnessAddress[];
}

export interface Bundle {
  checkpoint: string;
  records: number;
  witnesses: WitnessCoverage[];
  /** Without their newlines. They are read from the database as they are taken, once. */
  lines: AsyncIterable<string>;
}

/**
 * Records the export, then gives a bundle whose checkpoint covers that record. `person` is whom the caller has
 * authenticated and found to be allowed; `format` names what the caller makes of the lines.
 */
export async function exportBundle(
  ledger: Ledger,
  { person, format = "bundle", ...request }: BundleRequest & { person?: string; format?: string } = {},
): Promise<Bundle> {
  const { asked, content = false, since } = request;
  const head = await ledger.currentHead();
  await assertExportable(ledger, asked);
  if (since !== undefined && !(await proveEarlier(ledger, head, since))) {
    throw new HoldfastError("conflict", "This ledger does not extend that checkpoint.");
  }
  await recordOversight(ledger, { act: { kind: "export", format, selection: { ...asked }, content }, person });
  return readBundle(ledger, request);
}

/** A bundle of the ledger as it stands, with no record made. For checks whose lines do not leave this process. */
export async function readBundle(ledger: Ledger, request: BundleRequest = {}): Promise<Bundle> {
  const { asked, content, since } = request;
  const head = await ledger.currentHead();
  const { size } = head.tree;
  const { checkpoint, earlier, witnesses } = await gatherCosignatures(ledger, head, request);
  const proved = since === undefined ? undefined : await proveEarlier(ledger, head, since);
  if (proved) earlier.push(proved);
  const header: Header = { holdfast: BUNDLE_VERSION, checkpoint, earlier: earlier.length > 0 ? earlier : undefined };
  if (!asked) {
    const lines = wholeLines(
      ledger.database,
      size,
      content ? { vault: ledger.vault, shows: unerased(head) } : undefined,
    );
    return { checkpoint, witnesses, records: size, lines: withHeader({ ...header, marked: true }, lines) };
  }

  const { wanted, heads, records, pages } = await chooseChains(ledger, asked, size);
  const [rest = []] = await proofsAcross(ledger.store, [[(heads.at(-1)?.index ?? -1) + 1, size]]);
  const signature = ledger
    .signer(head.governance)
    .sign(selectionMessage(parseCheckpoint(checkpoint), { asked, heads }));
  const isUnerased = unerased(head);
  const shows: ContentFilter = (row) =>
    (row.about ?? [row.chain]).some((chain) => wanted.has(chain)) && isUnerased(row);
  const lines = partialLines(ledger, pages(), content ? { vault: ledger.vault, shows } : undefined);
  return {
    checkpoint,
    witnesses,
    records,
    lines: withHeader({ ...header, selection: { asked, heads, rest, signature } }, lines),
  };
}

/** Erasure deletes payloads, but a backup may have put some back. */
function unerased({ governance: { revocations } }: Head): ContentFilter {
  return ({ chain, about }) => (about ?? [chain]).some((one) => !revocations.erased.has(one));
}

const CHAINS_AT_ONCE = 100;

/** The chains of a partial bundle. It takes a head for each chain, and a bit for each record of the ledger. */
interface Chosen {
  /** The chains that were asked for, without those that came along for a memory entry. */
  wanted: Set<string>;
  heads: ChainHead[];
  records: number;
  pages: () => Iterable<number[]>;
}

async function chooseChains(ledger: Ledger, asked: Asked, size: number): Promise<Chosen> {
  const chains =
    "trajectory" in asked
      ? [asked.trajectory]
      : [OVERSIGHT_CHAIN, ...(await chainsBetween(ledger, await rangeOfPeriod(ledger, asked, size)))];
  const wanted = new Set([GOVERNANCE_CHAIN, ...chains]);
  const known = new Set(wanted);
  const waiting = [...wanted];
  const bits = new Uint8Array(Math.ceil(size / 8));
  const heads: ChainHead[] = [];
  let records = 0;
  while (waiting.length > 0) {
    for (const row of await outlineChains(ledger.database, waiting.splice(-CHAINS_AT_ONCE), size)) {
      for (const index of row.indexes) bits[Math.floor(index / 8)]! |= 1 << (index % 8);
      records += row.indexes.length;
      heads.push({ chain: row.chain, index: row.indexes.at(-1)!, root: rootAfter(row.last) ?? ZERO_HASH });
      for (const bytes of row.reads ?? []) {
        const source = (parseObject(bytes) as Partial<StepRecord> | undefined)?.terms?.entry?.chain;
        if (typeof source === "string" && !known.has(source)) waiting.push(source);
        if (typeof source === "string") known.add(source);
      }
    }
  }
  heads.sort((first, second) => first.index - second.index);
  return { wanted, heads, records, pages: () => pagesOf(bits, size) };
}

function* pagesOf(bits: Uint8Array, size: number): Generator<number[]> {
  let page: number[] = [];
  for (let index = 0; index < size; index++) {
    if (bits[Math.floor(index / 8)]! & (1 << (index % 8))) page.push(index);
    if (page.length < PAGE) continue;
    yield page;
    page = [];
  }
  if (page.length > 0) yield page;
}
