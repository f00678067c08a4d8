import { existsSync, readFileSync } from "node:fs";
import type { Repository } from "../../local/worktrees.ts";
import type { Layer } from "../sandbox.ts";
import { type BytePath, type Change, fileAt, parentOf, toBytePath } from "./disk.ts";
import { askGit } from "./git.ts";
import { isMalformed, lossesAmong } from "./git-damage.ts";
import type { MeasuredChange } from "./measure.ts";

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join("|")})$`, "s");
}

const OBJECT = anyOf(
  "objects/[0-9a-f]{2}/[0-9a-f]+",
  "objects/pack/pack-[0-9a-f]+\\.(?:pack|idx|rev|bitmap|mtimes)",
  "lfs/objects/[0-9a-f/]+",
);
/** Git rewrites these, and never removes them. */
const LASTING = anyOf("HEAD|index|packed-refs");
const PASSING = anyOf(
  "(?:ORIG|FETCH|MERGE|CHERRY_PICK|REVERT|REBASE)_HEAD|AUTO_MERGE|MERGE_(?:MSG|MODE|RR|AUTOSTASH)",
  "(?:COMMIT|TAG)_EDITMSG|SQUASH_MSG|BISECT_[A-Z_]+|sharedindex\\.[0-9a-f]+|shallow|info/refs",
  "refs/(?:stash|(?:heads|tags|remotes|notes|bisect|rewritten)/.+)|logs/.+|rr-cache/.+|reftable/[^/]+",
  "objects/info/(?:packs|commit-graph|commit-graphs/[^/]+)",
);
/** The state of a rebase or a cherry-pick that stopped half way. */
const SEQUENCE = anyOf("(?:rebase-merge|rebase-apply|sequencer)/[^/]+");
/** What a git that was cut off leaves. It would stop the next one. */
const LITTER = anyOf("(?!hooks/).+\\.lock|gc\\.(?:pid|log)|objects/[^/]+/\\.?tmp[^/]*|lfs/tmp/.+");
const FOLDER = anyOf("(?:objects|refs|logs|rr-cache|lfs|rebase-merge|rebase-apply|sequencer)(?:/.+)?|info");

/** A copy of the index from before the command. */
export interface SavedIndex {
  gitFolder: string;
  copy: string;
}

export interface SortedChanges {
  /** All that is applied if the rest is admitted. */
  kept: MeasuredChange[];
  /** The part of it that is not git's bookkeeping. */
  judged: MeasuredChange[];
}

/** Gives a path as seen from the git folder that holds it. Only one that existed before the command counts. */
function gitPathFinder(layers: Layer[], common: string | undefined): (change: Change) => BytePath | undefined {
  const known = new Map<string, boolean>();
  return ({ layer, path }) => {
    const { folder } = layers[layer]!;
    const mayBeOne = (parent: BytePath): boolean => folder === common || /(?:^|\/)\.git(?:\/|$)/.test(parent);
    for (let parent = parentOf(path); mayBeOne(parent); parent = parentOf(parent)) {
      const has = (name: string): boolean => existsSync(fileAt(folder, `${parent}/${name}`));
      const key = `${layer}/${parent}`;
      if (!known.has(key)) known.set(key, has("HEAD") && (has("commondir") || (has("config") && has("objects"))));
      if (known.get(key)) return parent === "" ? path : path.slice(parent.length + 1);
      if (parent === "") break;
    }
    return undefined;
  };
}

/** An `exec` line, or a merge strategy that is a program, runs when the sequence goes on. */
function runsCode(name: BytePath, file: Buffer): boolean {
  if (/\/(?:strategy|strategy_opts|gpg_sign_opt|apply-opt)$/.test(name)) {
    return !/^\s*(?:ort|recursive)?\s*$/.test(readFileSync(file, "latin1"));
  }
  return /todo$|\/opts$/.test(name) && /^\s*(?:x|exec)\s|strategy\s*=|\[include/im.test(readFileSync(file, "latin1"));
}

/** `git status` rewrites the index with nothing new in it. That is no change, whether the command or a person ran it. */
function weighIndex(change: MeasuredChange, layer: Layer, { gitFolder, copy }: SavedIndex): "same" | "changed" {
  const entriesIn = (file: string): string | undefined =>
    askGit(gitFolder, ["ls-files", "--stage", "-v", "-z"], { env: { GIT_INDEX_FILE: file } });
  const before = entriesIn(copy);
  if (before === undefined) return "changed";
  if (entriesIn(fileAt(layer.upper, change.path).toString()) === before) return "same";
  if (change.isContested && entriesIn(`${gitFolder}/index`) === before) change.isContested = false;
  return "changed";
}

/** Sets apart what git writes for itself as it commits or merges. Hooks, settings and all else in .git are judged. */
export function sortChanges(
  changes: MeasuredChange[],
  { layers, repository, index }: { layers: Layer[]; repository?: Repository; index?: SavedIndex },
): SortedChanges {
  const gitPathOf = gitPathFinder(layers, repository?.common);
  const losses = repository ? lossesAmong(changes, layers, repository) : [];
  const hasRepacked = changes.some((change) => !change.before && gitPathOf(change)?.endsWith(".pack"));

  function treatmentOf(change: MeasuredChange): "judge" | "allow" | "drop" {
    const { before, after, path } = change;
    const layer = layers[change.layer]!;
    const name = gitPathOf(change);
    if (name === undefined || losses.includes(change)) return "judge";
    const kinds = new Set([before?.kind ?? after?.kind, after?.kind ?? before?.kind]);
    if (kinds.size > 1 || (before && after && before.mode !== after.mode && !change.isContested)) return "judge";
    if (kinds.has("folder")) {
      if (!FOLDER.test(name) || (!after && /^(?:objects|refs)$/.test(name))) return "judge";
      return before && (after || /^(?:objects|lfs)/.test(name)) ? "drop" : "allow";
    }
    if (!kinds.has("file")) return "judge";
    if (!before && LITTER.test(name)) return "drop";
    if (after && isMalformed(name, fileAt(layer.upper, path))) return "judge";
    // No object is ever lost. After a repack the old ones stay beside the new pack.
    if (OBJECT.test(name)) return !before ? "allow" : hasRepacked || change.isContested ? "drop" : "judge";
    if (SEQUENCE.test(name)) return after && runsCode(name, fileAt(layer.upper, path)) ? "judge" : "allow";
    if (after && index && `${toBytePath(layer.folder)}/${path}` === toBytePath(`${index.gitFolder}/index`)) {
      return weighIndex(change, layer, index) === "same" ? "drop" : "allow";
    }
    return PASSING.test(name) || (after && LASTING.test(name)) ? "allow" : "judge";
  }

  const sorted: SortedChanges = { kept: [], judged: [] };
  for (const change of changes) {
    const treatment = treatmentOf(change);
    if (treatment !== "drop") sorted.kept.push(change);
    if (treatment === "judge") sorted.judged.push(change);
  }
  return sorted;
}
