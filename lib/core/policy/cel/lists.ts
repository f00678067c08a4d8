import { childrenOf, listOf, loopOf, refuse, type ListName, type Node } from "./syntax.ts";
import type { Answer, Budget } from "../glob/automata.ts";
import { globsCover, globsOverlap } from "../glob/relations.ts";
import { DIALECTS, entryGlob, type Dialect, type Glob } from "../glob/syntax.ts";

/** The loop variables in reach, outermost first, each with the dialect of the list that it runs over. */
export type Variables = readonly { name: string; dialect: Dialect | undefined }[];

export function dialectOfList(list: ListName): Dialect {
  return list === "labels" ? "name" : DIALECTS[list];
}

/** How to read the entries of a list, by the effect's lists that it was made from. None, for plain texts. */
export function dialectOf(node: Node, variables: Variables): Dialect | undefined {
  const list = listOf(node, "effect") ?? listOf(node, "cited");
  if (list !== undefined) return dialectOfList(list);
  if (node.op === "id")
    return variables.findLast(({ name }: Variables[number]): boolean => name === node.args)?.dialect;
  const loop = loopOf(node);
  if (loop !== undefined) {
    const dialect = dialectOf(loop.over, variables);
    const result = loop.macro === "map" ? loop.body.at(-1) : undefined;
    return result === undefined ? dialect : dialectOf(result, [...variables, { name: loop.variable, dialect }]);
  }
  const sources = node.op === "?:" ? node.args.slice(1) : node.op === "[]" ? [node.args[0]] : childrenOf(node);
  const dialects = new Set(sources.flatMap((source: Node): Dialect | [] => dialectOf(source, variables) ?? []));
  if (dialects.size > 1) refuse(`a list mixes ${[...dialects].join("s and ")}s, whose patterns are read differently`);
  return [...dialects][0];
}

export interface ListQuestion {
  relation: "touches" | "inside";
  dialect: Dialect;
  /** What `inside` says of an empty list. */
  ifEmpty: boolean;
}

export function askList(question: ListQuestion, entries: readonly string[], pattern: Glob, budget: Budget): Answer {
  const parse = entryGlob[question.dialect];
  const touches = question.relation === "touches";
  if (entries.length === 0) return !touches && question.ifEmpty;
  for (const entry of entries) {
    const answer = touches ? globsOverlap(parse(entry), pattern, budget) : globsCover([pattern], parse(entry), budget);
    if (answer !== !touches) return answer;
  }
  return !touches;
}
