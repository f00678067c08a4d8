import type { ArithmeticFor, CompoundList, For, Select, While, Word } from "unbash";
import { type Argument, UNKNOWN } from "./argument.ts";
import type { Frame } from "./command.ts";
import { checkVariable } from "./environment.ts";
import { expandWord } from "./expand.ts";
import { arithmetic } from "./substitute.ts";
import { assign, distinct, ends, type Outcome, type ShellState } from "./shell-state.ts";

type Walk = (body: CompoundList, states: ShellState[], frame: Frame) => Outcome;
/** One pass through a loop's body: the states that it may end in, from those that it may start in. */
type Round = (states: ShellState[], frame: Frame) => ShellState[];

const MAX_ROUNDS = 6;

/** The states after one round, and those in which `break` or `continue` cut it short. */
function once(round: Round, states: ShellState[], frame: Frame): { finished: ShellState[]; jumps: ShellState[] } {
  const jumps: ShellState[] = [];
  const finished = round(states, { analysis: frame.analysis, jumps });
  // `break 2` leaves the enclosing loop too.
  frame.jumps?.push(...distinct(jumps, frame.analysis));
  return { finished, jumps };
}

/** Goes round until a round finds no new state. */
function repeatedly(round: Round, starts: ShellState[], frame: Frame): ShellState[] {
  const { analysis } = frame;
  let states = distinct(starts, analysis);
  for (let count = 0; count < MAX_ROUNDS; count += 1) {
    const counters = analysis.counters.size;
    const { finished, jumps } = once(round, states, frame);
    const next = distinct([...states, ...finished, ...jumps], analysis);
    if (next.length === states.length && counters === analysis.counters.size) return next;
    states = next;
  }
  analysis.findings.doubt("too_large");
  return states;
}

function forEachValue(
  { type, name, wordlist, body }: For | Select,
  state: ShellState,
  frame: Frame,
  walk: Walk,
): ShellState[] {
  const { analysis } = frame;
  const listed = wordlist?.flatMap((word: Word): Argument[] => expandWord(word, state, analysis));
  checkVariable(name.value, UNKNOWN, analysis);
  const setTo = (value: Argument, states: ShellState[]): ShellState[] =>
    states.map((each: ShellState): ShellState => assign(each, name.value, value, analysis));
  // The variable is forgotten between rounds, so that a long list does not make as many states.
  let states = setTo(UNKNOWN, [state]);
  let left: ShellState[] = [];
  for (const value of (type === "For" && listed) || [{ ...UNKNOWN, many: true }]) {
    const round: Round = (starts: ShellState[], inner: Frame): ShellState[] => {
      const jumps: ShellState[] = [];
      const finished = ends(walk(body, setTo({ ...value, many: undefined }, starts), { analysis, jumps }));
      inner.jumps?.push(...setTo(UNKNOWN, jumps));
      return setTo(UNKNOWN, finished);
    };
    if (value.many) states = repeatedly(round, states, frame);
    else {
      const { finished, jumps } = once(round, states, frame);
      left = distinct([...left, ...jumps], analysis);
      states = distinct([...finished, ...jumps], analysis);
    }
  }
  return [...states, ...left];
}

export function loop(node: For | Select | While | ArithmeticFor, state: ShellState, frame: Frame, walk: Walk): Outcome {
  const round: Round = (states: ShellState[], inner: Frame): ShellState[] => {
    if (node.type === "While") {
      const tested = walk(node.clause, states, inner);
      return [...ends(tested), ...ends(walk(node.body, node.kind === "while" ? tested.ok : tested.failed, inner))];
    }
    const parts = node.type === "ArithmeticFor" ? [node.initialize, node.test, node.update] : [];
    for (const each of states) for (const part of parts) arithmetic(part, each, frame.analysis);
    return ends(walk(node.body, states, inner));
  };
  const states =
    node.type === "For" || node.type === "Select"
      ? forEachValue(node, state, frame, walk)
      : repeatedly(round, [state], frame);
  return { ok: states, failed: states };
}
