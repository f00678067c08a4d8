import type { Governance, PolicyVersion } from "../../core/governance/state.ts";
import { type DiffHunk, policyDiff } from "../../authoring/diff.ts";
import { describeChange, type Meaning } from "../../authoring/meaning/meaning.ts";
import type { Proposer } from "../../core/records/motion.ts";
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

function viewOf(
  governance: Governance,
  { version, time, policy, motion, ratifiedBy, sideEffects }: PolicyVersion,
): VersionView {
  const { history, motions } = governance;
  const before = history[version - 2]?.policy;
  const people = before ? ratifiedBy : Object.keys(policy.authorities ?? {});
  const made = motions.get(motion ?? "");
  return {
    ...{ version, time, motion, proposer: made?.record.proposer },
    proposerName: made && proposerNameOf(governance, made),
    ratifiedBy: people.map((id) => ({ id, name: nameOf(before ?? policy, id) })),
    ...(before && {
      meaning: withSideEffects(describeChange(before, policy), sideEffects),
      diff: policyDiff(before, policy),
    }),
  };
}

/** The versions below `before`, newest first. */
export function policyHistory(governance: Governance, before: number = Infinity): PolicyHistory {
  const end = Math.max(0, Math.min(before - 1, governance.history.length));
  const page = governance.history.slice(Math.max(0, end - PAGE), end);
  const earliest = page[0]?.version ?? 1;
  const versions = page.map((version) => viewOf(governance, version)).reverse();
  return { ledger: governance.ledger, versions, next: earliest > 1 ? earliest : undefined };
}
