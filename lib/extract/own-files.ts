import { overlaps } from "../core/policy/glob/glob.ts";
import { hasHappened } from "../core/records/decision.ts";
import type { Effect } from "../core/records/effect.ts";
import type { StepRecord } from "../core/records/record.ts";
import { isOutside } from "./workspace.ts";

const TREE = "/**";

/** The `delete` entries that hold only what the trajectory's earlier steps, or this one, created in its worktree. */
export function ownEntries(
  { delete: deleted = [], creates: creating = [], tree }: Pick<Effect, "delete" | "creates" | "tree">,
  earlier: Iterable<StepRecord>,
): string[] {
  const made = new Set<string>();
  /** Those of them that nothing, such as a checkout, may have filled since. */
  const unmixed = new Set<string>();
  for (const step of earlier) {
    const { creates = [], write = [], own = [], delete: removed = [] } = step.effect;
    if (!hasHappened(step)) continue;
    for (const entry of unmixed.size > 0 ? write.filter((one) => one.startsWith("**")) : []) {
      for (const path of unmixed) if (overlaps("write", entry, path + TREE)) unmixed.delete(path);
    }
    // What was moved here from elsewhere is no work of the agent's.
    if (removed.length > own.length) continue;
    for (const path of step.effect.tree === tree ? creates : creates.filter(isOutside)) {
      made.add(path);
      unmixed.add(path);
    }
  }
  const isOwn = (entry: string): boolean => {
    if (made.has(entry)) return true;
    for (let end = entry.lastIndexOf("/"); end > 0; end = entry.lastIndexOf("/", end - 1)) {
      if (unmixed.has(entry.slice(0, end))) return true;
    }
    return false;
  };
  const before = deleted.filter(isOwn);
  for (const path of creating) {
    made.add(path);
    unmixed.add(path);
  }
  return deleted.every(isOwn) ? deleted : before;
}
