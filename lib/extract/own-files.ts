import { overlaps } from "../core/policy/glob/glob.ts";
import { hasHappened } from "../core/records/decision.ts";
import type { StepRecord } from "../core/records/record.ts";

const TREE = "/**";

/** The `delete` entries that hold only what the trajectory's earlier steps, or this one, created. */
export function ownEntries(deleted: string[], creating: string[], earlier: Iterable<StepRecord>): string[] {
  const made = new Set<string>();
  /** Those that may be folders which something, such as a checkout, has filled since. */
  const mixed = new Set<string>();
  for (const step of earlier) {
    const { creates = [], write = [], own = [], delete: removed = [] } = step.effect;
    if (!hasHappened(step)) continue;
    for (const entry of made.size > 0 ? write.filter((one) => one.startsWith("**")) : []) {
      for (const path of made) if (overlaps("write", entry, path + TREE)) mixed.add(path);
    }
    // What was moved here from elsewhere is no work of the agent's.
    if (removed.length === own.length) for (const path of creates) made.add(path);
  }
  const isOwn = (entry: string): boolean => {
    if (made.has(entry)) return true;
    for (let end = entry.lastIndexOf("/"); end > 0; end = entry.lastIndexOf("/", end - 1)) {
      if (made.has(entry.slice(0, end)) && !mixed.has(entry.slice(0, end))) return true;
    }
    return false;
  };
  const before = deleted.filter(isOwn);
  for (const path of creating) made.add(path);
  return deleted.every(isOwn) ? deleted : before;
}
