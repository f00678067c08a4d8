import type { Effect } from "../records/effect.ts";
import { askList, dialectOfList, type ListQuestion } from "./cel/lists.ts";
import {
  childrenOf,
  comparedTexts,
  fieldOf,
  isName,
  listOf,
  loopOf,
  textOf,
  type ListName,
  type Node,
} from "./cel/syntax.ts";
import { freshBudget } from "./glob/relations.ts";
import { entryGlob, patternGlob, type Glob } from "./glob/syntax.ts";
import { escapeGlob } from "./glob/glob.ts";

export type Subject = ListName | "type" | (typeof ACTOR_SUBJECTS)[number];

/** What a step has besides its effect. */
export const ACTOR_SUBJECTS = ["agent", "role", "project"] as const;

/** A test that is false, and cannot fail, unless some entry of the subject agrees with the glob at both ends. */
export interface Guard {
  subject: Subject;
  /** Left out where any entry will do. */
  glob?: Glob;
  /** The glob is in lower case, and is for entries in lower case. */
  foldsCase?: boolean;
  /** False only if the test is false for this effect, whoever the agent is. */
  mayHold: (effect: Effect) => boolean;
}

/** One of these must hold. */
export type Clause = Guard[];

const MOST_CLAUSES = 8;

function nameGuard(subject: Exclude<Subject, ListName>, name: string): Guard {
  const mayHold = (effect: Effect): boolean => subject !== "type" || effect.type === name;
  return { subject, glob: entryGlob.name(escapeGlob(name)), mayHold };
}

function memberGuard(subject: ListName | undefined, entry: string | undefined): Clause | undefined {
  if (subject === undefined || entry === undefined) return undefined;
  const mayHold = (effect: Effect): boolean => effect[subject]?.includes(entry) ?? false;
  return [{ subject, glob: entryGlob[dialectOfList(subject)](entry), mayHold }];
}

function nonEmptyGuard(list: Node | undefined): Clause | undefined {
  const subject = list && listOf(list, "effect");
  return subject && [{ subject, mayHold: (effect: Effect): boolean => (effect[subject]?.length ?? 0) > 0 }];
}

function patternGuard(relation: ListQuestion["relation"], [list, pattern]: Node[]): Clause | undefined {
  const [subject, text] = [list && listOf(list, "effect"), textOf(pattern)];
  if (subject === undefined || text === undefined) return undefined;
  const question: ListQuestion = { relation, dialect: dialectOfList(subject), ifEmpty: false };
  const glob = patternGlob[question.dialect](text);
  const mayHold = (effect: Effect): boolean => askList(question, effect[subject] ?? [], glob, freshBudget()) !== false;
  return [{ subject, glob, mayHold }];
}

function sizeGuard(size: Node, least: Node): Clause | undefined {
  const isSize = (size.op === "call" || size.op === "rcall") && size.args[0] === "size";
  return isSize && least.op === "value" && least.args === 0n ? nonEmptyGuard(childrenOf(size)[0]) : undefined;
}

/** The guard that this very node is, if it is one. */
export function guardOf(node: Node): Clause | undefined {
  if (node.op === "call") {
    const [name, operands] = node.args;
    return name === "touches" || name === "inside" ? patternGuard(name, operands) : undefined;
  }
  if (node.op === "rcall") return node.args[0] === "exists" ? nonEmptyGuard(loopOf(node)?.over) : undefined;
  if (node.op === ">" || node.op === "!=") return sizeGuard(...node.args);
  if (node.op !== "==" && node.op !== "in") return undefined;
  const compared = comparedTexts(node);
  if (compared === undefined) {
    const [left, right] = node.args;
    if (node.op === "in") return memberGuard(listOf(right, "effect"), textOf(left));
    return undefined;
  }
  const { subject, texts } = compared;
  const name =
    fieldOf(subject, "effect") === "type"
      ? "type"
      : ACTOR_SUBJECTS.find((one: string): boolean => isName(subject, one));
  if (name === undefined) return undefined;
  return texts.map((text: string): Guard => nameGuard(name, text));
}

/** Clauses that must all hold for the condition to be anything but false. */
export function clausesOf(node: Node): Clause[] {
  if (node.op === "&&") return node.args.flatMap(clausesOf);
  if (node.op === "||") {
    const [left = [], right = []] = node.args.map(clausesOf);
    const pairs = left.flatMap((one: Clause): Clause[] => right.map((other: Clause): Clause => [...one, ...other]));
    return pairs.slice(-MOST_CLAUSES);
  }
  const guard = guardOf(node);
  return guard === undefined ? [] : [guard];
}
