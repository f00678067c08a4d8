import { escapeGlob, normalisePath } from "../core/policy/glob/glob.ts";
import { type Proof, PROOF_PARTS, type Touched } from "../core/records/effect.ts";
import { hostOf } from "./url.ts";

/** What an action may touch, before labels are looked for. */
export interface TouchedResources extends Touched {
  /** Where a shell command runs git. */
  gitFolders?: string[];
  /** The part of `read` whose bytes are read, not only listed. */
  contents?: string[];
  /** The part of `contents` that is not merely printed. Without this, all of it. */
  passedOn?: string[];
  /** The `run` entries that make its sweeping changes. Without this, any may. */
  sweepers?: string[];
  /** The worktrees, by folder, in which it changes files. */
  trees?: string[];
  /** The part of `contents` that only git reads, from what it tracks. */
  tracked?: string[];
  /** The part of `read` that is opened, but neither printed nor copied to another file, as by `git add`. */
  unshown?: string[];
  uncertain?: string[];
  /** The commands that `uncertain` is about, if they account for all of it. */
  unread?: string[];
  /** Texts that a shell puts together, in which a labelled value may be whole though the command splits it. */
  respelled?: string[];
  /** Programs that may do anything with their arguments. */
  opaque?: string[];
  /** Programs that are read in full, but send their arguments to a host which the command does not name. */
  senders?: string[];
  /** Those of them that may also send what the command reads from files. */
  uploaders?: string[];
  /** The part of `write` that did not exist before. */
  creates?: string[];
  /** What its result proves. Without this, all of it. */
  proves?: Proof;
  /** The hidden files that a confined command opened. */
  opened?: string[];
}

/** A path that is plainly a folder stands for all that it holds. */
export function pathEntry(path: string, isFolder: boolean = /(?:^|\/)\.{0,2}$/.test(path)): string {
  const entry = escapeGlob(normalisePath(path));
  if (!isFolder) return entry;
  return entry === "." ? "**" : `${entry.replace(/\/$/, "")}/**`;
}

export function fetching(url: string): TouchedResources {
  const host = hostOf(url);
  return host === undefined ? { uncertain: ["unreadable_url"] } : { fetch: [escapeGlob(host)] };
}

export function merge(reaches: TouchedResources[]): TouchedResources {
  const members = new Set(reaches.flatMap((reach) => Object.keys(reach) as (keyof TouchedResources)[]));
  const merged: TouchedResources = {};
  for (const member of members) {
    if (member === "proves") continue;
    const entries = reaches.flatMap((reach) => reach[member] ?? []);
    if (entries.length > 0) merged[member] = [...new Set(entries)].sort();
  }
  const doubted = reaches.filter((reach) => reach.uncertain?.length);
  if (doubted.length > 0 && doubted.every((reach) => reach.unread?.length))
    merged.unread = [...new Set(doubted.flatMap((reach) => reach.unread ?? []))].sort();
  if (members.has("proves")) {
    const shown = (part: keyof Proof): Touched =>
      merge(reaches.map((one) => (one.proves ? { ...one.proves[part] } : one)));
    merged.proves = Object.fromEntries(PROOF_PARTS.map((part) => [part, shown(part)]));
  }
  return merged;
}
