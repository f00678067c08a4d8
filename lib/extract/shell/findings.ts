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
  named_remote: "it reaches a git remote known only by name, and no run pattern names it",
  hidden_subcommand: "its arguments may amount to a command that is reserved, or that a rule holds back",
  unknown_option: "it uses an option whose effect is not known",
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
  uncertain: UncertainReason[];
}

export type ListName = Exclude<keyof ShellEffect, "uncertain">;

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

/** Ends the analysis. What was found until then is kept. */
export class LimitReached extends Error {}

/** Collects a command's effect, and bounds the work of finding it. */
export class Findings {
  readonly #lists = new Map<ListName, Set<string>>();
  readonly #reasons = new Set<UncertainReason>();
  #work = 0;
  #depth = 0;

  add(list: ListName, entry: string): void {
    this.spend(entry.length);
    const entries = this.#lists.get(list) ?? new Set<string>();
    if (entries.has(entry)) return;
    if (entry.length > LIMITS.entryLength || entries.size >= LIMITS.entriesPerList) return this.doubt("too_large");
    this.#lists.set(list, entries.add(entry));
  }

  doubt(reason: UncertainReason): void {
    this.#reasons.add(reason);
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
    return {
      read,
      write: sorted("write"),
      delete: sorted("delete"),
      run: sorted("run"),
      fetch: sorted("fetch"),
      contents: sorted("contents").filter((entry: string): boolean => this.#lists.get("read")?.has(entry) === true),
      uncertain: [...this.#reasons].sort(),
    };
  }
}
