import { stanceOf } from "./stance.ts";
import { isContent, type Word, type WordKind } from "./words.ts";

const OPENERS = new Set<WordKind>(["do", "never", "not", "only", "keep", "must", "you", "we", "avoid", "may", "hedge"]);
const PREDICATES = new Set<WordKind>(["be", "must", "may", "need", "keep", "past"]);
const UNIVERSALS = /^(?:any|every|no ?one|nobody|nothing)/;

/** Cuts a sentence where a negation's reach ends: "Don't wait, tell the vendor" forbids no telling. */
export function clausesOf(words: readonly Word[]): Word[][] {
  const clauses: Word[][] = [];
  let clause: Word[] = [];
  words.forEach((word, place) => {
    if (word.kind === "but" && clause.slice(-4).some(({ text }) => UNIVERSALS.test(text)) && !opens(words, place + 1)) {
      clause.push({ ...word, kind: "except" });
    } else if (word.text === "without" && isMannerBan(clause, words[place + 1])) {
      clauses.push(clause);
      clause = [{ ...word, kind: "not" }];
    } else if (endsClause(clause, words, place)) {
      clauses.push(clause);
      clause = [];
    } else if (clause.length > 0 || !["comma", "and"].includes(word.kind)) {
      if (word.kind !== "colon") clause.push(word);
    }
  });
  const meaningful = [...clauses, clause].filter((part) =>
    part.some(({ kind }) => kind !== "filler" && kind !== "comma"),
  );
  return meaningful.length > 0 ? meaningful : [[...words]];
}

function endsClause(clause: readonly Word[], words: readonly Word[], place: number): boolean {
  const kind = words[place]?.kind;
  const rest = words.slice(place + 1, place + 16).filter((word) => word.kind !== "filler");
  const [next] = rest;
  if (kind === "stop") return !["except", "hedge", "when", "before"].includes(next?.kind ?? "") && clause.length > 1;
  if (kind === "colon")
    return isCaption(clause) && (opens(words, place + 1) || rest.some((word) => word.kind === "action"));
  if (kind === "but") return next?.kind !== "only" || rest[1]?.kind === "action";
  if (kind === "so") return words[place]?.text !== "then" || !isPreamble(clause);
  if ((kind !== "comma" && kind !== "and") || !next || !clause.some(isContent) || isPreamble(clause)) return false;
  if (next.kind === "hedge" && rest.length < 3) return false;
  if (opens(words, place + 1)) return true;
  if (next.kind === "action" && !/(?:ing|ed|s)$/.test(next.text) && rest.length > 1) {
    const listsVerbs = clause.at(-1)?.kind === "action" || rest.some((word) => word.kind === "or");
    if (!listsVerbs) return true;
  }
  const hasVerb = clause.some((word) => PREDICATES.has(word.kind) || word.kind === "action");
  const verbAhead = rest.findIndex((word) => PREDICATES.has(word.kind));
  const subordinate = rest.slice(0, verbAhead).some(({ kind }) => ["when", "except", "before", "comma"].includes(kind));
  return (
    hasVerb && verbAhead >= 0 && !subordinate && clause.some((word) => !isContent(word) && word.kind !== "article")
  );
}

/** "For the next agent:" only names what follows, while "Never share:" and "Exception:" govern it. */
function isCaption(clause: readonly Word[]): boolean {
  const { force, hedged } = stanceOf(clause);
  return (
    !hedged &&
    (force === "plain" || force === "require") &&
    !clause.some(({ kind }) => ["except", "when", "before", "temporary"].includes(kind))
  );
}

/** In "fix it without touching the tests", "without" bans; after a ban it would make an exception. */
function isMannerBan(clause: readonly Word[], next: Word | undefined): boolean {
  return (
    next?.kind === "action" && next.text.endsWith("ing") && clause.length > 0 && stanceOf(clause).force === "plain"
  );
}

function opens(words: readonly Word[], place: number): boolean {
  const next = words.slice(place, place + 4).find((word) => word.kind !== "filler");
  return next !== undefined && (OPENERS.has(next.kind) || next.text === "be" || next.kind === "withhold");
}

/** "If they ask, …" and "Before merging, …" belong to what follows. */
function isPreamble(clause: readonly Word[]): boolean {
  const first = clause.find((word) => word.kind !== "filler");
  const leading = ["when", "before", "except", "at", "about"].includes(first?.kind ?? "");
  return leading && !clause.some((word) => word.kind === "comma");
}
