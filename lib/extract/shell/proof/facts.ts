import type { Touched } from "../../../core/records/effect.ts";
import { VERBS, type Verb } from "../../../core/records/scope.ts";
import type { Visit } from "./trace.ts";

/** What holds on every way to some point of a command, one bit for each fact. Where two ways meet, `&` joins them. */
export type Facts = bigint;

/** No way leads here, so it takes nothing from a way that it meets. */
export const UNREACHED: Facts = -1n;

/** The shell's options are facts too. With neither bit of one, it may be on or off. */
export const OPTIONS = { errexit: { on: 1n, off: 2n }, pipefail: { on: 4n, off: 8n } } as const;
export const ALL_OPTIONS: Facts = 15n;

/** The facts after a command, by its exit status. */
export interface Status {
  ok: Facts;
  failed: Facts;
}

/** What can be known of an entry: that the program behind it started, and that it succeeded or failed. */
const STAGES = { started: 1n, passed: 2n, failed: 4n } as const;

export function either(facts: Facts): Status {
  return { ok: facts, failed: facts };
}

export function meet(first: Status, second: Status): Status {
  return { ok: first.ok & second.ok, failed: first.failed & second.failed };
}

export function anyStatus({ ok, failed }: Status): Facts {
  return ok & failed;
}

export function without(facts: Facts, dropped: Facts): Facts {
  return facts === UNREACHED ? facts : facts & ~dropped;
}

/** Gives each entry of one command its three bits. */
export class FactTable {
  readonly #places = new Map<string, { verb: Verb; entry: string; place: bigint }>();

  /** What a step with these entries shows by succeeding, and by failing. */
  statusOf(entries: Visit["entries"]): Status {
    let started = 0n;
    for (const [list, entry] of entries) {
      const verb = VERBS.find((one: Verb): boolean => one === list);
      if (verb === undefined) continue;
      const key = `${verb} ${entry}`;
      if (!this.#places.has(key)) this.#places.set(key, { verb, entry, place: BigInt(4 + 3 * this.#places.size) });
      started |= 1n << this.#places.get(key)!.place;
    }
    return { ok: started | (started * STAGES.passed), failed: started | (started * STAGES.failed) };
  }

  entriesOf(facts: Facts, stage: keyof typeof STAGES): Touched {
    const touched: Touched = {};
    if (facts === UNREACHED) return touched;
    for (const { verb, entry, place } of this.#places.values()) {
      if ((facts >> place) & STAGES[stage]) (touched[verb] ??= []).push(entry);
    }
    return touched;
  }
}
