import type { ShownStatus } from "@/lib/ledger/projections/status.ts";
import type { BadgeTone } from "../ui/Badge.tsx";

export const STATUS_LOOKS: Record<ShownStatus | "erased", { label: string; tone: BadgeTone; meaning: string }> = {
  open: { label: "In progress", tone: "accent", meaning: "It has taken a step in the last hour." },
  idle: { label: "Idle", tone: "neutral", meaning: "No step for over an hour, and no word of an end." },
  ended: { label: "Ended", tone: "neutral", meaning: "Its client closed, and reported no outcome. It can be resumed." },
  succeeded: { label: "Succeeded", tone: "neutral", meaning: "Its agent finished, and reported success." },
  failed: { label: "Failed", tone: "neutral", meaning: "Its agent finished, and reported failure." },
  erased: { label: "Erased", tone: "warning", meaning: "Its content is gone. Its records remain." },
};
