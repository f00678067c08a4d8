import { canonicalJson } from "../../core/crypto/canonical.ts";
import { type Governance, versionOf } from "../../core/governance/state.ts";
import { covers } from "../../core/policy/glob/glob.ts";
import { audienceAllowed, outside } from "../../core/policy/scope.ts";
import type { Finding } from "../../core/records/decision.ts";
import { type JsonObject, own } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";
import type { Verb } from "../../core/records/scope.ts";
import { type Examples, exemption } from "./exempt.ts";
import { groupBy, type History, trajectoriesAmong } from "./history.ts";
import { hasWildcard, tightPatterns } from "./patterns.ts";
import { ENOUGH, type Suggestion } from "./suggestion.ts";

/** The entry of the policy behind a finding. A task's own scope, rules and labels are not the policy's to mend. */
type Cause =
  | { section: "rules"; name: string }
  | { section: "roles"; name: string; verb: Verb }
  | { section: "labels"; name: string; audience: string };

function causeOf({ code, rule, ofTask, role, verb, label, audience }: Finding): Cause | undefined {
  if ((code === "forbidden" || code === "unmet") && rule && !ofTask) return { section: "rules", name: rule };
  if (code === "outside_scope" && role && verb) return { section: "roles", name: role, verb };
  if (code === "audience" && label && audience) return { section: "labels", name: label, audience };
  return undefined;
}

/** A verdict under an earlier wording says nothing of today's. */
function isUnchanged(governance: Governance, step: StepRecord, { section, name }: Cause): boolean {
  const [then, now] = [versionOf(governance, step.version), governance].map(({ policy }) =>
    own<unknown>(policy[section], name),
  );
  return now !== undefined && canonicalJson(then ?? null) === canonicalJson(now);
}

function scopeWidening({ policy }: Governance, role: string, verb: Verb, examples: Examples): JsonObject | undefined {
  const scope = own(policy.roles, role)?.scope ?? {};
  const beyond = ({ effect }: StepRecord): string[] =>
    outside({ [verb]: effect[verb] }, scope).map(({ entry }) => entry);
  const added = tightPatterns(verb, examples.spared.flatMap(beyond));
  if (!added?.length) return undefined;
  if (examples.stillStopped.flatMap(beyond).some((entry) => covers(verb, added, entry))) return undefined;
  return { roles: { [role]: { scope: { [verb]: [...(scope[verb] ?? []), ...added] } } } };
}

function remedy(governance: Governance, cause: Cause, examples: Examples): { title: string; patch?: JsonObject } {
  const { name } = cause;
  if (cause.section === "rules") {
    return { title: `Spare the false alarms of the rule ${name}`, patch: exemption(governance, name, examples) };
  }
  if (cause.section === "roles") {
    const patch = scopeWidening(governance, name, cause.verb, examples);
    return { title: `Let the role ${name} ${cause.verb} what it was wrongly refused`, patch };
  }
  const allow = own(governance.policy.labels, name)?.allow ?? [];
  const isSound = examples.stillStopped.length === 0 && !hasWildcard(cause.audience);
  const isNeeded = isSound && !audienceAllowed(allow, cause.audience);
  return {
    title: `Let the label ${name} reach ${cause.audience}`,
    patch: isNeeded ? { labels: { [name]: { allow: [...allow, cause.audience] } } } : undefined,
  };
}

/** A rule, a role or a label that reviewers keep overruling. What they upheld stays stopped, or nothing is suggested. */
export function falseAlarms({ governance, dispositions }: History): Suggestion[] {
  const rulings = dispositions.flatMap(({ step, disposition }) => {
    const causes = (step.findings ?? []).flatMap((finding) => causeOf(finding) ?? []);
    return [...new Map(causes.map((cause) => [Object.values(cause).join(" "), cause]))]
      .filter(([, cause]) => isUnchanged(governance, step, cause))
      .map(([subject, cause]) => ({ subject, cause, step, isFalse: disposition === "false_alarm" }));
  });
  return [...groupBy(rulings, ({ subject }) => subject)].flatMap(([subject, group]): Suggestion[] => {
    const spared = group.filter(({ isFalse }) => isFalse).map(({ step }) => step);
    const stillStopped = group.filter(({ isFalse }) => !isFalse).map(({ step }) => step);
    const trajectories = trajectoriesAmong(spared);
    if (spared.length < ENOUGH.falseAlarms.steps || trajectories < ENOUGH.falseAlarms.trajectories) return [];
    const { cause } = group[0]!;
    const { title, patch } = remedy(governance, cause, { spared, stillStopped });
    if (!patch) return [];
    const upheld =
      stillStopped.length > 0 ? ` The ${stillStopped.length} that they upheld would still be stopped.` : "";
    return [
      {
        kind: "false_alarms",
        subject,
        title,
        reason: `Reviewers settled ${spared.length} steps in ${trajectories} trajectories as false alarms.${upheld}`,
        caution:
          cause.section === "labels"
            ? "If the label matched the wrong text, mend its pattern instead: this lets every real value through too."
            : "The patch may cover steps like these, and not only these.",
        evidence: spared,
        weighed: [...spared, ...stillStopped],
        patch,
      },
    ];
  });
}
