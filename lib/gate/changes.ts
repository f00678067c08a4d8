import { canonicalJson } from "../core/crypto/canonical.ts";
import type { RuleChange } from "../core/records/decision.ts";
import { type Json, own } from "../core/records/json.ts";
import { type Policy, RULE_SECTIONS } from "../core/records/policy.ts";

/** After an amendment, every running agent asks the same question. */
const known = new WeakMap<Policy, { after: Policy; changes: RuleChange[] }>();

/** What an agent that last saw `before` has to learn. */
export function ruleChanges(before: Policy, after: Policy): RuleChange[] {
  if (known.get(before)?.after !== after) known.set(before, { after, changes: compare(before, after) });
  return known.get(before)!.changes;
}

function compare(before: Policy, after: Policy): RuleChange[] {
  return RULE_SECTIONS.flatMap((section) => {
    const [earlier, later] = [before[section], after[section]] as (Record<string, Json> | undefined)[];
    const names = [...new Set([...Object.keys(earlier ?? {}), ...Object.keys(later ?? {})])].sort();
    return names.flatMap((name): RuleChange[] => {
      const [was, value] = [own(earlier, name), own(later, name)];
      if (value === undefined) return [{ section, name, change: "removed" }];
      if (was === undefined) return [{ section, name, change: "added", value }];
      return canonicalJson(was) === canonicalJson(value) ? [] : [{ section, name, change: "changed", value }];
    });
  });
}
