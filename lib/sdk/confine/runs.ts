import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import type { ChangesAction } from "../../core/records/step.ts";
import { shortHash } from "../local/evidence.ts";
import type { Workspace } from "../local/workspace.ts";
import { commonGitFolder } from "../local/worktrees.ts";
import { parseQuietly } from "../parse-quietly.ts";
import { findProgram } from "./availability.ts";
import type { ReadOnlyFolder } from "./changes/apply.ts";
import type { Change } from "./changes/disk.ts";
import { flush } from "./changes/flush.ts";
import type { Retimed } from "./changes/measure.ts";
import { NO_ENVIRONMENT } from "./environment.ts";
import { removeTree, stateFolder } from "./folders.ts";
import type { Layer } from "./sandbox.ts";

export interface RunState {
  url: string;
  agent: string;
  trajectory: string;
  grant?: string;
  evidence?: string[];
  /** The command's step. */
  step: string;
  layers: Layer[];
  stage: "running" | "measured" | "waiting" | "admitted" | "applying" | "undoing" | "done";
  /** The process that is seeing to it. */
  owner?: string;
  /** What it changed, in a line. */
  summary?: string;
  /** The exception that it waits for. */
  motion?: string;
  /** Where a person answers it. */
  link?: string;
  /** The step that admitted its changes. */
  admitted?: string;
}

export interface RunChanges {
  action: ChangesAction;
  changes: Change[];
  retimed: Retimed[];
  readOnly?: ReadOnlyFolder[];
}

const KEPT_MILLISECONDS = 30 * 86_400_000;

function runsFolder(): string {
  return join(stateFolder(), "runs");
}

/** A repository's worktrees are one project, since they share a git folder. */
function projectOf({ root }: Workspace): string {
  return shortHash(commonGitFolder(root) ?? root);
}

/** A process's id with the time at which it began, since ids are used again. */
function identityOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return fields[0] === "Z" ? undefined : `${pid}:${fields[19]}`;
  } catch {
    return undefined;
  }
}

/** One confined command's private folder, with its layers and what became of them. It is named PROJECT-TIME-RANDOM. */
export class Run {
  readonly folder: string;
  state: RunState;

  private constructor(folder: string, state: RunState) {
    this.folder = folder;
    this.state = state;
  }

  /** Other calls find it once it has been updated. */
  static begin(workspace: Workspace, state: Omit<RunState, "stage" | "layers">, folders: string[]): Run {
    const name = [projectOf(workspace), Date.now().toString(36), Math.random().toString(36).slice(2, 6)].join("-");
    const folder = join(runsFolder(), name);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const layers = folders.map((lower, index) => {
      return { folder: lower, upper: join(folder, `upper-${index}`), work: join(folder, `work-${index}`) };
    });
    return new Run(folder, { ...state, layers, stage: "running", owner: identityOf(process.pid) });
  }

  /** The project's runs, oldest first. Any project's that nobody has come back for in a month are removed. */
  static list(workspace: Workspace): Run[] {
    let names: string[];
    try {
      names = readdirSync(runsFolder());
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
      throw error;
    }
    const project = names.length > 0 && projectOf(workspace);
    return names.sort().flatMap((name) => {
      const [of, time = ""] = name.split("-");
      const isOld = Date.now() - Number.parseInt(time, 36) > KEPT_MILLISECONDS;
      const run = isOld || of === project ? Run.open(join(runsFolder(), name)) : undefined;
      if (!isOld || run?.isAttended || run?.hasTouchedProject) return run && of === project ? [run] : [];
      removeTree(join(runsFolder(), name));
      return [];
    });
  }

  static open(folder: string): Run | undefined {
    try {
      const state = parseQuietly(readFileSync(join(folder, "state.json"), "utf8"));
      return state ? new Run(folder, state as RunState) : undefined;
    } catch {
      return undefined;
    }
  }

  get id(): string {
    return basename(this.folder).replace(/^\w+-/, "");
  }

  get staging(): string {
    return `.holdfast-applying-${this.id}`;
  }

  get isAttended(): boolean {
    const { owner } = this.state;
    return owner !== undefined && identityOf(Number.parseInt(owner)) === owner;
  }

  get hasTouchedProject(): boolean {
    return this.state.stage === "applying" || this.state.stage === "undoing";
  }

  update(change: Partial<RunState>): void {
    this.#write("state.json", { ...this.state, ...change });
    this.state = { ...this.state, ...change };
  }

  /** Like `update`, but it outlasts a power cut, with the saved changes. */
  commit(change: Partial<RunState>): void {
    const { folder } = this;
    flush([join(folder, "changes.json"), folder, runsFolder()], [folder]);
    this.#write("state.json", { ...this.state, ...change }, true);
    this.state = { ...this.state, ...change };
    flush([folder], [folder]);
  }

  saveChanges(changes: RunChanges): void {
    this.#write("changes.json", changes);
  }

  readChanges(): RunChanges {
    return JSON.parse(readFileSync(join(this.folder, "changes.json"), "utf8")) as RunChanges;
  }

  /** `git clean -x` removes it, and with it the only record of how far applying had come. */
  hasStaging({ changes }: RunChanges): boolean {
    const layers = new Set(changes.map(({ layer }) => this.state.layers[layer]!));
    return [...layers].every(({ folder }) => existsSync(join(folder, this.staging)));
  }

  removeStaging(): void {
    for (const { folder } of this.state.layers) removeTree(join(folder, this.staging));
  }

  /** Gives back the room that the command took. */
  removeLayers(): void {
    for (const name of readdirSync(this.folder)) if (name !== "state.json") removeTree(join(this.folder, name));
  }

  /** No later call takes up what is left of its folder. */
  forget(): void {
    removeTree(join(this.folder, "state.json"));
  }

  remove(): void {
    // A removal that is cut short must not be taken for changes to apply. Otherwise it writes nothing, for a full disk's sake.
    if (this.hasTouchedProject) this.update({ stage: "done" });
    this.removeStaging();
    this.forget();
    removeTree(this.folder);
  }

  /** Does the work under the project's lock, which the kernel frees if this process is killed. */
  async withLock<Value>(milliseconds: number, work: () => Promise<Value>): Promise<Value> {
    const locks = join(stateFolder(), "locks");
    mkdirSync(locks, { recursive: true, mode: 0o700 });
    const lock = openSync(join(locks, basename(this.folder).split("-")[0]!), "a");
    try {
      const program =
        findProgram(
          "flock",
          this.state.layers.map(({ folder }) => folder),
        ) ?? "/usr/bin/flock";
      // Loaded here, since every hook call comes past this file.
      const flock = process.getBuiltinModule("node:child_process").spawn(program, ["3"], {
        env: NO_ENVIRONMENT,
        stdio: ["ignore", "ignore", "ignore", lock],
        timeout: milliseconds,
      });
      const status = await new Promise((done, fail) => flock.on("error", fail).on("exit", done));
      if (status !== 0) throw new HoldfastError("busy", "Another command's changes are still being applied.");
      return await work();
    } finally {
      closeSync(lock);
    }
  }

  #write(
    name: string,
    value: object,
    isFlushed: boolean = this.hasTouchedProject || this.state.motion !== undefined,
  ): void {
    writeFileSync(join(this.folder, "draft"), JSON.stringify(value), { flush: isFlushed });
    renameSync(join(this.folder, "draft"), join(this.folder, name));
  }
}
