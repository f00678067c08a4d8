import type { AndOr, Case, CompoundList, If, Pipeline, PipelineNode, Statement } from "unbash";
import type { Stream } from "./argument.ts";
import { type Frame, simpleCommand } from "./command.ts";
import { expandValue } from "./expand.ts";
import { testExpression } from "./file-tests.ts";
import { loop } from "./loops.ts";
import { redirect } from "./redirections.ts";
import { arithmetic } from "./substitute.ts";
import { type Analysis, distinct, either, ends, type Outcome, type World } from "./world.ts";

type Node = PipelineNode | AndOr | CompoundList;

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
    case "While":
    case "ArithmeticFor":
      return loop(node, world, frame, walk);
    case "TestCommand":
      testExpression(node.expression, world, analysis);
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
