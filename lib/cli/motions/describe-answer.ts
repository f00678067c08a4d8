// What `holdfast vote` adds for an agent's request: the choices, what one covers, and what happens next.
import { coverageOf } from "../../authoring/standing-coverage.ts";
import type { Answer } from "../../authoring/ballot.ts";
import { standingOffer } from "../../core/governance/standing-terms.ts";
import type { MotionAnswer } from "../../services/motions/locate-motion.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import { oneLine, table } from "../output.ts";

function sentences(heading: string, [first = "", ...rest]: string[]): string[] {
  return ["", `${heading} ${first}`, ...rest.map((sentence) => `  * ${sentence}`)].map(oneLine);
}

/** For a request that is only shown. */
export function choiceLines(motion: FullAnswer, person: string): string[] {
  const { id, awaiting, refusal, standing } = motion;
  if (refusal) return [oneLine(`${refusal.by} said no${refusal.reason === undefined ? "." : `: ${refusal.reason}`}`)];
  if (standing) {
    const heading = standing.ended
      ? `Its standing approval has ended (${standing.ended}). It was:`
      : "It gave a standing approval:";
    return sentences(heading, coverageOf(motion, standing.terms));
  }
  if (!awaiting) return [];
  if (!awaiting.includes(person))
    return [oneLine(`It waits for ${awaiting.join(", ") || "nobody who is left"}, and not for you.`)];
  const offer = motion.isMasked ? undefined : standingOffer(motion);
  const choices = [
    [`  holdfast vote ${id} approve`, "once"],
    ...(offer ? [[`  holdfast vote ${id} approve --for trajectory`, `“${offer.similar}” in this trajectory`]] : []),
    ...(offer?.project
      ? [[`  holdfast vote ${id} approve --for project --until 7d`, `the same in ${offer.project}`]]
      : []),
    [`  holdfast vote ${id} reject --reason TEXT`, "no, and the agent is told why"],
  ];
  return ["", "To answer, with the same --key:", table(choices)];
}

/** Before it is signed. */
export function answerLines(motion: MotionAnswer, { standing, reason }: Answer): string[] {
  if (standing) return sentences("You are approving more than this one action:", coverageOf(motion, standing));
  return [
    ...(motion.isMasked ? ["", "Signing records a reveal of what a later label hides in this request."] : []),
    ...(reason === undefined ? [] : ["", oneLine(`Your no ends the request, and the agent is told: ${reason}`)]),
  ];
}

/** After it is signed. */
export function nextLines({ kind, status, awaiting = [] }: MotionAnswer, { vote }: Answer): string[] {
  if (kind !== "exception") return [];
  if (status === "ratified")
    return ["If the agent is still waiting, it carries on by itself. If not, tell it to try again."];
  if (status === "rejected") return ["The same action is now blocked in this trajectory."];
  if (awaiting.length === 0) return ["Nobody is left who may answer the rest of it, until the policy is amended."];
  const others = oneLine(awaiting.join(", "));
  return [
    vote === "approve"
      ? `It still waits for: ${others}`
      : `A no without --reason does not end it. It can still be approved by: ${others}`,
  ];
}
