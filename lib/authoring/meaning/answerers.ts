// Who answers a rule's escalations, in words.
import { answerersOf, requirementOf } from "../../core/governance/answerers.ts";
import { own } from "../../core/records/json.ts";
import { type Policy, ratificationOf, type Rule } from "../../core/records/policy.ts";
import { type Change, counted, ending, listed, type Say, type Versions, without } from "./change.ts";

const ANYBODY = "any authority or approver";

/** Such as `2 approvals, from noor, omar or the agent's owner`. */
export function whoAnswers({ approvals, approvers, ownerApproves }: Rule, exceptionQuorum: number): string {
  const people = [...(approvers ?? [ANYBODY]), ...(ownerApproves ? ["the agent's owner"] : [])];
  const among =
    people.length < 2 ? people[0] : `${people.slice(0, -1).join(", ")}${approvers ? "" : ","} or ${people.at(-1)}`;
  return `${counted(approvals ?? exceptionQuorum, "approval")}, from ${among}`;
}

export function answerersAdded(rule: Rule, policy: Policy): string {
  const isUsual = (rule.approvals ?? rule.approvers) === undefined && !rule.ownerApproves;
  return isUsual ? "" : ` It takes ${whoAnswers(rule, ratificationOf(policy).exceptionQuorum)}.`;
}

function approversChanged({ before, after }: Versions<string[] | undefined>, to: string, say: Say): void {
  if (!before && after)
    say("narrows", `Only ${listed(after)} may approve ${to}, and no longer ${ANYBODY}.`, "approvers");
  if (before && !after) say("widens", `Now ${ANYBODY} may approve ${to}, and not only ${listed(before)}.`, "approvers");
  if (!before || !after) return;
  const [gained, lost] = [without(after, before), without(before, after)];
  if (gained.length > 0) say("widens", `${listed(gained)} may now approve ${to}.`, "approvers");
  if (lost.length > 0) say("narrows", `${listed(lost)} may no longer approve ${to}.`, "approvers");
}

export function answerersChanged(
  { before, after }: Versions<Rule>,
  id: string,
  policies: Versions<Policy>,
  say: Say,
): void {
  const to = `an exception to the rule ${id}`;
  // A rule that has stopped asking has its own sentence, and one that has begun had no answerers.
  if (after.kind !== "escalation") return;
  if (before.kind !== "escalation") {
    const takes = answerersAdded(after, policies.after);
    return takes === "" ? undefined : say("neutral", `The rule ${id} says who answers it.${takes}`, "kind");
  }
  if (before.approvals !== after.approvals) {
    const old = before.approvals ?? ratificationOf(policies.before).exceptionQuorum;
    const next = after.approvals ?? ratificationOf(policies.after).exceptionQuorum;
    const source = after.approvals === undefined ? ", by the exceptionQuorum" : "";
    const was = next === old ? "as it did" : `not ${old}`;
    const direction = next === old ? "neutral" : next < old ? "widens" : "narrows";
    say(direction, `An exception to the rule ${id} takes ${counted(next, "approval")}${source}, ${was}.`, "approvals");
  }
  approversChanged({ before: before.approvers, after: after.approvers }, to, say);
  if (Boolean(before.ownerApproves) === Boolean(after.ownerApproves)) return;
  if (after.ownerApproves)
    say("widens", `An agent's owner may now approve ${to}, whatever their access.`, "ownerApproves");
  else say("narrows", `Owning an agent no longer lets somebody approve ${to}.`, "ownerApproves");
}

/** Before anybody's end date. */
export const AT_ONCE = "0000-01-01";

/** From when too few people are left to approve an exception to a rule, if ever. */
function strandedFrom(policy: Policy, id: string): string | undefined {
  const rule = own(policy.rules, id);
  if (rule?.kind !== "escalation" || (rule.approvers ?? rule.approvals) === undefined) return undefined;
  const requirement = requirementOf({ code: "forbidden", rule: id }, policy);
  const needed = requirement.approvals - (requirement.ownerApproves ? 1 : 0);
  const ends = Object.values(policy.people ?? {}).flatMap(({ until }) => until ?? []);
  return [AT_ONCE, ...ends.sort((first, second) => Date.parse(first) - Date.parse(second))].find(
    (time) => answerersOf(requirement, { policy, owner: undefined, now: Date.parse(time) }).length < needed,
  );
}

/** Somebody can always be removed, so voters are told when a rule cannot do without them. */
export function strandedRules({ before, after }: Versions<Policy>): Change[] {
  if (Object.keys(after.authorities ?? {}).length === 0) return [];
  return Object.entries(after.rules ?? {}).flatMap(([id, rule]): Change[] => {
    const [was, from] = [strandedFrom(before, id), strandedFrom(after, id)];
    if (from === undefined || (was !== undefined && Date.parse(was) <= Date.parse(from))) return [];
    const when = from === AT_ONCE ? "" : ` once access ends ${ending(from)}`;
    const takes = whoAnswers(rule, ratificationOf(after).exceptionQuorum);
    const sentence = `Too few people are left to approve an exception to the rule ${id}${when}: it takes ${takes}. Amend the rule, or its requests cannot be approved.`;
    return [{ path: ["rules", id], direction: "neutral", sentence }];
  });
}
