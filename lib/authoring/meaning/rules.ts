import type { Policy, Rule, RuleKind } from "../../core/records/policy.ts";
import { mapsOf, partsOf, type RuleMap } from "../../core/records/rule-map.ts";
import { answerersAdded, answerersChanged } from "./answerers.ts";
import { growsWith, mentions } from "./cel-implication.ts";
import { compareConditions, conditionMayFail } from "./conditions.ts";
import { mapDifference } from "./map-difference.ts";
import { verbsOf } from "../../core/policy/map/compile.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { ruleText } from "../../drift/rule-text.ts";
import { describeSection, listed, quoted, type Change, type Direction, type Say, type Versions } from "./change.ts";
import { compileCondition } from "../../core/policy/cel/condition.ts";
import { CONDITION_FIELDS, untilOf } from "../../core/policy/rule.ts";
import { foldCase } from "../../core/policy/map/patterns.ts";
import type { Scope } from "../../core/records/scope.ts";
import { widerThan } from "../../core/policy/scope.ts";

type Field = (typeof CONDITION_FIELDS)[number];

const BREACH: Readonly<Record<RuleKind, string>> = {
  mandatory: "is blocked",
  defeasible: "is blocked unless a permission outranks the rule",
  escalation: "goes to a person for approval",
};
const MORE_AND_FEWER: Readonly<Record<Field, [string, string]>> = {
  forbid: ["forbids more than it did", "forbids less than it did"],
  permit: ["excuses more than it did", "excuses less than it did"],
  when: ["asks for evidence in more cases", "asks for evidence in fewer cases"],
  needs: ["accepts more as evidence", "accepts less as evidence"],
};
const LOST_FAILURE = " A step on which it could not be evaluated was blocked, and might no longer be.";

function kindOf(rule: Rule): RuleKind {
  return rule.kind ?? "mandatory";
}

/** Could a rule be eased when these lists of an effect gain entries? */
export function mayBeEasedBy(fields: readonly string[], policy: Policy): boolean {
  return Object.values(policy.rules ?? {}).some((rule: Rule): boolean =>
    CONDITION_FIELDS.some((field: Field): boolean => {
      const condition = rule[field];
      if (condition === undefined) return false;
      const tree = typeof condition === "string" ? compileCondition(condition).tree : undefined;
      const reads = (map: RuleMap): boolean => verbsOf(map).some((verb: string): boolean => fields.includes(verb));
      if (!(tree ? mentions(tree, fields) : mapsOf(condition).flatMap(partsOf).some(reads))) return false;
      if (field === "permit" || field === "needs" || (tree && !growsWith(tree, fields))) return true;
      const failsOrBlocksAlike = field === "forbid" && kindOf(rule) === "mandatory";
      return conditionMayFail(condition) && !failsOrBlocksAlike;
    }),
  );
}

/** The direction, and a caveat, when a rule comes to apply to more steps or to fewer. */
function reach(rule: Rule, more: boolean): [Direction, string] {
  if (rule.permit === undefined) return [more ? "narrows" : "widens", ""];
  if (more) return ["widens", ""];
  return conditionMayFail(rule.permit) ? ["unknown", LOST_FAILURE] : ["narrows", ""];
}

function projectsOf({ projects }: Rule): string {
  if (projects === undefined) return "every project";
  return `the project${projects.length === 1 ? "" : "s"} ${listed(projects.map(quoted))}`;
}

function added(rule: Rule, id: string, say: Say, policy: Policy): void {
  const binds = rule.agents === undefined ? "" : ` It applies to ${listed(rule.agents.map(quoted))}.`;
  const where = rule.projects === undefined ? "" : ` It applies only in ${projectsOf(rule)}, by the adapter's word.`;
  const lapses = rule.until === undefined ? "" : ` It lapses at ${rule.until}.`;
  const does =
    rule.permit === undefined ? `A step that breaks it ${BREACH[kindOf(rule)]}.` : "It can override defeasible rules.";
  say(
    reach(rule, true)[0],
    `The ${rule.permit === undefined ? "rule" : "permission"} ${id} is added: ${quoted(ruleText(rule))} ${does}${answerersAdded(rule, policy)}${binds}${where}${lapses}`,
  );
}

function removed(rule: Rule, id: string, say: Say): void {
  const [direction, caveat] = reach(rule, false);
  say(
    direction,
    `The ${rule.permit === undefined ? "rule" : "permission"} ${id} is removed: ${quoted(ruleText(rule))}${caveat}`,
  );
}

function conditionChanged({ before, after }: Versions<Rule>, field: Field, id: string, say: Say): void {
  const [old, next] = [before[field], after[field]];
  if (old === undefined || next === undefined || isSame(old, next)) return;
  const { more, fewer, keepsFailures } = compareConditions(old, next, field !== "permit");
  const covers = ["", ...mapDifference(old, next)].join(" ");
  if (more && fewer) return say("neutral", `The rule ${id} is written differently and means the same.`, field);
  if (!more && !fewer) {
    return say(
      "unknown",
      `The condition of the rule ${id} changes. Holdfast cannot tell whether that allows more or less.${covers}`,
      field,
    );
  }
  const sentence = `The rule ${id} ${MORE_AND_FEWER[field][more ? 0 : 1]}.${covers}`;
  if (more === (field === "permit" || field === "needs")) return say("widens", sentence, field);
  const failsOrBlocksAlike = kindOf(after) === "mandatory" && (field === "forbid" || field === "needs");
  if (failsOrBlocksAlike || keepsFailures) say("narrows", sentence, field);
  else say("unknown", sentence + LOST_FAILURE, field);
}

function forceChanged({ before, after }: Versions<Rule>, id: string, say: Say): void {
  const [oldKind, kind, isPermit] = [kindOf(before), kindOf(after), after.permit !== undefined];
  if (oldKind !== kind && isPermit)
    say("neutral", `The kind of the permission ${id} changes, which has no effect.`, "kind");
  else if (oldKind !== kind) {
    const direction = kind === "mandatory" ? "narrows" : oldKind === "mandatory" ? "widens" : "both";
    say(direction, `The rule ${id} is no longer ${oldKind}: a step that breaks it now ${BREACH[kind]}.`, "kind");
  }
  const [oldPriority, priority] = [before.priority ?? 0, after.priority ?? 0];
  if (oldPriority === priority) return;
  const moves = `The priority of ${id} goes from ${oldPriority} to ${priority}`;
  const rises = priority > oldPriority;
  if (isPermit)
    say(rises ? "widens" : "narrows", `${moves}, so it can override ${rises ? "more" : "fewer"} rules.`, "priority");
  else if (kind !== "defeasible") say("neutral", `${moves}, which has no effect on a rule of its kind.`, "priority");
  else say(rises ? "narrows" : "widens", `${moves}, so it is ${rises ? "harder" : "easier"} to override.`, "priority");
}

function extentChanged({ before, after }: Versions<Rule>, id: string, say: Say): void {
  const extend = (more: boolean, sentence: string, field: string): void => {
    const [direction, caveat] = reach(before, more);
    say(direction, sentence + caveat, field);
  };
  if (untilOf(before) !== untilOf(after)) {
    const lapses = after.until === undefined ? "no longer lapses" : `now lapses at ${after.until}`;
    const was = before.until === undefined ? "it had no end" : `it was to lapse at ${before.until}`;
    extend(untilOf(after) > untilOf(before), `The rule ${id} ${lapses}; ${was}.`, "until");
  }
  const [old, next] = [{ call: before.agents ?? ["*"] }, { call: after.agents ?? ["*"] }];
  const whom = after.agents === undefined ? "every agent" : listed(after.agents.map(quoted));
  if (widerThan(next, old).length > 0)
    extend(true, `The rule ${id} applies to agents that it did not: now ${whom}.`, "agents");
  if (widerThan(old, next).length > 0)
    extend(false, `The rule ${id} stops applying to some agents, leaving ${whom}.`, "agents");
  const placesOf = ({ projects = ["*"] }: Rule): Scope => ({ call: projects.map(foldCase) });
  if (widerThan(placesOf(after), placesOf(before)).length > 0)
    extend(true, `The rule ${id} applies in projects where it did not: now ${projectsOf(after)}.`, "projects");
  if (widerThan(placesOf(before), placesOf(after)).length > 0)
    extend(false, `The rule ${id} stops applying in some projects, leaving ${projectsOf(after)}.`, "projects");
}

function changed(versions: Versions<Rule>, id: string, say: Say, policies: Versions<Policy>): void {
  const { before, after } = versions;
  if (
    CONDITION_FIELDS.some((field: Field): boolean => (before[field] === undefined) !== (after[field] === undefined))
  ) {
    removed(before, id, say);
    return added(after, id, say, policies.after);
  }
  for (const field of CONDITION_FIELDS) conditionChanged(versions, field, id, say);
  forceChanged(versions, id, say);
  extentChanged(versions, id, say);
  answerersChanged(versions, id, policies, say);
  if (before.text !== after.text) {
    say(
      "neutral",
      `The rule ${id} is reworded to ${quoted(ruleText(after))} Its wording does not decide what is enforced.`,
      "text",
    );
  }
  if (before.drift !== after.drift) {
    say(
      "neutral",
      `A breach of ${id} is reported as ${after.drift === undefined ? "the usual kind of" : after.drift} drift.`,
      "drift",
    );
  }
}

export function ruleChanges({ before, after }: Versions<Policy>): Change[] {
  return describeSection(
    "rules",
    { before: before.rules, after: after.rules },
    {
      added: (rule: Rule, id: string, say: Say): void => added(rule, id, say, after),
      removed,
      changed: (rule: Versions<Rule>, id: string, say: Say): void => changed(rule, id, say, { before, after }),
    },
  );
}
