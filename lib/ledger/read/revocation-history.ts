import { governanceFrom, type Sealed } from "../../core/transitions/seal.ts";
import { applyToGovernance, type GovernanceEvent } from "../../core/governance/apply.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { Revocations } from "../../core/checks/state.ts";
import type { Ledger } from "../ledger.ts";
import { unseal } from "./store.ts";
import { type FoundingRecord, GOVERNANCE_CHAIN } from "../../core/records/record.ts";

interface Fold {
  governance?: Governance;
  lastIndex: number;
  byRoot: Map<string, Revocations>;
}

const folds = new WeakMap<Ledger, Fold>();

/** The revocations in force at each root of the governance chain, which is how a step's record names its moment. */
export async function revocationsByRoot(ledger: Ledger): Promise<ReadonlyMap<string, Revocations>> {
  const fold = folds.get(ledger) ?? { lastIndex: -1, byRoot: new Map<string, Revocations>() };
  folds.set(ledger, fold);
  const { governance, tree } = ledger.head;
  if (fold.byRoot.has(governance.root)) return fold.byRoot;
  const [rows = []] = await ledger.store.chains([{ chain: GOVERNANCE_CHAIN, after: fold.lastIndex }], tree.size);
  // Another caller may have folded some of these while they were being read.
  for (const sealed of rows.filter(({ index }) => index > fold.lastIndex).map(unseal)) {
    fold.governance = fold.governance
      ? applyToGovernance(fold.governance, sealed.record as GovernanceEvent, sealed.root)
      : governanceFrom(sealed as Sealed<FoundingRecord>);
    fold.lastIndex = sealed.record.index;
    fold.byRoot.set(sealed.root, fold.governance.revocations);
  }
  return fold.byRoot;
}
