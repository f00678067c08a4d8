import { repeatOnGovernance } from "../transitions/repeat.ts";
import { governanceFrom, type Sealed } from "../transitions/seal.ts";
import { applyToGovernance, type GovernanceEvent } from "../governance/apply.ts";
import type { Governance } from "../governance/state.ts";
import { validatePolicy } from "../policy/validate/validate.ts";
import { messageOf } from "../records/errors.ts";
import type { FoundingRecord, StepRecord } from "../records/record.ts";
import { semanticsNumbered } from "../records/semantics.ts";
import type { Findings } from "./findings.ts";
import { judgeAgain } from "./judge-again.ts";
import { ChainEnd } from "./links.ts";

/** Folds the policy from the founding record, and counts every vote again. */
export class GovernanceCheck {
  readonly end = new ChainEnd();
  /** As far as it could be followed. */
  latest: Governance | undefined;
  /** The same, but undefined once the chain has broken or a record could not be folded. */
  inForce: Governance | undefined;
  readonly #findings: Findings;
  readonly #origin: string | undefined;
  #lastStrangeRoot: string | undefined;

  constructor(origin: string | undefined, findings: Findings) {
    this.#origin = origin;
    this.#findings = findings;
  }

  add(sealed: Sealed): void {
    const { record, root } = sealed;
    const isFirst = this.end.index < 0;
    const before = this.end.extend(sealed, this.#findings) ? this.inForce : undefined;
    this.inForce = undefined;
    if (isFirst && record.kind === "founding" && record.index === 0) return this.#found({ ...sealed, record });
    if (!before) return void this.#findings.counts.skipped++;
    this.end.isBlamed = !judgeAgain(record, this.#findings, () => repeatOnGovernance(before, record));
    try {
      // A false record is folded as it stands, so that the steps judged under it do not all fail with it.
      if (record.kind !== "founding")
        this.latest = this.inForce = applyToGovernance(before, record as GovernanceEvent, root);
    } catch (error) {
      if (!this.end.isBlamed) this.#findings.fail("motion", messageOf(error), record.index);
    }
  }

  /** Was the step judged under the governance chain as it stands? One fault here would repeat in every later step. */
  isCurrentFor({ governance, index }: StepRecord): boolean {
    if (governance === this.end.root) return true;
    const isExplained = this.end.isBlamed || this.#findings.damagedAt > this.end.line;
    if (!isExplained && governance !== this.#lastStrangeRoot) {
      const other = `another governance chain than the one that ends with record ${this.end.index}`;
      this.#findings.fail("governance", `Record ${index} was judged under ${other}.`, index);
    }
    this.#lastStrangeRoot = governance;
    return false;
  }

  #found(sealed: Sealed<FoundingRecord>): void {
    const { policy, gate, semantics } = sealed.record;
    this.end.isBlamed = true;
    const known = semanticsNumbered(semantics);
    if (!known) {
      return this.#findings.fail("version", `This release does not know semantics version ${semantics}.`, 0);
    }
    try {
      validatePolicy(policy, { needsAuthorities: true, semantics: known });
      if ((policy.gate?.key ?? gate) !== gate) throw new Error("It names two keys for the gate.");
      this.latest = governanceFrom(sealed);
    } catch (error) {
      return this.#findings.fail("founding", `The founding record is not sound. ${messageOf(error)}`, 0);
    }
    if (this.#origin !== undefined && this.#origin !== `holdfast/${sealed.hash}`) {
      return this.#findings.fail("founding", "Record 0 is not the founding record that the checkpoint names.", 0);
    }
    this.inForce = this.latest;
    this.end.isBlamed = false;
  }
}
