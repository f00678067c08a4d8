import type { Decision } from "../core/records/decision.ts";

/** The gate said no, and the action was not carried out. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly decision: Decision;

  constructor(decision: Decision) {
    super(decision.reason);
    this.decision = decision;
  }
}
