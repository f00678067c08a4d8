import { escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import type { ChangesAction } from "../core/records/step.ts";
import { intoWorkspace, workspacePattern } from "./workspace.ts";

/** The entries for what a confined command was measured to do. */
export function changedResources(action: ChangesAction): Record<"write" | "delete" | "creates", string[]> {
  const workspace = workspacePattern(action.workspace);
  const entries = (paths: string[] = []): string[] =>
    paths.map((path) => intoWorkspace(escapeGlob(normalisePath(path)), workspace)).sort();
  const creates = entries(action.creates);
  return { write: [...entries(action.writes), ...creates].sort(), delete: entries(action.deletes), creates };
}
