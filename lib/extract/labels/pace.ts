/** Work that pauses now and then, so that its driver can let others run. */
export type Work<Result = void> = Generator<void, Result>;

/** Units of work between pauses. A unit is about one character looked at. */
const SLICE = 32_768;

/** Counts work across all stages of a scan: `if (pace.spend(n)) yield;`. */
export class Pace {
  private spent = 0;

  spend(units: number): boolean {
    this.spent += units;
    if (this.spent < SLICE) return false;
    this.spent = 0;
    return true;
  }
}

export function complete<Result>(work: Work<Result>): Result {
  for (;;) {
    const turn = work.next();
    if (turn.done) return turn.value;
  }
}
