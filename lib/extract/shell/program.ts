import { type Argument, spellings, type Stream } from "./argument.ts";
import type { Site } from "./shell-state.ts";

/** What a program does with an argument. */
export type Role = (argument: Argument, call: Call) => void;

/** How a program's operands are used. */
export interface Behaviour {
  /** The roles of the leading operands, of the final one, and of those between. By default they are only text. */
  first?: Role[];
  last?: Role;
  rest?: Role;
  /** The operand that is meant when none is left for `rest`. */
  otherwise?: string;
  /** Whether directories are gone into. */
  recursive?: boolean;
  /** For what operand roles cannot say. It gives the program's output, where that is known. */
  then?: (call: Call) => Stream | undefined | void;
}

/** A known program. Options are spelled as typed, and separated by spaces. */
export interface Program extends Behaviour {
  /** Options that take no value, or take one only after `=`. */
  flags?: string;
  /** Options that take a value which is only text. */
  texts?: string;
  /** Options that take a value, and its role. */
  values?: Record<string, Role>;
  /** Options whose value is optional, and so must be attached: `sed -i.bak`. */
  attached?: string;
  /** Options that change the behaviour. Later entries win. Unless listed above, they take no value. */
  when?: Record<string, Behaviour>;
  /** `run` entries that stand for every spelling of one use, such as `git push --force`, and when each applies. */
  forms?: Record<string, (call: Call) => boolean>;
  /** None of its other options reads, writes or runs anything. Without this, an unlisted option is uncertain. */
  lenient?: boolean;
  /** It takes no abbreviations of long options. */
  unabbreviated?: boolean;
  /** No argument at all can make it read, write or run anything. */
  inert?: boolean;
  /** Options end at the first operand, as they do for programs that run another. */
  stopsAtOperand?: boolean;
  /** Rewrites arguments that do not follow the usual syntax. */
  prepare?: (words: Argument[]) => Argument[];
  /** For a program with a grammar of its own. It replaces all of the above, and adds its own `run` entry. */
  analyse?: (name: string, words: Argument[], site: Site) => Stream | undefined | void;
}

/** Programs by their names, which are separated by spaces. */
export type Programs = Record<string, Program>;

/** One use of a program, with its arguments sorted out. */
export interface Call extends Site {
  /** Its `run` entry. */
  name: string;
  /** All its arguments, in order. */
  words: Argument[];
  options: Map<string, Argument[]>;
  operands: Argument[];
  /** How many operands stand before `--`, if that is there. */
  dashesAt?: number;
  recursive: boolean;
}

export function has({ options }: Call, list: string): boolean {
  return spellings(list).some((spelling: string): boolean => options.has(spelling));
}

export function valuesOf({ options }: Call, list: string): Argument[] {
  return spellings(list).flatMap((spelling: string): Argument[] => options.get(spelling) ?? []);
}

export function byName<Value>(...tables: Record<string, Value>[]): ReadonlyMap<string, Value> {
  const named = new Map<string, Value>();
  for (const [names, value] of tables.flatMap((table): [string, Value][] => Object.entries(table))) {
    for (const name of spellings(names)) named.set(name, value);
  }
  return named;
}
