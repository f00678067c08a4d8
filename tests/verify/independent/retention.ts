import { isAdmitted } from "./decide.ts";
import { millis, need } from "./primitives.ts";

/** The state's part: the holds that stand, each trajectory's steps, and the times that recoveries set. */
export const newRetention = () => ({ holds: new Map(), stepsOf: new Map(), clockResets: [] });

export function hold(state, { index, chain, time, person, target }) {
  const listing = state.policy.people?.[person];
  const reviews = /reviewer|approver/.test(listing?.access) && !(Date.parse(listing.until) <= Date.parse(time));
  need(state.semantics > 1 && chain === "#governance" && (state.policy.authorities[person] || reviews), "a hold");
  state.holds.set(`h${index}`, target);
}

function isHeld({ holds, stepsOf }, id) {
  const brings = ({ agent, subject }, step) =>
    agent ? [step.agent, step.caller].includes(agent) : subject && subject === step.terms?.subject;
  return [...holds.values()].some(
    (target) => target.trajectory === id || stepsOf.get(id)?.some((step) => brings(target, step)),
  );
}

/** Infinity for a trajectory that the bundle leaves out. */
function ageOf({ stepsOf, clockResets }, id, time) {
  const steps = stepsOf.get(id) ?? [];
  const task = steps.find((step) => step.effect.type === "task" && isAdmitted(step));
  const intrudes = ({ index, source, under, caller }) =>
    index > task?.index && /gate|events/.test(source) && !under && caller !== task.agent;
  const last = steps.findLast((step) => !intrudes(step));
  if (!last) return Infinity;
  const times = [last, ...clockResets.filter(({ index }) => index > last.index)].map((one) =>
    Date.parse(one.clock ?? one.time),
  );
  return Date.parse(time) - Math.min(...times);
}

export function expiry(state, { chain, time, version, lost }) {
  const max = state.policy.retention?.max;
  need(
    version === state.version && (lost || state.stepsOf.has(chain)) && !state.erased.has(chain),
    "something to expire",
  );
  need(
    lost ? state.halt : max && ageOf(state, chain, time) >= millis(max) && !isHeld(state, chain),
    "an expiry that is due",
  );
  state.erased.add(chain);
}

export function needErasable(state, { trajectory, subject }, { erases = [trajectory], time }) {
  const min = millis(state.policy.retention?.min ?? "0s");
  const known = time >= state.stopsAt ? { ...state, stepsOf: new Map() } : state;
  const isFree = (id) => state.erased.has(id) || (!isHeld(known, id) && ageOf(known, id, time) >= min);
  const holdsSubject = subject && [...state.holds.values()].some((target) => target.subject === subject);
  need(erases.every(isFree) && !holdsSubject, "an erasure that nothing stops");
}
