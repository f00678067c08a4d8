import { canonicalJson } from "../../core/crypto/canonical.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { describeChange, type Meaning } from "../meaning/meaning.ts";
import { policyProblems } from "../../core/policy/validate/validate.ts";
import { applyMergePatch } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { falseAlarms } from "./false-alarms.ts";
import { grantedExceptions } from "./granted-exceptions.ts";
import type { History } from "./history.ts";
import { idleRules } from "./idle-rules.ts";
import { lostBoundaries } from "./lost-boundaries.ts";
import type { Suggestion } from "./suggestion.ts";
import { wideRoles } from "./wide-role.ts";

export interface Repair extends Suggestion {
  /** Of the patch, so the same patch is the same repair whenever it is found. */
  id: string;
  meaning: Meaning;
}

/** From the most pressing to the least. */
const DETECTORS = [lostBoundaries, falseAlarms, grantedExceptions, wideRoles, idleRules];
const MOST_OF_A_KIND = 5;

/** Amendments that the history supports. Each gives a valid policy. None is applied: only a ratified motion does that. */
export function suggestRepairs(history: History): Repair[] {
  const { policy } = history.governance;
  const repairs = DETECTORS.flatMap((detect) =>
    detect(history)
      .sort((first, second) => second.evidence.length - first.evidence.length)
      .slice(0, MOST_OF_A_KIND),
  ).flatMap((suggestion): Repair[] => {
    const after = applyMergePatch(policy, suggestion.patch);
    if (policyProblems(after, { amends: policy }).length > 0) return [];
    const id = sha256Hex(canonicalJson(suggestion.patch)).slice(0, 16);
    return [{ ...suggestion, id, meaning: describeChange(policy, after as Policy) }];
  });
  return repairs.filter((repair, place) => repairs.findIndex(({ id }) => id === repair.id) === place);
}
