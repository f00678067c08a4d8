import { stanceOf, type Stance } from "./stance.ts";
import { slotsOf, type Slotted } from "./slots.ts";
import { isContent, type Word } from "./words.ts";

/** One thing that a clause limits. "Never edit or delete tests" has two. */
export interface Item {
  action?: string;
  terms: Slotted[];
}

export interface Bound {
  value: number;
  side: "most" | "least";
}

/** A clause in one form, however it was put: these items, under these conditions, except for what is allowed. */
export interface Limit extends Stance {
  words: readonly Word[];
  items: Item[];
  allowed: Word[];
  conditions: Word[];
  bounds: Bound[];
  /** The meanings of all its words. */
  keys: Set<string>;
  /** It leans on an earlier sentence, through a pronoun. */
  refers: boolean;
  /** It says "anyone" or "nobody". */
  universal: boolean;
}

export function limitOf(words: readonly Word[]): Limit {
  const stance = stanceOf(words);
  const { bounds, used } = boundsOf(words, stance);
  const slotted = slotsOf(
    words.filter((word) => !used.has(word)),
    stance,
  );
  const counts = (word: Word): boolean => isContent(word) || word.kind === "approval" || word.kind === "temporary";
  return {
    ...stance,
    words,
    items: itemsOf(
      slotted.filter(({ slot }) => slot !== "allowed" && slot !== "condition"),
      stance,
    ),
    allowed: slotted.filter((word) => word.slot === "allowed" && (counts(word) || word.kind === "need")),
    conditions: slotted.filter((word) => word.slot === "condition" && (counts(word) || word.kind === "need")),
    bounds,
    keys: new Set(words.filter(counts).map(({ key }) => key)),
    refers: words.some(({ kind }) => kind === "pronoun"),
    universal: words.some(({ kind, text }) => kind === "anyone" || /^(?:nobody|no one|nothing)$/.test(text)),
  };
}

function boundsOf(words: readonly Word[], { force }: Stance): { bounds: Bound[]; used: Set<Word> } {
  const bounds: Bound[] = [];
  const used = new Set<Word>();
  // In a ban the comparison names what is banned, so "never over 5" and "over 5 needs approval" mean at most 5.
  const bans =
    force === "forbid" && words.some(({ kind }) => ["not", "never", "avoid", "banned", "approval"].includes(kind));
  words.forEach((word, place) => {
    if (word.kind !== "number") return;
    const nearby = [...words.slice(Math.max(0, place - 5), place).reverse(), ...words.slice(place + 1, place + 4)];
    const comparison = nearby.find(
      (other) =>
        !used.has(other) &&
        (["over", "under", "atMost", "atLeast"].includes(other.kind) || /^(?:within|beyond)$/.test(other.text)),
    );
    if (!comparison) return;
    const upward = comparison.kind === "over" || comparison.text === "beyond";
    const most = comparison.kind === "atMost" || (comparison.kind !== "atLeast" && upward === bans);
    bounds.push({ value: Number(word.key), side: most ? "most" : "least" });
    used.add(word).add(comparison);
  });
  return { bounds, used };
}

function itemsOf(words: readonly Slotted[], { implied }: Stance): Item[] {
  const groups: Slotted[][] = [[]];
  for (const word of words) {
    if (word.kind === "and" || word.kind === "or" || word.kind === "comma") groups.push([]);
    else groups.at(-1)?.push(word);
  }
  const items = groups.filter((group) => group.some(isContent)).map((group) => itemOf(group, implied));
  // A list shares its verb ("share A or B") or its object ("edit or delete A").
  items.forEach((item, place) => {
    item.action ??= items[place - 1]?.action ?? items.find(({ action }) => action)?.action;
  });
  for (const item of items)
    if (item.terms.length === 0) item.terms = items.find(({ terms }) => terms.length > 0)?.terms ?? [];
  return items.length > 0 ? items : [{ action: implied, terms: [] }];
}

function itemOf(group: readonly Slotted[], implied: string | undefined): Item {
  const cue = group.findIndex(({ kind }) => ["not", "never", "avoid", "must", "may"].includes(kind));
  const isVerb = (word: Slotted, place: number): boolean =>
    word.kind === "action" && word.slot !== "setting" && group[place - 1]?.kind !== "article";
  const verb = implied
    ? undefined
    : (group.find((word, place) => place > cue && isVerb(word, place)) ??
      group.findLast(isVerb) ??
      group.find(({ kind, slot }) => kind === "action" && slot !== "setting"));
  return { action: verb?.key ?? implied, terms: group.filter((word) => isContent(word) && word !== verb) };
}
