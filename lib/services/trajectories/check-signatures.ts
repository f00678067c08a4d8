import { signingKey } from "../../core/transitions/events.ts";
import type { EventLink, Trajectory } from "../../core/transitions/trajectory.ts";
import { type Governance, rosterAt } from "../../core/governance/state.ts";
import type { StepRecord, StepSource } from "../../core/records/record.ts";

/** How one agent's steps of one source are vouched for. Only events carry a signature to check. */
export interface Attestation {
  agent: string;
  source: StepSource;
  steps: number;
  signature?: { key?: string; isValid: boolean };
}

/** Does the event end a batch whose head follows from the chain, signed by a key that was then listed? */
export function isSigned({ step, head }: EventLink, governance: Governance): boolean {
  const { event, caller } = step;
  if (event?.head !== head || event.signature === undefined || event.key === undefined) return false;
  return signingKey(rosterAt(governance, step), caller ?? "", { head, signature: event.signature }) === event.key;
}

/** An agent's last signature covers its whole event chain, so that is the one checked. */
export function attestationsOf(
  trajectory: Trajectory,
  steps: readonly StepRecord[],
  governance: Governance,
): Attestation[] {
  const all = new Map<string, Attestation>();
  for (const { agent, source } of steps) {
    const attestation = all.get(`${source} ${agent}`) ?? { agent, source, steps: 0 };
    attestation.steps += 1;
    all.set(`${source} ${agent}`, attestation);
  }
  return [...all.values()].map((attestation) => {
    if (attestation.source !== "events") return attestation;
    const last = trajectory.events.get(attestation.agent)?.at(-1);
    const isValid = last !== undefined && isSigned(last, governance);
    return { ...attestation, signature: { key: last?.step.event?.key, isValid } };
  });
}
