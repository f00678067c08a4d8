// Words about retention, which the pages and the commands share.
import { listed, spelled, when } from "../../authoring/meaning/change.ts";
import type { Duration } from "../../core/records/names.ts";
import type { Retention } from "../../core/records/policy.ts";
import type { HoldTarget } from "../../core/records/record.ts";

export function termSentences({ min, max }: Retention): string[] {
  return [
    max ? `The gate erases a trajectory ${spelled(max)} after its last step.` : "The gate erases nothing by itself.",
    min ? `No motion can erase one until ${spelled(min)} after its last step.` : "A motion can erase one at any age.",
  ];
}

/** The ledger knows a subject only by its pseudonym. */
export function nameOfHeld(target: HoldTarget): string {
  if ("trajectory" in target) return `trajectory ${target.trajectory}`;
  return "agent" in target ? `agent ${target.agent}` : `subject ${target.subject.slice(0, 8)}`;
}

export function holdCoverage(target: HoldTarget): string {
  if ("trajectory" in target) return nameOfHeld(target);
  return "agent" in target
    ? `every trajectory in which ${target.agent} or its helpers act, later ones too`
    : `every trajectory of ${nameOfHeld(target)}, later ones too`;
}

/** What stops an erasure. Any agent may read it, so it names no hold's target or reason. */
export interface ErasureObstacles {
  /** By id. */
  holds: string[];
  /** `retention.min` forbids it until then. With `awaitsDate`, only a clock that has jumped says that it is later. */
  young?: { min: Duration; until: string; awaitsDate?: true };
}

export function obstacleSentences({ holds, young }: ErasureObstacles): string[] {
  const sentences: string[] = [];
  if (holds.length > 0) {
    sentences.push(
      holds.length === 1
        ? `Hold ${holds[0]} stops this erasure, until a ratified motion releases it.`
        : `Holds ${listed(holds)} stop this erasure, until ratified motions release them.`,
    );
  }
  if (young) {
    const from = young.awaitsDate
      ? "The gate's clock has jumped, so it is possible once an authority confirms the date."
      : `This erasure is possible from ${when(young.until)}.`;
    sentences.push(
      `The policy's retention keeps a trajectory for at least ${spelled(young.min)} after its last step. ${from}`,
    );
  }
  return sentences;
}

/** How many trajectories retention would erase as soon as a motion is ratified. */
export interface DueCount {
  count: number;
  /** Counting stopped early. */
  isAtLeast?: true;
}

export function dueSentence({ count, isAtLeast }: DueCount): string {
  if (count === 0 && !isAtLeast) return "As things stand, it erases no trajectory at once.";
  const number = `${isAtLeast ? "at least " : ""}${count.toLocaleString("en-US")}`;
  return `As things stand, it erases ${number} ${count === 1 ? "trajectory" : "trajectories"} at once, for good.`;
}
