import type { Policy } from "../../core/records/policy.ts";
import { quoted, sayingInto, type Change, type Direction, type Versions } from "./change.ts";
import { agentChanges } from "./agents.ts";
import { strandedRules } from "./answerers.ts";
import { enrolmentChanges } from "./enrolment.ts";
import { combinationChanges, labelChanges } from "./labels.ts";
import { authorityChanges, peopleChanges, ratificationChanges } from "./people.ts";
import { retentionChanges } from "./retention.ts";
import { roleChanges } from "./roles.ts";
import { ruleChanges } from "./rules.ts";
import { sightChanges, teamWarnings } from "./teams.ts";
import { toolChanges } from "./tools.ts";

export type { Change, Direction };

export interface Meaning {
  direction: Direction;
  changes: Change[];
}

function identityChanges({ before, after }: Versions<Policy>): Change[] {
  const changes: Change[] = [];
  const say = sayingInto(changes);
  if (before.name !== after.name) {
    say(
      "neutral",
      after.name === undefined ? "The policy loses its name." : `The policy is named ${quoted(after.name)}.`,
      "name",
    );
  }
  if (before.gate?.key !== after.gate?.key) {
    say(
      "unknown",
      "The gate's own key changes. Whoever holds the new one can sign the ledger's checkpoints.",
      "gate",
      "key",
    );
  }
  if (before.gate?.semantics !== after.gate?.semantics) {
    const what = after.gate?.semantics === undefined ? "removed" : "written";
    say("neutral", `The setting gate.semantics is ${what}. It has no effect.`, "gate", "semantics");
  }
  return changes;
}

/** A known widening is never hidden behind "unknown", and nothing unknown passes as a narrowing. */
export function overall(changes: readonly Change[]): Direction {
  const seen = new Set(changes.map(({ direction }: Change): Direction => direction));
  if (seen.has("both") || (seen.has("widens") && seen.has("narrows"))) return "both";
  return (
    (["widens", "unknown", "narrows"] as const).find((direction: Direction): boolean => seen.has(direction)) ??
    "neutral"
  );
}

/** What an amendment does, in plain words. Both policies must be valid. `isPart`: some of their agents are left out. */
export function describeChange(before: Policy, after: Policy, isPart = false): Meaning {
  const changes = [
    identityChanges,
    authorityChanges,
    peopleChanges,
    ratificationChanges,
    retentionChanges,
    strandedRules,
    roleChanges,
    agentChanges,
    sightChanges,
    ...(isPart ? [] : [teamWarnings]),
    enrolmentChanges,
    toolChanges,
    labelChanges,
    combinationChanges,
    ruleChanges,
  ].flatMap((describe: (policies: Versions<Policy>) => Change[]): Change[] => describe({ before, after }));
  return { direction: overall(changes), changes };
}
