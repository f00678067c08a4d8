import { asBoolean, fail, isList, isMap, keysOf, spend, type Value, type Frame, type Run } from "./values.ts";

/** Catching costs far more than a step. */
const CATCH_COST = 50;

/** True, false, or `undefined` where the evaluation failed. */
export function attempt(run: Run, frame: Frame): boolean | undefined {
  try {
    return asBoolean(run(frame));
  } catch {
    frame.left -= CATCH_COST;
    return undefined;
  }
}

/** `||` or `&&`. As in CEL, a side that decides the answer hides a failure of the other, whichever comes first. */
export function either(decisive: boolean, left: Run, right: Run): Run {
  return (frame: Frame): Value => {
    const first = attempt(left, frame);
    if (first === decisive || asBoolean(right(frame)) === decisive) return decisive;
    return first ?? fail();
  };
}

export interface LoopPlan {
  macro: string;
  over: Run;
  /** Where the loop's variable lives in the frame. */
  slot: number;
  /** The steps that one round costs. */
  weight: number;
  test: Run | undefined;
  result: Run | undefined;
}

export function runLoop({ macro, over, slot, weight, test, result }: LoopPlan, frame: Frame): Value {
  const range = over(frame);
  const items = isList(range) ? range : isMap(range) ? keysOf(range, frame) : fail();
  const decisive = macro === "exists" ? true : macro === "all" ? false : undefined;
  const kept: Value[] = [];
  let failed = false;
  for (const item of items) {
    spend(frame, weight);
    frame.variables[slot] = item;
    if (decisive !== undefined && test !== undefined) {
      const answer = attempt(test, frame);
      if (answer === decisive) return decisive;
      failed ||= answer === undefined;
    } else if (test === undefined || asBoolean(test(frame))) kept.push(result === undefined ? item : result(frame));
  }
  if (decisive !== undefined) return failed ? fail() : !decisive;
  return macro === "exists_one" ? kept.length === 1 : kept;
}
