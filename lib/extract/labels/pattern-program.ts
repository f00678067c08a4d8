import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { HoldfastError } from "../../core/records/errors.ts";

/** re2js's instruction codes. tests/labels/patterns.test.ts compares our runs with its own, so a change shows. */
export const OP = { branch: 1, branchMatch: 2, assert: 4, fail: 5, match: 6, set: 8, one: 9, any: 10, line: 11 };

export interface Instruction {
  op: number;
  out: number;
  arg: number;
  runes: number[];
  matchRune(rune: number): boolean;
}

export interface Program {
  expression: RE2JS;
  instructions: Instruction[];
  start: number;
  /** The literal that every match starts with; may be empty. */
  prefix: string;
  /** For each ASCII character, whether a match can start with it. */
  opens: boolean[];
}

const programs = new LRUCache<string, Program>({ max: 1000 });

export function compilePattern(label: string, pattern: string): Program {
  const cached = programs.get(pattern);
  if (cached !== undefined) return cached;
  const expression = parse(label, pattern);
  const { prog, prefix } = expression.re2() as { prog: { inst: Instruction[]; start: number }; prefix: string };
  const first = firstInstructions(prog.inst, prog.start);
  const opens = Array.from({ length: 128 }, (_, rune) => first.some((instruction) => accepts(instruction, rune)));
  const program = { expression, instructions: prog.inst, start: prog.start, prefix, opens };
  programs.set(pattern, program);
  return program;
}

export function accepts(instruction: Instruction, rune: number): boolean {
  if (instruction.op === OP.set) return instruction.matchRune(rune);
  if (instruction.op === OP.one) return rune === instruction.runes[0];
  return instruction.op === OP.any || (instruction.op === OP.line && rune !== 10);
}

function parse(label: string, pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch {
    // The library's message quotes the pattern, which may spell out a secret.
    throw new HoldfastError("invalid", `A pattern of the label ${label} is not valid RE2.`);
  }
}

function firstInstructions(instructions: Instruction[], start: number): Instruction[] {
  const reached = new Set([start]);
  for (const place of reached) {
    const { op, out, arg } = instructions[place]!;
    if (op >= OP.set || op === OP.match || op === OP.fail) continue;
    reached.add(out);
    if (op <= OP.branchMatch) reached.add(arg);
  }
  return [...reached].map((place) => instructions[place]!);
}
