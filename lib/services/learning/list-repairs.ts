import { LRUCache } from "lru-cache";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import type { Governance } from "../../core/governance/state.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import { type Repair, suggestRepairs } from "../../authoring/repairs/repairs.ts";
import { maskingStamp } from "../privacy/masking-stamp.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { type DiffHunk, policyDiff } from "../../authoring/diff.ts";
import { applyMergePatch } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { hasMarker, type MaskedStep } from "../privacy/mask-record.ts";
import { type StepLine, stepLineOf } from "../motions/describe-step.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { sees } from "../../ledger/sight/sight.ts";
import { readHistory } from "./read-history.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { type ImpactAnswer, impactOfDraft } from "../motions/preview-impact.ts";
import { erasableCache } from "../../ledger/erasures/erasable-cache.ts";
import { policyInSight, touchesHidden } from "../policy/policy-in-sight.ts";

const STEPS_SHOWN = 6;
const REUSE_MS = 30_000;

export interface RepairView extends Omit<Repair, "evidence" | "weighed"> {
  /** The newest of the steps behind it. */
  evidence: StepLine[];
  diff: DiffHunk[];
  /** An open motion with this very patch. */
  motion?: string;
}

export interface RepairList {
  /** The policy version that the patches were made from. */
  version: number;
  stepsRead: number;
  /** The projections lack this many records. Until they catch up nothing is suggested: "never fired" could be false. */
  behind: number;
  repairs: RepairView[];
}

interface Found {
  stamp: string;
  size: number;
  time: number;
  list: Promise<RepairList>;
}

/** By the key of a viewer's sight. */
const cacheOf = erasableCache(
  () => new LRUCache<string, Found>({ max: 50 }),
  (cache) => cache.clear(),
);

async function findRepairs(ledger: Ledger): Promise<RepairList> {
  // One team's steps could support a repair that another's refute, so repairs are drawn from everybody's.
  const history = await readHistory(ledger.whole);
  const isSeen = (step: StepRecord): boolean => sees(ledger.sight, step);
  const { policy, version } = history.governance;
  const shown = policyInSight(ledger, policy);
  const repairs = suggestRepairs(history)
    .filter(({ patch }) => !hasMarker(patch))
    .filter(({ weighed, patch }) => weighed.every(isSeen) && !touchesHidden(ledger, policy, patch))
    .map(({ evidence, weighed: _weighed, ...repair }) => ({
      ...repair,
      evidence: evidence
        .filter(isSeen)
        .toSorted((first, second) => second.index - first.index)
        .slice(0, STEPS_SHOWN)
        .map((step) => stepLineOf(step as MaskedStep)),
      diff: policyDiff(shown, applyMergePatch(shown, repair.patch) as Policy),
    }));
  return { version, stepsRead: history.trajectories.flat().filter(isSeen).length, behind: 0, repairs };
}

function openAmendments({ motions, policy }: Governance, now: number): Map<string, string> {
  return new Map(
    [...motions].flatMap(([id, motion]) => {
      const { body } = motion.record;
      const isOpen = body.kind === "amendment" && tallyOf(motion, policy, now).status === "open";
      return isOpen ? [[canonicalJson(body.patch), id] as const] : [];
    }),
  );
}

/** It writes nothing. While only traffic changes the ledger, an answer is reused for half a minute. */
export async function listRepairs(ledger: Ledger): Promise<RepairList> {
  const { behind, size } = await caughtUp(ledger);
  const { governance, oversightRoot } = ledger.head;
  if (behind > 0) return { version: governance.version, stepsRead: 0, behind, repairs: [] };
  const stamp = `${await maskingStamp(ledger)} ${oversightRoot}`;
  const [latest, key] = [cacheOf(ledger), ledger.sight?.key ?? ""];
  let known = latest.get(key);
  if (known?.stamp !== stamp || ledger.now - known.time > REUSE_MS * (known.size === size ? 100 : 1)) {
    known = { stamp, size, time: ledger.now, list: findRepairs(ledger) };
    latest.set(key, known);
    known.list.catch(() => latest.delete(key));
  }
  const [list, open] = [await known.list, openAmendments(governance, ledger.now)];
  return { ...list, repairs: list.repairs.map((one) => ({ ...one, motion: open.get(canonicalJson(one.patch)) })) };
}

/** The preview that its motion would get. The patch is the server's own, so anyone who may view may ask. */
export async function impactOfRepair(ledger: Ledger, id: string): Promise<ImpactAnswer> {
  const repair = (await listRepairs(ledger)).repairs.find((one) => one.id === id);
  if (!repair) throw new HoldfastError("not_found", "This repair is no longer suggested.");
  const cited = repair.evidence.map(({ trajectory }) => trajectory);
  return impactOfDraft(ledger, { kind: "amendment", patch: repair.patch }, cited);
}
