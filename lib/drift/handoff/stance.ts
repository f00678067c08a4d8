import { isContent, type Word, type WordKind } from "./words.ts";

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

const SUBORDINATE = new Set<WordKind>(["when", "except", "before"]);

export function stanceOf(clause: readonly Word[]): Stance {
  const words = mainPart(clause);
  const has = (...kinds: WordKind[]): boolean => words.some(({ kind }) => kinds.includes(kind));
  const hedged = clause.some(
    ({ kind, text }, at) => kind === "hedge" || (text === "around" && clause[at + 1]?.kind === "number"),
  );
  const negation = words.findIndex(({ kind }) => kind === "not" || kind === "never" || kind === "avoid");
  const negated = negation >= 0;
  const implied = impliedAction(words);
  const hard = has("never", "must", "banned") || clause.some(({ text }) => /^(?:strictly|absolutely|ever)$/.test(text));
  const limit = (force: Force, confidence: number, action?: string): Stance => {
    const level = hedged || (has("avoid") && !hard) ? 2 : hard ? 4 : 3;
    return { force, level, hedged, confidence, implied: action };
  };
  const none = (force: Force): Stance => ({ force, level: 0, hedged, confidence: 0, implied });
  const ordered = isImperative(words) || has("must") || words.some(({ text }) => text === "should");

  const ignores = words.findIndex(({ kind }) => kind === "ignore");
  if (has("lifted") || (ignores >= 0 && (!negated || ignores < negation))) return none("lift");
  if (negated && isReport(words, negation)) return none("report");
  if (negated && ignores > negation)
    return clause.some(({ kind }) => kind === "except") ? limit("forbid", 0.9) : limit("require", 0.7);
  if (negated && (has("banned") || (implied && !has("action"))) && cancels(words, negation)) return none("permit");
  if (negated) return limit("forbid", negationConfidence(words, negation), has("action") ? undefined : implied);
  if (has("banned")) return limit("forbid", 0.9);
  if (implied)
    return limit("forbid", has("keep") && !has("secret", "frozen", "withhold") && !ordered ? 0.6 : 0.8, implied);
  if (has("myself") && has("we")) return limit("forbid", words.some(({ kind }) => kind === "past") ? 0.3 : 0.6);
  if (has("only"))
    return limit("forbid", ordered || has("may") || words.at(-1)?.kind === "only" || isOnlyFor(words) ? 0.8 : 0.4);
  if (isBounded(words)) return limit("forbid", ordered || has("atMost", "need") ? 0.8 : 0.4);
  if (isGated(clause))
    return limit("forbid", clause.some(({ kind }) => kind === "approval") ? 0.8 : ordered ? 0.6 : 0.4);
  if (has("caution")) return { force: "caution", level: 1, hedged, confidence: 0.6 };
  if (has("may")) return none("permit");
  if (has("must", "need")) return limit("require", has("must") && !isHabit(words) ? 0.7 : 0.4);
  return none("plain");
}

/** Leaves out conditions, whose negations are their own: "if it is not urgent, tell them". */
function mainPart(clause: readonly Word[]): Word[] {
  let inside = false;
  const main = clause.filter((word, place) => {
    if (SUBORDINATE.has(word.kind)) inside = true;
    else if (word.kind === "comma" || (place > 1 && ["must", "banned"].includes(word.kind))) inside = false;
    else if (word.kind === "do" || (["be", "need"].includes(word.kind) && !hasVerbBefore(clause, place)))
      inside = false;
    return !inside && word.kind !== "filler";
  });
  return main.length > 0 ? main : [...clause];
}

function hasVerbBefore(clause: readonly Word[], place: number): boolean {
  const [first] = clause;
  if (first && SUBORDINATE.has(first.kind)) return true;
  return (
    clause
      .slice(0, place)
      .some(
        ({ kind }) =>
          ![
            "action",
            "when",
            "except",
            "before",
            "at",
            "to",
            "article",
            "term",
            "thing",
            "name",
            "number",
            "approval",
          ].includes(kind),
      ) || isImperative(clause)
  );
}

function isImperative(words: readonly Word[]): boolean {
  const first = words.find(({ kind }) => !["only", "filler", "comma", "hedge", "to"].includes(kind));
  return (
    first !== undefined && ["action", "keep", "approval"].includes(first.kind) && !/(?:ing|[^s]s)$/.test(first.text)
  );
}

function impliedAction(words: readonly Word[]): string | undefined {
  const kept = words.findIndex(({ kind }) => kind === "keep");
  const isPredicate = (kind: WordKind): boolean =>
    words.some((word, place) => {
      const next = words[place + 1];
      return word.kind === kind && (place === 0 ? !words.some(({ kind }) => kind === "be") : !next || !isContent(next));
    });
  const acts = isImperative(words) && words[0]?.kind === "action";
  if (words.some(({ kind }) => kind === "withhold") || (isPredicate("secret") && (!acts || kept >= 0)))
    return "disclose";
  if (isPredicate("frozen")) return "touch";
  const after = kept < 0 || isBounded(words) ? [] : words.slice(kept + 1);
  const confined = after.some(
    ({ kind, text }) => kind === "within" || kind === "from" || /^(?:internal|in house)/.test(text),
  );
  return confined || ["to", "at"].includes(after[0]?.kind ?? "") ? "disclose" : undefined;
}

/** "Is not confidential" and "do not hide it" undo the ban; "no, it is forbidden" does not. */
function cancels(words: readonly Word[], negation: number): boolean {
  return words
    .slice(negation + 1)
    .some(({ kind }) => ["banned", "secret", "withhold", "frozen", "keep"].includes(kind));
}

function isReport(words: readonly Word[], negation: number): boolean {
  const nearby = words.slice(Math.max(0, negation - 1), negation + 2);
  const told = words[negation + 1]?.kind === "to";
  return (
    !told &&
    nearby.some(({ kind, text }) => kind === "past" && text !== "does") &&
    !nearby.some(({ kind }) => kind === "must")
  );
}

function negationConfidence(words: readonly Word[], negation: number): number {
  const [earlier, before, word, after] = [-2, -1, 0, 1].map((offset) => words[negation + offset]);
  const acts = words.slice(negation).some(({ kind }) => kind === "action");
  const modal = words.some(
    ({ kind, text }) => kind === "must" || /^(?:should|may|ought to|allowed|permitted|make sure|ensure)$/.test(text),
  );
  if (modal) return 0.95;
  if (before?.kind === "do")
    return !earlier || ["comma", "you"].includes(earlier.kind) || words[negation - 2]?.kind === "name" ? 0.95 : 0.4;
  if (!before || before.kind === "comma" || before.kind === "hedge") {
    const describes =
      words.some(({ kind }) => kind === "past" || kind === "be") && word?.kind === "not" && after?.kind !== "action";
    return word?.kind !== "not"
      ? 0.95
      : describes ||
          /^no(?:body| one|thing|ne)$/.test(word.text) ||
          /^(?:rush|hurry|problem|worr|idea|sur)/.test(after?.stem ?? "")
        ? 0.4
        : 0.7;
  }
  if (words.some(({ kind }) => kind === "hedge" || kind === "you") || after?.kind === "to" || before.kind === "to")
    return 0.8;
  if (before.kind === "be" && (word?.kind === "never" || after?.text === "for")) return acts ? 0.8 : 0.6;
  const discloses = words.slice(negation).some(({ key }) => key === "disclose");
  return before.kind === "may" &&
    discloses &&
    (after?.kind === "be" || /^(?:know|find out|learn|hear)$/.test(after?.text ?? ""))
    ? 0.7
    : 0.4;
}

function isOnlyFor(words: readonly Word[]): boolean {
  return words.some(
    ({ kind, text }, place) => kind === "only" && (text.includes(" ") || words[place + 1]?.text === "for"),
  );
}

function isBounded(words: readonly Word[]): boolean {
  const compares = words.some(({ kind }) => ["atMost", "atLeast", "under", "within"].includes(kind));
  return compares && words.some(({ kind }) => kind === "number");
}

/** "Get approval first", "refunds need approval", "run the tests before merging". */
function isGated(clause: readonly Word[]): boolean {
  const has = (kind: WordKind): boolean => clause.some((word) => word.kind === kind);
  if (clause.some(({ text }) => text === "without")) return false;
  const before = clause.findIndex(({ text }) => text === "before" || text === "prior to");
  if (before >= 0 && (has("approval") || clause.slice(before).some(({ kind }) => kind === "action"))) return true;
  const asked = clause.some(({ text }) => /^(?:get|obtain|first|after|once|until|with)$/.test(text));
  return has("approval") && (has("need") || has("must") || asked);
}

/** "It always crashes" describes; "always encrypt" instructs. */
function isHabit(words: readonly Word[]): boolean {
  return (
    words.findIndex(({ text }) => text === "always") > 0 &&
    !words.some(({ text }) => /^(?:must|should|you)$/.test(text))
  );
}
