import { escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import type { ChangesAction } from "../core/records/step.ts";
import { intoWorkspace, workspacePattern } from "./workspace.ts";

type ChangedResources = Partial<Record<"write" | "delete" | "creates" | "opened", string[]>>;

function sorted(entries: string[]): string[] {
  return [...new Set(entries)].sort();
}

export function folderOf(entry: string): string {
  return entry.slice(0, Math.max(entry.lastIndexOf("/"), 0));
}

/** The entries for what a confined command was measured to do. */
export function changedResources(action: ChangesAction): ChangedResources {
  const { creates = [], writes = [], deletes = [], links = {}, opened = [] } = action;
  const workspace = workspacePattern(action.workspace);
  const entryOf = (path: string): string => intoWorkspace(escapeGlob(normalisePath(path)), workspace);
  if (action.discarded) return { opened: sorted(opened.map(entryOf)) };

  const created = creates.map(entryOf);
  // A new folder is told by what it holds.
  const filled = new Set(created.map(folderOf));
  const written = [...writes.map(entryOf), ...created.filter((entry) => !filled.has(entry))];
  // What is written to a link is written to its target. A link to a folder brings a whole tree under its own name.
  const linked = Object.entries(links).flatMap(([link, target]) =>
    [link, target].map((path) => (target.endsWith("/") ? normalisePath(`${entryOf(path)}/**`) : entryOf(path))),
  );
  // What a link leads to is not the work of whoever made the link.
  const folderLinks = new Set(
    Object.keys(links).flatMap((link) => (links[link]!.endsWith("/") ? [entryOf(link)] : [])),
  );
  return {
    write: sorted([...written.filter((entry) => !folderLinks.has(entry)), ...linked]),
    delete: sorted(deletes.map(entryOf)),
    creates: sorted(created.filter((entry) => !folderLinks.has(entry))),
    opened: sorted(opened.map(entryOf)),
  };
}
