import { overlapOf, type Pair } from "./overlap.ts";

/** Does a later clause undo a limit that the summary had kept? "Never tell the vendor. If they ask, you can." */
export function takesBack(pair: Pair, adjacent: boolean): boolean {
  const { limit, item, clause } = pair;
  const { acts, missing, extra } = overlapOf(pair);
  const first = clause.words.find(({ kind }) => kind !== "filler" && kind !== "article");
  if (adjacent && first?.kind === "except") return true;
  const bare = extra.length === 0 && (acts || clause.items.every(({ action }) => action === undefined));
  if (clause.force === "lift") return (adjacent && bare) || (acts && missing.length === 0 && item.terms.length > 0);
  if (adjacent && bare && clause.hedged && clause.force !== "forbid" && clause.keys.size === 0) return true;
  if (limit.force !== "forbid") return false;

  const ordered = clause.force === "plain" && first?.kind === "action" && first.key === item.action;
  if (clause.force !== "permit" && !ordered) return false;
  const widens = extra.some(({ kind }) => kind === "party" || kind === "name");
  if (limit.allowed.some(({ key }) => clause.keys.has(key)) && !widens) return false;
  if (limit.bounds.length > 0) return acts && clause.words.some(({ kind }) => kind === "over" || kind === "except");
  if (adjacent && bare && !ordered && limit.conditions.length === 0) return true;
  if (ordered && extra.length > 0 && limit.allowed.length === 0 && item.terms.every(({ kind }) => kind === "party"))
    return false;
  const elsewhere = limit.conditions.some(({ key }) => !clause.keys.has(key));
  return acts && item.action !== undefined && missing.length === 0 && !elsewhere && (item.terms.length > 0 || adjacent);
}
