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
 * An action's salt and its `saltedHash`, from one canonical text. The salt tells nothing of the seed, so a voter can
 * check one action without being able to guess at others. Actions that differ only in their worktrees share a salt, as
 * their likeness needs.
 */
export function hashAction(salting: Salting, action: Action): { salt: string; hash: string } {
  const text = canonicalJson(action);
  const alike = "worktrees" in action ? canonicalJson({ ...action, worktrees: undefined }) : text;
  const salt = salting.seed === undefined ? salting.salt : sha256Hex(`salt ${salting.seed}${alike}`).slice(0, 32);
  return { salt, hash: sha256Hex(salt + text) };
}
