import { chmodSync, copyFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathWithin, realPath, Workspace } from "../local/workspace.ts";
import { otherWorktrees, type Repository, repositoryAround } from "../local/worktrees.ts";
import { type SavedIndex, sortChanges } from "./changes/bookkeeping.ts";
import { removedByCheckout } from "./changes/checked-out.ts";
import { type ChangedPaths, describeChanges, pathSpeller } from "./changes/describe.ts";
import { fileAt, namesIn, toText } from "./changes/disk.ts";
import { absolutePath } from "./changes/links.ts";
import { Listing } from "./changes/listing.ts";
import { type Baseline, measure } from "./changes/measure.ts";
import type { Run, RunChanges } from "./runs.ts";
import type { Layer } from "./sandbox.ts";

export interface Measured extends Omit<RunChanges, "action"> {
  paths: ChangedPaths;
  /** The changed paths that something else changed while the command ran. */
  contested: string[];
}

/** The worktree that holds `cwd`, which may lie beside the project or inside it. */
export function workspaceAt(cwd: string, workspace: Workspace): Workspace {
  const holds = (root: string): boolean => pathWithin(root, realPath(cwd)) !== undefined;
  const [innermost = workspace.root] = [workspace.root, ...otherWorktrees(workspace.root)]
    .filter(holds)
    .sort((one, other) => other.length - one.length);
  return innermost === workspace.root ? workspace : new Workspace(innermost);
}

/** The folders that a command may write to: the project, and its git folder if that is elsewhere. */
export function foldersToCopy({ root }: Workspace): string[] {
  const common = repositoryAround(root)?.common;
  const isApart =
    common !== undefined && [pathWithin(root, common), pathWithin(common, root)].every((one) => one === undefined);
  return isApart ? [root, common] : [root];
}

/** A command's copy-on-write view of the project, from just before it starts. */
export class ProjectCopy {
  readonly #workspace: Workspace;
  readonly #layers: Layer[];
  readonly #repository?: Repository;
  readonly #index?: SavedIndex;
  readonly #baseline: Baseline;

  constructor({ folder, state }: Run, workspace: Workspace) {
    this.#workspace = workspace;
    this.#layers = state.layers;
    this.#repository = repositoryAround(workspace.root);
    for (const layer of state.layers) {
      for (const made of [layer.upper, layer.work]) mkdirSync(made);
      chmodSync(layer.upper, statSync(layer.folder).mode | 0o700);
    }
    const started = statSync(folder, { bigint: true }).ctimeNs;
    const gitFolder = this.#repository?.own;
    if (gitFolder !== undefined && existsSync(join(gitFolder, "index"))) {
      this.#index = { gitFolder, copy: join(folder, "index") };
      copyFileSync(join(gitFolder, "index"), this.#index.copy);
    }
    this.#baseline = { started, listings: [] };
  }

  /** Call it as the command starts. */
  open(): void {
    this.#baseline.listings.push(...this.#layers.map((layer) => new Listing(layer.folder)));
  }

  /** Call it when the command has ended. */
  close(): void {
    for (const listing of this.#baseline.listings) listing.stop();
  }

  get isUntouched(): boolean {
    return this.#layers.every(({ upper }) => {
      chmodSync(upper, 0o700);
      return namesIn(fileAt(upper, "")).length === 0;
    });
  }

  measure(): Measured {
    const [layers, repository, workspace] = [this.#layers, this.#repository, this.#workspace];
    const { changes, retimed } = measure(layers, this.#baseline);
    const { kept, judged } = sortChanges(changes, { layers, repository, index: this.#index });
    const checkedOut = repository?.top === workspace.root ? removedByCheckout(judged, layers, repository) : undefined;
    const spell = pathSpeller(workspace, layers);
    return {
      changes: kept.map(({ layer, path, before, after }) => ({ layer, path, before, after })),
      retimed,
      paths: describeChanges({ kept, judged, checkedOut }, { workspace, layers, gitFolder: repository?.common }),
      contested: kept.filter((one) => one.isContested).map((one) => spell(toText(absolutePath(one, layers)))),
    };
  }
}
