import { listedAgent } from "../checks/listed.ts";
import { assertLiveCredential } from "../governance/dead-credential.ts";
import { versionOf } from "../governance/state.ts";
import { lapseOf } from "../checks/lapse.ts";
import { hasHappened } from "../records/decision.ts";
import { HoldfastError } from "../records/errors.ts";
import type { Place, RedemptionRecord, StepRecord } from "../records/record.ts";
import type { State } from "./steps.ts";

const RECEIPT_LIFETIME_MS = 5 * 60_000;

/** An agent on a trial run is never held up, so it gets a receipt whatever the verdict. */
export function earnsReceipt(step: StepRecord): boolean {
  return step.source === "gate" && hasHappened(step);
}

function whyNotRedeemable({ governance, trajectory }: State, step: StepRecord, now: number): string | undefined {
  if (trajectory.redeemed.has(step.id)) return "it was already used";
  if (now >= Date.parse(step.time) + RECEIPT_LIFETIME_MS) return "it has expired";
  if (!step.enforced) return undefined;
  if (versionOf(governance, step.version).rulesVersion !== governance.rulesVersion)
    return "the rules have changed since";
  const grant = trajectory.grants.get(step.under ?? step.id);
  const lapse = grant && lapseOf(grant, { revocations: governance.revocations, now, needsUse: false });
  const isItsOwnEnd = lapse?.code === "ended" && step.effect.type === "finish";
  return lapse && !isItsOwnEnd ? `its grant is no longer live (${lapse.code})` : undefined;
}

export function proposeRedemption(
  state: State,
  spend: { step: string; caller: string },
  place: Place,
): RedemptionRecord {
  if (!listedAgent(state.governance, spend.caller)) {
    throw new HoldfastError("forbidden", "Only a listed agent may redeem a receipt.");
  }
  assertLiveCredential(state.governance, spend.caller, place.time);
  const step = state.trajectory.steps.get(spend.step);
  const why =
    step && earnsReceipt(step) ? whyNotRedeemable(state, step, Date.parse(place.time)) : "it was never issued";
  if (why) throw new HoldfastError("conflict", `The receipt cannot be redeemed: ${why}.`);
  return { ...place, kind: "redemption", step: spend.step, caller: spend.caller };
}
