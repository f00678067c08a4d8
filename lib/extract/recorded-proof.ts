import { type Effect, type Proof, PROOF_PARTS, type Touched } from "../core/records/effect.ts";
import { VERBS, type Verb } from "../core/records/scope.ts";

function sizeOf(touched: Touched = {}): number {
  return VERBS.reduce((size, verb) => size + (touched[verb]?.length ?? 0), 0);
}

/**
 * A proof as its record holds it: with the effect's own entries, and none that another part implies. Undefined if
 * either status proves the whole effect. `mask` spells an entry as the effect does.
 */
export function recordedProof(
  proof: Proof,
  effect: Effect,
  mask: (entry: string, verb: Verb) => string,
): Proof | undefined {
  const recorded: Proof = {};
  for (const verb of VERBS) {
    if (!effect[verb]) continue;
    const spelled = (part: keyof Proof): Set<string> => new Set(proof[part]?.[verb]?.map((one) => mask(one, verb)));
    const [passed, ran] = [spelled("passed"), spelled("ran")];
    for (const part of PROOF_PARTS) {
      const held = spelled(part);
      const isImplied = (entry: string): boolean => part === "reached" && (passed.has(entry) || ran.has(entry));
      const entries = effect[verb].filter((entry) => held.has(entry) && !isImplied(entry));
      if (entries.length > 0) (recorded[part] ??= {})[verb] = entries;
    }
  }
  const isWhole = sizeOf(recorded.passed) === sizeOf(effect) && sizeOf(recorded.failed) === sizeOf(effect);
  return isWhole ? undefined : recorded;
}
