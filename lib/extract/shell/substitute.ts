import {
  type ArithmeticExpression,
  forEachChild,
  type ParameterExpansionPart,
  type SyntaxNode,
  type WordPart,
} from "unbash";
import { type Argument, exactText, literal, SOME_NUMBER, UNKNOWN, WORKSPACE } from "./argument.ts";
import { checkVariable } from "./environment.ts";
import { absolute, type Analysis, type ShellState } from "./shell-state.ts";

const NUMERIC_PARAMETERS = /^(?:[?#$!]|RANDOM|SECONDS|LINENO|PPID|E?UID|EPOCHSECONDS)$/;
/** The shell sets these itself, whatever was assigned. */
const VOLATILE = /^(?:_|DIRSTACK|FUNCNAME|GROUPS|PIPESTATUS|BASHPID|EPOCHREALTIME|COLUMNS|LINES)$/;
const NUMBER = /^\s*(?:[+-]?(?:\d+|0x[\da-f]+)\s*)?$/i;
const ASSIGNS = /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)$/;

function lookUp(name: string, state: ShellState, analysis: Analysis): Argument {
  if (NUMERIC_PARAMETERS.test(name)) return SOME_NUMBER;
  if (VOLATILE.test(name)) return UNKNOWN;
  const value = state.variables.get(name);
  if (analysis.counters.has(name)) return value === undefined || isNumber(value) ? SOME_NUMBER : UNKNOWN;
  if (value !== undefined) return value;
  if (name === "HOME") return { pattern: "~" };
  if (name === "PWD") return absolute(state.cwd);
  if (name === "@" || name === "*") return { ...UNKNOWN, many: true };
  return UNKNOWN;
}

function isNumber(value: Argument): boolean {
  return value.numeric === true || (!value.unknown && NUMBER.test(value.pattern));
}

/** Bash evaluates a variable's text as arithmetic, and `a[$(…)]` in that text runs a command. */
export function requireNumber(value: Argument, analysis: Analysis): void {
  if (!isNumber(value)) analysis.findings.doubt("unresolved_expansion");
}

export function arithmetic(node: ArithmeticExpression | undefined, state: ShellState, analysis: Analysis): void {
  if (node === undefined) return;
  const visit = (child: SyntaxNode): void => arithmetic(child as ArithmeticExpression, state, analysis);
  analysis.findings.deeper((): void => {
    if (node.type === "ArithmeticCommandExpansion") {
      if (node.script) analysis.script(node.script, state);
      return requireNumber(UNKNOWN, analysis);
    }
    if (node.type === "ArithmeticWord") {
      if (node.parts)
        return node.parts.forEach((part: WordPart): void => requireNumber(substitute(part, state, analysis), analysis));
      return NUMBER.test(node.value)
        ? undefined
        : requireNumber(lookUp(node.value.replace(/^\$/, ""), state, analysis), analysis);
    }
    if ("operator" in node && ASSIGNS.test(node.operator)) {
      const target = node.type === "ArithmeticUnary" ? node.operand : node.left;
      const name = target.type === "ArithmeticWord" ? target.value : "";
      checkVariable(name, SOME_NUMBER, analysis);
      if (node.operator !== "=") requireNumber(lookUp(name, state, analysis), analysis);
      analysis.counters.add(name);
    }
    forEachChild(node, visit);
  });
}

function parameter(part: ParameterExpansionPart, state: ShellState, analysis: Analysis): Argument {
  const { operation, index, prefix } = part;
  const value = lookUp(part.parameter, state, analysis);
  if (!operation && !index && !prefix) return value;
  substituteWithin(part, state, analysis);
  const offsets = operation?.type === "Slice" ? [operation.offset, operation.length] : [];
  const computes = [index, ...offsets].some(
    (word): boolean => word !== undefined && !/^(?:[@*]| ?-?\d*)$/.test(word.text),
  );
  const assigns = operation?.type === "Default" && operation.operator.endsWith("=");
  const evaluates = prefix === "!" || operation?.type === "Transform" || operation?.type === "Unknown";
  if (computes || assigns || evaluates) analysis.findings.doubt("unresolved_expansion");
  if (prefix === "#") return SOME_NUMBER;
  if (operation?.type === "Default" && operation.operator.match(/[-?]$/) && !index && !prefix && exactText(value))
    return value;
  return { ...UNKNOWN, many: value.many || index?.text === "@" };
}

/** Finds the commands inside a node whose own value is not needed. */
export function substituteWithin(node: SyntaxNode, state: ShellState, analysis: Analysis): void {
  analysis.findings.deeper((): void =>
    forEachChild(node, (child: SyntaxNode): void => {
      const expands = /^(?:(?:Command|Parameter|Arithmetic)Expansion|ProcessSubstitution)$/.test(child.type);
      if (expands) substitute(child as WordPart, state, analysis);
      else substituteWithin(child, state, analysis);
    }),
  );
}

/** The value of one part of a word, before splitting and globbing. The commands in it are analysed on the way. */
export function substitute(part: WordPart, state: ShellState, analysis: Analysis): Argument {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return literal(part.value);
    case "AnsiCQuoted":
      // Bash cuts the text at a NUL, and joins escaped bytes into characters by the locale.
      return part.value.includes(WORKSPACE) || (/[^\0-\x7f]/.test(part.value) && /\\[0-7x]/.test(part.text))
        ? UNKNOWN
        : literal(part.value);
    case "SimpleExpansion":
      return lookUp(part.text.slice(1), state, analysis);
    case "ParameterExpansion":
      return parameter(part, state, analysis);
    case "ArithmeticExpansion":
      arithmetic(part.expression, state, analysis);
      return SOME_NUMBER;
    case "CommandExpansion":
    case "ProcessSubstitution": {
      if (!part.script) analysis.findings.doubt("parse_error");
      // `${ …; }` runs in this shell, so it may change the directory or a variable.
      if (part.text.startsWith("${")) analysis.findings.doubt("eval");
      const output = part.script && analysis.script(part.script, state);
      if (part.type === "ProcessSubstitution") return literal("/dev/fd/63");
      if (output && "isIdentifier" in output) return { ...UNKNOWN, identifier: true };
      if (!output || !("text" in output)) return UNKNOWN;
      let end = output.text.length;
      while (output.text[end - 1] === "\n") end -= 1;
      return literal(output.text.slice(0, end));
    }
    default:
      substituteWithin(part, state, analysis);
      return UNKNOWN;
  }
}
