import type { Command, ParsedScript } from "unbash";
import type { Argument } from "../argument.ts";
import type { ListName } from "../findings.ts";

/** One visit of the walk to a script, a simple command or a program, with what it listed there. */
export interface Visit {
  script?: ParsedScript;
  /** For a program: its name and arguments. */
  words?: Argument[];
  entries: [list: ListName, entry: string][];
  inner: Visit[];
}

/** Notes which part of a command each entry of its effect came from. */
export class Trace {
  readonly root: Visit = { entries: [], inner: [] };
  /** A command is visited once for each state that the shell may be in. */
  readonly commands = new Map<Command, Visit[]>();
  #current = this.root;

  entry(list: ListName, entry: string): void {
    this.#current.entries.push([list, entry]);
  }

  command<Result>(node: Command, analyse: () => Result): Result {
    const visit: Visit = { entries: [], inner: [] };
    const visits = this.commands.get(node);
    if (visits) visits.push(visit);
    else this.commands.set(node, [visit]);
    return this.#within(visit, analyse);
  }

  program<Result>(words: Argument[], analyse: () => Result): Result {
    return this.#within({ words, entries: [], inner: [] }, analyse);
  }

  script<Result>(script: ParsedScript, analyse: () => Result): Result {
    return this.#within({ script, entries: [], inner: [] }, analyse);
  }

  #within<Result>(visit: Visit, analyse: () => Result): Result {
    const outer = this.#current;
    outer.inner.push(visit);
    this.#current = visit;
    try {
      return analyse();
    } finally {
      this.#current = outer;
    }
  }
}
