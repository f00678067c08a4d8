// An effect lists all that a command line does together. These two tell apart what its separate commands do.
import type { Command, Statement } from "unbash";
import { exactText } from "./shell/argument.ts";
import { nameOf } from "./shell/proof/programs.ts";
import type { Trace, Visit } from "./shell/proof/trace.ts";

/** These keep nothing of what they read, unless the effect lists a file or a host for them. */
const PRINTERS = new Set("cat cut diff egrep fgrep find git grep head nl rg sed sort tail tr uniq wc xargs".split(" "));
/** Doubts about another program, which cannot change where this shell's output goes. */
const OF_OTHER_PROGRAMS = new Set(["unknown_program", "project_code", "inline_code", "named_remote", "split_names"]);

function withInner(visit: Visit): Visit[] {
  return [visit, ...visit.inner.flatMap(withInner)];
}

function entriesOf({ entries }: Visit, ...lists: string[]): string[] {
  return entries.flatMap(([list, entry]) => (lists.includes(list) ? [entry] : []));
}

/** The pipelines of a statement that hold only simple commands. */
function pipelinesOf({ command }: Statement): Command[][] {
  return (command.type === "AndOr" ? command.commands : [command])
    .map((node) => (node.type === "Pipeline" ? [...node.commands] : [node]))
    .filter((stages): stages is Command[] => stages.every(({ type }) => type === "Command"));
}

/** `sed -i` on one entry puts each file's text back where it was. */
function editsInPlace(visit: Visit): boolean {
  const entries = new Set(entriesOf(visit, "contents", "write", "delete", "fetch"));
  return nameOf(visit) === "sed" && entries.size === 1 && entriesOf(visit, "contents").length > 0;
}

function onlyPrints(visit: Visit): boolean {
  const isPrinter = visit.words === undefined || PRINTERS.has(nameOf(visit));
  return isPrinter && visit.script === undefined && entriesOf(visit, "write", "delete", "fetch").length === 0;
}

function isLoneEdit(visits: Visit[]): boolean {
  const [opener, ...others] = visits.filter((visit) => entriesOf(visit, "contents").length > 0);
  return others.length === 0 && visits.every((visit) => onlyPrints(visit) || (visit === opener && editsInPlace(visit)));
}

/** The shell's own commands, such as `read`, start none. */
function runsProgram({ inner }: Visit): boolean {
  return inner.some(({ words }) => words !== undefined);
}

/** After `exec > FILE`, what any command prints goes to that file. */
function mayRedirectShell([{ name, redirects }, visits]: [Command, Visit[]]): boolean {
  return redirects.length > 0 && !visits.every(runsProgram) && !/^(?:echo|printf|cd|true|:|)$/.test(name?.text ?? "");
}

/** The opened entries whose contents may reach a file or a host. In `touch a; grep -r x .`, none does. */
export function contentsPassedOn({ root, commands }: Trace, uncertain: readonly string[]): string[] | undefined {
  if (!uncertain.every((reason) => OF_OTHER_PROGRAMS.has(reason))) return undefined;
  if ([...commands].some(mayRedirectShell)) return undefined;
  const printing = (root.inner[0]?.script?.commands ?? [])
    .flatMap(pipelinesOf)
    .map((stages) => stages.flatMap((stage) => commands.get(stage) ?? []))
    .filter((visits) => visits.every(runsProgram))
    .map((visits) => visits.flatMap(withInner))
    .filter((visits) => visits.every(onlyPrints) || isLoneEdit(visits));
  const printed = new Set(printing.flat());
  return [...new Set(withInner(root).flatMap((visit) => (printed.has(visit) ? [] : entriesOf(visit, "contents"))))];
}

/**
 * The `run` entries that make a command's sweeping changes: of `git stash && cp a b`, only the first. Undefined if
 * another command may have chosen the files, as `find` does for a loop.
 */
export function sweepersOf({ root }: Trace, sweeps: (entry: string) => boolean): string[] | undefined {
  const sweepers = new Set<string>();
  const isKnown = (visit: Visit, outer: Visit[]): boolean => {
    const line = [...outer, visit];
    if (entriesOf(visit, "write", "delete").some(sweeps)) {
      if (!visit.words?.every((word) => exactText(word) !== undefined)) return false;
      for (const entry of line.flatMap((one) => entriesOf(one, "run"))) sweepers.add(entry);
    }
    return visit.inner.every((inner) => isKnown(inner, line));
  };
  return isKnown(root, []) && sweepers.size > 0 ? [...sweepers].sort() : undefined;
}
