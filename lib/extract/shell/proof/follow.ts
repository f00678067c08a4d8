import type { AndOr, Command, CompoundList, If, ParsedScript, Pipeline, PipelineNode, Statement } from "unbash";
import { ALL_OPTIONS, anyStatus, either, type Facts, meet, OPTIONS, type Status, UNREACHED, without } from "./facts.ts";
import { NothingProven } from "./builtins.ts";

type Node = PipelineNode | AndOr | CompoundList;

/** The shell, or subshell, that runs a part of a command. */
export interface Shell {
  /** The ways in which it has ended early. A subshell has its own. */
  exits: Status;
  /** Whether `set -e` acts here. Shells differ in some places. */
  errexit: "acts" | "is ignored" | "may act";
  isInLoop: boolean;
  /** Follows a simple command. `before` tells the ways to it apart by `$?`. */
  command: (node: Command, before: Status, shell: Shell) => Status;
}

/** The shell may end here, or go on. */
export function mayExit({ exits }: Shell, status: Partial<Status>): void {
  Object.assign(exits, meet(exits, { ...either(UNREACHED), ...status }));
}

export function unsure(shell: Shell): Shell {
  return shell.errexit === "acts" ? { ...shell, errexit: "may act" } : shell;
}

/** Under `set -e`, a failure ends the shell. */
export function checked(status: Status, shell: Shell): Status {
  if (shell.errexit === "is ignored" || status.failed & OPTIONS.errexit.off) return status;
  mayExit(shell, { failed: status.failed });
  return shell.errexit === "acts" && status.failed & OPTIONS.errexit.on ? { ...status, failed: UNREACHED } : status;
}

/** The status of a shell that runs `body` and ends. The options that it sets end with it. */
export function inSubshell(before: Facts, outer: Shell, body: (shell: Shell) => Status): Status {
  const shell = { ...outer, exits: either(UNREACHED) };
  const { ok, failed } = meet(body(shell), shell.exits);
  return { ok: without(ok, ALL_OPTIONS) | before, failed: without(failed, ALL_OPTIONS) | before };
}

export function script({ commands }: ParsedScript, start: Facts, outer: Shell): Status {
  return inSubshell(without(start, ALL_OPTIONS), outer, (shell) => statements(commands, either(start), shell));
}

function statements(list: readonly Statement[], before: Status, shell: Shell): Status {
  let status = list.length > 0 ? before : either(anyStatus(before));
  for (const { command, background } of list) {
    status = background ? either(anyStatus(status)) : follow(command, status, shell);
  }
  return status;
}

function andOr({ commands, operators }: AndOr, before: Status, shell: Shell): Status {
  let status = before;
  for (const [index, command] of commands.entries()) {
    const runner: Shell = index < commands.length - 1 ? { ...shell, errexit: "is ignored" } : shell;
    const [passing, failing] = [
      { ...status, failed: UNREACHED },
      { ...status, ok: UNREACHED },
    ];
    if (index === 0) status = follow(command, status, runner);
    else if (operators[index - 1] === "&&") status = meet(follow(command, passing, runner), failing);
    else status = meet(follow(command, failing, runner), passing);
  }
  return status;
}

function piped(commands: Pipeline["commands"], before: Facts, shell: Shell): Status {
  let kept = ALL_OPTIONS;
  const parts = commands.map((command, index): Status => {
    const isLast = index === commands.length - 1;
    const part = inSubshell(before, unsure(shell), (inner) => {
      const status = follow(command, either(before), inner);
      // zsh runs the last command in this shell.
      if (isLast) mayExit(shell, inner.exits);
      if (isLast) kept = anyStatus(status);
      return status;
    });
    // A closed pipe can kill a subshell at any point, and even `true` may fail to start.
    return isLast || (command.type === "Command" && part.failed !== UNREACHED) ? part : { ...part, failed: before };
  });
  const started = parts.reduce((facts, part) => facts | anyStatus(part), before);
  const plain = { ok: started | parts.at(-1)!.ok, failed: started | parts.at(-1)!.failed };
  const strict = {
    ok: parts.reduce((facts, { ok }) => facts | ok, started),
    failed: parts.reduce((facts, { failed }) => facts & (started | failed), UNREACHED),
  };
  const { on, off } = OPTIONS.pipefail;
  const { ok, failed } = before & on ? strict : before & off ? plain : meet(strict, plain);
  return { ok: without(ok, ALL_OPTIONS & ~kept), failed: without(failed, ALL_OPTIONS & ~kept) };
}

function pipeline({ commands, prefixes }: Pipeline, before: Status, shell: Shell): Status {
  const negations = prefixes.filter(({ type }) => type === "Negation").length;
  const runner: Shell = negations > 0 ? { ...shell, errexit: "may act" } : shell;
  if (commands.length === 0) return either(anyStatus(before));
  const status =
    commands.length === 1
      ? follow(commands[0]!, before, runner)
      : checked(piped(commands, anyStatus(before), runner), runner);
  return negations % 2 === 1 ? { ok: status.failed, failed: status.ok } : status;
}

function conditional(node: If, before: Status, shell: Shell): Status {
  let [status, remaining] = [either(UNREACHED), before];
  for (const branch of [node, ...node.elif]) {
    const tested = follow(branch.clause, remaining, { ...shell, errexit: "is ignored" });
    status = meet(status, follow(branch.then, { ...tested, failed: UNREACHED }, shell));
    remaining = { ...tested, ok: UNREACHED };
  }
  return meet(status, node.else ? follow(node.else, remaining, shell) : { ok: remaining.failed, failed: UNREACHED });
}

/** Lists that run any number of times prove nothing, but may end the shell. */
function perhaps(lists: readonly CompoundList[], before: Facts, shell: Shell): Status {
  mayExit(shell, { failed: before });
  for (const list of lists) follow(list, either(before), { ...unsure(shell), isInLoop: true });
  return either(before);
}

function follow(node: Node, before: Status, shell: Shell): Status {
  const facts = anyStatus(before);
  if (facts === UNREACHED) return before;
  switch (node.type) {
    case "Command":
      return shell.command(node, before, shell);
    case "CompoundList":
      return statements(node.commands, before, shell);
    case "AndOr":
      return andOr(node, before, shell);
    case "Pipeline":
      return pipeline(node, before, shell);
    case "If":
      return conditional(node, before, shell);
    case "BraceGroup":
      return follow(node.body, before, shell);
    case "Subshell": {
      const status = inSubshell(facts, shell, (inner) => follow(node.body, before, inner));
      // The bash of macOS goes on after a subshell fails.
      return checked(status, unsure(shell));
    }
    case "Redirected":
      mayExit(shell, { failed: facts });
      return meet(follow(node.command, either(facts), shell), { ok: UNREACHED, failed: facts });
    case "Case":
      return perhaps(
        node.items.map(({ body }) => body),
        facts,
        shell,
      );
    case "While":
      return perhaps([node.clause, node.body], facts, shell);
    case "For":
    case "Select":
    case "ArithmeticFor":
      return perhaps([node.body], facts, shell);
    case "TestCommand":
    case "ArithmeticCommand":
      return perhaps([], facts, shell);
    case "Function":
    case "Coproc":
      throw new NothingProven();
  }
}
