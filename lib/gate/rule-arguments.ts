import type { Extraction } from "../extract/extract.ts";
import { maskJson } from "../extract/mask.ts";
import { isJsonObject, type JsonObject } from "../records/json.ts";
import type { Scene } from "./prepare.ts";

/** Records only the arguments that some rule reads, masked. */
export function addArguments(
  { governance, trajectory, content }: Scene,
  extraction: Extraction,
  args: JsonObject,
): void {
  const { effect } = extraction;
  const ofPolicy = governance.rules.pickArguments(args, effect);
  const ofTask = trajectory.task?.rules?.pickArguments(args, effect);
  const picked = ofPolicy && ofTask ? unite(ofPolicy, ofTask) : (ofPolicy ?? ofTask);
  if (!picked) return;
  effect.args = picked;
  if (extraction.matches.length === 0 && !extraction.unmasked) return;
  extraction.unmasked = { ...(extraction.unmasked ?? effect), args: picked };
  const matcher = content.labels.matcher(governance.policy);
  effect.args = maskJson(picked, (text) => matcher.find(text, content.sources)) as JsonObject;
}

/** Both are parts of the same arguments, so where they differ, each is an object that lacks some members. */
function unite(first: JsonObject, second: JsonObject): JsonObject {
  const members = new Map(Object.entries(first));
  for (const [name, value] of Object.entries(second)) {
    const other = members.get(name);
    members.set(name, isJsonObject(other) && isJsonObject(value) ? unite(other, value) : value);
  }
  return Object.fromEntries(members);
}
