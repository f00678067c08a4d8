import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import type { Governance } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type Erasure, erasureIndexes, erasuresAmong } from "../../ledger/read/erasures.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { parseStep, readPayloads } from "../../ledger/read/parse.ts";
import { type LabelsSince, labelsSince, Secrets } from "./collect-secrets.ts";
import { labellingRows } from "../../ledger/read/scans.ts";
import { erasableCache } from "../../ledger/erasures/erasable-cache.ts";

const CACHE_WEIGHT = 200_000;

interface SecretsCache {
  /** An amendment or an erasure empties the cache. */
  stamp: string;
  ofPolicy: LabelsSince;
  /** Files were labelled or unlabelled by amendment, so a record does not tell whether its result is secret. */
  readsEveryStep: boolean;
  byTrajectory: LRUCache<string, Secrets>;
  oneAtATime: LimitFunction;
}

const holderOf = erasableCache<{ cache?: SecretsCache }>(
  () => ({}),
  ({ cache }, erased) => {
    for (const [id, { readFrom }] of [...(cache?.byTrajectory ?? [])]) {
      if (erased.has(id) || [...readFrom].some((writer) => erased.has(writer))) cache!.byTrajectory.delete(id);
    }
  },
);

function cacheOf(ledger: Ledger, { version, history, revocations }: Governance): SecretsCache {
  const stamp = `${version} ${revocations.erased.size}`;
  const holder = holderOf(ledger);
  const known = holder.cache;
  if (known?.stamp === stamp) return known;
  const paths = history.map(({ policy }) =>
    JSON.stringify(Object.entries(policy.labels ?? {}).flatMap(([name, { paths }]) => (paths ? [name, paths] : []))),
  );
  const cache: SecretsCache = {
    stamp,
    ofPolicy: labelsSince(history),
    readsEveryStep: new Set(paths).size > 1,
    byTrajectory: new LRUCache({
      maxSize: CACHE_WEIGHT,
      sizeCalculation: ({ weight }) => Math.min(weight, CACHE_WEIGHT / 2),
    }),
    oneAtATime: pLimit(1),
  };
  holder.cache = cache;
  return cache;
}

/** The labels of every policy version, and no trajectory's. */
export async function policySecrets(ledger: Ledger): Promise<Secrets> {
  return new Secrets(cacheOf(ledger, (await ledger.currentHead()).governance).ofPolicy);
}

/** Up to date with all that the ledger has acknowledged. */
export async function secretsOfEach(ledger: Ledger, ids: readonly string[]): Promise<Map<string, Secrets>> {
  const head = await ledger.currentHead();
  const { governance, tree } = head;
  const cache = cacheOf(ledger, governance);
  return cache.oneAtATime(async () => {
    const all = new Map(ids.map((id) => [id, cache.byTrajectory.get(id) ?? new Secrets(cache.ofPolicy)]));
    const behind = [...all].filter(([, { size }]) => size < tree.size);
    if (behind.length === 0) return all;
    // Out of the cache while they are updated, so that a failure leaves none half done.
    for (const [id] of behind) cache.byTrajectory.delete(id);
    const erased = await erasuresAmong(
      { store: ledger.store, head },
      behind.map(([id]) => id),
    );
    // An expiry does not empty the cache, so what was learned before it is dropped here.
    for (const one of behind) if (erased.has(one[0])) all.set(one[0], (one[1] = new Secrets(cache.ofPolicy)));
    const wanted = behind.map(([chain, { size }]) => ({ chain, from: size }));
    const rows = await labellingRows(ledger, wanted, { to: tree.size, everyStep: cache.readsEveryStep });
    const steps = rows.map((row) => ({ secrets: behind[row.place - 1]![1], step: parseStep(row) }));
    await addSecrets(ledger, governance, steps, erased);
    for (const [id, secrets] of behind) {
      secrets.size = tree.size;
      if (!secrets.masksEverything) cache.byTrajectory.set(id, secrets);
    }
    return all;
  });
}

export async function secretsOf(ledger: Ledger, id: string): Promise<Secrets> {
  return (await secretsOfEach(ledger, [id])).get(id)!;
}

interface ParsedStep {
  secrets: Secrets;
  step: StepRecord | "unreadable" | undefined;
}

const PAYLOADS_AT_ONCE = 64;

async function addSecrets(
  ledger: Ledger,
  { history }: Governance,
  steps: ParsedStep[],
  erased: Map<string, Erasure>,
): Promise<void> {
  const needed: { secrets: Secrets; step: StepRecord }[] = [];
  for (const { secrets, step } of steps) {
    if (step === "unreadable") secrets.masksEverything = true;
    else if (step && erased.has(step.chain)) {
      const labels = step.terms?.labels ?? step.terms?.entry?.labels ?? {};
      secrets.forget(Object.keys(labels), step.chain);
      secrets.noteUnknownBefore(step);
    } else if (step && secrets.notice(step, history[step.version - 1]?.policy)) needed.push({ secrets, step });
  }
  await noteErasedEntries(ledger, steps);
  for (let from = 0; from < needed.length; from += PAYLOADS_AT_ONCE) {
    const some = needed.slice(from, from + PAYLOADS_AT_ONCE);
    const indexes = some.map(({ step }) => step.terms?.entry?.index ?? step.index);
    const payloads = await readPayloads<StepPayload>(ledger, indexes);
    for (const { secrets, step } of some) {
      await inSlices(secrets.learn(step, payloads.get(step.index), payloads.get(step.terms?.entry?.index ?? -1)));
    }
  }
}

/** For each read of a memory entry whose writer was erased since, whether or not its reader was too. */
async function noteErasedEntries(ledger: Ledger, steps: ParsedStep[]): Promise<void> {
  const reads = steps.flatMap(({ secrets, step }) =>
    typeof step === "object" && step.terms?.entry && step.terms.entry.chain !== step.chain
      ? { secrets, step, writer: step.terms.entry.chain }
      : [],
  );
  if (reads.length === 0) return;
  const writers = await erasuresAmong(ledger, [...new Set(reads.map(({ writer }) => writer))]);
  for (const { secrets, step, writer } of reads) {
    const erasure = writers.get(writer);
    if (!erasure) continue;
    const erasedAt =
      erasure.by === "retention" ? erasure.record.index : erasureIndexes(ledger.head.governance).get(writer);
    if (erasedAt !== undefined) secrets.noteUnknownAfter(step, erasedAt);
  }
}
