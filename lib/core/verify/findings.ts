import { defined } from "../records/json.ts";
import type { Counts, Failure, FailureCode } from "./result.ts";

const MOST_LISTED = 10_000;

/** What one verification has found so far. */
export class Findings {
  readonly failures: Failure[] = [];
  readonly counts: Counts = {
    trajectories: 0,
    decisions: 0,
    eventSignatures: 0,
    stepSignatures: 0,
    signedContents: 0,
    unsignedSteps: 0,
    votes: 0,
    contents: 0,
    skipped: 0,
  };
  unlisted = 0;
  /** The line being read. */
  line = 0;
  /**
   * The last line at which a record was missing, misplaced or unreadable. Nobody knows which chain lost it, so a link
   * that breaks across that line is its consequence and is not reported again.
   */
  damagedAt = 0;

  fail(code: FailureCode, message: string, index?: number, line?: number): void {
    if (this.failures.length === MOST_LISTED) this.unlisted++;
    else this.failures.push(defined({ code, index, line, message }));
  }

  damage(code: FailureCode, message: string, index?: number, line?: number): void {
    this.damagedAt = this.line;
    this.fail(code, message, index, line);
  }

  has(code: FailureCode): boolean {
    return this.failures.some((failure) => failure.code === code);
  }

  get total(): number {
    return this.failures.length + this.unlisted;
  }
}
