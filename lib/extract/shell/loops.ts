import type { ArithmeticFor, CompoundList, For, Select, While, Word } from "unbash";
import { type Argument, UNKNOWN } from "./argument.ts";
import type { Frame } from "./command.ts";
import { checkVariable } from "./environment.ts";
import { expandWord } from "./expand.ts";
import { arithmetic } from "./substitute.ts";
import { assign, distinct, ends, type Outcome, type World } from "./world.ts";

type Walk = (body: CompoundList, worlds: World[], frame: Frame) => Outcome;
/** One pass through a loop's body: the states that it may end in, from those that it may start in. */
type Round = (worlds: World[], frame: Frame) => World[];

const MAX_ROUNDS = 6;

/** The states after one round, and those in which `break` or `continue` cut it short. */
function once(round: Round, worlds: World[], frame: Frame): { finished: World[]; jumps: World[] } {
  const jumps: World[] = [];
  const finished = round(worlds, { analysis: frame.analysis, jumps });
  // `break 2` leaves the enclosing loop too.
  frame.jumps?.push(...distinct(jumps, frame.analysis));
  return { finished, jumps };
}

/** Goes round until a round finds no new state. */
function repeatedly(round: Round, starts: World[], frame: Frame): World[] {
  const { analysis } = frame;
  let worlds = distinct(starts, analysis);
  for (let count = 0; count < MAX_ROUNDS; count += 1) {
    const counters = analysis.counters.size;
    const { finished, jumps } = once(round, worlds, frame);
    const next = distinct([...worlds, ...finished, ...jumps], analysis);
    if (next.length === worlds.length && counters === analysis.counters.size) return next;
    worlds = next;
  }
  analysis.findings.doubt("too_large");
  return worlds;
}

function forEachValue({ type, name, wordlist, body }: For | Select, world: World, frame: Frame, walk: Walk): World[] {
  const { analysis } = frame;
  const listed = wordlist?.flatMap((word: Word): Argument[] => expandWord(word, world, analysis));
  checkVariable(name.value, UNKNOWN, analysis);
  const setTo = (value: Argument, worlds: World[]): World[] =>
    worlds.map((each: World): World => assign(each, name.value, value, analysis));
  // The variable is forgotten between rounds, so that a long list does not make as many states.
  let worlds = setTo(UNKNOWN, [world]);
  let left: World[] = [];
  for (const value of (type === "For" && listed) || [{ ...UNKNOWN, many: true }]) {
    const round: Round = (starts: World[], inner: Frame): World[] => {
      const jumps: World[] = [];
      const finished = ends(walk(body, setTo({ ...value, many: undefined }, starts), { analysis, jumps }));
      inner.jumps?.push(...setTo(UNKNOWN, jumps));
      return setTo(UNKNOWN, finished);
    };
    if (value.many) worlds = repeatedly(round, worlds, frame);
    else {
      const { finished, jumps } = once(round, worlds, frame);
      left = distinct([...left, ...jumps], analysis);
      worlds = distinct([...finished, ...jumps], analysis);
    }
  }
  return [...worlds, ...left];
}

export function loop(node: For | Select | While | ArithmeticFor, world: World, frame: Frame, walk: Walk): Outcome {
  const round: Round = (worlds: World[], inner: Frame): World[] => {
    if (node.type === "While") {
      const tested = walk(node.clause, worlds, inner);
      return [...ends(tested), ...ends(walk(node.body, node.kind === "while" ? tested.ok : tested.failed, inner))];
    }
    const parts = node.type === "ArithmeticFor" ? [node.initialize, node.test, node.update] : [];
    for (const each of worlds) for (const part of parts) arithmetic(part, each, frame.analysis);
    return ends(walk(node.body, worlds, inner));
  };
  const worlds =
    node.type === "For" || node.type === "Select"
      ? forEachValue(node, world, frame, walk)
      : repeatedly(round, [world], frame);
  return { ok: worlds, failed: worlds };
}
