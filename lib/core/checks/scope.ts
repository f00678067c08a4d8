import { outside, type Reach, touching, widerThan } from "../policy/scope.ts";
import type { Context, Failure } from "./context.ts";
import { type Bound, boundsOf, mayConfine, roleBounds } from "./grants.ts";

/** Is the effect certain or confined, inside every scope from its grant up to the role, and not reserved? */
export function checkScope(context: Context): Failure[] {
  const { step, trajectory, inForce, grant } = context;
  const { effect } = step;
  const bounds = grant
    ? boundsOf(inForce, grant)
    : [step.agent, step.source === "spans" ? step.caller : undefined].flatMap((agent) => roleBounds(inForce, agent));
  const failures: Failure[] = [];

  const beyond = firstBeyond(bounds, (bound) => outside(effect, bound.scope), grant?.parent?.holder);
  if (beyond) failures.push({ code: "outside_scope", ...beyond });

  const handedOn = step.terms?.scope;
  const wider = handedOn && firstBeyond(bounds, (bound) => widerThan(handedOn, bound.scope), step.agent);
  if (wider) failures.push({ code: "wider_scope", ...wider });

  const reserved = trajectory.task?.step.terms?.reserved;
  const [touched] = reserved ? touching(effect, reserved) : [];
  if (touched) failures.push({ code: "reserved", verdict: "escalate", verb: touched.verb, entry: touched.entry });

  const isMeasuredLater = effect.confined && inForce.semantics.confinement && mayConfine(inForce.policy, bounds);
  if (effect.uncertain && !isMeasuredLater) failures.push({ code: "uncertain", verdict: "escalate" });
  return failures;
}

/** The nearest bound that something exceeds. An agent may always tell its delegator. */
function firstBeyond(
  bounds: Bound[],
  excess: (bound: Bound) => Reach[],
  delegator: string | undefined,
): Omit<Failure, "code"> | undefined {
  for (const bound of bounds) {
    const reach = excess(bound).find(
      ({ verb, entry }) => delegator === undefined || verb !== "tell" || entry !== `agent:${delegator}`,
    );
    if (!reach) continue;
    const origin = bound.grant === undefined ? { role: bound.role } : { grant: bound.grant };
    return { verb: reach.verb, entry: reach.entry, ...origin };
  }
  return undefined;
}
