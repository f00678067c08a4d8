import { parseCheckpoint } from "../../../core/crypto/checkpoint.ts";
import { erasuresAmong } from "../../../ledger/read/erasures.ts";
import type { Head } from "../../../ledger/read/head.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import { type Asked, BUNDLE_VERSION, type Header, selectionMessage } from "../../../core/verify/bundle.ts";
import { assertExportable } from "../assert-exportable.ts";
import { recordOversight } from "../../review/record-oversight.ts";
import { gatherCosignatures, proveEarlier, type WitnessCoverage } from "../gather-cosignatures.ts";
import type { WitnessAddress } from "../../../ledger/tables/witnesses.ts";
import {
  type ContentFilter,
  partialLines,
  proofsAcross,
  wholeLines,
  type WithContent,
  withHeader,
} from "./write-lines.ts";
import { own } from "../../../core/records/json.ts";
import { askedInSight } from "../limit-asked.ts";
import { assertBundleInSight, chooseChains } from "./choose-chains.ts";
import { contentAsked } from "./choose-content.ts";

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

export interface BundleExport extends BundleRequest {
  /** Whom the caller has authenticated and found to be allowed to export. Absent for the operator. */
  person?: string;
  /** Why that person takes content. */
  reason?: string;
  /** What the caller makes of the lines. */
  format?: string;
}

/** Content comes unmasked, so it is a reveal of everything. Only an authority may both reveal and export. */
function assertMayUnmask({ governance }: Head, person: string, reason: string | undefined): void {
  if (!own(governance.policy.authorities, person)) {
    const instead = "Export it without content, or the steps as CSV with masked text, or ask an authority.";
    throw new HoldfastError("forbidden", `A bundle's content is not masked, and you may not reveal values. ${instead}`);
  }
  if (!reason?.trim()) throw new HoldfastError("invalid", "An export of unmasked content needs a reason.");
}

/** Refuses all that `exportBundle` would, and records nothing. Gives what the bundle would cover. */
export async function checkBundleExport(ledger: Ledger, request: BundleExport): Promise<Asked | undefined> {
  const { content, since, person, reason } = request;
  const head = await ledger.currentHead();
  if (content && person !== undefined) assertMayUnmask(head, person, reason);
  const asked = askedInSight(ledger, request.asked);
  await assertExportable(ledger, asked);
  await assertBundleInSight(ledger, asked, head.tree.size);
  if (since !== undefined && !(await proveEarlier(ledger, head, since))) {
    throw new HoldfastError("conflict", "This ledger does not extend that checkpoint.");
  }
  return asked;
}

/** Records the export, then gives a bundle whose checkpoint covers that record. */
export async function exportBundle(ledger: Ledger, request: BundleExport = {}): Promise<Bundle & { asked?: Asked }> {
  const { content = false, format = "bundle", person, reason } = request;
  const asked = await checkBundleExport(ledger, request);
  await recordOversight(ledger, {
    act: { kind: "export", format, selection: { ...asked }, content },
    person,
    note: content ? reason?.trim() : undefined,
    about: content && asked && "trajectory" in asked ? [asked.trajectory] : undefined,
  });
  return { ...(await readBundle(ledger, { ...request, asked })), asked };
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
    const lines = wholeLines(ledger.database, size, content ? unerased(ledger, head) : undefined);
    return { checkpoint, witnesses, records: size, lines: withHeader({ ...header, marked: true }, lines) };
  }

  const { heads, records, pages } = await chooseChains(ledger, asked, size);
  const [rest = []] = await proofsAcross(ledger.store, [[(heads.at(-1)?.index ?? -1) + 1, size]]);
  const signature = ledger
    .signer(head.governance)
    .sign(selectionMessage(parseCheckpoint(checkpoint), { asked, heads }));
  const isAsked = await contentAsked(ledger, asked, head);
  const lines = partialLines(ledger, pages(), content ? unerased(ledger, head, isAsked) : undefined);
  return {
    checkpoint,
    witnesses,
    records,
    lines: withHeader({ ...header, selection: { asked, heads, rest, signature } }, lines),
  };
}

/** Erasure deletes payloads, but a backup may have put some back. */
function unerased({ vault, store }: Ledger, head: Head, isAsked: ContentFilter = () => true): WithContent {
  return {
    vault,
    async filterFor(page): Promise<ContentFilter> {
      const erased = await erasuresAmong(
        { store, head },
        page.flatMap(({ chain, about }) => about ?? chain),
      );
      return (row) => isAsked(row) && (row.about ?? [row.chain]).some((one) => !erased.has(one));
    },
  };
}
