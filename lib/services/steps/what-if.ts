import { setImmediate as nextTurn } from "node:timers/promises";
import type { Sealed } from "../../core/transitions/seal.ts";
import { applyToTrajectory, emptyTrajectory } from "../../core/transitions/trajectory.ts";
import { emptyContent } from "../../gate/content.ts";
import { rejudge } from "../../gate/rejudge.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import { compileRules, type RuleSet } from "../../core/policy/rules.ts";
import type { Judgement } from "../../core/records/decision.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { Policy } from "../../core/records/policy.ts";
import { isTrajectoryChain } from "../../core/records/record.ts";
import { revocationsByRoot } from "../../ledger/read/revocation-history.ts";

/** Between two slices other requests get a turn, and only one slice's content is in memory. */
const SLICE = 50;

const compiled = new WeakMap<Policy, RuleSet>();

function rulesOf(policy: Policy): RuleSet {
  if (!compiled.has(policy)) compiled.set(policy, compileRules(policy.rules ?? {}));
  return compiled.get(policy)!;
}

/**
 * The judgement that a valid `policy` gives each step of a trajectory, by the step's index. It writes nothing.
 *
 * Each step is judged in the history as it really was: the grants, evidence, approvals, stops and clock of its moment.
 * So one changed verdict does not cascade. Freshness is left out. Pass the same policy object again to reuse its compilation.
 */
export async function whatIf(
  ledger: Ledger,
  { policy, trajectory }: { policy: Policy; trajectory: string },
): Promise<Map<number, Judgement>> {
  const { tree } = await ledger.currentHead();
  const chain = isTrajectoryChain(trajectory) ? await ledger.store.chain(trajectory, tree.size) : [];
  const judgements = new Map<number, Judgement>();
  for await (const [index, judgement] of judgementsUnder(ledger, policy, chain)) judgements.set(index, judgement);
  return judgements;
}

/** The same for a chain's records from its first on, one step at a time, so that the caller may stop. */
export async function* judgementsUnder(
  ledger: Ledger,
  policy: Policy,
  chain: readonly Sealed[],
  { withoutContent = false, rules = rulesOf(policy) }: { withoutContent?: boolean; rules?: RuleSet } = {},
): AsyncGenerator<[index: number, judgement: Judgement]> {
  const [first] = chain;
  if (!first) return;
  const real = ledger.head.governance;
  const revocationsAt = await revocationsByRoot(ledger);
  const [trajectory, content] = [emptyTrajectory(first.record.chain), emptyContent()];

  for (let from = 0; from < chain.length; from += SLICE) {
    const slice = chain.slice(from, from + SLICE);
    const payloads = withoutContent
      ? new Map<number, StepPayload>()
      : await ledger.store.payloads<StepPayload>(slice.flatMap(contentIndexes));
    for (const sealed of slice) {
      const { record } = sealed;
      if (record.kind !== "step") {
        applyToTrajectory(trajectory, sealed, real);
        continue;
      }
      const revocations = revocationsAt.get(record.governance) ?? real.revocations;
      const state = { governance: { ...real, policy, rules, revocations, before: record.index }, trajectory, content };
      const payload = payloads.get(record.index);
      const inherited = payloads.get(record.terms?.entry?.index ?? -1)?.brings;
      const { judgement, effect } = await inSlices(rejudge(state, { record, payload, inherited, real }));
      // The recorded verdict with the new effect: what really passed, counted under this policy's labels.
      applyToTrajectory(trajectory, { ...sealed, record: { ...record, effect } }, real);
      yield [record.index, judgement];
    }
    await nextTurn();
  }
}

function contentIndexes({ record }: Sealed): number[] {
  if (record.kind !== "step") return [];
  return record.terms?.entry ? [record.index, record.terms.entry.index] : [record.index];
}
