import { listedAgent } from "../../core/checks/listed.ts";
import { signingKey } from "../../core/transitions/events.ts";
import { signatureHolds } from "../../core/transitions/signed-steps.ts";
import type { EventLink, Trajectory } from "../../core/transitions/trajectory.ts";
import { type Governance, rosterAt } from "../../core/governance/state.ts";
import type { StepRecord, StepSource } from "../../core/records/record.ts";

/** How one agent's steps of one source are vouched for. Its signed and unsigned steps are counted apart. */
export interface Attestation {
  agent: string;
  source: StepSource;
  steps: number;
  /** `key` is the latest. Steps sent to the gate are signed one by one, and the last `checked` of them were checked. */
  signature?: { key?: string; isValid: boolean; checked?: number };
}

/** A page must not hold up the gate for seconds. The verifier checks them all. */
const MOST_CHECKED = 200;

/** Does the event end a batch whose head follows from the chain, signed by a key that was then listed? */
export function isSigned({ step, head }: EventLink, governance: Governance): boolean {
  const { event, caller } = step;
  if (event?.head !== head || event.signature === undefined || event.key === undefined) return false;
  return signingKey(rosterAt(governance, step), caller ?? "", { head, signature: event.signature }) === event.key;
}

const soundSteps = new WeakSet<StepRecord>();

/** Does the signature on a step sent to the gate hold, by a key that was then listed? */
export function isSignedStep(step: StepRecord, governance: Governance): boolean {
  if (soundSteps.has(step)) return true;
  const keys = listedAgent(rosterAt(governance, step), step.caller)?.keys ?? [];
  if (!step.signed || !keys.includes(step.signed.key) || !signatureHolds(governance.ledger, step)) return false;
  soundSteps.add(step);
  return true;
}

export function attestationsOf(
  trajectory: Trajectory,
  steps: readonly StepRecord[],
  governance: Governance,
): Attestation[] {
  const groups = new Map<string, { agent: string; own: StepRecord[] }>();
  for (const step of steps) {
    // A helper's steps are signed by the listed agent that stands for it.
    const agent = (step.signed && step.caller) || step.agent;
    const name = `${step.signed ? "signed" : step.source} ${agent}`;
    if (!groups.has(name)) groups.set(name, { agent, own: [] });
    groups.get(name)!.own.push(step);
  }
  return Array.from(groups.values(), ({ agent, own }): Attestation => {
    const { source, signed } = own.at(-1)!;
    const attestation = { agent, source, steps: own.length };
    if (signed) {
      const checked = own.slice(-MOST_CHECKED);
      const isValid = checked.every((step) => isSignedStep(step, governance));
      return { ...attestation, signature: { key: signed.key, isValid, checked: checked.length } };
    }
    if (source !== "events") return attestation;
    // An agent's last signature covers its whole event chain, so that is the one checked.
    const last = trajectory.events.get(agent)?.at(-1);
    const isValid = last !== undefined && isSigned(last, governance);
    return { ...attestation, signature: { key: last?.step.event?.key, isValid } };
  });
}
