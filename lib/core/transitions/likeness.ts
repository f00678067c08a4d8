import type { Effect } from "../records/effect.ts";
import { saltedHash } from "./seal.ts";

/**
 * The same for one action before and after a worktree is added or removed, unless that changes what it touches. Where
 * a link leads, and whether a file is new, do change what it does, so those stay in.
 */
export function likenessOf(salt: string, action: object, effect: Effect): string {
  return saltedHash(salt, [{ ...action, worktrees: undefined }, effect]);
}
