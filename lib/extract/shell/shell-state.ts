import type { ParsedScript } from "unbash";
import type { NamedCommands } from "../../core/policy/named-commands.ts";
import { normalisePath } from "../../core/policy/glob/glob.ts";
import { type Argument, type Stream, UNKNOWN, WORKSPACE } from "./argument.ts";
import { type Findings, LIMITS, LimitReached } from "./findings.ts";
import type { Trace } from "./proof/trace.ts";

/** One state that the shell may be in. After `cd a; …` there are two, since `cd` may fail. */
export interface ShellState {
  /** A normalised pattern, or undefined when it is not known. */
  cwd: string | undefined;
  variables: ReadonlyMap<string, Argument>;
  /** What `pushd` has saved, latest last. */
  directories: readonly (string | undefined)[];
  /** How many folders up the repository's top is taken to be, during a command that asks git for it. */
  belowTop?: number;
}

/** The states after a command, by its exit status. */
export interface Outcome {
  ok: ShellState[];
  failed: ShellState[];
  output?: Stream;
}

/** What one analysis shares. The functions are here because words, programs and scripts contain each other. */
export interface Analysis {
  findings: Findings;
  /** Is told each folder in which git is run. */
  runsGitIn: (folder: string) => void;
  trace: Trace;
  runPatterns: readonly string[];
  commands: NamedCommands;
  /** The workspace's absolute path as a pattern, if the step gave it. */
  workspace?: string;
  /** Respells an entry in one of the project's worktrees as the project's own. */
  inProject: (entry: string) => string;
  /** Variables that arithmetic assigns, whose recorded values can therefore not be trusted. */
  counters: Set<string>;
  /** Where the command has made links so far. */
  links: Set<string>;
  /** Is told each text that a program gets in another spelling than the command's. */
  respelled: (text: string) => void;
  opaque: (program: string) => void;
  /** Is told each program that sends its arguments, or what files hold, to a host which the command does not name. */
  sends: (program: string, what: "arguments" | "files") => void;
  /** Does a rule hold back this use of any of these entries? */
  guards: (verb: "read" | "write", entries: string[]) => boolean;
  /** Another program's `run` entry stands for the current one, which is listed only where a rule holds it back. */
  isStarted?: boolean;
  script: (script: string | ParsedScript, state: ShellState) => Stream | undefined;
  invoke: (words: Argument[], site: Site) => Stream | undefined;
  /** For a program that a named tool starts, as `uv run` does: the tool's entry stands for it, but not for its paths. */
  started: (name: string, words: Argument[], site: Site) => void;
}

/** Where a program is started. */
export interface Site {
  analysis: Analysis;
  cwd: string | undefined;
  stdin?: Stream;
  belowTop?: number;
}

export function initialState(cwd: string | undefined): ShellState {
  return { cwd, variables: new Map(), directories: [] };
}

export function either(state: ShellState, output?: Stream): Outcome {
  return { ok: [state], failed: [state], output };
}

export function ends({ ok, failed }: Outcome): ShellState[] {
  return [...ok, ...failed];
}

export function assign(state: ShellState, name: string, value: Argument, { findings }: Analysis): ShellState {
  findings.spend(state.variables.size * 4);
  return { ...state, variables: new Map(state.variables).set(name, value) };
}

/** A directory as `pwd` would print it. */
export function absolute(cwd: string | undefined): Argument {
  if (cwd === undefined) return UNKNOWN;
  return { pattern: cwd === "." ? WORKSPACE : /^[/~]/.test(cwd) ? cwd : `${WORKSPACE}/${normalisePath(cwd)}` };
}

const keys = new WeakMap<ShellState, string>();

export function distinct(states: ShellState[], { findings }: Analysis): ShellState[] {
  const unique = [...new Set(states)];
  if (unique.length < 2) return unique;
  const byKey = new Map<string, ShellState>();
  for (const state of unique) {
    let key = keys.get(state);
    if (key === undefined) {
      keys.set(state, (key = JSON.stringify([state.cwd, state.directories, [...state.variables]])));
      findings.spend(key.length / 4);
    }
    byKey.set(key, state);
  }
  if (byKey.size > LIMITS.states) throw new LimitReached();
  return [...byKey.values()];
}
