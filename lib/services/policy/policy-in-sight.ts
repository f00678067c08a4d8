// The policy as somebody with teams sees it: without other teams' agents, and without the rules that bind only those.
import type { SideEffects } from "../../core/governance/state.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { isJsonObject, type Json, type JsonObject, own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seesAgent } from "../../ledger/sight/sight.ts";

export type Seer = Pick<Ledger, "sight" | "head">;

/** A name that was never listed is nobody's, and so not hidden. */
export function isHiddenAgent({ sight, head }: Seer, id: string): boolean {
  if (seesAgent(sight, id)) return false;
  const { history, enrolled } = head.governance;
  return enrolled.has(id) || history.findLast(({ policy }) => own(policy.agents, id)) !== undefined;
}

function ruleInSight(seer: Seer, rule: Json): Json | undefined {
  if (!isJsonObject(rule) || !Array.isArray(rule.agents)) return rule;
  // A helper's name starts with its agent's.
  const namesHidden = (pattern: string): boolean =>
    !seesAgent(seer.sight, pattern) && [pattern, pattern.split(".")[0]!].some((id) => isHiddenAgent(seer, id));
  const agents = rule.agents.filter((pattern) => typeof pattern !== "string" || !namesHidden(pattern));
  return agents.length === 0 && rule.agents.length > 0 ? undefined : { ...rule, agents };
}

/** It takes a patch too. */
export function policyInSight<Shape extends Policy | JsonObject>(seer: Seer, policy: Shape): Shape {
  if (!seer.sight?.agents) return policy;
  const seen = { ...policy } as JsonObject;
  const narrow = (section: string, shown: (id: string, entry: Json) => Json | undefined): void => {
    const table = seen[section];
    if (!isJsonObject(table)) return;
    const entries = Object.entries(table).map(([id, entry]) => [id, shown(id, entry)] as const);
    seen[section] = Object.fromEntries(entries.filter(([, entry]) => entry !== undefined)) as JsonObject;
  };
  narrow("agents", (id, agent) => (isHiddenAgent(seer, id) ? undefined : agent));
  narrow("rules", (_, rule) => ruleInSight(seer, rule));
  return seen as Shape;
}

function reachesPast(patch: JsonObject, whole: JsonObject, seen: JsonObject): boolean {
  return Object.entries(patch).some(([name, value]) => {
    const [all, some] = [own(whole, name), own(seen, name)];
    if (isJsonObject(value) && isJsonObject(all) && isJsonObject(some)) return reachesPast(value, all, some);
    return !isSame([all ?? null], [some ?? null]);
  });
}

/** Does a patch to this policy name, replace or delete anything that is out of sight? */
export function touchesHidden(seer: Seer, policy: Policy, patch: JsonObject): boolean {
  if (!seer.sight?.agents) return false;
  if (!isSame(policyInSight(seer, patch), patch)) return true;
  // Only the entries that the patch names, since a list of motions asks this of each.
  const named = (["agents", "rules"] as const).map((section) => {
    const [entries, table] = [patch[section], (policy[section] ?? {}) as JsonObject];
    if (entries === undefined || !isJsonObject(entries)) return [section, entries === undefined ? {} : table];
    return [section, Object.fromEntries(Object.keys(entries).map((id) => [id, own(table, id) ?? null]))];
  });
  const part = Object.fromEntries(named) as JsonObject;
  return reachesPast(patch, part, policyInSight(seer, part));
}

export function sideEffectsInSight({ sight }: Seer, effects: SideEffects | undefined): SideEffects | undefined {
  if (!effects || !sight?.agents) return effects;
  const seen = (agents: string[]): string[] => agents.filter((agent) => seesAgent(sight, agent));
  return {
    ...effects,
    returned: seen(effects.returned),
    stillRevoked: seen(effects.stillRevoked),
    stillStopped: seen(effects.stillStopped),
    finalStops: effects.finalStops.filter(
      ({ target }) => "all" in target || ("agent" in target && seesAgent(sight, target.agent)),
    ),
  };
}
