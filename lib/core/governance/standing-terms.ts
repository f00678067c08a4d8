// The terms that an exception may be approved on, and those that hold once it is ratified.
import { HoldfastError } from "../records/errors.ts";
import { defined } from "../records/json.ts";
import type { MotionBody } from "../records/motion.ts";
import { LONGEST_STANDING_DAYS, type StandingTerms } from "../records/standing.ts";
import { DAY } from "./motion-index.ts";

export interface StandingOffer {
  similar: string;
  /** Absent where it can be approved only for its trajectory. */
  project?: string;
  /** The latest `until` of each reach. */
  latest: Record<StandingTerms["reach"], string>;
}

/** Undefined where the action can only be approved once. `time` is when the exception was opened. */
export function standingOffer({ body, time }: { body: MotionBody; time: string }): StandingOffer | undefined {
  if (body.kind !== "exception" || body.similar === undefined) return undefined;
  const after = (days: number): string => new Date(Date.parse(time) + days * DAY).toISOString();
  const latest = { trajectory: after(LONGEST_STANDING_DAYS.trajectory), project: after(LONGEST_STANDING_DAYS.project) };
  return defined({ similar: body.similar, project: body.project, latest });
}

function faultIn(terms: StandingTerms, offer: StandingOffer | undefined, time: string): string | undefined {
  if (!offer) return "This action is of no kind that can be approved ahead. Approve it once.";
  if (terms.similar !== offer.similar)
    return "The kind of action that escalated is another: see the request's `similar`.";
  if (terms.reach === "project" && terms.project !== offer.project) {
    return offer.project === undefined
      ? "This can be approved only for its trajectory: its task names no project, or itself asked for the approval."
      : "The project of this trajectory is another: see the request's `project`.";
  }
  if (terms.until <= time) return "The standing approval would have ended already.";
  const { reach, until } = terms;
  return until > offer.latest[reach]
    ? `An approval for a ${reach} lasts at most ${LONGEST_STANDING_DAYS[reach]} days: this one until ${offer.latest[reach]}.`
    : undefined;
}

export function assertOffered(terms: StandingTerms, offer: StandingOffer | undefined, time: string): void {
  const fault = faultIn(terms, offer, time);
  if (fault !== undefined) throw new HoldfastError("invalid", fault);
}

/** The shortest reach and the earliest end. Undefined if anybody approved only the one action. */
export function narrowestTerms(approvals: readonly { standing?: StandingTerms }[]): StandingTerms | undefined {
  const all = approvals.flatMap(({ standing }) => standing ?? []);
  if (all.length === 0 || all.length < approvals.length) return undefined;
  const until = all.map((terms) => terms.until).sort()[0]!;
  return { ...(all.find(({ reach }) => reach === "trajectory") ?? all[0]!), until };
}
