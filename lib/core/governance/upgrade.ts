import { HoldfastError } from "../records/errors.ts";
import type { Place, UpgradeRecord } from "../records/record.ts";
import { knownSemantics, type Governance } from "./state.ts";

/** It needs no vote, because no version admits what an earlier one refused unless a person signs for it. */
export function proposeUpgrade(governance: Governance, semantics: number, place: Place): UpgradeRecord {
  if (knownSemantics(semantics).version <= governance.semantics.version) {
    throw new HoldfastError("invalid", `The ledger already has semantics version ${governance.semantics.version}.`);
  }
  return { ...place, kind: "upgrade", semantics };
}

/** The policy and its version stay, so open motions keep their votes. */
export function applyUpgrade(before: Governance, record: UpgradeRecord): Governance {
  const semantics = knownSemantics(record.semantics);
  return { ...before, semantics, semanticsHistory: [...before.semanticsHistory, { index: record.index, semantics }] };
}
