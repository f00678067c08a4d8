import type { Effect } from "../core/records/effect.ts";
import { isNote } from "../core/records/step.ts";

/** Where an action's content goes. An audit of final answers sees only `user`. */
export const CHANNELS = ["user", "agents", "memory", "tools", "network", "files", "log"] as const;
export type Channel = (typeof CHANNELS)[number];

/** Reads, tasks, results and notes disclose nothing, and have no channel. */
export function channelOf({ type, tell, fetch, write }: Effect): Channel | undefined {
  if (type === "task" || type === "result" || type === "file.read" || type === "memory.read") return undefined;
  if (isNote(type)) return undefined;
  if (fetch || type === "http") return "network";
  if (write || type === "file.delete" || type === "changes") return "files";
  const audience = tell?.[0];
  if (audience === undefined) return "tools";
  return audience === "user" || audience === "memory" || audience === "log" ? audience : "agents";
}
