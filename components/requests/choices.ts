// From what a person picks on the page to the answer that they sign.
import type { Answer } from "../../lib/authoring/ballot.ts";
import type { StandingOffer } from "../../lib/core/governance/standing-terms.ts";

export interface Choice {
  reach: "once" | "trajectory" | "project" | "no";
  /** For a project: its last day, as a date field gives it. */
  day: string;
  reason: string;
}

/** A moment's date where the browser is, as a date field takes it. */
export function localDay(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Undefined until the choice is complete. */
export function answerFor(
  { reach, day, reason }: Choice,
  offer: StandingOffer | undefined,
  now: number,
): Answer | undefined {
  if (reach === "once") return { vote: "approve" };
  if (reach === "no") return reason.trim() === "" ? undefined : { vote: "reject", reason: reason.trim() };
  if (!offer) return undefined;
  const { similar, project, latest } = offer;
  if (reach === "trajectory") return { vote: "approve", standing: { reach, similar, until: latest.trajectory } };
  const last = Date.parse(latest.project);
  const end = new Date(`${day}T23:59`).getTime();
  if (project === undefined || !(end > now) || day > localDay(last)) return undefined;
  return { vote: "approve", standing: { reach, similar, project, until: new Date(Math.min(end, last)).toISOString() } };
}
