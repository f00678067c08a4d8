import { erasedBy, subjectToErase } from "../governance/erasure.ts";
import { holdKeysOf } from "../governance/holds.ts";
import { isIntruding, type Kept, madeAt, obstaclesTo } from "../governance/retention.ts";
import type { Governance } from "../governance/state.ts";
import { isAdmitted } from "../records/decision.ts";
import { GOVERNANCE_CHAIN, type LedgerRecord, type StepRecord, type VoteRecord } from "../records/record.ts";
import { millisecondsAt } from "../records/time.ts";
import type { Findings } from "./findings.ts";

/**
 * Checks that no ratified erasure went against `retention.min` or a hold. Of a trajectory that the bundle leaves out it
 * knows only the id, and the subject if the motion names one.
 */
export class ErasureCheck {
  /** How many trajectories were erased again after a rollback, on the gate's word alone. */
  unvoted = 0;
  /** Null once it is erased. */
  readonly #kept = new Map<string, (Kept & { opener?: string }) | null>();
  readonly #findings: Findings;
  /** Most trajectories have the same agents as the one before, and share its list. */
  #lastKeys: readonly string[] = [];

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  /** `governance` is that after the record. `hasEnded` says that the bundle shows no trajectory this late. */
  add(record: LedgerRecord, governance: Governance | undefined, hasEnded: boolean): void {
    if (record.kind === "halt") this.unvoted += record.lost?.erased?.length ?? 0;
    if (record.kind === "expiry" && record.lost) this.unvoted++;
    // Any of them may have expired since.
    if (hasEnded) this.#kept.clear();
    if (record.kind === "step") this.#noteStep(record);
    else if (record.kind === "expiry") this.#kept.set(record.chain, null);
    else if (record.kind === "halt") for (const id of record.lost?.erased ?? []) this.#kept.set(id, null);
    else if (record.kind === "vote" && record.outcome === "ratified" && record.chain === GOVERNANCE_CHAIN) {
      if (governance) this.#checkVote(record, governance);
    }
  }

  #noteStep(step: StepRecord): void {
    const { chain: id, index } = step;
    const before = this.#kept.get(id);
    if (before === null) return;
    let keys = before?.keys ?? [];
    const added = holdKeysOf(step).filter((key) => !keys.includes(key));
    if (added.length > 0) {
      keys = [...keys, ...added];
      if (keys.join() !== this.#lastKeys.join()) this.#lastKeys = keys;
      keys = this.#lastKeys;
    }
    const opener = step.effect.type === "task" && isAdmitted(step) ? step.agent : before?.opener;
    const last = before && isIntruding(step, before.opener) ? before : { index, time: madeAt(step) };
    this.#kept.set(id, { id, index: last.index, time: last.time, keys, opener });
  }

  #checkVote(vote: VoteRecord, governance: Governance): void {
    const body = governance.motions.get(vote.motion)?.record.body;
    if (body?.kind !== "erasure") return;
    const ids = erasedBy(body, vote).filter((id) => this.#kept.get(id) !== null);
    const trajectories = ids.map((id) => this.#kept.get(id) ?? { id, index: 0, time: -Infinity, keys: [] });
    const now = millisecondsAt(vote.time);
    const { holds, until } = obstaclesTo(governance, { trajectories, subject: subjectToErase(body) }, now);
    const why = holds[0] ? `hold ${holds[0].id} stands` : until && "retention.min has not passed";
    if (why) this.#findings.fail("retention", `Record ${vote.index} ratifies an erasure while ${why}.`, vote.index);
    for (const id of ids) this.#kept.set(id, null);
  }
}
