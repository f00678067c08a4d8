// Search and filters go by what is shown of a record, so that they confirm no guess at what is masked in it.
import type { Governance } from "../../core/governance/state.ts";
import { isSame } from "../../core/governance/supersede.ts";
import { own } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { complete, type Work } from "../../extract/labels/pace.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { amongRelabelled, relabelledTrajectories } from "../../ledger/projections/queries/relabelled.ts";
import type { Screen } from "../../ledger/projections/queries/search.ts";
import { readSummaries } from "../../ledger/projections/read-batch.ts";
import { nameKeysOf } from "../../ledger/projections/search-keys.ts";
import type { TrajectorySummary } from "../../ledger/projections/summary.ts";
import { countTrajectories } from "../../ledger/projections/queries/trajectories.ts";
import { storable } from "../../ledger/projections/text.ts";
import { isStep, recordsAt } from "../../ledger/read/parse.ts";
import { inSlices } from "../../ledger/slices.ts";
import type { Secrets } from "./collect-secrets.ts";
import { policySecrets, secretsOfEach } from "./load-secrets.ts";
import { matchingOf } from "./visible-steps.ts";
import { maskRecord, recordMasker } from "./mask-record.ts";

/** So many of the newest hits are always looked at, for what no step announces, such as a password read later. */
const ALWAYS_CHECKED = 100;
const ROWS_AT_ONCE = 2000;

/** Was this record made under a policy that lacked a label which some version has? */
function lackedLabels({ history }: Governance): (index: number) => boolean {
  const distinct = new Map(
    history.flatMap(({ policy }) =>
      Object.entries(policy.labels ?? {}).map(([name, label]) => {
        const entry = [name, matchingOf(label)] as const;
        return [JSON.stringify(entry), entry] as const;
      }),
    ),
  );
  const spans = history.flatMap(({ policy, index }, at) =>
    [...distinct.values()].every(([name, label]) => isSame(label, matchingOf(own(policy.labels, name))))
      ? []
      : { from: index, to: history[at + 1]?.index ?? Infinity },
  );
  return (index) => spans.some(({ from, to }) => index >= from && index < to);
}

function* withoutKey(key: string, steps: StepRecord[], secretsOf: (chain: string) => Secrets): Work<number[]> {
  const lost: number[] = [];
  for (const [place, step] of steps.entries()) {
    const shown = maskRecord(secretsOf(step.chain), step);
    if (shown !== step && !nameKeysOf(shown).has(key)) lost.push(step.index);
    if (place % 100 === 99) yield;
  }
  return lost;
}

/** The steps that masking takes the key from: by the policy's labels alone if those are given, which is much quicker. */
async function losing(ledger: Ledger, key: string, indexes: number[], ofPolicy?: Secrets): Promise<number[]> {
  const lost: number[][] = [];
  for (let from = 0; from < indexes.length; from += ROWS_AT_ONCE) {
    const steps = (await recordsAt(ledger, indexes.slice(from, from + ROWS_AT_ONCE))).filter(isStep);
    const own = ofPolicy ? undefined : await secretsOfEach(ledger, [...new Set(steps.map(({ chain }) => chain))]);
    lost.push(await inSlices(withoutKey(key, steps, (chain) => ofPolicy ?? own!.get(chain)!)));
  }
  return lost.flat();
}

async function stepsWith(ledger: Ledger, key: string, indexes: number[]): Promise<number[]> {
  const [newest, older] = [indexes.slice(0, ALWAYS_CHECKED), indexes.slice(ALWAYS_CHECKED)];
  const lost = [await losing(ledger, key, newest)];
  if (lost[0]!.length > 0) lost.push(await losing(ledger, key, older));
  else if (older.length > 0) {
    const earlier = older.filter(lackedLabels(ledger.head.governance));
    lost.push(await losing(ledger, key, earlier, await policySecrets(ledger)));
    lost.push(await losing(ledger, key, await amongRelabelled(ledger, older)));
  }
  const hidden = new Set(lost.flat());
  return indexes.filter((index) => !hidden.has(index));
}

type Field = "project" | "group";

/** Those of these trajectories in which a label of their own masks the field. */
async function maskedIn(ledger: Ledger, field: Field, all: TrajectorySummary[]): Promise<TrajectorySummary[]> {
  const secrets = await secretsOfEach(
    ledger,
    all.map(({ id }) => id),
  );
  return all.filter(
    ({ id, task = 0, [field]: value = "" }) => complete(recordMasker(secrets.get(id)!, task).text(value)) !== value,
  );
}

async function relabelledSummaries(ledger: Ledger): Promise<TrajectorySummary[]> {
  return readSummaries(ledger.database, "id", (await relabelledTrajectories(ledger)).trajectories);
}

async function masking(
  ledger: Ledger,
  { field, value }: { field: Field; value: string },
  relabelled: TrajectorySummary[],
): Promise<number[] | "all"> {
  if (complete((await policySecrets(ledger)).scan(value)).length > 0) return "all";
  // The projections keep only the start of a long name.
  const named = relabelled.filter((one) => storable(one[field] ?? "") === storable(value));
  return (await maskedIn(ledger, field, named)).map(({ first }) => first);
}

/** For one request. */
export function screenOf(ledger: Ledger, relabelled?: TrajectorySummary[]): Screen {
  return {
    stepsWith: (key, indexes) => stepsWith(ledger, key, indexes),
    masking: async (field, value) =>
      masking(ledger, { field, value }, (relabelled ??= await relabelledSummaries(ledger))),
  };
}

/** Those of these projects or groups that at least one trajectory in sight shows. */
export async function shownNames(ledger: Ledger, field: Field, names: string[]): Promise<string[]> {
  const ofPolicy = await policySecrets(ledger);
  const relabelled = await relabelledSummaries(ledger);
  const doubtful = new Set(relabelled.map((one) => one[field]));
  const screen = screenOf(ledger, relabelled);
  const shown: string[] = [];
  for (const name of names) {
    if (complete(ofPolicy.scan(name)).length > 0) continue;
    if (!doubtful.has(name) || (await countTrajectories(ledger, { [field]: name, screen })) > 0) shown.push(name);
  }
  return shown;
}
