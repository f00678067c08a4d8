import { listed } from "../../authoring/meaning/change.ts";
import type { Governance } from "../../core/governance/state.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { describePath } from "../../core/policy/validate/problem.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject, own } from "../../core/records/json.ts";

const MOST_NAMED = 10;

/** The entries that a patch writes, and that no longer read as they did in the version that it was made on. */
export function overtakenIn({ history, policy }: Governance, patch: JsonObject, version: number): string[][] {
  const then = history[version - 1]?.policy;
  if (!then)
    throw new HoldfastError("invalid", `There is no version ${version}: the policy is at version ${history.length}.`);
  const paths = Object.entries(patch).flatMap(([section, entries]) =>
    isJsonObject(entries) ? Object.keys(entries).map((id) => [section, id]) : [[section]],
  );
  const read = (from: unknown, path: string[]): unknown =>
    path.reduce((value, key) => (isJsonObject(value) ? own(value, key) : undefined), from);
  return paths.filter((path) => !isSame([read(then, path) ?? null], [read(policy, path) ?? null]));
}

/** A patch replaces lists whole and merges into whatever has its name, so on a changed entry it means something else. */
export function assertNotOvertaken(governance: Governance, patch: JsonObject, version: number): void {
  const paths = overtakenIn(governance, patch, version).map(describePath);
  if (paths.length === 0) return;
  const named =
    paths.length > MOST_NAMED ? [...paths.slice(0, MOST_NAMED), `${paths.length - MOST_NAMED} more`] : paths;
  throw new HoldfastError(
    "conflict",
    `This was drafted on version ${version}, and would overwrite later changes to ${listed(named)}. Draft it again on version ${governance.version}.`,
  );
}
