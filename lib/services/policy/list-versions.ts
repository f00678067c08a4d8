import type { PolicyVersion } from "../../core/governance/state.ts";
import { type DiffHunk, policyDiff } from "../../authoring/diff.ts";
import { describeChange, type Meaning } from "../../authoring/meaning/meaning.ts";
import type { Proposer } from "../../core/records/motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seesTime } from "../../ledger/sight/sight.ts";
import { seesMotion } from "../motions/motions-in-sight.ts";
import { policyInSight, sideEffectsInSight } from "./policy-in-sight.ts";
import { withSideEffects } from "../motions/explain-motion.ts";
import { proposerNameOf, nameOf } from "../people/names.ts";

const PAGE = 10;

export interface VersionView {
  version: number;
  time: string;
  motion?: string;
  proposer?: Proposer;
  /** As it was then. */
  proposerName?: string;
  /** By the names that they had then. For the first version, its founding authorities. */
  ratifiedBy: { id: string; name: string }[];
  /** The first version follows nothing, and has neither. */
  meaning?: Meaning;
  diff?: DiffHunk[];
}

export interface PolicyHistory {
  /** The hash of the founding record. */
  ledger: string;
  versions: VersionView[];
  /** Pass it as `before` for the earlier ones. */
  next?: number;
}

/** Undefined for a version that changed nothing that is in sight. */
async function viewOf(ledger: Ledger, made: PolicyVersion): Promise<VersionView | undefined> {
  if (!seesTime(ledger.sight, made)) return undefined;
  const { governance } = ledger.head;
  const { version, time, ratifiedBy } = made;
  const earlier = governance.history[version - 2];
  const [before, policy] = [earlier && policyInSight(ledger, earlier.policy), policyInSight(ledger, made.policy)];
  const found = governance.motions.get(made.motion ?? "");
  const motion = found && (await seesMotion(ledger, found)) ? found : undefined;
  const diff = before && policyDiff(before, policy);
  if (found && !motion && diff?.length === 0) return undefined;
  const people = before ? ratifiedBy : Object.keys(policy.authorities ?? {});
  return {
    ...{ version, time, motion: motion?.record.id, proposer: motion?.record.proposer },
    proposerName: motion && proposerNameOf(governance, motion),
    ratifiedBy: people.map((id) => ({ id, name: nameOf(before ?? policy, id) })),
    ...(before && {
      meaning: withSideEffects(
        describeChange(before, policy, policy !== made.policy),
        sideEffectsInSight(ledger, made.sideEffects),
      ),
      diff,
    }),
  };
}

/** The versions below `before`, newest first. */
export async function policyHistory(ledger: Ledger, before: number = Infinity): Promise<PolicyHistory> {
  const { governance } = await ledger.currentHead();
  const versions: VersionView[] = [];
  let next = Math.min(before, governance.history.length + 1);
  while (next > 1 && versions.length < PAGE) {
    const view = await viewOf(ledger, governance.history[--next - 1]!);
    if (view) versions.push(view);
  }
  return { ledger: governance.ledger, versions, next: next > 1 ? next : undefined };
}
