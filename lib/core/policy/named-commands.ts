import { triggerOf } from "../records/policy.ts";
import { mapsOf, partsOf, type RuleMap } from "../records/rule-map.ts";
import { childrenOf, descendants, listOf, type Node, textOf } from "./cel/syntax.ts";
import { celConditionsOf, type CompiledRule } from "./rule.ts";

/** A command that a rule or a scope tells from others of its program, so that a `run` entry must be long enough. */
export interface NamedCommand {
  words: string[];
  /** `guarded` is a pattern that holds a step back, `pattern` any other, and `text` is compared with whole entries. */
  use: "guarded" | "pattern" | "text";
}

/** Those that may be about a program. */
export type NamedCommands = (program: string) => readonly NamedCommand[];

export function namedCommand(text: string, use: NamedCommand["use"]): NamedCommand {
  return { words: text.split(" ").filter((word) => word !== ""), use };
}

function isRunList(node: Node): boolean {
  return (listOf(node, "effect") ?? listOf(node, "cited")) === "run";
}

function commandsIn(node: Node, holdsBack: boolean): NamedCommand[] {
  const text = textOf(node);
  if (text !== undefined) return [namedCommand(text, "text")];
  if (node.op !== "call" || !["touches", "inside"].includes(node.args[0])) {
    return childrenOf(node).flatMap((child) => commandsIn(child, holdsBack !== (node.op === "!_")));
  }
  const [list, pattern] = node.args[1];
  const written = textOf(pattern);
  if (!list || written === undefined || !descendants(list).some(isRunList)) return [];
  const isGuarded = holdsBack && node.args[0] === "touches" && listOf(list, "cited") === undefined;
  return [namedCommand(written, isGuarded ? "guarded" : "pattern")];
}

function commandsOfMap({ run, except = [] }: RuleMap, holdsBack: boolean): NamedCommand[] {
  if (!run) return [];
  return [
    ...run.map((pattern) => namedCommand(pattern, holdsBack ? "guarded" : "pattern")),
    ...except.map((pattern) => namedCommand(pattern, "pattern")),
  ];
}

export function commandsOfRule({ rule }: CompiledRule): NamedCommand[] {
  const holdsBack = rule.permit === undefined;
  return [
    ...mapsOf(triggerOf(rule))
      .flatMap(partsOf)
      .flatMap((map) => commandsOfMap(map, holdsBack)),
    ...celConditionsOf(rule).flatMap(([field, { tree }]) =>
      descendants(tree).some(isRunList) ? commandsIn(tree, holdsBack && field !== "needs") : [],
    ),
  ];
}

export function indexCommands(commands: NamedCommand[]): NamedCommands {
  const byProgram = new Map<string, NamedCommand[]>();
  for (const command of commands) {
    const [first = ""] = command.words;
    const program = /[*?\\]/.test(first) ? "*" : first;
    const known = byProgram.get(program);
    if (known) known.push(command);
    else byProgram.set(program, [command]);
  }
  return (program) => [...(byProgram.get(program) ?? []), ...(byProgram.get("*") ?? [])];
}
