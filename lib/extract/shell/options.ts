import { type Argument, hasWildcard, spellings, type Stream, withPattern } from "./argument.ts";
import { type Behaviour, type Call, has, type Program, type Role } from "./program.ts";
import { addGuardedRun } from "./run-entry.ts";
import type { Site } from "./shell-state.ts";

type Arity = "flag" | "attached" | "value";

const arities = new WeakMap<Program, Map<string, Arity>>();

function aritiesOf(program: Program): Map<string, Arity> {
  let table = arities.get(program);
  if (table) return table;
  const lists: [Arity, (string | undefined)[]][] = [
    ["flag", [program.flags, ...Object.keys(program.when ?? {}), "--help --version"]],
    ["value", [program.texts, ...Object.keys(program.values ?? {})]],
    ["attached", [program.attached]],
  ];
  arities.set(program, (table = new Map()));
  for (const [arity, each] of lists) for (const spelling of each.flatMap(spellings)) table.set(spelling, arity);
  return table;
}

/** Sorts arguments into options and operands, as getopt does. Also gives the globs that may spill out of a value. */
export function parseArguments(program: Program, call: Call): Argument[] {
  const { words } = call;
  const { findings } = call.analysis;
  const table = aritiesOf(program);
  const spilled: Argument[] = [];
  let index = 0;
  const take = (spelling: string, attached: Argument | undefined): void => {
    const detached = !attached && table.get(spelling) === "value" ? words[index++] : undefined;
    const value = attached ?? detached;
    if (value?.many && value.unknown) findings.doubt("unresolved_expansion");
    else if (detached?.many) spilled.push(detached);
    if (!call.options.has(spelling)) call.options.set(spelling, []);
    if (value) call.options.get(spelling)?.push(value);
  };
  const long = (word: Argument): void => {
    const equals = word.pattern.indexOf("=");
    const typed = equals < 0 ? word.pattern : word.pattern.slice(0, equals);
    // An abbreviation is read as the option that it may be, but it could also be one that is not listed.
    const abbreviated = (known: string): boolean => !program.unabbreviated && known.startsWith(typed);
    const spelling = table.has(typed) ? typed : [...table.keys()].find(abbreviated);
    if (spelling === undefined ? !program.lenient : spelling !== typed) findings.doubt("unknown_option");
    if (equals < 0 && (word.unknown || hasWildcard(typed))) findings.doubt("unresolved_expansion");
    if (spelling) take(spelling, equals < 0 ? undefined : withPattern(word, word.pattern.slice(equals + 1)));
  };
  const cluster = (word: Argument): void => {
    for (let at = 1; at < word.pattern.length; at += 1) {
      const spelling = `-${word.pattern[at]}`;
      const arity = table.get(spelling) ?? (/\d/.test(spelling) && table.has("-NUMBER") ? "flag" : undefined);
      if (arity === undefined && (!program.lenient || /[*?]/.test(spelling))) findings.doubt("unknown_option");
      const hasValue = at + 1 < word.pattern.length || word.unknown;
      if (arity === "value" || arity === "attached")
        return take(spelling, hasValue ? withPattern(word, word.pattern.slice(at + 1)) : undefined);
      if (arity) take(spelling, undefined);
    }
    if (word.unknown) findings.doubt("unresolved_expansion");
  };
  for (let word = words[index++]; word; word = words[index++]) {
    const optionsEnded = call.dashesAt !== undefined || (program.stopsAtOperand && call.operands.length > 0);
    if (optionsEnded || !word.pattern.startsWith("-") || (word.pattern === "-" && !word.unknown)) {
      // An unknown word could be an option, or be several words.
      const mayBeOption = !optionsEnded && word.pattern === "" && !word.numeric;
      const isOpen = word.unknown && !word.identifier && (mayBeOption || word.many);
      if (isOpen && !program.stopsAtOperand) findings.doubt("unresolved_expansion");
      call.operands.push(word);
    } else if (word.pattern === "--" && !word.unknown) call.dashesAt = call.operands.length;
    else if (table.has(word.pattern) && !word.unknown) take(word.pattern, undefined);
    else if (word.pattern.startsWith("--")) long(word);
    else cluster(word);
  }
  return spilled;
}

function useOperands({ first = [], last, rest, otherwise }: Behaviour, spilled: Argument[], call: Call): void {
  const { operands } = call;
  const lastAt = last && operands.length > first.length ? operands.length - 1 : -1;
  let shifted = spilled.length > 0;
  for (const [index, operand] of operands.entries()) {
    const role: Role | undefined = index === lastAt ? last : (first[index] ?? rest);
    role?.(operand, call);
    // A glob may be several operands, and pushes those after it into later roles.
    const spreads = operand.many === true && index < first.length;
    if (role !== rest && (operand.many || (shifted && index !== lastAt))) rest?.(operand, call);
    if (spreads || shifted) for (const later of first.slice(index + 1)) later(operand, call);
    shifted ||= spreads;
  }
  for (const operand of spilled) rest?.(operand, call);
  if (otherwise !== undefined && operands.length <= first.length) rest?.({ pattern: otherwise }, call);
}

export function newCall(name: string, words: Argument[], site: Site): Call {
  return {
    analysis: site.analysis,
    cwd: site.cwd,
    stdin: site.stdin,
    belowTop: site.belowTop,
    name,
    words,
    options: new Map(),
    operands: [],
    recursive: false,
  };
}

function addForms({ forms = {} }: Program, call: Call): void {
  for (const [entry, applies] of Object.entries(forms))
    if (applies(call)) addGuardedRun(spellings(entry), call.analysis);
}

/** Lists what a program in the tables does with these arguments. */
export function applyProgram(program: Program, name: string, words: Argument[], site: Site): Stream | undefined {
  const call = newCall(name, program.prepare?.(words) ?? words, site);
  if (program.inert) return void addForms(program, call);
  const spilled = parseArguments(program, call);
  let behaviour: Behaviour = program;
  for (const [list, change] of Object.entries(program.when ?? {}))
    if (has(call, list)) behaviour = { ...behaviour, ...change };
  call.recursive = behaviour.recursive ?? false;
  for (const [list, role] of Object.entries(program.values ?? {})) {
    for (const spelling of spellings(list)) for (const value of call.options.get(spelling) ?? []) role(value, call);
  }
  // A wrapper's command would start inside the glob.
  if (program.stopsAtOperand && spilled.length > 0) site.analysis.findings.doubt("unresolved_expansion");
  useOperands(behaviour, spilled, call);
  addForms(program, call);
  return behaviour.then?.(call) ?? undefined;
}
