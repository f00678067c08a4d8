import { answersAll, standingFor } from "./approvals.ts";
import { hasLapsed } from "./decide.ts";
import { hasEnded } from "./enrolment.ts";
import { isOpen } from "./governance.ts";
import { need } from "./primitives.ts";

const exceptions = (state) => [...state.motions.values()].filter(({ body }) => body.kind === "exception");

export function isOver(state, { index, chain, body, proposer, run }, time) {
  if (state.semantics < 2 || body.kind !== "exception") return false;
  const hitsAgent = (to) => to.index > index && (to.all || [proposer.agent, body.agent].includes(to.agent));
  if (state.erased.has(chain) || state.grants.some(hitsAgent)) return true;
  if (hasEnded(state, proposer.agent, Date.parse(time))) return true;
  const unsuspended = { ...state, motions: new Map() };
  return hasLapsed(unsuspended, run.grants.get(run.task?.id), Date.parse(time), false);
}

/** What the exceptions so far mean for a step. `needMotion` checks what an enforced escalation then names. */
export function exceptionsFor(state, step) {
  const { index, chain, agent, caller, action, likeness, time } = step;
  const isLive = (one) => isOpen(one, time) && !isOver(state, one, time);
  const isUsable = (one, { grounds }) =>
    one?.closed === "ratified" &&
    !one.isSpent &&
    !isOver(state, one, time) &&
    !state.approvals.get(one.id)?.isRetracted &&
    answersAll(state, one, grounds, Date.parse(time));
  const isAlike = ({ body }) => body.action === action || (likeness && body.likeness === likeness);
  const alike = exceptions(state).filter((one) => one.chain === chain && isAlike(one));
  const own = alike.filter((one) => (one.semantics < 2 ? one.body.agent === agent : one.proposer.agent === caller));
  const latest = own.at(-1);
  const isRefused = ({ closed, votes }) =>
    closed === "rejected" || (closed === "withdrawn" && votes.some(({ vote }) => vote === "reject"));
  const refusedAt = Math.max(0, ...alike.filter(isRefused).map(({ closedAt }) => closedAt));
  const stands = latest && (isLive(latest) || (latest.closed === "ratified" && !isOver(state, latest, time)));
  const shared = (request) => (latest && (isLive(latest) || isUsable(latest, request)) ? latest.id : undefined);
  const open = () => exceptions(state).filter((one) => one.proposer.agent === caller && isLive(one));
  const named = (step.waiting ?? []).filter((id) => !state.motions.has(id) || open().includes(state.motions.get(id)));
  return {
    liftOf(request) {
      const exception = own.find((one) => one.id === step.exception && isUsable(one, request));
      if (exception) return { exception };
      const standing = step.source === "gate" && standingFor(state, step, request, (one) => isOver(state, one, time));
      return standing ? { standing } : undefined;
    },
    isRejected: state.semantics >= 2 && refusedAt > (stands ? (latest.closedAt ?? latest.index) : 0),
    isCapped: (request) =>
      state.semantics >= 2 && !shared(request) && (step.waiting ? new Set(named).size === 100 : open().length >= 100),
    needMotion: (request) => need(step.motion === (shared(request) ?? `m${index + 1}`), "an escalation's exception"),
  };
}
