import type { Pace, Work } from "./pace.ts";
import { accepts, OP, type Program } from "./pattern-program.ts";
import type { Reading } from "./reading.ts";

export interface LabelPattern {
  label: string;
  program: Program;
  /** A match that one of these matches whole is a stand-in, and is not reported. */
  samples?: Program[];
}

const LONGEST_SAMPLE = 512;

/** Up to this many characters times instructions, re2js's own test ends soon enough to need no pause. */
const QUICK_TEST = 200_000;

export function mayMatch({ prefix, expression, instructions }: Program, text: string): boolean {
  if (prefix !== "") return text.includes(prefix);
  return text.length * instructions.length > QUICK_TEST || expression.test(text);
}

/**
 * Finds what repeated calls of re2js's `find` would, by running its compiled program in one pass. `find` cannot
 * pause, and it starts afresh after each match, which is quadratic for a pattern such as `a*b|a`. Here the search for
 * the next match runs beside the threads that might still replace the last one.
 */
export function* scanPattern(pattern: LabelPattern, { text, report }: Reading, pace: Pace): Work {
  const { label, program, samples = [] } = pattern;
  const run = new Run(program, text);
  while (run.at <= text.length) if (pace.spend(run.advance())) yield;
  for (let index = 0; index < run.spans.length; index += 2) {
    const [start, end] = [run.spans[index]!, run.spans[index + 1]!];
    const tried = end - start <= LONGEST_SAMPLE ? samples : [];
    if (!tried.some(({ expression }) => expression.matches(text.slice(start, end)))) report(label, start, end);
    if (pace.spend(8 + 32 * tried.length * (end - start))) yield;
  }
}

class Run {
  at = 0;
  /** Start and end of each match so far. */
  readonly spans: number[] = [];
  /** Instruction and start of each live thread, best first. */
  private threads: number[] = [];
  private next: number[] = [];
  private readonly stack: number[] = [];
  private readonly visited: Int32Array;
  private round = 0;
  private readonly program: Program;
  private readonly text: string;

  constructor(program: Program, text: string) {
    this.program = program;
    this.text = text;
    this.visited = new Int32Array(program.instructions.length).fill(-1);
  }

  /** Consumes one character, after any that can start no match. Returns the work done. */
  advance(): number {
    const from = this.at;
    if (this.threads.length === 0) this.skip();
    const { threads, spans, at } = this;
    const rune = this.text.codePointAt(at) ?? -1;
    this.round += 2;
    let seedRound = this.round;
    for (let index = 0; index < threads.length; index += 2) {
      const start = threads[index + 1]!;
      if (!this.follow(threads[index]!, start, rune, this.round)) continue;
      while (spans.length > 0 && spans[spans.length - 2]! >= start) spans.length -= 2;
      spans.push(start, at);
      // The match cut off some branches unexplored, and the next search may need them.
      seedRound++;
      break;
    }
    this.follow(this.program.start, at, rune, seedRound);
    this.threads = this.next;
    this.next = [];
    this.at += rune > 0xffff ? 2 : 1;
    return ((at - from) >>> 3) + threads.length + 2;
  }

  private skip(): void {
    const { text, program } = this;
    if (program.prefix !== "") {
      const found = text.indexOf(program.prefix, this.at);
      this.at = found < 0 ? text.length : found;
      return;
    }
    const limit = Math.min(text.length, this.at + 4096);
    while (this.at < limit && program.opens[text.charCodeAt(this.at)] === false) this.at++;
  }

  /** Queues a thread's ways over `rune`, best first, and stops with true where one of them is a match. */
  private follow(first: number, start: number, rune: number, round: number): boolean {
    const { stack, visited } = this;
    for (let place: number | undefined = first; place !== undefined; place = stack.pop()) {
      const instruction = this.program.instructions[place]!;
      const { op, out, arg } = instruction;
      if (visited[place]! >= (op >= OP.set ? this.round : round)) continue;
      visited[place] = round;
      if (op === OP.match) {
        stack.length = 0;
        return true;
      }
      if (op >= OP.set) {
        if (rune >= 0 && accepts(instruction, rune)) this.next.push(out, start);
      } else if (op <= OP.branchMatch) stack.push(arg, out);
      else if (op === OP.assert ? (arg & ~conditions(this.text, this.at)) === 0 : op !== OP.fail) stack.push(out);
    }
    return false;
  }
}

const WORD = /\w/;

/** RE2's flags for what holds between two characters: line start and end, text start and end, `\b` and `\B`. */
function conditions(text: string, at: number): number {
  const before = text[at - 1] ?? "";
  const after = text[at] ?? "";
  const starts = before === "" ? 1 | 4 : before === "\n" ? 1 : 0;
  const ends = after === "" ? 2 | 8 : after === "\n" ? 2 : 0;
  return starts | ends | (WORD.test(before) === WORD.test(after) ? 32 : 16);
}
