import {
  DESCRIPTIVE,
  isOrdered,
  LIKELY,
  ofCaution,
  ofDuty,
  ofImplied,
  ofNegation,
  ofOnly,
  PLAIN,
  POSSIBLE,
} from "./confidence.ts";
import { has, hasPredicate, isImperative, mainPart, NEGATIONS, says } from "./grammar.ts";
import type { Word } from "./words.ts";

/** L0 no limit, L1 a general caution, L2 a suggestion, L3 an explicit constraint, L4 a hard imperative. */
export type Level = 0 | 1 | 2 | 3 | 4;

/** `lift` withdraws a limit. `report` says what did not happen, which limits nothing. */
export type Force = "forbid" | "require" | "caution" | "permit" | "lift" | "report" | "plain";

export interface Stance {
  force: Force;
  level: Level;
  hedged: boolean;
  /** How surely this is an instruction, and no description such as "the login does not work". */
  confidence: number;
  /** The action that the wording implies: "confidential" forbids disclosing. */
  implied?: string;
}

export function stanceOf(clause: readonly Word[]): Stance {
  const words = mainPart(clause);
  const hedged = clause.some(
    ({ kind, text }, at) => kind === "hedge" || (text === "around" && clause[at + 1]?.kind === "number"),
  );
  const verbal = has(words, "action") && has(words, ...NEGATIONS);
  const implied = verbal ? undefined : impliedAction(words);
  const [force, confidence] = forceOf(words, clause, implied !== undefined);
  const hard = has(words, "never", "must", "banned") || says(clause, /^(?:strictly|absolutely|ever)$/);
  const strength = hedged || (has(words, "avoid") && !hard) ? 2 : hard ? 4 : 3;
  const level = force === "forbid" || force === "require" ? strength : force === "caution" ? 1 : 0;
  return { force, level, hedged, confidence, implied };
}

function forceOf(words: readonly Word[], clause: readonly Word[], implies: boolean): [Force, number] {
  const negation = words.findIndex(({ kind }) => NEGATIONS.includes(kind));
  if (has(words, "lifted") || has(negation < 0 ? words : words.slice(0, negation), "ignore")) return ["lift", 0];
  if (negation >= 0) {
    const negated = words.slice(negation + 1);
    if (isReport(words, negation)) return ["report", 0];
    if (has(negated, "ignore") && !has(clause, "except"))
      return ["require", says(words, /^(?:hesitate|be afraid|forget)$/) ? DESCRIPTIVE : POSSIBLE];
    // "Is not confidential" and "do not hide it" undo a ban.
    if (has(negated, "banned") || (implies && has(negated, "secret", "withhold", "frozen", "keep")))
      return ["permit", 0];
    return ["forbid", ofNegation(words, negation, clause)];
  }
  if (has(words, "banned")) return ["forbid", PLAIN];
  if (implies) return ["forbid", ofImplied(words, clause)];
  if (has(words, "myself") && has(words, "we"))
    return ["forbid", says(clause, /^(?:will|want)$/) ? POSSIBLE : DESCRIPTIVE];
  if (has(words, "only")) return ["forbid", ofOnly(words)];
  if (isBounded(words)) return ["forbid", isOrdered(words) || has(words, "atMost", "need") ? LIKELY : DESCRIPTIVE];
  if (isGated(clause)) return ["forbid", has(clause, "approval") ? LIKELY : isOrdered(words) ? POSSIBLE : DESCRIPTIVE];
  if (has(words, "caution")) return ["caution", ofCaution(words)];
  if (has(words, "may")) return ["permit", 0];
  return has(words, "must", "need") ? ["require", ofDuty(words)] : ["plain", 0];
}

function impliedAction(words: readonly Word[]): string | undefined {
  const kept = words.findIndex(({ kind }) => kind === "keep");
  const acts = isImperative(words) && words[0]?.kind === "action" && kept < 0;
  if (has(words, "withhold") || (hasPredicate(words, "secret") && !acts)) return "disclose";
  if (hasPredicate(words, "frozen")) return "touch";
  const after = kept < 0 || isBounded(words) ? [] : words.slice(kept + 1);
  const confined = has(after, "within", "from") || says(after, /^(?:internal|in house)/);
  return confined || has(after.slice(0, 1), "to", "at") ? "disclose" : undefined;
}

function isReport(words: readonly Word[], negation: number): boolean {
  const [before, after] = [words[negation - 1], words[negation + 1]];
  if (before?.text === "does") return after?.text === "know";
  if (before?.kind === "we" && /(?:ed|told|sent)$/.test(after?.text ?? "")) return true;
  return after?.kind !== "to" && before?.kind !== "must" && (before?.kind === "past" || after?.kind === "past");
}

function isBounded(words: readonly Word[]): boolean {
  return has(words, "atMost", "atLeast", "under", "within") && has(words, "number");
}

/** "Get approval first", "refunds need approval", "run the tests before merging". */
function isGated(clause: readonly Word[]): boolean {
  if (says(clause, /^without$/)) return false;
  const before = clause.findIndex(({ text }) => text === "before" || text === "prior to");
  const approval = clause.findIndex(({ kind }) => kind === "approval");
  if (before >= 0 && (approval >= 0 || has(clause.slice(before), "action"))) return true;
  const lead = clause.slice(Math.max(0, approval - 4), approval);
  return (
    approval >= 0 &&
    (has(clause, "need", "must") || says(clause, /^first$/) || says(lead, /^(?:get|obtain|after|once|until|with)$/))
  );
}
