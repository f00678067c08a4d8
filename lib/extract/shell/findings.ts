import { escapeGlob } from "../../core/policy/glob/glob.ts";

/** Why a command is uncertain. The codes are stored in records: add to them, never rename one. */
export const UNCERTAIN_REASONS = {
  inline_code: "it runs code given on the command line or standard input",
  eval: "it has the shell run text as commands",
  redefinition: "it defines a function or an alias, or changes how the shell reads commands",
  environment: "it sets a variable that changes what programs run or where they connect",
  unresolved_expansion: "a program, path or host is known only when it runs",
  split_names: "it changes files whose names are split at white space",
  through_link: "it changes files through a link that it has just made",
  unknown_program: "it runs a program that Holdfast does not know and no run pattern names",
  project_code: "it runs the project's own code, and no run pattern names it",
  named_remote: "it reaches a remote repository known only by name, and no run pattern names it",
  hidden_subcommand: "its arguments may amount to a command that is reserved, or that a rule holds back",
  guarded_argument: "it gives a file that a rule guards to a program that Holdfast cannot read",
  git_settings: "it runs git in a repository whose settings or hooks it may also write",
  unknown_option: "it uses an option whose effect is not known",
  unreadable_patch: "it applies a patch that Holdfast cannot read",
  unclear_host: "it has an address with no single clear host",
  outside_confinement: "it runs code that Holdfast cannot read, and the agent asks to run it outside confinement",
  parse_error: "it is not valid shell",
  too_large: "it is too long or too involved to analyse",
} as const;

export type UncertainReason = keyof typeof UNCERTAIN_REASONS;

/** All that a command may do. Each list is sorted and has no repeats. */
export interface ShellEffect {
  read: string[];
  write: string[];
  delete: string[];
  run: string[];
  fetch: string[];
  /** The part of `read` whose bytes are read, not only its names or sizes. */
  contents: string[];
  /** The part of `read` that is opened, but neither printed nor copied to another file, as by `git add`. */
  unshown: string[];
  uncertain: UncertainReason[];
  /** The program and subcommand of each command that is uncertain. Empty if some doubt has no such name. */
  unread: string[];
}

export type ListName = Exclude<keyof ShellEffect, "uncertain" | "unread">;

export const LIMITS = {
  commandLength: 1024 * 1024,
  entryLength: 4096,
  entriesPerList: 1000,
  depth: 64,
  states: 64,
  braceWords: 1000,
  /** Roughly in characters handled. Loops and nested shells go over the same text again. */
  work: 4_000_000,
} as const;

const WORK_PER_NODE = 40;
const MOST_NAMES = 16;
const LONGEST_NAME = 120;

/** Whoever approves a command by its name has not agreed to these. */
const NEVER_NAMED: ReadonlySet<UncertainReason> = new Set([
  "git_settings",
  "guarded_argument",
  "hidden_subcommand",
  "parse_error",
  "split_names",
  "through_link",
  "too_large",
  "unclear_host",
]);

/** The command whose arguments are being read. */
interface CurrentCommand {
  name: string | undefined;
  isDoubted: boolean;
}

/** Ends the analysis. What was found until then is kept. */
export class LimitReached extends Error {}

/** Collects a command's effect, and bounds the work of finding it. */
export class Findings {
  readonly #lists = new Map<ListName, Set<string>>();
  readonly #reasons = new Set<UncertainReason>();
  /** Undefined stands for a doubt with no name. */
  readonly #unread = new Set<string | undefined>();
  #command: CurrentCommand | undefined;
  #isElevated = false;
  #work = 0;
  #depth = 0;

  /** Is told each entry, also one that is listed already. */
  onAdd?: (list: ListName, entry: string) => void;

  add(list: ListName, entry: string): void {
    this.spend(entry.length);
    this.onAdd?.(list, entry);
    const entries = this.#lists.get(list) ?? new Set<string>();
    if (entries.has(entry)) return;
    if (entry.length > LIMITS.entryLength || entries.size >= LIMITS.entriesPerList) return this.doubt("too_large");
    this.#lists.set(list, entries.add(entry));
  }

  doubt(reason: UncertainReason): void {
    if (this.#command === undefined || NEVER_NAMED.has(reason)) return this.doubtUnnamed(reason);
    this.#reasons.add(reason);
    this.#command.isDoubted = true;
  }

  /** For a doubt that the command's name does not convey, such as which file `rm` deletes. */
  doubtUnnamed(reason: UncertainReason): void {
    this.#reasons.add(reason);
    this.#unread.add(undefined);
  }

  /** Puts the doubts that arise meanwhile down to the command of this name. */
  under<Result>(name: string | undefined, analyse: () => Result): Result {
    const [outer, command] = [this.#command, { name, isDoubted: false }];
    this.#command = command;
    try {
      return analyse();
    } finally {
      if (command.isDoubted) this.#unread.add(this.#isElevated ? command.name && `sudo ${command.name}` : command.name);
      this.#command = outer;
    }
  }

  /** Whoever approves a command by its name has not agreed to run it as another user. */
  elevated<Result>(analyse: () => Result): Result {
    const outer = this.#isElevated;
    this.#isElevated = true;
    try {
      return analyse();
    } finally {
      this.#isElevated = outer;
    }
  }

  /** The command whose arguments are being read. A redirection belongs to none. */
  get commandName(): string | undefined {
    return this.#command?.name;
  }

  /** Gives the current command its full name, once its subcommand is known. */
  rename(words: string[]): void {
    if (this.#command) this.#command.name = words.join(" ");
  }

  spend(characters: number): void {
    this.#work += WORK_PER_NODE + characters;
    if (this.#work > LIMITS.work) throw new LimitReached();
  }

  deeper<Result>(analyse: () => Result): Result {
    this.spend(0);
    if (++this.#depth > LIMITS.depth) throw new LimitReached();
    const result = analyse();
    this.#depth -= 1;
    return result;
  }

  effect(): ShellEffect {
    const sorted = (list: ListName): string[] => [...(this.#lists.get(list) ?? [])].sort();
    const read = sorted("read");
    const names = [...this.#unread].filter((name): name is string => name !== undefined && name.length <= LONGEST_NAME);
    return {
      read,
      write: sorted("write"),
      delete: sorted("delete"),
      run: sorted("run"),
      fetch: sorted("fetch"),
      contents: sorted("contents").filter((entry: string): boolean => this.#lists.get("read")?.has(entry) === true),
      unshown: sorted("unshown"),
      uncertain: [...this.#reasons].sort(),
      unread: names.length === this.#unread.size && names.length <= MOST_NAMES ? names.map(escapeGlob).sort() : [],
    };
  }
}
