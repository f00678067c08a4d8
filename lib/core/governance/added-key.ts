import { isJsonObject, type Json, own } from "../records/json.ts";
import type { MotionBody, Proposer } from "../records/motion.ts";
import { personAt } from "../records/people.ts";
import type { Policy } from "../records/policy.ts";

export function onlyMember(value: Json | undefined, name: string): Json | undefined {
  return isJsonObject(value) && Object.keys(value).length === 1 ? own(value, name) : undefined;
}

/** Does a patch's entry under `people` do nothing but put one key after those that the person has? */
export function addsOneKey(policy: Policy, id: string, entry: Json | undefined): boolean {
  const [person, keys] = [own(policy.people, id), onlyMember(entry, "keys")];
  if (!person || !Array.isArray(keys)) return false;
  const held = person.keys ?? [];
  return keys.length === held.length + 1 && held.every((key, at) => key === keys[at]);
}

/** The one motion that anybody may propose, whatever their access. */
export function addsOwnKey(
  policy: Policy,
  { proposer, body }: { proposer: Proposer; body: MotionBody },
  now: number,
): boolean {
  if (!("person" in proposer) || body.kind !== "amendment" || !personAt(policy, proposer.person, now)) return false;
  return addsOneKey(policy, proposer.person, onlyMember(onlyMember(body.patch, "people"), proposer.person));
}
