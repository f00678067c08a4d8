// Finding the standing approval that covers a step.
import { liesWithin, type Request } from "../checks/grounds.ts";
import { groundsOf } from "../governance/answerers.ts";
import { requestOf } from "../governance/exception-tally.ts";
import { type StandingEnd, standingEnd } from "../governance/standing-end.ts";
import { approvalsOfKind, type StandingApproval } from "../governance/standing-index.ts";
import type { Motion } from "../governance/state.ts";
import type { MotionRecord } from "../records/record.ts";
import type { Ground } from "../records/standing.ts";
import type { ExceptionLapse } from "./exception-lapse.ts";
import { type ExceptionState, lapseIn, rejectionOf } from "./exceptions.ts";

/** Why a standing approval is over. `state.trajectory` is read only for one that it holds. */
export function endIn(
  state: ExceptionState,
  approval: StandingApproval,
  now: number,
): StandingEnd | ExceptionLapse | undefined {
  const motion =
    approval.terms.reach === "trajectory" ? state.trajectory.exceptions.get(approval.motion.id) : undefined;
  return standingEnd(approval, state.governance, now) ?? (motion && lapseIn(state, motion, now));
}

function waives({ motion }: StandingApproval, grounds: Ground[]): boolean {
  const approved = groundsOf(requestOf(motion));
  return grounds.every((asked) => approved.some((one) => liesWithin(asked, one)));
}

/** Is an exception's action within an approval's terms, whether or not that still holds? */
export function isWithinTerms(exception: MotionRecord, approval: StandingApproval): boolean {
  const { listed, similar, project, trajectory, grounds } = requestOf(exception);
  const { agent, terms, motion } = approval;
  const isInReach = terms.reach === "project" ? project === terms.project : trajectory === requestOf(motion).trajectory;
  return (
    listed === agent && similar === terms.similar && isInReach && grounds !== undefined && waives(approval, grounds)
  );
}

/** The latest that holds for the trajectory, or else for its project. `agent` is the listed one. */
export function standingFor(
  state: ExceptionState,
  { agent, similar, project, grounds }: Request & { agent: string },
  now: number,
): string | undefined {
  if (similar === undefined) return undefined;
  const candidates = [
    ...approvalsOfKind(state.trajectory.standing, { agent, similar }, now),
    ...(project === undefined ? [] : approvalsOfKind(state.governance.standing, { agent, similar, project }, now)),
  ];
  const covers = (approval: StandingApproval): boolean => {
    if (approval.index >= (state.governance.before ?? Infinity)) return false;
    return waives(approval, grounds) && !endIn(state, approval, now);
  };
  return candidates.find(covers)?.motion.id;
}

/** The standing approval that would admit an exception's action if it were sent again. */
export function standingOver(state: ExceptionState, { record }: Motion, now: number): string | undefined {
  const { listed: agent, grounds, similar, project, step: id } = requestOf(record);
  const step = state.trajectory.steps.get(id);
  if (!grounds || !step || rejectionOf(state, step, now) !== undefined) return undefined;
  return standingFor(state, { agent, grounds, similar, project }, now);
}
