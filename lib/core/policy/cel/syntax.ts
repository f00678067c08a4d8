import { Environment, type ASTNode } from "@marcbachmann/cel-js";
import { HoldfastError, messageOf } from "../../records/errors.ts";
import { LIMITS } from "../../records/schemas/parts.ts";
import { VERBS, type Verb } from "../../records/scope.ts";

export type Node = ASTNode;
export type ListName = Verb | "labels";

const LONGEST_SOURCE = LIMITS.expression;
const LOOPS: ReadonlySet<string> = new Set(["all", "exists", "exists_one", "filter", "map"]);

function createEnvironment(): Environment {
  const lists = Object.fromEntries(VERBS.map((verb: Verb): [string, string] => [verb, "list<string>"]));
  // This environment only parses and type-checks, so its functions are signatures. cel-compile.ts evaluates.
  const signatureOnly = (): boolean => false;
  const environment = new Environment({
    homogeneousAggregateLiterals: false,
    limits: { maxAstNodes: 2000, maxDepth: 64 },
  })
    .registerVariable("agent", "string")
    .registerVariable("role", "string")
    .registerVariable("depth", "int")
    .registerVariable("project", "string")
    .registerVariable("args", "map<string, dyn>")
    .registerVariable({
      name: "effect",
      schema: { ...lists, type: "string", labels: "list<string>", uncertain: "bool" },
    })
    .registerVariable({ name: "cited", schema: { ...lists, ok: "bool", agent: "string" } })
    .registerFunction("touches(list<string>, string): bool", signatureOnly)
    .registerFunction("inside(list<string>, string): bool", signatureOnly)
    .registerFunction("matches(string, string): bool", signatureOnly)
    .registerFunction("re2(string, string): bool", signatureOnly)
    .registerOperator("double == int", signatureOnly);
  for (const operator of ["+", "-", "*", "/", "%"]) {
    environment.registerOperator(`double ${operator} int: double`, signatureOnly);
    environment.registerOperator(`int ${operator} double: double`, signatureOnly);
  }
  return environment;
}

let environment: Environment | undefined;

export function refuse(message: string): never {
  throw new HoldfastError("invalid", message);
}

/** cel-js puts a picture of the source under its first line. */
function firstLine(error: unknown): string {
  return messageOf(error).split("\n", 1)[0] ?? "";
}

export function parseCondition(source: string): Node {
  if (source.length > LONGEST_SOURCE) refuse(`it is longer than ${LONGEST_SOURCE} characters`);
  let parsed: ReturnType<Environment["parse"]>;
  try {
    parsed = (environment ??= createEnvironment()).parse(source);
  } catch (error) {
    refuse(`it is not valid CEL (${firstLine(error)})`);
  }
  const { valid, type, error } = parsed.check();
  if (!valid) refuse(`it does not type-check (${firstLine(error)})`);
  if (type !== "bool" && type !== "dyn") refuse(`it must be true or false, but is of type ${type}`);
  return parsed.ast;
}

export function childrenOf(node: Node): Node[] {
  switch (node.op) {
    case "value":
    case "id":
      return [];
    case ".":
    case ".?":
      return [node.args[0]];
    case "!_":
    case "-_":
      return [node.args];
    case "call":
      return node.args[1];
    case "rcall":
      return [node.args[1], ...node.args[2]];
    case "map":
      return node.args.flat();
    default:
      return node.args;
  }
}

export function descendants(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  for (const child of childrenOf(node)) descendants(child, found);
  return found;
}

export function isName(node: Node, name: string): boolean {
  return node.op === "id" && node.args === name;
}

export function textOf(node: Node | undefined): string | undefined {
  return node?.op === "value" && typeof node.args === "string" ? node.args : undefined;
}

/** `write`, for `effect.write` and the owner `effect`. */
export function fieldOf(node: Node, owner: "effect" | "cited"): string | undefined {
  return node.op === "." && isName(node.args[0], owner) ? node.args[1] : undefined;
}

export function listOf(node: Node, owner: "effect" | "cited"): ListName | undefined {
  const field = fieldOf(node, owner);
  return field === "labels" ? field : VERBS.find((verb: Verb): boolean => verb === field);
}

export interface Loop {
  macro: string;
  over: Node;
  variable: string;
  body: Node[];
}

export function loopOf(node: Node): Loop | undefined {
  if (node.op !== "rcall" || !LOOPS.has(node.args[0])) return undefined;
  const [macro, over, [variable, ...body]] = node.args;
  return variable?.op === "id" ? { macro, over, variable: variable.args, body } : undefined;
}

/** For `x == "a"`, `"a" != x` and `x in ["a", "b"]`: the `x`, and the texts that it is held against. */
export function comparedTexts(node: Node): { subject: Node; texts: string[] } | undefined {
  if (node.op !== "==" && node.op !== "!=" && node.op !== "in") return undefined;
  const [left, right] = node.args;
  if (node.op === "in") {
    const texts = right.op === "list" ? right.args.map(textOf) : [undefined];
    return texts.every((text: string | undefined): text is string => text !== undefined)
      ? { subject: left, texts }
      : undefined;
  }
  const [subject, text] = textOf(left) === undefined ? [left, textOf(right)] : [right, textOf(left)];
  return text === undefined ? undefined : { subject, texts: [text] };
}
