// Codex's `apply_patch` format. A line that is not understood makes the whole patch unreadable, so a directive that a
// later Codex adds is never passed over.
import type { Action, ToolAction } from "../core/records/step.ts";

export const PATCH_TOOL = "apply_patch";

/** What a patch does. Its paths are plain, and lead from the folder that it is applied in. */
export interface Patch {
  writes: string[];
  deletes: string[];
  /** The part of `deletes` whose bytes go on under another name. */
  moved: string[];
  /** The lines that it adds, as they will stand in the files. */
  text: string;
}

const MOST_FILES = 1000;
const LONGEST_PATH = 4096;
const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to|Environment ID): (.+)$/s;
/** Codex and JavaScript differ on which of these are white space. */
const UNCLEAR = /[\p{Cc}\ufeff]/u;

/** The lines between the first and the last marker. Codex also takes them wrapped in a heredoc's own two lines. */
function bodyOf(source: string): string[] | undefined {
  let lines = source.trim().split(/\r?\n/);
  if (/^<<(['"]?)EOF\1$/.test(lines[0]!) && lines.at(-1)!.endsWith("EOF")) lines = lines.slice(1, -1);
  const isWhole = lines[0]?.trim() === "*** Begin Patch" && lines.at(-1)?.trim() === "*** End Patch";
  return isWhole ? lines.slice(1, -1) : undefined;
}

/** Codex's versions and systems differ on whether `~` is the home folder and `\` a separator, so both count. */
function readings(path: string): string[] {
  const literal = path.startsWith("~") ? `./${path}` : path;
  const foreign = path.replaceAll("\\", "/").replace(/^(?=[A-Za-z]:\/)/, "/");
  return [...new Set([literal, /^~[^/]/.test(foreign) ? `./${foreign}` : foreign])];
}

/** Undefined if it is no patch, or has a line that is not understood. */
export function readPatch(source: string): Patch | undefined {
  const body = bodyOf(source);
  if (body === undefined) return undefined;
  const files: { directive: string; path: string; to?: string }[] = [];
  const added: string[] = [];
  let isAmongChanges = false;
  for (const line of body) {
    // Among a file's changes, a leading space marks a line that stays, whatever it looks like.
    const marker = isAmongChanges ? line.trimEnd() : line.trim();
    const [, directive, path] = HEADER.exec(marker) ?? [];
    const file = files.at(-1);
    if (directive !== undefined && path !== undefined) {
      if (path.length > LONGEST_PATH || UNCLEAR.test(line.trim())) return undefined;
      if (directive === "Move to") {
        if (file?.directive !== "Update File" || file.to !== undefined) return undefined;
        file.to = path;
      } else if (directive !== "Environment ID" && files.push({ directive, path }) > MOST_FILES) return undefined;
      isAmongChanges = files.at(-1)?.directive === "Update File";
    } else if (line.startsWith("+") && file !== undefined) added.push(line.slice(1));
    else if (marker === "*** End of File") isAmongChanges = false;
    else if (marker !== "" && !(file?.directive === "Update File" && /^(?:[- ]|@@)/.test(line))) return undefined;
    else if (marker.startsWith("@@")) isAmongChanges = true;
  }
  if (files.length === 0) return undefined;
  const [removed, kept] = [
    files.filter(({ directive, to }) => directive === "Delete File" || to !== undefined),
    files.filter(({ directive }) => directive !== "Delete File"),
  ];
  return {
    writes: kept.flatMap(({ path, to }) => readings(to ?? path)),
    deletes: removed.flatMap(({ path }) => readings(path)),
    moved: removed.flatMap(({ path, to }) => (to === undefined ? [] : readings(path))),
    text: added.join("\n"),
  };
}

/** The patch of a call to the tool. Clients name its one argument `command`, `input` or `patch`. */
export function patchOfCall({ name, args }: ToolAction): Patch | undefined {
  const [source, ...others] = Object.values(args);
  return name === PATCH_TOOL && typeof source === "string" && others.length === 0 ? readPatch(source) : undefined;
}

const LONE_COMMAND = /^(?:cd ([\w./-]+) && )?apply_?patch <<(['"])(\w+)\2\n/;

/**
 * The text that an action puts on the disk, if all that it does is to apply a patch. The lines that a patch removes or
 * only quotes go nowhere, and taking a key out of a file must not count as leaking it.
 */
export function patchedText(action: Action): string | undefined {
  const [opening, folder, , delimiter] = (action.type === "shell" && LONE_COMMAND.exec(action.command)) || [];
  let patch = action.type === "tool" ? patchOfCall(action) : undefined;
  if (action.type === "shell" && opening !== undefined) {
    const lines = action.command.slice(opening.length).trimEnd().split("\n");
    if (lines.indexOf(delimiter!) === lines.length - 1) patch = readPatch(lines.slice(0, -1).join("\n"));
  }
  return patch && [(action as { cwd?: string }).cwd, folder, ...patch.writes, patch.text].join("\n\n");
}
