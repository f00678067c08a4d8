import type { Need } from "../../lib/services/requests/describe-answers.ts";
import type { Alike } from "../../lib/services/requests/find-alike.ts";
import type { RequestView } from "../../lib/services/requests/view-request.ts";
import { plural } from "../ui/format.ts";

const MOST_NAMES = 12;
const OR = new Intl.ListFormat("en-GB", { type: "disjunction" });
const AND = new Intl.ListFormat("en-GB", { type: "conjunction" });

export function titleOf({ agent, step, motion: { body } }: RequestView): string {
  const phrase = (body.kind === "exception" && body.similar) || step.effect;
  // An effect with no entries is only its type.
  return `${agent} asks to ${phrase.includes(" ") ? phrase : `take a ${phrase} step`}`;
}

export function needSentence({ of, needed, approvals, from }: Need, isOneOfSeveral: boolean): string {
  const missing = needed - approvals;
  const start = isOneOfSeveral ? `For ${of}, it` : "It";
  if (missing <= 0) return `${start} has its ${needed === 1 ? "approval" : "approvals"}.`;
  const count = plural(missing, approvals > 0 ? "more approval" : "approval");
  if (from.length < missing) return `${start} needs ${count}, and too few people are left who may answer.`;
  const names =
    from.length > MOST_NAMES ? [...from.slice(0, MOST_NAMES - 1), `${from.length - MOST_NAMES + 1} others`] : from;
  if (from.length === missing) return `${start} needs ${count}, from ${AND.format(names)}.`;
  return `${start} needs ${count}, from ${missing === 1 ? OR.format(names) : `any of ${AND.format(names)}`}.`;
}

export function alikeSentence({ count, approved, refused, isPartial }: Alike): string {
  if (count === 0)
    return isPartial
      ? "None among this agent's latest requests."
      : "This agent has not asked for this kind of action before.";
  const parts = Object.entries({ approved, refused, unanswered: count - approved - refused });
  const outcomes = parts.flatMap(([word, number]) => (number > 0 ? `${number} ${word}` : []));
  return `It has asked ${isPartial ? "at least " : ""}${count === 1 ? "once" : `${count} times`} before: ${outcomes.join(", ")}.`;
}

export interface Outcome {
  title: string;
  text: string;
  tone?: "success";
}

const BLOCKED = "The same action is now blocked in this trajectory, whichever agent sends it.";

function approvedOutcome({ isUsed, isBlocked, lapse, approval }: RequestView, isChanges: boolean): Outcome {
  const title = "Approved";
  if (isUsed) return { title, tone: "success", text: "The agent has used it, and the gate let the action through." };
  if (approval?.uses) return { title, tone: "success", text: "The agent has used the standing approval that it gave." };
  if (lapse) return { title, text: `It was not used, and no longer can be: ${lapse}.` };
  if (isBlocked) return { title, text: `It was not used. Another request for it was refused since. ${BLOCKED}` };
  if (approval?.ended?.cause === "retracted") return { title, text: "It was taken back before the agent used it." };
  const otherwise = isChanges ? "the changes are applied before its next command" : "tell it to try again";
  const text = `The agent has not used it yet. If it is still waiting, it carries on by itself. If not, ${otherwise}.`;
  return { title, tone: "success", text };
}

/** What became of a request that is no longer open, and what happens next. */
export function outcomeOf(view: RequestView, isChanges = false): Outcome | undefined {
  const { motion, refusal, isBlocked, lapse } = view;
  if (motion.status === "open") return undefined;
  if (motion.status === "ratified") return approvedOutcome(view, isChanges);
  if (motion.status === "rejected") {
    const cause = !refusal
      ? "Too few people were left to approve it."
      : refusal.reason === undefined
        ? "The reason was erased."
        : "The agent gets the reason at once if it is still waiting, or else when it tries again.";
    return { title: refusal ? `${refusal.by} said no` : "Refused", text: isBlocked ? `${cause} ${BLOCKED}` : cause };
  }
  if (lapse) return { title: "It has lapsed", text: `Nobody can answer it, because ${lapse}.` };
  return {
    title: motion.status === "withdrawn" ? "The agent withdrew it" : "It expired unanswered",
    text: isBlocked
      ? `A person voted against this action. ${BLOCKED}`
      : "It admits nothing. While its work goes on, the agent can ask again.",
  };
}
