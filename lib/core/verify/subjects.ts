import { subjectToErase } from "../governance/erasure.ts";
import type { Governance } from "../governance/state.ts";
import { MASKED_SUBJECT } from "../records/names.ts";
import { isTrajectoryChain, type LedgerRecord, type VoteRecord } from "../records/record.ts";
import type { Findings } from "./findings.ts";

/** Checks that the erasure of a subject took all its trajectories and no others, as far as the bundle holds them. */
export class SubjectCheck {
  readonly #trajectories = new Map<string, Set<string>>();
  readonly #findings: Findings;
  /** False for a trajectory that a partial bundle leaves out. */
  readonly #isKnown: (trajectory: string) => boolean;

  constructor(findings: Findings, isKnown: (trajectory: string) => boolean) {
    this.#findings = findings;
    this.#isKnown = isKnown;
  }

  /** `hasEnded` says that the bundle shows no trajectory this late. */
  add(record: LedgerRecord, governance: Governance | undefined, hasEnded: boolean): void {
    if (record.kind === "step" && record.terms?.subject !== undefined) {
      const { subject } = record.terms;
      this.#trajectories.set(subject, (this.#trajectories.get(subject) ?? new Set()).add(record.chain));
    }
    if (record.kind !== "vote" || record.outcome !== "ratified" || isTrajectoryChain(record.chain)) return;
    const body = governance?.motions.get(record.motion)?.record.body;
    const subject = body && subjectToErase(body);
    if (subject !== undefined) this.#checkErasure(record, this.#trajectories.get(subject) ?? new Set(), hasEnded);
  }

  #checkErasure({ index, motion, erases = [] }: VoteRecord, theirs: ReadonlySet<string>, hasEnded: boolean): void {
    const listed = new Set(erases);
    const start = `Record ${index} erases the subject of motion ${motion}`;
    const spared = [...theirs].find((id) => !listed.has(id));
    if (spared !== undefined) this.#findings.fail("vote", `${start}, but spares its trajectory ${spared}.`, index);
    // A record that is lost or left out may have been the task that named the subject.
    if (this.#findings.damagedAt > 0 || hasEnded) return;
    const stranger = erases.find((id) => !theirs.has(id) && this.#isKnown(id));
    if (stranger !== undefined) this.#findings.fail("vote", `${start}, and ${stranger}, which is not theirs.`, index);
  }
}

/** In CEL, a mask that stands for a number brings its own quotes. */
const MASK = new RegExp(`"${MASKED_SUBJECT.source}"|${MASKED_SUBJECT.source}`);

/** Are they the same, but that a mask in `masked` may stand for any text? */
export function isMaskOf(masked: unknown, real: unknown): boolean {
  if (typeof masked === "string" && (typeof real === "string" || typeof real === "number") && MASK.test(masked)) {
    const [text, [first = "", ...rest]] = [String(real), masked.split(MASK)];
    const last = rest.pop()!;
    let at = first.length;
    for (const part of rest) {
      const found = text.indexOf(part, at + 1);
      at = found < 0 ? Infinity : found + part.length;
    }
    return text.startsWith(first) && text.endsWith(last) && at < text.length - last.length;
  }
  if (typeof masked !== "object" || typeof real !== "object" || !masked || !real) return masked === real;
  const [left, right] = [new Map(Object.entries(masked)), new Map(Object.entries(real))];
  return [...left.keys(), ...right.keys()].every((name) => isMaskOf(left.get(name), right.get(name)));
}
