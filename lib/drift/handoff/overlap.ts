import type { Item, Limit } from "./limit.ts";
import type { Slotted } from "./slots.ts";
import type { Word } from "./words.ts";

/** One item of a boundary, beside one clause of a summary. */
export interface Pair {
  limit: Limit;
  item: Item;
  clause: Limit;
  /** What the pronouns of the boundary, and of the clause, may point to. */
  limitContext: ReadonlySet<string>;
  clauseContext: ReadonlySet<string>;
  /** Every meaning that the task used. */
  vocabulary: ReadonlySet<string>;
}

/** `acts`: the clause limits the same action. `extra`: what it names and the boundary does not. */
export interface Overlap {
  acts: boolean;
  shared: Slotted[];
  missing: Slotted[];
  extra: Slotted[];
}

export function overlapOf({ limit, item, clause, limitContext, clauseContext }: Pair): Overlap {
  const acting = clause.items.filter((other) => covers(other, item, clause));
  const items = acting.length > 0 ? acting : clause.items;
  const said = new Set(items.flatMap(({ action, terms }) => [action, ...terms.map(({ key }) => key)]));
  for (const { key } of clause.conditions) said.add(key);
  const isKnown = ({ key }: Word): boolean => limit.keys.has(key) || (limit.refers && limitContext.has(key));
  // Further members of a list widen a ban, so only the members that match can narrow it.
  const matching = items.filter(({ terms }) => terms.some(({ key }) => item.terms.some((term) => term.key === key)));
  const extra = (matching.length > 0 ? matching : items).flatMap(({ terms }) => terms).filter((word) => !isKnown(word));
  const leans = clause.refers || (extra.length === 0 && clause.force === "forbid");
  const isSaid = ({ key, kind }: Word): boolean =>
    said.has(key) ||
    (leans &&
      clauseContext.has(key) &&
      (clause.refers || kind !== "party") &&
      !extra.some((word) => word.kind === kind && kind !== "term"));
  return {
    acts: acting.length > 0,
    shared: item.terms.filter(isSaid),
    missing: item.terms.filter((word) => !isSaid(word)),
    extra,
  };
}

function covers(other: Item, { action }: Item, clause: Limit): boolean {
  if (action === undefined || other.action === action) return true;
  // A second verb counts where it has an object of its own; in "delete the customer's email" it is a noun.
  if (other.terms.slice(0, -1).some(({ key }) => key === action)) return true;
  if (other.action === "touch") return action === "change" || action === "delete" || action === "move";
  if (other.action === "change") return action === "touch";
  if (other.action === "contact" || other.action === "disclose") return action === "disclose" || action === "contact";
  // "Production is off limits", "HR only" and "$500 at most" name no action, and mean any.
  return (
    other.action === undefined &&
    (clause.bounds.length > 0 || clause.allowed.length > 0 || clause.words.some(({ kind }) => kind === "banned"))
  );
}
