import type { Governance, PolicyVersion } from "../../core/governance/state.ts";
import { type DiffHunk, policyDiff } from "../../authoring/diff.ts";
import { describeChange, type Meaning } from "../../authoring/meaning/meaning.ts";
import { own } from "../../core/records/json.ts";
import type { Proposer } from "../../core/records/motion.ts";
import { withSideEffects } from "../motions/explain-motion.ts";

const PAGE = 10;

export interface VersionView {
  version: number;
  time: string;
  motion?: string;
  proposer?: Proposer;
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
  { history, motions }: Governance,
  { version, time, policy, motion, ratifiedBy, sideEffects }: PolicyVersion,
): VersionView {
  const before = history[version - 2]?.policy;
  const { authorities } = before ?? policy;
  const people = before ? ratifiedBy : Object.keys(authorities ?? {});
  return {
    ...{ version, time, motion, proposer: motions.get(motion ?? "")?.record.proposer },
    ratifiedBy: people.map((id) => ({ id, name: own(authorities, id)?.name || id })),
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
