import type { EvidenceOverview } from "../../lib/services/evidence/read-overview.ts";
import type { BadgeTone } from "../ui/Badge.tsx";
import { formatCount } from "../ui/format.ts";

/** A witness's state in a word or two, for a ledger of `size` records. */
export function witnessStatus(
  { cosigned, refusal, isRetired }: EvidenceOverview["witnesses"][number],
  size: number,
): { label: string; tone: BadgeTone } {
  const hasSeenAnother = refusal?.code === "fork" || refusal?.code === "conflict" || (cosigned?.size ?? 0) > size;
  if (hasSeenAnother) return { label: "Saw another history", tone: "danger" };
  if (isRetired) return { label: "No longer asked", tone: "outline" };
  if (refusal) return { label: "Not cosigning", tone: "warning" };
  if (!cosigned) return { label: "Waiting", tone: "neutral" };
  if (cosigned.size === size) return { label: "Up to date", tone: "success" };
  return { label: `${formatCount(size - cosigned.size)} behind`, tone: "neutral" };
}
