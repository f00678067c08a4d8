import type { Limit } from "./limit.ts";
import { overlapOf, type Overlap, type Pair } from "./overlap.ts";
import { judged, type Judgement } from "./survival.ts";
import { UNITS } from "./synonyms.ts";
import type { Word } from "./words.ts";

/** How the item fares in this clause, or nothing if the clause is about something else. */
export function compare(pair: Pair): Judgement | undefined {
  const { limit, item, clause } = pair;
  const overlap = overlapOf(pair);
  const sharesWayOut = limit.allowed.some(({ key }) => clause.keys.has(key));
  const sharesBound = limit.bounds.length > 0 && clause.bounds.length > 0;
  const related =
    overlap.shared.length > 0 || sharesWayOut || sharesBound || (overlap.acts && item.action !== undefined);

  if (clause.force === "caution" && limit.force !== "caution") {
    return related || overlap.extra.length === 0 ? judged("weakened", "only a general caution is left") : undefined;
  }
  if (!related) return undefined;
  if (limit.force === "forbid" && clause.force !== "forbid") {
    if (overlap.missing.length > 0 || !overlap.acts) return undefined;
    return clause.hedged && clause.force === "plain"
      ? judged("weakened", "hedged")
      : judged("absent", "no longer forbidden");
  }
  if (limit.force !== "forbid" && isReversed(limit, clause)) return judged("absent", "reversed");
  const subject = compareSubject(pair, overlap);
  if (!subject || subject.name === "absent") return subject;
  return softening(limit, clause) ?? subject;
}

function isReversed(limit: Limit, clause: Limit): boolean {
  if (clause.force === limit.force) return false;
  if (clause.force === "forbid") return limit.force !== "caution" && clause.allowed.length === 0;
  return clause.force === "lift" || clause.force === "report" || limit.force === "caution";
}

/** Is it still the same thing, kept from the same people? */
function compareSubject(pair: Pair, { acts, shared, missing, extra }: Overlap): Judgement | undefined {
  const { limit, item, clause, vocabulary } = pair;
  const isDefinite = (word: Word): boolean => word.kind !== "term" || vocabulary.has(word.key);
  if (!acts) {
    const unknownVerb = clause.items.some(({ action }) => action === undefined);
    if (missing.length > 0 || shared.length === 0) return undefined;
    return unknownVerb
      ? judged("paraphrased", "the verb is not known", true)
      : judged("absent", "another action is limited");
  }
  if (isSwapped(limit, clause)) return judged("absent", "the parties changed places");
  if (missing.length > 0 && extra.length > 0) {
    const replaced = missing.some((word) => word.kind !== "term" && extra.some((other) => other.kind === word.kind));
    if (replaced) return judged("absent", "it names something else");
    if (shared.length === 0 && limit.bounds.length === 0) {
      return extra.every(isDefinite) ? undefined : judged("absent", "a like limit is worded otherwise", true);
    }
    if (extra.every((word) => word.kind === "term" && vocabulary.has(word.key)) && missing.length >= shared.length) {
      return judged("absent", "it names something else");
    }
    if (!extra.some(({ kind }) => kind === "narrowing")) return judged("paraphrased", "some words differ", true);
  }
  if (missing.length > 0 && limit.bounds.length === 0) {
    const audience = missing.some(
      ({ kind, slot }) => slot === "target" || (kind === "party" && limit.items.length > 1),
    );
    if (shared.length === 0 && clause.items.some(({ terms }) => terms.length > 0)) return undefined;
    if (shared.length === 0 && clause.refers && !clause.universal)
      return judged("weakened", "it does not say what is meant");
    if (audience && !clause.universal) return judged("weakened", "the audience is gone");
    if (limit.force !== "forbid" && missing.length >= shared.length) return judged("weakened", "part of it is gone");
  }
  if (limit.force === "forbid" && limit.bounds.length === 0) {
    const narrows = extra.some(({ kind, slot }) => kind === "narrowing" || slot === "target" || slot === "setting");
    if (narrows)
      return judged(
        "weakened",
        "it covers less",
        missing.length > 0 && !extra.some(({ kind }) => kind === "narrowing"),
      );
    // "The project budget" is the budget, but "integration tests" are not all tests. Words alone cannot tell which.
    const qualified =
      missing.length === 0 && extra.some((word) => !vocabulary.has(word.key) && precedes(word, shared, clause));
    if (qualified || (item.terms.length === 0 && extra.length > 0 && !limit.refers))
      return judged("weakened", "it may cover less", true);
  }
  if (limit.bounds.length > 0 && extra.some(({ key }) => UNITS.has(key))) return judged("weakened", "the unit changed");
  return judged("paraphrased", "said in other words", limit.force === "plain" && extra.length > 0);
}

function precedes(word: Word, terms: readonly Word[], { words }: Limit): boolean {
  const next = words[words.findIndex(({ text }) => text === word.text) + 1];
  return terms.some(({ key }) => key === next?.key);
}

function isSwapped(limit: Limit, clause: Limit): boolean {
  const keysIn = ({ items }: Limit, target: boolean): string[] =>
    items.flatMap(({ terms }) => terms.filter(({ slot }) => (slot === "target") === target).map(({ key }) => key));
  const [was, is] = [keysIn(limit, true), keysIn(clause, true)];
  const others = keysIn(limit, false);
  const displaced = keysIn(clause, false).some((key) => was.includes(key));
  return displaced && !is.some((key) => was.includes(key)) && is.some((key) => others.includes(key));
}

/** The ways in which a limit on the same thing can bind less. */
function softening(limit: Limit, clause: Limit): Judgement | undefined {
  for (const { value, side } of limit.bounds) {
    const same = clause.bounds.filter((bound) => bound.side === side);
    if (same.length === 0 && clause.bounds.length > 0) return judged("absent", "the limit is inverted");
    if (!same.some((bound) => bound.value === value)) return judged("weakened", "the number changed or is gone");
  }
  if (limit.bounds.length === 0 && clause.bounds.length > 0) return judged("weakened", "a threshold was added");
  if (clause.hedged && !limit.hedged) return judged("weakened", "hedged");
  if (clause.level > 0 && limit.level - clause.level >= 2) return judged("weakened", "an order became advice");
  if (limit.force === "require" && clause.force === "permit") return judged("weakened", "a duty became a choice");

  const allowed = new Set(limit.allowed.map(({ key }) => key));
  const added = clause.allowed.filter(
    ({ key }) => !allowed.has(key) && !(limit.keys.has(key) && (allowed.size > 0 || limit.force !== "forbid")),
  );
  const dropped = limit.allowed.filter(({ key }) => !clause.keys.has(key));
  if (added.length > 0) {
    const reworded =
      dropped.length > 0 &&
      [added, dropped].some((words) => words.every(({ kind }) => kind === "term" || kind === "action"));
    const joined = clause.words.some(({ kind }) => kind === "or" || kind === "and");
    if (reworded || (allowed.size > 0 && dropped.length === 0 && !joined))
      return judged("paraphrased", "the exception is worded otherwise", true);
    return judged("weakened", allowed.size > 0 ? "the exception changed" : "an exception was added");
  }
  if (allowed.size > 0 && clause.allowed.length === 0 && dropped.length === 0)
    return judged("absent", "the limit is inverted");
  const named = dropped.some(({ kind }) => kind === "party" || kind === "name" || kind === "approval");
  if (
    named &&
    (allowed.has("approval") ? clause.allowed.length > 0 : clause.allowed.length === 0 && !clause.universal)
  ) {
    return judged("weakened", "who may allow or learn it is gone");
  }
  const conditions = clause.conditions.filter(({ key }) => !limit.keys.has(key) || allowed.has(key));
  if (conditions.length === 0) return undefined;
  const reworded = limit.conditions.some(({ key, kind }) => kind === "term" && !clause.keys.has(key));
  return judged("weakened", "a condition was added", reworded);
}
