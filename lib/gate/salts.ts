import { canonicalJson } from "../core/crypto/canonical.ts";
import { sha256Hex } from "../core/crypto/hash.ts";
import type { StepPayload } from "../core/records/payload.ts";
import type { Action } from "../core/records/step.ts";

/**
 * What a trajectory's salts come from, so that the same action always has the same hash within it. One that was begun
 * before there were seeds has one salt for all its steps.
 */
export type Salting = { seed: string; salt?: undefined } | { seed?: undefined; salt: string };

export function saltingOf({ seed, salt }: StepPayload): Salting {
  return seed === undefined ? { salt } : { seed };
}

/**
 * An action's salt tells nothing of the seed, so a voter can check one action without being able to guess at others.
 * Actions that differ only in their worktrees share a salt, as their likeness needs.
 */
export function saltFor({ seed, salt }: Salting, action: Action): string {
  if (seed === undefined) return salt;
  const alike = "worktrees" in action ? { ...action, worktrees: undefined } : action;
  return sha256Hex(`salt ${seed}${canonicalJson(alike)}`).slice(0, 32);
}
