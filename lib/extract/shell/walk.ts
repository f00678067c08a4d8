import type { AndOr, Case, Command, CompoundList, If, Pipeline, PipelineNode, Statement } from "unbash";
import type { Stream } from "./argument.ts";
import { type Frame, simpleCommand } from "./command.ts";
import { emptied, isBlank } from "./emptying.ts";
import { expandValue } from "./expand.ts";
import { testExpression } from "./file-tests.ts";
import { loop } from "./loops.ts";
import { isOutside } from "./paths.ts";
import { redirect } from "./redirections.ts";
import { arithmetic } from "./substitute.ts";
import { type Analysis, distinct, either, ends, type Outcome, type ShellState } from "./shell-state.ts";

type Node = PipelineNode | AndOr | CompoundList;

function merged(outcomes: Outcome[], analysis: Analysis): Outcome {
  return {
    ok: distinct(
      outcomes.flatMap((outcome: Outcome): ShellState[] => outcome.ok),
      analysis,
    ),
    failed: distinct(
      outcomes.flatMap((outcome: Outcome): ShellState[] => outcome.failed),
      analysis,
    ),
    output: outcomes.length === 1 ? outcomes[0]?.output : undefined,
  };
}

function walk(node: Node, states: ShellState[], frame: Frame): Outcome {
  const { analysis } = frame;
  const starts = distinct(states, analysis);
  return analysis.findings.deeper((): Outcome => {
    if (node.type === "CompoundList") return statements(node.commands, starts, frame);
    return merged(
      starts.map((state: ShellState): Outcome => walkIn(node, state, frame)),
      analysis,
    );
  });
}

export function statements(list: readonly Statement[], states: ShellState[], { analysis, jumps }: Frame): Outcome {
  let outcome: Outcome = { ok: states, failed: [] };
  let current = states;
  for (const { command, background } of list) {
    outcome = walk(command, current, { analysis, jumps });
    if (background) outcome = { ok: current, failed: current };
    // What follows an `exit` is listed all the same.
    if (ends(outcome).length > 0) current = ends(outcome);
  }
  return list.length === 1 ? outcome : { ...outcome, output: undefined };
}

function andOr({ commands, operators }: AndOr, state: ShellState, frame: Frame): Outcome {
  let outcome: Outcome = { ok: [state], failed: [] };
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

function pipeline({ commands, operators, prefixes }: Pipeline, state: ShellState, frame: Frame): Outcome {
  let last = either(state);
  for (const [index, command] of commands.entries()) {
    const stdin: Stream | undefined = operators[index - 1] === "|" ? last.output : undefined;
    last = walk(command, [state], { ...frame, stdin });
  }
  if (commands.length === 1 && !prefixes.some((prefix): boolean => prefix.type === "Negation")) return last;
  // Bash runs the last command in a subshell, and zsh in this one.
  const states = [state, ...ends(last)];
  return { ok: states, failed: states, output: last.output };
}

function conditional(node: If, state: ShellState, frame: Frame): Outcome {
  const outcomes: Outcome[] = [];
  let remaining = [state];
  for (const branch of [node, ...node.elif]) {
    const { ok, failed } = walk(branch.clause, remaining, frame);
    outcomes.push(walk(branch.then, ok, frame));
    remaining = failed;
  }
  outcomes.push(node.else ? walk(node.else, remaining, frame) : { ok: remaining, failed: [] });
  return merged(outcomes, frame.analysis);
}

function choice({ word, items }: Case, state: ShellState, frame: Frame): Outcome {
  expandValue(word, state, frame.analysis);
  let [starts, states] = [[state], [state]];
  for (const { pattern, body, terminator } of items) {
    for (const each of pattern) for (const start of starts) expandValue(each, start, frame.analysis);
    const after = ends(walk(body, starts, frame));
    states = distinct([...states, ...after], frame.analysis);
    if (terminator === ";&" || terminator === ";;&") starts = states;
  }
  return { ok: states, failed: states };
}

/** Any folder on the way down to the current one may be a repository's top, so a command that asks is read for each. */
function command(node: Command, state: ShellState, frame: Frame): Outcome {
  const { analysis } = frame;
  const readIn = (start: ShellState): Outcome =>
    analysis.trace.command(node, (): Outcome => simpleCommand(node, start, frame));
  const asks = [...node.prefix, node.name, ...node.args].some(
    (word) => word && "text" in word && word.text.includes("--show-toplevel"),
  );
  const here = asks && state.belowTop === undefined && state.cwd !== undefined && analysis.inProject(state.cwd);
  if (!here || isOutside(here)) return readIn(state);
  const forget = (states: ShellState[]): ShellState[] => states.map((one) => ({ ...one, belowTop: undefined }));
  const outcomes = Array.from({ length: here === "." ? 1 : here.split("/").length + 1 }, (_, belowTop): Outcome => {
    const { ok, failed, output } = readIn({ ...state, belowTop });
    return { ok: forget(ok), failed: forget(failed), output };
  });
  return merged(outcomes, analysis);
}

function walkIn(node: Exclude<Node, CompoundList>, state: ShellState, frame: Frame): Outcome {
  const { analysis } = frame;
  analysis.findings.spend(0);
  switch (node.type) {
    case "Command":
      return command(node, state, frame);
    case "AndOr":
      return andOr(node, state, frame);
    case "Pipeline":
      return pipeline(node, state, frame);
    case "BraceGroup":
      return walk(node.body, [state], frame);
    case "Redirected": {
      const site = { analysis, cwd: state.cwd };
      const { truncated } = redirect(node.redirects, state, site);
      const outcome = walk(node.command, [state], frame);
      if (isBlank(outcome.output)) for (const file of truncated) emptied(file, site);
      return merged([outcome, { ok: [], failed: [state] }], analysis);
    }
    case "If":
      return conditional(node, state, frame);
    case "Case":
      return choice(node, state, frame);
    case "For":
    case "Select":
    case "While":
    case "ArithmeticFor":
      return loop(node, state, frame, walk);
    case "TestCommand":
      testExpression(node.expression, state, analysis);
      return either(state);
    case "ArithmeticCommand":
      arithmetic(node.expression, state, analysis);
      return either(state);
    case "Function":
    case "Coproc":
    case "Subshell": {
      if (node.type !== "Subshell") analysis.findings.doubt("redefinition");
      const { output } = walk(node.body, [state], { analysis });
      return either(state, node.type === "Subshell" ? output : undefined);
    }
  }
}
