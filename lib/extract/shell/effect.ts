import { parse, type ParsedScript } from "unbash";
import { escapeGlob, normalisePath } from "../../core/policy/glob/glob.ts";
import type { NamedCommands } from "../../core/policy/named-commands.ts";
import { intoWorkspace } from "../workspace.ts";
import { type Stream, WORKSPACE } from "./argument.ts";
import { Findings, LimitReached, LIMITS, type ShellEffect } from "./findings.ts";
import { GitWiring } from "./git-wiring.ts";
import { invoke, started } from "./invoke.ts";
import { Trace } from "./proof/trace.ts";
import { statements } from "./walk.ts";
import { type Analysis, initialState, type ShellState } from "./shell-state.ts";

export { type ShellEffect, UNCERTAIN_REASONS, type UncertainReason } from "./findings.ts";

export interface ShellInput {
  command: string;
  /** Where it starts, as a plain path. By default, the workspace. */
  cwd?: string;
  /** From `workspacePattern`. */
  workspace?: string;
  /** From `worktreeSpeller`. */
  inProject?: (entry: string) => string;
  /** The `run` patterns in force. A program that Holdfast does not know is certain only if one names it. */
  runPatterns: readonly string[];
  /** What rules, delegations and the reserved scope tell apart. They lengthen `run` entries and vouch for nothing. */
  commands?: NamedCommands;
  /** The agent asks to run it outside confinement, so no pattern vouches for what is not read. */
  leavesConfinement?: boolean;
  /** Is told each folder in which git is run. */
  onGitFolder?: (folder: string) => void;
  /** Is told each argument or input that quotes, escapes or expansions put together. */
  onRespelled?: (text: string) => void;
  /** Is told each program whose doings are not listed, whether or not a pattern vouches for it. */
  onOpaque?: (program: string) => void;
  /** Is told each program that is read in full, but sends data to a host which the command does not name. */
  onSends?: Analysis["sends"];
  /** Does a rule hold back this use of any of these entries? It is asked about the arguments of opaque programs. */
  guards?: Analysis["guards"];
  /** Is told where each entry came from. */
  trace?: Trace;
}

/** The deepest nesting that the parser follows. */
const PARSER_DEPTH = 256;

/** Paid in advance: the parser rereads text for each level of substitution, and pending heredocs for each new one. */
function parsingCost(source: string): number {
  const substitutions = Math.min(source.match(/[$<>]\(/g)?.length ?? 0, PARSER_DEPTH);
  const hereDocuments = source.match(/<</g)?.length ?? 0;
  return source.length * (1 + substitutions / 2) + hereDocuments ** 2 / 4;
}

function analyseScript(source: string | ParsedScript, state: ShellState, analysis: Analysis): Stream | undefined {
  const { findings } = analysis;
  findings.spend(typeof source === "string" ? parsingCost(source) : (source.end - source.pos) * 2);
  const script = typeof source === "string" ? parse(source) : source;
  if (script.errors?.length) findings.doubt("parse_error");
  const walk = (): Stream | undefined =>
    analysis.trace.script(script, () => statements(script.commands, [state], { analysis }).output);
  return findings.under(undefined, (): Stream | undefined => findings.deeper(walk));
}

/** Are there doubts about what would run? A remote known only by name is none, and needs the user's credentials. */
export function isUnread({ uncertain = [] }: { uncertain?: readonly string[] }): boolean {
  return uncertain.some((reason: string): boolean => reason !== "named_remote");
}

/** All that a shell command may read, write, delete, run and fetch, found without running it. Never throws. */
export function shellEffect(input: ShellInput): ShellEffect {
  const { command, cwd = ".", workspace, runPatterns, commands = (): [] => [], onRespelled, onOpaque } = input;
  const findings = new Findings();
  const { trace = new Trace() } = input;
  const wiring = new GitWiring(findings);
  findings.onAdd = (list, entry): void => {
    trace.entry(list, entry);
    if (list === "write") wiring.written(entry);
  };
  const analysis: Analysis = {
    findings,
    runsGitIn: (folder: string): void => {
      wiring.folders.add(folder);
      input.onGitFolder?.(folder);
    },
    trace,
    runPatterns,
    commands,
    workspace,
    inProject: input.inProject ?? ((entry: string): string => entry),
    counters: new Set(),
    links: new Set(),
    respelled: (text: string): void => onRespelled?.(text),
    opaque: (program: string): void => {
      onOpaque?.(program);
      if (input.leavesConfinement) findings.doubt("outside_confinement");
    },
    sends: (program, what): void => input.onSends?.(program, what),
    guards: input.guards ?? ((): boolean => false),
    invoke: (words, site): Stream | undefined => trace.program(words, () => invoke(words, site)),
    started,
    script: (source: string | ParsedScript, state: ShellState): Stream | undefined =>
      analyseScript(source, state, analysis),
  };
  try {
    if (command.length > LIMITS.commandLength || cwd.length > LIMITS.entryLength) throw new LimitReached();
    // Shells drop a NUL, stop at it or refuse it, so what would run is anyone's guess.
    if (command.includes(WORKSPACE) || cwd.includes(WORKSPACE)) findings.doubt("parse_error");
    else analysis.script(command, initialState(intoWorkspace(normalisePath(escapeGlob(cwd)), workspace)));
    wiring.check();
  } catch (error) {
    findings.doubt(error instanceof LimitReached || error instanceof RangeError ? "too_large" : "parse_error");
  }
  const effect = findings.effect();
  if (!input.leavesConfinement) return effect;
  // With no doubt of the gate's own, the adapter has seen code on the disk: git's hooks.
  const mayHook = wiring.folders.size > 0 ? /^(?:git|gh pr) / : /^git /;
  const hooked = isUnread(effect) ? [] : effect.run.filter((entry: string): boolean => mayHook.test(entry));
  if (!isUnread(effect) && hooked.length === 0) return effect;
  const uncertain = [...new Set([...effect.uncertain, "outside_confinement" as const])].sort();
  return { ...effect, uncertain, unread: [...new Set([...effect.unread, ...hooked])].sort() };
}
