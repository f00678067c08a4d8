// The phrase by which a person can approve a kind of action ahead, such as `run mise test`.
import { sweepersOf } from "../policy/map/entries.ts";
import { isSweeping } from "../policy/map/naming.ts";
import type { Reach } from "../policy/scope.ts";
import { entriesMaybeBehind, entriesUnder, type Judged, limitsBehind } from "./entries-behind.ts";

/** A longer phrase names one action rather than a kind, and nobody would read it. */
const MOST_CHARACTERS = 200;

/** Under these doubts the command itself says what runs, so approving its program ahead would approve anything. */
const DISGUISES: ReadonlySet<string> = new Set(["inline_code", "environment", "eval", "redefinition"]);

/** What could be read as more than one part is quoted. */
function phraseOf({ verb, entry }: Reach): string {
  const words = verb === "run" ? entry.split(" ").filter((word) => !word.startsWith("-")) : [entry];
  return [verb, ...words.map((word) => (/^[\w./*@:+=~-]+$/.test(word) ? word : JSON.stringify(word)))].join(" ");
}

/** Names every part of an action that escalated. Undefined if one of them has no name that is short and true. */
export function similarTo(judged: Judged): string | undefined {
  const { verdict, findings = [], effect } = judged.step;
  // A mask is a wildcard, which would stand for more than the action touched.
  if (verdict !== "escalate" || effect.maskedVerbs || effect.realOutcomes || effect.realFindings) return undefined;
  // Paths that were summed up have no name.
  if (effect.unlisted) return undefined;
  const asking = findings.filter((one) => one.verdict === "escalate");
  const isUncertain = asking.some(({ code }) => code === "uncertain");
  if (isUncertain && effect.uncertain?.some((doubt) => DISGUISES.has(doubt))) return undefined;
  const groups = asking.map((one) => entriesMaybeBehind(one, judged));
  if (groups.some((group) => group.length === 0) || asking.some((one) => !limitsBehind(one, judged))) return undefined;
  const parts = groups.flat();
  // `delete **` alone would approve `rm -r *` along with `git clean`.
  const sweeps = parts.some(({ verb, entry }) => (verb === "write" || verb === "delete") && isSweeping(entry));
  const sweepers = sweeps ? entriesUnder({ ...effect, run: sweepersOf(effect) }, ["run", "call"]) : [];
  if (sweeps && sweepers.length === 0) return undefined;
  const phrases = [...parts, ...sweepers].map(phraseOf);
  const where = effect.uncertain?.includes("outside_confinement") ? ", outside confinement" : "";
  const phrase = [...new Set(phrases)].sort().join(", ") + where;
  return phrase.length <= MOST_CHARACTERS ? phrase : undefined;
}
