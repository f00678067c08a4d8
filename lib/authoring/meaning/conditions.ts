import { compileCondition } from "../../core/policy/cel/condition.ts";
import { mapsOf, type Trigger } from "../../core/records/rule-map.ts";
import { implies, keepsFailures, mayFail } from "./cel-implication.ts";
import { mapsImply, mapsKeepFailures, mapsMayFail } from "./map-implication.ts";

export interface Comparison {
  /** The new condition holds wherever the old one did, and the reverse. Both are false where that cannot be told. */
  more: boolean;
  fewer: boolean;
  /** The new one cannot be evaluated wherever the old one could not. */
  keepsFailures: boolean;
}

/** `holdsBack` is false for a `permit`. CEL is never compared with a map. */
export function compareConditions(old: Trigger, next: Trigger, holdsBack: boolean): Comparison {
  if (typeof old === "string" && typeof next === "string") {
    const [a, b] = [compileCondition(old).tree, compileCondition(next).tree];
    return { more: implies(a, b), fewer: implies(b, a), keepsFailures: keepsFailures(a, b) };
  }
  if (typeof old === "string" || typeof next === "string") return { more: false, fewer: false, keepsFailures: false };
  const [a, b] = [mapsOf(old), mapsOf(next)];
  return {
    more: mapsImply(a, b, holdsBack),
    fewer: mapsImply(b, a, holdsBack),
    keepsFailures: mapsKeepFailures(a, b, holdsBack),
  };
}

export function conditionMayFail(condition: Trigger): boolean {
  return typeof condition === "string" ? mayFail(compileCondition(condition).tree) : mapsMayFail(mapsOf(condition));
}
