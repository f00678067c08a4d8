import { ruleTokens, ruleVersion } from "../../gate/tokens.ts";
import { type Governance, versionOf } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { policyToYaml } from "../../authoring/yaml/load.ts";
import { untilOf } from "../../core/policy/rule.ts";
import { own } from "../../core/records/json.ts";
import type { Policy, Rule } from "../../core/records/policy.ts";
import { type Counted, ruleActivity } from "../../ledger/projections/queries/counters.ts";
import { policyInSight } from "./policy-in-sight.ts";

interface SignedRule {
  id: string;
  rule: Rule;
  token: string;
  /** The policy version since which it has read like this. */
  since: number;
}

export interface RuleInForce extends SignedRule {
  /** Under this name, in any wording. Absent if it never has. */
  fired?: Counted;
  hasLapsed: boolean;
}

export interface PolicyInForce {
  version: number;
  time: string;
  gateKey: string;
  policy: Policy;
  yaml: string;
  rules: RuleInForce[];
  /** The counts lack this many of the newest records. */
  behind: number;
}

const rendered = new WeakMap<Policy, { yaml: string; rules: SignedRule[] }>();

/** Signing a thousand rules on each poll would take the gate's time. */
function renderOnce(ledger: Ledger, governance: Governance): { yaml: string; rules: SignedRule[] } {
  const { policy } = governance;
  if (!rendered.has(policy)) {
    const tokens = ruleTokens(governance, ledger.signer(governance));
    const rules = Object.entries(policy.rules ?? {})
      .sort(([first], [second]) => (first < second ? -1 : 1))
      .map(([id, rule]) => ({ id, rule, token: tokens[id]!, since: ruleVersion(governance, id) }));
    rendered.set(policy, { yaml: policyToYaml(policy), rules });
  }
  return rendered.get(policy)!;
}

export async function policyInForce(ledger: Ledger): Promise<PolicyInForce> {
  const { behind } = await caughtUp(ledger);
  const { governance } = ledger.head;
  const { version, gateKey } = governance;
  const policy = policyInSight(ledger, governance.policy);
  const whole = renderOnce(ledger, governance);
  const yaml = policy === governance.policy ? whole.yaml : policyToYaml(policy);
  const signed = whole.rules.flatMap((one) => {
    const rule = own(policy.rules, one.id);
    return rule ? [{ ...one, rule }] : [];
  });
  const activity = await ruleActivity(ledger, Object.keys(policy.rules ?? {}));
  const rules = signed.map((one) => ({
    ...one,
    fired: activity.get(one.id),
    hasLapsed: untilOf(one.rule) <= ledger.now,
  }));
  return { version, time: versionOf(governance, version).time, gateKey, policy, yaml, rules, behind };
}
