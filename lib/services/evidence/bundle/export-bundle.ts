import { parseCheckpoint } from "../../../core/crypto/checkpoint.ts";
import type { Head } from "../../../ledger/read/head.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import { type Asked, BUNDLE_VERSION, type Header, selectionMessage } from "../../../core/verify/bundle.ts";
import { assertExportable } from "../assert-exportable.ts";
import { recordOversight } from "../../review/record-oversight.ts";
import { gatherCosignatures, proveEarlier, type WitnessReach } from "../witnesses/gather.ts";
import type { WitnessAddress } from "../witnesses/witness-rows.ts";
import { chooseChains } from "./choose-chains.ts";
import { type ContentFilter, headerLine, partialLines, proofsAcross, wholeLines } from "./lines.ts";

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
  witnesses: WitnessReach[];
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
    const lines = wholeLines(ledger.database, size, content ? unerased(head) : undefined);
    return { checkpoint, witnesses, records: size, lines: after({ ...header, marked: true }, lines) };
  }

  const { wanted, heads, records, pages } = await chooseChains(ledger, asked, size);
  const [rest = []] = await proofsAcross(ledger.store, [[(heads.at(-1)?.index ?? -1) + 1, size]]);
  const signature = ledger
    .signer(head.governance)
    .sign(selectionMessage(parseCheckpoint(checkpoint), { asked, heads }));
  const isUnerased = unerased(head);
  const shows: ContentFilter = (row) => wanted.has(row.about ?? row.chain) && isUnerased(row);
  const lines = partialLines(ledger, pages(), content ? shows : undefined);
  return {
    checkpoint,
    witnesses,
    records,
    lines: after({ ...header, selection: { asked, heads, rest, signature } }, lines),
  };
}

/** Erasure deletes payloads, but a backup may have put some back. */
function unerased({ governance: { revocations } }: Head): ContentFilter {
  return ({ chain, about }) => !revocations.erased.has(chain) && !revocations.erased.has(about ?? "");
}

async function* after(header: Header, lines: AsyncIterable<string>): AsyncGenerator<string> {
  yield headerLine(header);
  yield* lines;
}
