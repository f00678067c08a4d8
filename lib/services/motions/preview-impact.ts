import { LRUCache } from "lru-cache";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { assertSoundBody, policyAfter } from "../../core/governance/motions.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import { type Policy, RULE_SECTIONS } from "../../core/records/policy.ts";
import { maskingStamp } from "../privacy/masking-stamp.ts";
import { readMotion } from "./read-motion.ts";
import { assertDraftInSight } from "./check-draft-sight.ts";
import { basisOf } from "./find-basis.ts";
import type { MotionDraft } from "./preview-draft.ts";
import { emptyImpact, type Impact, type ImpactQuestion, survey } from "./survey-impact.ts";
import { erasableCache } from "../../ledger/erasures/erasable-cache.ts";

/** One request works for this long, and the next carries on. So nothing runs for a page that has been closed. */
const SLICE_MS = 600;
/** A finished survey is shown for this long before newer steps start another. */
const FRESH_MS = 5 * 60_000;
/** A survey that a page is still driving goes on through a new label, or on a busy ledger none would ever end. */
const DRIVEN_MS = 5000;

interface Run {
  impact: Impact;
  work: AsyncGenerator<void>;
  size: number;
  started: number;
  /** What was masked when it started. */
  stamp: string;
  asked: number;
  failure?: unknown;
}

/** A page that waits for a survey asks again sooner than this. */
const ABANDONED_MS = 5000;

/** An unfinished survey holds the content that it stopped at. Retention erases all the time, so one that is awaited goes on. */
const runsOf = erasableCache(
  () => new LRUCache<string, Run>({ max: 32, ttl: FRESH_MS, updateAgeOnGet: true, ttlAutopurge: true }),
  (runs) => {
    for (const [key, run] of [...runs])
      if (!run.impact.isDone && Date.now() - run.asked > ABANDONED_MS) runs.delete(key);
  },
);

/** `null` where the change touches nothing that a verdict reads. Ask again until it `isDone`. */
export type ImpactAnswer = Impact | null;

export async function impactOfMotion(ledger: Ledger, id: string): Promise<ImpactAnswer> {
  const { motion, governance, answer } = await readMotion(ledger, id);
  const { policy } = await basisOf(ledger, governance, motion);
  const size = motion.closed?.index ?? ledger.head.tree.size;
  const first = answer.cites?.map(({ trajectory }) => trajectory);
  return advance(ledger, motion.record.body, { before: policy, size, first });
}

export async function impactOfDraft(ledger: Ledger, draft: MotionDraft, first: string[] = []): Promise<ImpactAnswer> {
  const { governance, tree } = await ledger.currentHead();
  await assertDraftInSight(ledger, draft);
  assertSoundBody(governance.policy, draft, { needsAuthorities: true });
  return advance(ledger, draft, { before: governance.policy, size: tree.size, first });
}

/** Keys, tokens and owners say who may send a step and who votes. They decide no verdict. */
function whatVerdictsRead(policy: Policy): string {
  const agents = Object.entries(policy.agents ?? {}).map(([id, { role, opensTasks = false, mode = "enforce" }]) => [
    id,
    { role, opensTasks, mode },
  ]);
  const enrolment = Object.entries(policy.enrolment ?? {}).map(([role, { who }]) => [role, who]);
  const sections = RULE_SECTIONS.map((section) => policy[section] ?? {});
  return canonicalJson([sections, Object.fromEntries(agents), Object.fromEntries(enrolment)]);
}

export function changesVerdicts(before: Policy, after: Policy): boolean {
  return whatVerdictsRead(before) !== whatVerdictsRead(after);
}

async function advance(ledger: Ledger, body: MotionBody, asked: Omit<ImpactQuestion, "after">): Promise<ImpactAnswer> {
  const after = policyAfter(asked.before, body);
  const [old, next] = [whatVerdictsRead(asked.before), whatVerdictsRead(after ?? asked.before)];
  if (!after || old === next) return null;

  const runs = runsOf(ledger);
  const key = sha256Hex(canonicalJson([old, next, asked.first ?? [], ledger.sight?.key ?? ""]));
  const [stamp, now] = [await maskingStamp(ledger), Date.now()];
  let run = runs.get(key);
  const isUnmasked = run && run.stamp !== stamp && (run.impact.isDone || now - run.asked > DRIVEN_MS);
  if (!run || run.failure || isUnmasked || isOutdated(run, asked.size)) {
    const impact = emptyImpact();
    run = {
      impact,
      work: survey(ledger, { ...asked, after }, impact),
      size: asked.size,
      started: now,
      stamp,
      asked: now,
    };
    runs.set(key, run);
  }
  run.asked = Date.now();
  await workOn(run);
  return run.impact;
}

/** A small survey costs so little that it is kept current. */
function isOutdated({ impact, size, started }: Run, sizeNow: number): boolean {
  return impact.isDone && size !== sizeNow && (impact.total <= 100 || Date.now() - started > FRESH_MS);
}

async function workOn(run: Run): Promise<void> {
  const deadline = performance.now() + SLICE_MS;
  try {
    while (!(await run.work.next()).done) if (performance.now() > deadline) return;
  } catch (error) {
    run.failure = error;
    throw error;
  }
  // Another request was driving the same survey when it failed.
  if (!run.impact.isDone) throw new HoldfastError("unavailable", "The impact preview failed. Try it again.");
}
