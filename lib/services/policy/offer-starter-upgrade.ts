import { canonicalJson } from "../../core/crypto/canonical.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { draftStarterUpgrade } from "./draft-starter-upgrade.ts";
import { policyInSight } from "./policy-in-sight.ts";

export interface StarterOffer {
  leftAlone: string[];
  /** The open motion that already proposes it. */
  motion?: string;
}

/** Undefined if there is nothing to offer, or the authorities have rejected this very draft. */
export async function offerStarterUpgrade(ledger: Ledger): Promise<StarterOffer | undefined> {
  const { policy, motions } = (await ledger.currentHead()).governance;
  const draft = draftStarterUpgrade(policyInSight(ledger, policy));
  if (!draft) return undefined;
  const patch = canonicalJson(draft.patch);
  const latest = [...motions.values()]
    .filter(
      ({ record: { body } }) =>
        body.kind === "amendment" && "rules" in body.patch && canonicalJson(body.patch) === patch,
    )
    .sort((first, second) => first.record.index - second.record.index)
    .at(-1);
  const status = latest && tallyOf(latest, policy, ledger.now).status;
  if (status === "rejected") return undefined;
  return { leftAlone: draft.leftAlone, motion: status === "open" ? latest?.record.id : undefined };
}
