// Reasons about conditions without running them. Outcomes are ordered false < fails < true, in which `&&` is the
// least and `||` the greatest of its sides. Every answer errs towards "cannot tell".
import { dialectOfList } from "../../core/policy/cel/lists.ts";
import {
  childrenOf,
  comparedTexts,
  descendants,
  fieldOf,
  isName,
  listOf,
  textOf,
  type Node,
} from "../../core/policy/cel/syntax.ts";
import type { Budget } from "../../core/policy/glob/automata.ts";
import { freshBudget, globsCover } from "../../core/policy/glob/relations.ts";
import { patternGlob } from "../../core/policy/glob/syntax.ts";
import { guardOf } from "../../core/policy/rule-guards.ts";

const COMPARISON_COST = 20;
const spellings = new WeakMap<Node, string>();

/** Equal for nodes that differ only in spacing, brackets or the style of quotes. */
function spelling(node: Node): string {
  let known = spellings.get(node);
  if (known !== undefined) return known;
  const name = node.op === "." ? node.args[1] : node.op === "call" || node.op === "rcall" ? node.args[0] : "";
  known =
    node.op === "value" || node.op === "id"
      ? `${node.op} ${typeof node.args} ${JSON.stringify(String(node.args))}`
      : `${node.op} ${name}(${childrenOf(node).map(spelling).join()})`;
  spellings.set(node, known);
  return known;
}

/** For `x > 5`: the `x`, whether it must be above or below, and the limit. */
function threshold(
  node: Node,
): { subject: string; above: boolean; strict: boolean; limit: number | bigint } | undefined {
  if (node.op !== ">" && node.op !== ">=" && node.op !== "<" && node.op !== "<=") return undefined;
  const [subject, { op, args: limit }] = node.args;
  if (op !== "value" || (typeof limit !== "number" && typeof limit !== "bigint")) return undefined;
  return { subject: spelling(subject), above: node.op.startsWith(">"), strict: node.op.length === 1, limit };
}

function thresholdImplies(a: Node, b: Node): boolean {
  const [first, second] = [threshold(a), threshold(b)];
  if (!first || !second || first.subject !== second.subject || first.above !== second.above) return false;
  const [low, high] = first.above ? [second.limit, first.limit] : [first.limit, second.limit];
  return low < high || (low <= high && (first.strict || !second.strict));
}

function choiceImplies(a: Node, b: Node): boolean {
  const [first, second] = [comparedTexts(a), comparedTexts(b)];
  if (!first || !second || a.op === "!=" || b.op === "!=") return false;
  const isAmong = (text: string): boolean => second.texts.includes(text);
  return spelling(first.subject) === spelling(second.subject) && first.texts.every(isAmong);
}

function patternTest(
  node: Node,
): { test: string; list: NonNullable<ReturnType<typeof listOf>>; pattern: string } | undefined {
  if (node.op !== "call" || !["touches", "inside"].includes(node.args[0])) return undefined;
  const [subject, written] = node.args[1];
  const [list, pattern] = [subject && (listOf(subject, "effect") ?? listOf(subject, "cited")), textOf(written)];
  return subject && list && pattern !== undefined
    ? { test: node.args[0] + spelling(subject), list, pattern }
    : undefined;
}

function patternImplies(a: Node, b: Node, budget: Budget): boolean {
  const [first, second] = [patternTest(a), patternTest(b)];
  if (!first || !second || first.test !== second.test) return false;
  const parse = patternGlob[dialectOfList(first.list)];
  return globsCover([parse(second.pattern)], parse(first.pattern), budget) === true;
}

/** Is `b` never lower than `a`? */
export function implies(a: Node, b: Node, budget: Budget = freshBudget()): boolean {
  if ((budget.left -= COMPARISON_COST) < 0) return false;
  if (spelling(a) === spelling(b) || a.args === false || b.args === true) return true;
  const impliesB = (side: Node): boolean => implies(side, b, budget);
  const followsFromA = (side: Node): boolean => implies(a, side, budget);
  if (a.op === "||") return a.args.every(impliesB);
  if (b.op === "&&") return b.args.every(followsFromA);
  if ((a.op === "&&" && a.args.some(impliesB)) || (b.op === "||" && b.args.some(followsFromA))) return true;
  if (a.op === "!_" && b.op === "!_") return implies(b.args, a.args, budget);
  return thresholdImplies(a, b) || choiceImplies(a, b) || patternImplies(a, b, budget);
}

/** Might it fail on some step, other than by running out of budget? */
export function mayFail(node: Node): boolean {
  const isRisky = (part: Node): boolean =>
    isName(part, "args") ||
    ["[]", "+", "-", "*", "/", "%", "-_", "list", "map"].includes(part.op) ||
    (part.op === "rcall" &&
      !["startsWith", "endsWith", "contains", "matches", "size", "exists", "all"].includes(part.args[0])) ||
    (part.op === "call" && !["touches", "inside", "size", "matches", "re2"].includes(part.args[0]));
  if (node.op === "&&" || node.op === "||" || node.op === "!_") return childrenOf(node).some(mayFail);
  return descendants(comparedTexts(node)?.subject ?? node).some(isRisky);
}

function conjuncts(node: Node): Node[] {
  return node.op === "&&" ? node.args.flatMap(conjuncts) : [node];
}

/** Equal for two tests that fail on the same steps. */
function failureKey(node: Node): string {
  return threshold(node) && mayFail(node) ? `limit on ${threshold(node)?.subject}` : spelling(node);
}

/** Wherever `before` fails, does `after` fail too? A failure blocks outright, so losing one can ease a rule. */
export function keepsFailures(before: Node, after: Node): boolean {
  const [old, next] = [conjuncts(before), conjuncts(after)];
  const failing = old.filter(mayFail).map(failureKey);
  const [oldKeys, nextKeys] = [new Set(old.map(failureKey)), new Set(next.map(failureKey))];
  if (failing.length === 0) return true;
  if (!failing.every((key: string): boolean => nextKeys.has(key))) return false;
  // Some part of `after` fails too, so it is not true. It remains to show that it is not false.
  return (
    implies(before, after) ||
    (new Set(failing).size === 1 && [...nextKeys].every((key: string): boolean => oldKeys.has(key)))
  );
}

export function mentions(node: Node, fields: readonly string[]): boolean {
  const isField = (part: Node): boolean => fields.includes(fieldOf(part, "effect") ?? fieldOf(part, "cited") ?? "");
  return descendants(node).some(isField);
}

/** Can more entries in these lists only ever make it true? */
export function growsWith(node: Node, fields: readonly string[]): boolean {
  if (node.op === "&&" || node.op === "||") return node.args.every((side: Node): boolean => growsWith(side, fields));
  if (!mentions(node, fields)) return true;
  return guardOf(node) !== undefined && node.op !== "rcall" && !(node.op === "call" && node.args[0] === "inside");
}
