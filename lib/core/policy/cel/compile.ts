// cel-js parses and type-checks a rule; this turns its tree into closures. Its own evaluator cannot count steps,
// cannot tell which verb a list belongs to, and mistakes an argument named "constructor" for a class.
import { compileCall, compileLoop, type Place } from "./calls.ts";
import { contains, equals, order, type Written } from "./comparisons.ts";
import type { Variables } from "./lists.ts";
import { either } from "./loops.ts";
import { childrenOf, descendants, fieldOf, listOf, loopOf, refuse, textOf, type Node } from "./syntax.ts";
import { asBoolean, asText, calculate, fail, member, type Value, type Frame, type Run } from "./values.ts";
import { freshBudget } from "../glob/relations.ts";
import { guardOf } from "../rule-guards.ts";

const NO_ENTRIES: readonly string[] = [];
const TYPE_NAMES: ReadonlySet<string> = new Set([
  "bool",
  "double",
  "int",
  "list",
  "map",
  "null_type",
  "string",
  "type",
]);
const GLOBALS: ReadonlyMap<string, Run> = new Map<string, Run>([
  ["agent", (frame: Frame): Value => frame.agent],
  ["role", (frame: Frame): Value => frame.role],
  ["depth", (frame: Frame): Value => BigInt(frame.depth)],
  ["project", (frame: Frame): Value => frame.project],
  ["args", (frame: Frame): Value => frame.effect.args ?? {}],
]);

function constant(value: Value): Run {
  return (): Value => value;
}

function compileName(name: string, { variables }: Place): Run {
  const slot = variables.findLastIndex((variable: Variables[number]): boolean => variable.name === name);
  if (slot >= 0) return (frame: Frame): Value => member(frame.variables, slot);
  if (TYPE_NAMES.has(name)) return constant(Symbol.for(name));
  if (name === "effect" || name === "cited") refuse(`${name} must be followed by a field, as in ${name}.write`);
  return GLOBALS.get(name) ?? refuse(`${name} is not available in rules`);
}

function compileKnownField(node: Node): Run | undefined {
  const [list, citedList] = [listOf(node, "effect"), listOf(node, "cited")];
  if (list !== undefined) return (frame: Frame): Value => frame.effect[list] ?? NO_ENTRIES;
  if (citedList !== undefined && citedList !== "labels") {
    return (frame: Frame): Value => (frame.cited ?? fail())[citedList] ?? NO_ENTRIES;
  }
  const [field, citedField] = [fieldOf(node, "effect"), fieldOf(node, "cited")];
  if (field === "type") return (frame: Frame): Value => frame.effect.type;
  if (field === "uncertain") return (frame: Frame): Value => (frame.effect.uncertain ?? NO_ENTRIES).length > 0;
  if (citedField === "ok" || citedField === "agent")
    return (frame: Frame): Value => (frame.cited ?? fail())[citedField];
  return undefined;
}

function isNull(node: Node): boolean {
  return node.op === "value" && node.args === null;
}

function writtenIn(operands: Node[]): Written {
  const isLiteral = (node: Node): boolean => node.op === "value" || (node.op === "-_" && isLiteral(node.args));
  const isAggregate = ({ op }: Node): boolean => op === "list" || op === "map";
  const [, right] = operands;
  return {
    hasNull: operands.some((side: Node): boolean => isAggregate(side) && descendants(side).some(isNull)),
    isList: right?.op === "list" && right.args.every(isLiteral),
  };
}

function compileOperator(node: Node, place: Place): Run {
  const operands = childrenOf(node);
  const [a = fail, b = fail, c = fail] = operands.map((operand: Node): Run => compile(operand, place));
  const { op } = node;
  switch (op) {
    case "||":
    case "&&":
      return either(op === "||", a, b);
    case "?:":
      return (frame: Frame): Value => (asBoolean(a(frame)) ? b(frame) : c(frame));
    case "==":
    case "!=": {
      if (operands.some(isNull)) return (frame: Frame): Value => (a(frame) === b(frame)) === (op === "==");
      const written = writtenIn(operands);
      return (frame: Frame): Value => equals(a(frame), b(frame), frame, written) === (op === "==");
    }
    case "<":
    case ">=":
      return (frame: Frame): Value => order(a(frame), b(frame), frame) < 0 === (op === "<");
    case ">":
    case "<=":
      return (frame: Frame): Value => order(a(frame), b(frame), frame) > 0 === (op === ">");
    case "in": {
      const [text, list] = [textOf(node.args[0]), listOf(node.args[1], "effect")];
      if (text === undefined || list === undefined || place.variables.length > 0) {
        const written = writtenIn(operands);
        return (frame: Frame): Value => contains(b(frame), a(frame), frame, written);
      }
      return (frame: Frame): Value => (frame.effect[list] ?? NO_ENTRIES).includes(text);
    }
    case "[]":
      return (frame: Frame): Value => member(a(frame), b(frame));
    case "-_":
      return (frame: Frame): Value => calculate("-", 0n, a(frame), frame);
    case "+":
    case "-":
    case "*":
    case "/":
    case "%":
      return (frame: Frame): Value => calculate(op, a(frame), b(frame), frame);
    default:
      return refuse(`the operator ${op} is not available in rules`);
  }
}

function compileNode(node: Node, place: Place): Run {
  switch (node.op) {
    case "value":
      if (typeof node.args === "object" && node.args !== null)
        refuse("bytes and unsigned numbers are not available in rules");
      return constant(node.args);
    case "id":
      return compileName(node.args, place);
    case ".": {
      const known = compileKnownField(node);
      if (known !== undefined) return known;
      const [owner, key] = [compile(node.args[0], place), node.args[1]];
      return (frame: Frame): Value => member(owner(frame), key);
    }
    case "!_": {
      const operand = compile(node.args, { ...place, negated: !place.negated });
      return (frame: Frame): Value => !asBoolean(operand(frame));
    }
    case "list": {
      const items = node.args.map((item: Node): Run => compile(item, place));
      return (frame: Frame): Value => items.map((item: Run): Value => item(frame));
    }
    case "map": {
      const pairs = node.args.map(([key, value]: [Node, Node]): [Run, Run] => {
        if (key.op === "value" && textOf(key) === undefined) refuse("the keys of a map must be strings");
        return [compile(key, place), compile(value, place)];
      });
      return (frame: Frame): Value =>
        Object.fromEntries(
          pairs.map(([key, value]: [Run, Run]): [string, Value] => [asText(key(frame)), value(frame)]),
        );
    }
    case "call":
    case "rcall": {
      const loop = loopOf(node);
      return loop === undefined ? compileCall(node, place, compile) : compileLoop(loop, place, compile);
    }
    default:
      return compileOperator(node, place);
  }
}

/** A guard has a budget of its own, so that what the rest of the rule spent cannot turn its "no" into a failure. */
function withOwnBudget(run: Run): Run {
  const { left: steps } = freshBudget();
  return (frame: Frame): Value => {
    const { left } = frame;
    frame.left = steps;
    try {
      return run(frame);
    } finally {
      frame.left = left;
    }
  };
}

export function compile(node: Node, place: Place): Run {
  const run = compileNode(node, place);
  return place.variables.length === 0 && !loopOf(node) && guardOf(node) !== undefined ? withOwnBudget(run) : run;
}
