import type { Extraction } from "../extract/extract.ts";
import { maskJson } from "../extract/mask.ts";
import type { Effect } from "../core/records/effect.ts";
import { isJsonObject, type JsonObject } from "../core/records/json.ts";
import type { GateState } from "./prepare.ts";

/** Records only the arguments that some rule reads, masked. */
export function addArguments(
  { governance, trajectory, content }: GateState,
  extraction: Extraction,
  args: JsonObject,
): void {
  const { effect } = extraction;
  const pickFor = (one: Effect): JsonObject | undefined =>
    uniteAny(governance.rules.pickArguments(args, one), trajectory.task?.rules?.pickArguments(args, one));
  // A rule may apply to the real effect and not to the masked one, as `"pay" in effect.call` does.
  const picked = uniteAny(pickFor(effect), extraction.unmasked && pickFor(extraction.unmasked));
  if (!picked) return;
  effect.args = picked;
  if (extraction.matches.length === 0 && !extraction.unmasked) return;
  extraction.unmasked = { ...(extraction.unmasked ?? effect), args: picked };
  const matcher = content.labels.matcher(governance.policy);
  effect.args = maskJson(picked, (text) => matcher.find(text, content.sources)) as JsonObject;
}

function uniteAny(first: JsonObject | undefined, second: JsonObject | undefined): JsonObject | undefined {
  return first && second ? unite(first, second) : (first ?? second);
}

/** Both are parts of the same arguments, so where they differ, one lacks members or has `null` for a value not read. */
function unite(first: JsonObject, second: JsonObject): JsonObject {
  const members = new Map(Object.entries(first));
  for (const [name, value] of Object.entries(second)) {
    const other = members.get(name);
    members.set(name, isJsonObject(other) && isJsonObject(value) ? unite(other, value) : (value ?? other ?? null));
  }
  return Object.fromEntries(members);
}
