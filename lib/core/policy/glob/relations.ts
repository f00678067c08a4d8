import { matchesText, shareText, unionContains, type Answer, type Budget } from "./automata.ts";
import type { Glob } from "./syntax.ts";

/** The steps that one question may take. It decides verdicts, so it is part of the semantics. */
const STEPS = 1_000_000;

export function freshBudget(): Budget {
  return { left: STEPS };
}

/** Do the fixed beginnings and ends allow a shared text? The rule index relies on "no" costing no steps. */
function endsAgree(a: Glob, b: Glob): boolean {
  const starts =
    (b.shape !== "literal" && a.prefix.startsWith(b.prefix)) ||
    (a.shape !== "literal" && b.prefix.startsWith(a.prefix)) ||
    a.prefix === b.prefix;
  return starts && (a.suffix.endsWith(b.suffix) || b.suffix.endsWith(a.suffix));
}

/** Containment that shows from the prefixes alone. For a literal and a simple pattern, "no" is exact too. */
function plainlyContains(outer: Glob, inner: Glob): boolean {
  if (outer.shape === "general" || !inner.prefix.startsWith(outer.prefix)) return false;
  if (outer.shape === "open") return true;
  const next = inner.prefix[outer.prefix.length];
  if (outer.shape === "literal") return next === undefined && inner.shape === "literal";
  if (next === undefined) return inner.shape === "literal" || inner.shape === "subtree";
  return next === outer.separator;
}

function matchesLiteral(glob: Glob, literal: Glob, budget: Budget): Answer {
  return glob.shape === "general" ? matchesText(glob, literal.suffix, budget) : plainlyContains(glob, literal);
}

export function globsOverlap(a: Glob, b: Glob, budget: Budget): Answer {
  if (!endsAgree(a, b)) return false;
  if (a.shape === "literal") return matchesLiteral(b, a, budget);
  if (b.shape === "literal") return matchesLiteral(a, b, budget);
  if (plainlyContains(a, b) || plainlyContains(b, a)) return true;
  return a.shape === "subtree" && b.shape === "subtree" ? false : shareText(a, b, budget);
}

function sameGlob(a: Glob, b: Glob): boolean {
  return (
    a.anchor === b.anchor &&
    a.pieces.length === b.pieces.length &&
    a.pieces.every((piece: string | number, at: number): boolean => piece === b.pieces[at])
  );
}

export function globsCover(patterns: readonly Glob[], entry: Glob, budget: Budget): Answer {
  for (const pattern of patterns) if (plainlyContains(pattern, entry)) return true;
  const near = patterns.filter((pattern: Glob): boolean => endsAgree(pattern, entry));
  if (near.length === 0) return false;
  if (near.some((pattern: Glob): boolean => sameGlob(pattern, entry))) return true;
  if (entry.shape !== "literal") return unionContains(near, entry, budget);
  for (const pattern of near) {
    const answer = matchesLiteral(pattern, entry, budget);
    if (answer !== false) return answer;
  }
  return false;
}
