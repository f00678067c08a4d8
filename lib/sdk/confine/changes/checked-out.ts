import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathWithin } from "../../local/workspace.ts";
import type { Repository } from "../../local/worktrees.ts";
import type { Layer } from "../sandbox.ts";
import { type Change, fileAt, hashOf, statOf } from "./disk.ts";
import { askGit } from "./git.ts";

const COMMIT = /^[0-9a-f]{40,64}$/;
const MOST_NEW_COMMITS = 200;

function inUpperLayer(layers: Layer[], path: string): string | undefined {
  const layer = layers.find(({ folder }) => pathWithin(folder, path) !== undefined);
  return layer && join(layer.upper, pathWithin(layer.folder, path)!);
}

/** The commits between which the command switched, merged or rebased. Both were there before it ran. */
function movement(layers: Layer[], { own, common }: Repository): [from: string, to: string] | undefined {
  const git = (...args: string[]): string | undefined => askGit(own, args)?.trim();
  const written = (path: string): string | undefined => {
    const file = inUpperLayer(layers, path);
    return file !== undefined && statOf(file)?.isFile() ? readFileSync(file, "utf8").trim() : undefined;
  };
  const oldHead = readFileSync(join(own, "HEAD"), "utf8").trim();
  const head = written(join(own, "HEAD")) ?? oldHead;
  const branch = /^ref: (refs\/heads\/.+)$/.exec(head)?.[1];
  const moved = branch === undefined ? undefined : written(join(common, branch));
  if (head === oldHead && moved === undefined) return undefined;
  const from = git("rev-parse", "--verify", "HEAD");
  const to = branch === undefined ? head : (moved ?? git("rev-parse", "--verify", branch));
  if (from === undefined || to === undefined || !COMMIT.test(to)) return undefined;
  if (head !== oldHead && git("cat-file", "-t", to) === "commit") return [from, to];

  const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${inUpperLayer(layers, join(common, "objects"))}"` };
  const input = askGit(own, ["rev-list", "--topo-order", `-${MOST_NEW_COMMITS}`, to, `^${from}`], { env });
  const taken = /^(\w+) commit /m.exec(askGit(own, ["cat-file", "--batch-check"], { input }) ?? "")?.[1];
  const base = taken && git("merge-base", from, taken);
  return taken && base ? [base, taken] : undefined;
}

/**
 * The deleted files that went only because the command took up another commit, which lacks them, and whose very
 * bytes the earlier commit still has. That git could restore a file is not enough: it could restore a deleted test.
 */
export function removedByCheckout(changes: Change[], layers: Layer[], repository: Repository): Set<Change> {
  const deleted = changes.filter(({ layer, before, after }) => layer === 0 && before?.kind === "file" && !after);
  const commits = deleted.length > 0 ? movement(layers, repository) : undefined;
  const listed = commits && askGit(repository.own, ["diff-tree", "-r", "-z", "--diff-filter=D", ...commits]);
  const blobs = new Map(
    [...(listed ?? "").matchAll(/:\d+ \d+ (\w+) \w+ D\0([^\0]+)\0/g)].map((one) => [one[2], one[1]]),
  );
  return new Set(
    deleted.filter(({ path }) => {
      const [blob, file] = [blobs.get(path), fileAt(layers[0]!.folder, path)];
      return blob && blob === hashOf(file, blob.length === 40 ? "sha1" : "sha256", `blob ${statOf(file)?.size}\0`);
    }),
  );
}
