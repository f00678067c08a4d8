// The gate over HTTP, durable, against the very statements that it commits, sent raw to a database of the same kind.
import { sha256Hex } from "../lib/crypto/hash.ts";
import type { Database } from "../lib/ledger/database/database.ts";
import { openDatabase } from "../lib/ledger/database/open.ts";
import { Keyring } from "../lib/ledger/keyring.ts";
import type { Ledger } from "../lib/ledger/ledger.ts";
import { foundLedger } from "../lib/ledger/open.ts";
import { submitEvents } from "../lib/services/submit-events.ts";
import { submitStep } from "../lib/services/submit-step.ts";
import { Client, founded, type Fresh, onEachDatabase, sendBatches, startGate } from "./support/gate-process.ts";
import { milliseconds, percentile, reportRatio, sideBySide } from "./support/ratio.ts";
import { actionAt, AGENT, BATCH, POLICY, signedTrajectory, TASK, TOKEN } from "./support/traffic.ts";

const ROUNDS = 5;
const BATCHES = 50;
const CLIENTS = 64;
const ACTIONS = CLIENTS * 40;
const SAMPLES = 400;

type Statement = Parameters<Database["commit"]>;

/** Gives a function that commits, raw, the next statement that the ledger made for `traffic`. */
async function rawCommits(
  fresh: Fresh,
  traffic: (ledger: Ledger) => Promise<void>,
): Promise<{ next: () => Promise<void>; close: () => Promise<void> }> {
  const location = await fresh();
  const source = await openDatabase(location);
  const statements: Statement[] = [];
  const commit = source.commit.bind(source);
  source.commit = (...statement): Promise<void> => (statements.push(statement), commit(...statement));
  const ledger = await foundLedger(source, new Keyring(location.dataDir), { policy: POLICY });
  await traffic(ledger).finally(() => ledger.close());
  const target = await openDatabase(await fresh());
  statements.reverse();
  const next = (): Promise<void> => target.commit(...statements.pop()!);
  await next();
  return { next, close: () => target.close() };
}

async function repeat(times: number, work: (place: number) => Promise<unknown>): Promise<void> {
  for (let place = 0; place < times; place++) await work(place);
}

async function measureEvents(name: string, fresh: Fresh): Promise<void> {
  const batches = Array.from({ length: BATCHES * (ROUNDS + 1) }, (_, place) => signedTrajectory(`t${place}`));
  const bodies = batches.map((batch) => JSON.stringify(batch));
  const raw = await rawCommits(fresh, (ledger) =>
    repeat(batches.length, (place) => submitEvents(ledger, batches[place]!)),
  );
  const gate = await startGate(await founded(await fresh()));
  const clients = Array.from({ length: 4 }, () => new Client(gate.port));
  const ours = (): Promise<void> => {
    const round = bodies.splice(0, BATCHES);
    return sendBatches(clients, () => round.pop());
  };
  const time = await sideBySide({ ours, baseline: () => repeat(BATCHES, raw.next) }, ROUNDS);
  const rate = (taken: number): number => (BATCHES * BATCH * 1000) / taken;
  reportRatio(`${name}, signed events`, {
    ours: rate(time.ours),
    baseline: rate(time.baseline),
    unit: "events/s",
    atLeast: 0.5,
  });
  for (const client of clients) client.close();
  await Promise.all([gate.stop(), raw.close()]);
}

async function singleSteps(ledger: Ledger): Promise<void> {
  const credential = { agent: AGENT, token: `sha256:${sha256Hex(TOKEN)}` };
  let state: string | undefined;
  await repeat((ACTIONS + SAMPLES) * (ROUNDS + 1), async (place) => {
    const action = place === 0 ? TASK : actionAt(place);
    ({ state } = await submitStep(ledger, credential, {
      id: `s${place}`,
      agent: AGENT,
      trajectory: "one",
      state,
      action,
    }));
  });
}

async function measureActions(name: string, fresh: Fresh): Promise<void> {
  const raw = await rawCommits(fresh, singleSteps);
  const gate = await startGate(await founded(await fresh()));
  const clients = Array.from({ length: CLIENTS }, () => new Client(gate.port));
  const agents = await Promise.all(clients.map((client, place) => client.openTask(`t${place}`)));
  const ours = (): Promise<unknown> => Promise.all(agents.map((next) => repeat(ACTIONS / CLIENTS, next)));
  const time = await sideBySide({ ours, baseline: () => repeat(ACTIONS, raw.next) }, ROUNDS);
  const rate = (taken: number): number => (ACTIONS * 1000) / taken;
  reportRatio(`${name}, ${CLIENTS} clients`, {
    ours: rate(time.ours),
    baseline: rate(time.baseline),
    unit: "actions/s",
    atLeast: 2,
  });

  const samples = { ours: [] as number[], baseline: [] as number[] };
  const sampling = (into: number[], work: () => Promise<void>) => (): Promise<void> =>
    repeat(SAMPLES, async () => into.push(await milliseconds(work)));
  await sideBySide(
    { ours: sampling(samples.ours, agents[0]!), baseline: sampling(samples.baseline, raw.next) },
    ROUNDS,
  );
  for (const [what, share] of [
    ["median", 0.5],
    ["p99", 0.99],
  ] as const) {
    const of = (times: number[]): number => percentile(times.slice(SAMPLES), share);
    reportRatio(`${name}, one client's ${what}`, {
      ours: of(samples.ours),
      baseline: of(samples.baseline),
      unit: "ms",
      atMost: 3,
    });
  }
  for (const client of clients) client.close();
  await Promise.all([gate.stop(), raw.close()]);
}

await onEachDatabase(async (name, fresh) => {
  if (!process.argv.includes("--actions")) await measureEvents(name, fresh);
  if (!process.argv.includes("--events")) await measureActions(name, fresh);
});
