import type {
  AndOr,
  Case,
  CompoundList,
  For,
  If,
  Pipeline,
  PipelineNode,
  Select,
  Statement,
  TestExpression,
  Word,
} from "unbash";
import { type Argument, exactText, type Stream, UNKNOWN } from "./argument.ts";
import { type Frame, simpleCommand } from "./command.ts";
import { checkVariable } from "./environment.ts";
import { expandValue, expandWord } from "./expand.ts";
import { redirect } from "./redirections.ts";
import { arithmetic, requireNumber } from "./substitute.ts";
import { type Analysis, assign, distinct, either, type Outcome, type World } from "./world.ts";

type Node = PipelineNode | AndOr | CompoundList;

const LOOP_ROUNDS = 6;

function ends({ ok, failed }: Outcome): World[] {
  return [...ok, ...failed];
}

function merged(outcomes: Outcome[], analysis: Analysis): Outcome {
  return {
    ok: distinct(
      outcomes.flatMap((outcome: Outcome): World[] => outcome.ok),
      analysis,
    ),
    failed: distinct(
      outcomes.flatMap((outcome: Outcome): World[] => outcome.failed),
      analysis,
    ),
    output: outcomes.length === 1 ? outcomes[0]?.output : undefined,
  };
}

function walk(node: Node, worlds: World[], frame: Frame): Outcome {
  const { analysis } = frame;
  const starts = distinct(worlds, analysis);
  return analysis.findings.deeper((): Outcome => {
    if (node.type === "CompoundList") return statements(node.commands, starts, frame);
    return merged(
      starts.map((world: World): Outcome => walkIn(node, world, frame)),
      analysis,
    );
  });
}

export function statements(list: readonly Statement[], worlds: World[], { analysis, jumps }: Frame): Outcome {
  let outcome: Outcome = { ok: worlds, failed: [] };
  let current = worlds;
  for (const { command, background } of list) {
    outcome = walk(command, current, { analysis, jumps });
    if (background) outcome = { ok: current, failed: current };
    // What follows an `exit` is listed all the same.
    if (ends(outcome).length > 0) current = ends(outcome);
  }
  return list.length === 1 ? outcome : { ...outcome, output: undefined };
}

function andOr({ commands, operators }: AndOr, world: World, frame: Frame): Outcome {
  let outcome: Outcome = { ok: [world], failed: [] };
  for (const [index, command] of commands.entries()) {
    const onFailure = operators[index - 1] === "||";
    const next = walk(command, onFailure ? outcome.failed : outcome.ok, frame);
    outcome = merged(
      [next, onFailure ? { ok: outcome.ok, failed: [] } : { ok: [], failed: outcome.failed }],
      frame.analysis,
    );
  }
  return outcome;
}

function pipeline({ commands, operators, prefixes }: Pipeline, world: World, frame: Frame): Outcome {
  let last = either(world);
  for (const [index, command] of commands.entries()) {
    const stdin: Stream | undefined = operators[index - 1] === "|" ? last.output : undefined;
    last = walk(command, [world], { ...frame, stdin });
  }
  if (commands.length === 1 && !prefixes.some((prefix): boolean => prefix.type === "Negation")) return last;
  // Bash runs the last command in a subshell, and zsh in this one.
  const worlds = [world, ...ends(last)];
  return { ok: worlds, failed: worlds, output: last.output };
}

function conditional(node: If, world: World, frame: Frame): Outcome {
  const outcomes: Outcome[] = [];
  let remaining = [world];
  for (const branch of [node, ...node.elif]) {
    const { ok, failed } = walk(branch.clause, remaining, frame);
    outcomes.push(walk(branch.then, ok, frame));
    remaining = failed;
  }
  outcomes.push(node.else ? walk(node.else, remaining, frame) : { ok: remaining, failed: [] });
  return merged(outcomes, frame.analysis);
}

/** Goes round a loop until a round finds no new state. */
function loop(world: World, frame: Frame, round: (worlds: World[], frame: Frame) => World[]): Outcome {
  const { analysis } = frame;
  let worlds = [world];
  for (let count = 0; count < LOOP_ROUNDS; count += 1) {
    const [jumps, counters]: [World[], number] = [[], analysis.counters.size];
    const after = round(worlds, { analysis, jumps });
    const next = distinct([...worlds, ...after, ...jumps], analysis);
    // `break 2` leaves the enclosing loop too.
    frame.jumps?.push(...distinct(jumps, analysis));
    if (next.length === worlds.length && counters === analysis.counters.size) return { ok: next, failed: next };
    worlds = next;
  }
  analysis.findings.doubt("too_large");
  return { ok: worlds, failed: worlds };
}

function forLoop({ type, name, wordlist, body }: For | Select, world: World, frame: Frame): Outcome {
  const { analysis } = frame;
  const listed = wordlist?.flatMap((word: Word): Argument[] => expandWord(word, world, analysis));
  const values = (type === "For" && listed) || [UNKNOWN];
  checkVariable(name.value, UNKNOWN, analysis);
  const forgetting = (each: World): World => assign(each, name.value, UNKNOWN, analysis);
  // The variable is forgotten between rounds, so that a long list does not make as many states.
  return loop(forgetting(world), frame, (worlds: World[], inner: Frame): World[] =>
    values.flatMap((value: Argument): World[] => {
      const jumps: World[] = [];
      const one = value.unknown ? UNKNOWN : { ...value, many: undefined };
      const starts = worlds.map((each: World): World => assign(each, name.value, one, analysis));
      const after = ends(walk(body, starts, { analysis, jumps }));
      inner.jumps?.push(...jumps.map(forgetting));
      return after.map(forgetting);
    }),
  );
}

function choice({ word, items }: Case, world: World, frame: Frame): Outcome {
  expandValue(word, world, frame.analysis);
  let [starts, worlds] = [[world], [world]];
  for (const { pattern, body, terminator } of items) {
    for (const each of pattern) for (const start of starts) expandValue(each, start, frame.analysis);
    const after = ends(walk(body, starts, frame));
    worlds = distinct([...worlds, ...after], frame.analysis);
    if (terminator === ";&" || terminator === ";;&") starts = worlds;
  }
  return { ok: worlds, failed: worlds };
}

function test(node: TestExpression, world: World, analysis: Analysis): void {
  const visit = (child: TestExpression): void => analysis.findings.deeper((): void => test(child, world, analysis));
  if (node.type === "TestLogical") return node.operands.forEach(visit);
  if (node.type === "TestNot") return visit(node.operand);
  if (node.type === "TestGroup") return visit(node.expression);
  for (const word of node.type === "TestUnary" ? [node.operand] : [node.left, node.right]) {
    const value = expandValue(word, world, analysis);
    if (/^-(?:eq|ne|lt|le|gt|ge)$/.test(node.operator)) requireNumber(value, analysis);
    if (node.operator === "-v" && !/^\w+$/.test(exactText(value) ?? ""))
      analysis.findings.doubt("unresolved_expansion");
  }
}

function walkIn(node: Exclude<Node, CompoundList>, world: World, frame: Frame): Outcome {
  const { analysis } = frame;
  analysis.findings.spend(0);
  switch (node.type) {
    case "Command":
      return simpleCommand(node, world, frame);
    case "AndOr":
      return andOr(node, world, frame);
    case "Pipeline":
      return pipeline(node, world, frame);
    case "BraceGroup":
      return walk(node.body, [world], frame);
    case "Redirected":
      redirect(node.redirects, world, { analysis, cwd: world.cwd });
      return merged([walk(node.command, [world], frame), { ok: [], failed: [world] }], analysis);
    case "If":
      return conditional(node, world, frame);
    case "Case":
      return choice(node, world, frame);
    case "For":
    case "Select":
      return forLoop(node, world, frame);
    case "While":
      return loop(world, frame, (worlds: World[], inner: Frame): World[] => {
        const tested = walk(node.clause, worlds, inner);
        return [...ends(tested), ...ends(walk(node.body, node.kind === "while" ? tested.ok : tested.failed, inner))];
      });
    case "ArithmeticFor":
      return loop(world, frame, (worlds: World[], inner: Frame): World[] => {
        for (const each of worlds)
          for (const part of [node.initialize, node.test, node.update]) arithmetic(part, each, analysis);
        return ends(walk(node.body, worlds, inner));
      });
    case "TestCommand":
      test(node.expression, world, analysis);
      return either(world);
    case "ArithmeticCommand":
      arithmetic(node.expression, world, analysis);
      return either(world);
    case "Function":
    case "Coproc":
    case "Subshell":
      if (node.type !== "Subshell") analysis.findings.doubt("redefinition");
      walk(node.body, [world], { analysis });
      return either(world);
  }
}
