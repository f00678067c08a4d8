import { builtin } from "./functions.ts";
import { askList, dialectOf, type ListQuestion, type Variables } from "./lists.ts";
import { runLoop, type LoopPlan } from "./loops.ts";
import { childrenOf, descendants, listOf, refuse, textOf, type Loop, type Node } from "./syntax.ts";
import { asText, fail, isList, isMap, spend, type Value, type Frame, type Run } from "./values.ts";
import { patternGlob } from "../glob/syntax.ts";
import { escapeGlob } from "../glob/glob.ts";
import { compileRe2, globProblem } from "../patterns.ts";

export interface Place {
  variables: Variables;
  /** Under an odd number of `!`. */
  negated: boolean;
}

type Compile = (node: Node, place: Place) => Run;

const DEEPEST_LOOPS = 2;
const RESERVED_NAMES: ReadonlySet<string> = new Set(["agent", "role", "depth", "effect", "args", "cited"]);

export function compileLoop({ macro, over, variable, body }: Loop, place: Place, compile: Compile): Run {
  const slot = place.variables.length;
  if (slot >= DEEPEST_LOOPS) refuse(`loops are nested more than ${DEEPEST_LOOPS} deep, which can cost too much`);
  if (RESERVED_NAMES.has(variable)) refuse(`a loop variable cannot be named ${variable}`);
  const variables = [...place.variables, { name: variable, dialect: dialectOf(over, place.variables) }];
  const runs = body.map((node: Node): Run => compile(node, { ...place, variables }));
  const result = macro === "map" ? runs.pop() : undefined;
  const weight = body.flatMap((node: Node): Node[] => descendants(node)).length;
  const plan: LoopPlan = { macro, over: compile(over, place), slot, weight, test: runs[0], result };
  return (frame: Frame): Value => runLoop(plan, frame);
}

function compileListQuestion(
  relation: ListQuestion["relation"],
  list: Node,
  pattern: Node,
  place: Place,
  compile: Compile,
): Run {
  const ofEffect = dialectOf(list, place.variables);
  const dialect = ofEffect ?? "path";
  // An empty list makes neither inside(…) nor !inside(…) hold, so no rule applies to a step by accident.
  const question: ListQuestion = { relation, dialect, ifEmpty: place.negated };
  const [written, direct] = [textOf(pattern), listOf(list, "effect")];
  const problem = written === undefined ? undefined : globProblem(dialect, written);
  if (problem !== undefined) refuse(`in ${relation}(), ${problem}`);
  if (written !== undefined && direct !== undefined && place.variables.length === 0) {
    const glob = patternGlob[dialect](written);
    return (frame: Frame): Value => askList(question, frame.effect[direct] ?? [], glob, frame) ?? fail();
  }
  const [listRun, patternRun] = [compile(list, place), compile(pattern, place)];
  return (frame: Frame): Value => {
    const [items, text] = [listRun(frame), asText(patternRun(frame))];
    spend(frame, text.length);
    const entries = (isList(items) ? items : fail()).map((item: Value): string => {
      spend(frame, 4 + asText(item).length / 4);
      return ofEffect === undefined ? escapeGlob(asText(item)) : asText(item);
    });
    return askList(question, entries, patternGlob[dialect](text), frame) ?? fail();
  };
}

function compileRegularExpression(subject: Run, pattern: Node): Run {
  const expression = compileRe2(
    textOf(pattern) ?? refuse("a regular expression must be written out, so that its cost is known"),
  );
  const stepsPerCharacter = expression.programSize() / 16;
  return (frame: Frame): Value => {
    const text = asText(subject(frame));
    spend(frame, (16 + text.length) * stepsPerCharacter);
    return expression.matcher(text).find();
  };
}

function compileHas(field: Node, place: Place, compile: Compile): Run {
  if (field.op !== "." || (field.args[0].op === "id" && ["effect", "cited"].includes(field.args[0].args))) {
    refuse("has() is for a tool's arguments; to ask whether a list is empty, use size()");
  }
  const [owner, key] = [compile(field.args[0], place), field.args[1]];
  return (frame: Frame): Value => {
    const map = owner(frame);
    return isMap(map) ? Object.hasOwn(map, key) : fail();
  };
}

export function compileCall(node: Extract<Node, { op: "call" | "rcall" }>, place: Place, compile: Compile): Run {
  const [name] = node.args;
  const operands = childrenOf(node);
  const [first, second] = operands;
  if ((name === "matches" || name === "re2") && first && second) {
    return compileRegularExpression(compile(first, place), second);
  }
  if (node.op === "call" && first !== undefined) {
    if (name === "has") return compileHas(first, place, compile);
    if ((name === "touches" || name === "inside") && second)
      return compileListQuestion(name, first, second, place, compile);
  }
  const call = builtin(name, operands.length, node.op);
  const runs = operands.map((operand: Node): Run => compile(operand, place));
  return (frame: Frame): Value =>
    call(
      runs.map((run: Run): Value => run(frame)),
      frame,
    );
}
