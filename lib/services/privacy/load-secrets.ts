import { LRUCache } from "lru-cache";
import type { LabelBook } from "../../extract/label-book.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { RecordRow } from "../../ledger/read/store.ts";
import type { StepPayload } from "../../core/records/payload.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { parseStep, readPayloads } from "../../ledger/read/parse.ts";
import { labelsOfEveryVersion, Secrets } from "./collect-secrets.ts";

const CACHE_WEIGHT = 200_000;

// The database picks out the few steps that can define a secret, so a long trajectory is not read for its goal.
const TEACHING_SQL = `
  SELECT wanted.place, found."index", found.bytes
  FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS wanted(chain, size, place),
  LATERAL (SELECT "index", bytes FROM records
           WHERE chain = wanted.chain AND "index" >= wanted.size AND "index" < $3
             AND ($4 OR strpos(bytes, '"type":"task"') > 0 OR strpos(bytes, '"entry":{') > 0
                  OR (strpos(bytes, '"labels":[') > 0 AND strpos(bytes, '"type":"result"') > 0))
           ORDER BY chain, "index") AS found`;

interface Shelf {
  /** An amendment or an erasure empties the shelf. */
  stamp: string;
  ofPolicy: LabelBook;
  /** Files were labelled or unlabelled by amendment, so a record does not tell whether its result is secret. */
  readsEveryStep: boolean;
  cache: LRUCache<string, Secrets>;
  turn: Promise<unknown>;
}

const shelves = new WeakMap<Ledger, Shelf>();

function shelfOf(ledger: Ledger, { version, history, revocations }: Governance): Shelf {
  const stamp = `${version} ${revocations.erased.size}`;
  const known = shelves.get(ledger);
  if (known?.stamp === stamp) return known;
  const paths = history.map(({ policy }) =>
    JSON.stringify(Object.entries(policy.labels ?? {}).flatMap(([name, { paths }]) => (paths ? [name, paths] : []))),
  );
  const shelf: Shelf = {
    stamp,
    ofPolicy: labelsOfEveryVersion(history),
    readsEveryStep: new Set(paths).size > 1,
    cache: new LRUCache({ maxSize: CACHE_WEIGHT, sizeCalculation: ({ weight }) => Math.min(weight, CACHE_WEIGHT / 2) }),
    turn: Promise.resolve(),
  };
  shelves.set(ledger, shelf);
  return shelf;
}

/** The labels of every policy version, and no trajectory's. */
export async function policySecrets(ledger: Ledger): Promise<Secrets> {
  return new Secrets(shelfOf(ledger, (await ledger.currentHead()).governance).ofPolicy);
}

/** Up to date with all that the ledger has acknowledged. */
export async function secretsOfEach(ledger: Ledger, ids: readonly string[]): Promise<Map<string, Secrets>> {
  const { governance, tree } = await ledger.currentHead();
  const shelf = shelfOf(ledger, governance);
  const loading = shelf.turn.then(async () => {
    const all = new Map(ids.map((id) => [id, shelf.cache.get(id) ?? new Secrets(shelf.ofPolicy)]));
    const behind = [...all].filter(([, { size }]) => size < tree.size);
    if (behind.length === 0) return all;
    // Off the shelf while they learn, so that a failure leaves none half-taught.
    for (const [id] of behind) shelf.cache.delete(id);
    const params = [behind.map(([id]) => id), behind.map(([, { size }]) => size), tree.size, shelf.readsEveryStep];
    const rows = await ledger.database.query<RecordRow & { place: number }>(TEACHING_SQL, params);
    const lessons = rows
      .sort((first, second) => first.index - second.index)
      .map((row) => ({ secrets: behind[row.place - 1]![1], step: parseStep(row) }));
    await teach(ledger, governance, lessons);
    for (const [id, secrets] of behind) {
      secrets.size = tree.size;
      if (!secrets.isBlind) shelf.cache.set(id, secrets);
    }
    return all;
  });
  shelf.turn = loading.catch(() => undefined);
  return loading;
}

export async function secretsOf(ledger: Ledger, id: string): Promise<Secrets> {
  return (await secretsOfEach(ledger, [id])).get(id)!;
}

interface Lesson {
  secrets: Secrets;
  step: StepRecord | "unreadable" | undefined;
}

const PAYLOADS_AT_ONCE = 64;

async function teach(ledger: Ledger, { history, revocations }: Governance, lessons: Lesson[]): Promise<void> {
  const needed: { secrets: Secrets; step: StepRecord }[] = [];
  for (const { secrets, step } of lessons) {
    if (step === "unreadable") secrets.isBlind = true;
    else if (step && revocations.erased.has(step.chain)) {
      const labels = step.terms?.labels ?? step.terms?.entry?.labels ?? {};
      for (const label of Object.keys(labels)) secrets.forgotten.add(label);
    } else if (step && secrets.notice(step, history[step.version - 1]?.policy)) needed.push({ secrets, step });
  }
  for (let from = 0; from < needed.length; from += PAYLOADS_AT_ONCE) {
    const some = needed.slice(from, from + PAYLOADS_AT_ONCE);
    const indexes = some.map(({ step }) => step.terms?.entry?.index ?? step.index);
    const payloads = await readPayloads<StepPayload>(ledger, indexes);
    for (const { secrets, step } of some) {
      await inSlices(secrets.learn(step, payloads.get(step.index), payloads.get(step.terms?.entry?.index ?? -1)));
    }
  }
}
