import type { Governance } from "../governance/state.ts";
import { defined } from "../records/json.ts";
import type { LedgerFacts, Verification } from "./result.ts";

export function factsOfLedger({ ledger, version, history }: Governance): LedgerFacts {
  const { policy, time } = history[0]!;
  const successions = history.filter(({ gateKey }, at) => gateKey !== history[at - 1]?.gateKey);
  return defined({
    digest: ledger,
    name: policy.name,
    founded: time,
    policyVersion: version,
    gateKeys: successions.map(({ gateKey, index }) => ({ key: gateKey, index })),
    authorities: Object.keys(policy.authorities ?? {})
      .sort()
      .map((id) => ({ id, keys: policy.authorities![id]!.keys })),
  });
}

/** What this verification leaves open, each as the end of the sentence "It does not prove …". */
export function notProvedBy(result: Omit<Verification, "notProved">): string[] {
  const { asked, since, witnesses, checked, checkpoint } = result;
  const shortest = Math.min(...witnesses.map(({ size }) => size));
  const limits = [
    checked.skipped > 0 && `anything about ${checked.skipped} records that depend on a failure above`,
    "that the founding keys belong to the people named: compare the founding digest with the one they hold",
    "that each recorded effect is what its action did, or that agents did nothing outside the gate",
    "that the times are true, or who sent a step without a signature: both are the gate's word, as are the names on motions and oversight records",
    checked.contents === 0 && "what any step said, or that a signed event is the one judged: the bundle has no content",
    since === undefined && "that the ledger was never rolled back or rewritten: that needs an earlier checkpoint",
    witnesses.length === 0 && "that others were shown the same history: that needs a witness",
    shortest < (checkpoint?.size ?? 0) && `that every witness saw the records from ${shortest} on`,
    asked &&
      "anything about the chains left out: that none belongs here, that each chain ends where it does, and that no later memory entry exists are the gate's signed word",
    asked && "trajectory" in asked && "who settled or revealed these steps: the oversight chain is not included",
  ];
  return limits.filter((limit) => typeof limit === "string");
}
