// A three-way merge: of the earlier starter, known only by its hashes, the policy in force, and today's starter.
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { type Json, type JsonObject, own } from "../../core/records/json.ts";
import { applyMergePatch, mergePatchBetween } from "../../core/records/merge-patch.ts";
import { type Policy, RULE_SECTIONS } from "../../core/records/policy.ts";
import { EARLIER_STARTER } from "./earlier-starter.ts";
import { readStarter } from "./read-starter.ts";

export interface StarterUpgrade {
  title: string;
  reason: string;
  patch: JsonObject;
  /** The paths of the starter's parts that the team changed or removed. The patch does not touch them. */
  leftAlone: string[];
}

interface Part {
  path: string[];
  value: Json;
}

/** A rule, a label or a tool is one part. A role is several, so that a longer `run` list does not hold back the rest. */
function partsOf(policy: Policy): Map<string, Part> {
  const under = (path: string[], members: object = {}): Part[] =>
    Object.entries(members).map(([name, value]) => ({ path: [...path, name], value: value as Json }));
  const roles = Object.entries(policy.roles ?? {}).flatMap(([role, { scope, ...settings }]) => [
    ...under(["roles", role], settings),
    ...under(["roles", role, "scope"], scope),
  ]);
  const others = RULE_SECTIONS.flatMap((section) => (section === "roles" ? [] : under([section], policy[section])));
  return new Map([...roles, ...others].map((part) => [part.path.join("."), part]));
}

function hashOf(part: Part | undefined): string | undefined {
  return part && sha256Hex(canonicalJson(part.value)).slice(0, 32);
}

function patchAt(path: string[], value: Json): JsonObject {
  return path.reduceRight<Json>((inner, name) => ({ [name]: inner }), value) as JsonObject;
}

/** Other policies have a role's lists and the tools' maps too, so only a rule shows that this was the starter. */
function earlierRulesOf({ rules = {} }: Policy): string[] {
  return Object.keys(rules).filter((id) => {
    const earlier = own(EARLIER_STARTER, `rules.${id}`);
    return earlier !== undefined && earlier === hashOf({ path: [], value: rules[id] as unknown as Json });
  });
}

/** Undefined unless the policy has a rule of the earlier starter that today's has changed. It proposes nothing. */
export function draftStarterUpgrade(
  policy: Policy,
  getStarter: () => Policy = readStarter,
): StarterUpgrade | undefined {
  const earlierRules = earlierRulesOf(policy);
  if (earlierRules.length === 0) return undefined;
  const starter = getStarter();
  const stillCurrent = earlierRulesOf(starter);
  if (earlierRules.every((id) => stillCurrent.includes(id))) return undefined;

  const [ours, today] = [partsOf(policy), partsOf(starter)];
  const isOfRemovedRole = ([section, role]: string[]): boolean =>
    section === "roles" &&
    !own(policy.roles, role!) &&
    Object.keys(EARLIER_STARTER).some((name) => name.startsWith(`roles.${role}.`));
  const leftAlone = new Set<string>();
  let after = policy as JsonObject;
  for (const name of new Set([...Object.keys(EARLIER_STARTER), ...today.keys()])) {
    const [earlier, mine, next] = [own(EARLIER_STARTER, name), ours.get(name), today.get(name)];
    if (hashOf(mine) === hashOf(next)) continue;
    const { path } = (mine ?? next)!;
    if (isOfRemovedRole(path)) leftAlone.add(`roles.${path[1]}`);
    else if (hashOf(mine) !== earlier) leftAlone.add(name);
    else {
      // Removed first, or the old part's members would be merged into the new one.
      after = applyMergePatch(after, patchAt(path, null));
      if (next) after = applyMergePatch(after, patchAt(path, next.value));
    }
  }
  const kept = [...leftAlone].sort();
  const reason = [
    "Replaces the parts that still read as in the earlier starter policy with today's, and adds the new ones.",
    "Today's gives its role a wider scope, and guards secrets and what lies outside the project with rules instead.",
    "People, agents and this team's own rules stay as they are.",
    ...(kept.length > 0 ? [`Left alone, because this team changed or removed them: ${kept.join(", ")}.`] : []),
  ].join(" ");
  return { title: "Move to the new starter policy", reason, patch: mergePatchBetween(policy, after), leftAlone: kept };
}
