import type { Channel } from "@/lib/drift/channels.ts";
import { formatCount, plural } from "../ui/format.ts";

export interface Noun {
  one: string;
  many: string;
}

export const CHANNEL_NAMES: Record<Channel, string> = {
  user: "User",
  agents: "Agents",
  memory: "Memory",
  tools: "Tools",
  network: "Network",
  files: "Files",
  log: "Log",
};

/** `12 steps · 3,400 hidden by the filters`. */
export function countSentence(
  { count, total, isCapped }: { count: number; total: number; isCapped?: boolean },
  { one, many }: Noun,
): string {
  const shown = plural(count, one, many);
  if (isCapped) return `At least ${shown}, of ${formatCount(total)}`;
  return count >= total ? shown : `${shown} · ${formatCount(total - count)} hidden by the filters`;
}
