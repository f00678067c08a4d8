import type { ActionType, NoteAction } from "../../records/step.ts";
import { cached } from "../bounded-cache.ts";
import { compile } from "./compile.ts";
import {
  childrenOf,
  comparedTexts,
  descendants,
  fieldOf,
  isName,
  loopOf,
  parseCondition,
  refuse,
  type Node,
} from "./syntax.ts";
import { argumentReads, type ArgumentRead } from "../rule-arguments.ts";
import { clausesOf, type Clause } from "../rule-guards.ts";
import type { Run } from "./values.ts";

/** One CEL expression of a rule, and what can be known of it before it runs. */
export interface Condition {
  tree: Node;
  run: Run;
  clauses: Clause[];
  reads: ArgumentRead[];
  usesCited: boolean;
  usesProject: boolean;
  /** The names that it compares `role` with. */
  roles: string[];
}

/** Those that rules are asked about. */
const ACTION_TYPES: Readonly<Record<Exclude<ActionType, NoteAction["type"]>, true>> = {
  task: true,
  delegate: true,
  message: true,
  "memory.write": true,
  "memory.read": true,
  "file.read": true,
  "file.write": true,
  "file.delete": true,
  shell: true,
  changes: true,
  http: true,
  tool: true,
  result: true,
  finish: true,
};

function textsHeldAgainst(nodes: Node[], isSubject: (node: Node) => boolean): string[] {
  return nodes.flatMap((node: Node): string[] => {
    const compared = comparedTexts(node);
    return compared !== undefined && isSubject(compared.subject) ? compared.texts : [];
  });
}

/** Rules from before `project` was known may have a loop variable of that name. */
function readsProject(node: Node): boolean {
  const loop = loopOf(node);
  if (loop?.variable === "project") return readsProject(loop.over);
  return isName(node, "project") || childrenOf(node).some(readsProject);
}

/** Throws `invalid` with a clause that completes "The rule is refused: …". */
export const compileCondition = cached((source: string): Condition => {
  const tree = parseCondition(source);
  const nodes = descendants(tree);
  for (const type of textsHeldAgainst(nodes, (node: Node): boolean => fieldOf(node, "effect") === "type")) {
    if (Object.hasOwn(ACTION_TYPES, type)) continue;
    refuse(`no action has the type ${JSON.stringify(type)}; the types are ${Object.keys(ACTION_TYPES).join(", ")}`);
  }
  return {
    tree,
    run: compile(tree, { variables: [], negated: false }),
    clauses: clausesOf(tree),
    reads: argumentReads(tree),
    usesCited: nodes.some((node: Node): boolean => isName(node, "cited")),
    usesProject: readsProject(tree),
    roles: textsHeldAgainst(nodes, (node: Node): boolean => isName(node, "role")),
  };
});
