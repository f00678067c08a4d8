// The gate over HTTP, durable, against the very statements that it commits, sent raw to a database of the same kind.
import { sha256Hex } from "../lib/core/crypto/hash.ts";
import { openDatabase } from "../lib/ledger/database/open.ts";
import type { Ledger } from "../lib/ledger/ledger.ts";
import { caughtUp } from "../lib/ledger/projections/projector.ts";
import { submitEvents } from "../lib/services/ingest/submit-events.ts";
import { submitStep } from "../lib/services/ingest/submit-step.ts";
import {
  Client,
  founded,
  type Fresh,
  onEachDatabase,
  projected,
  sendBatches,
  startGate,
} from "./support/gate-process.ts";
import { milliseconds, percentile, reportRatio, sideBySide } from "./support/ratio.ts";
import { rawWrites } from "./support/raw-writes.ts";
import { actionAt, AGENT, BATCH, signedTrajectory, TASK, TOKEN } from "./support/traffic.ts";

const ROUNDS = 7;
const BATCHES = 100;
const SENDERS = 8;
const SUSTAINED = { rounds: 3, batches: 400 };
const CLIENTS = 64;
const ACTIONS = CLIENTS * 80;
const SAMPLES = 2000;

async function repeat(times: number, work: (place: number) => Promise<unknown>): Promise<void> {
  for (let place = 0; place < times; place++) await work(place);
}

/** Records new batches one by one, and adds each to `bodies` for the gate to be sent later. */
function recordBatches(ledger: Ledger, count: number, bodies: string[]): Promise<void> {
  return repeat(count, () => {
    const batch = signedTrajectory(`t${bodies.length}`);
    bodies.push(JSON.stringify(batch));
    return submitEvents(ledger, batch);
  });
}

/** Until each batch is acknowledged, against the statements that the acknowledgement waits for. */
async function measureEvents(name: string, fresh: Fresh): Promise<void> {
  const bodies: string[] = [];
  const raw = await rawWrites(fresh, (ledger) => recordBatches(ledger, BATCHES * (ROUNDS + 1), bodies));
  const gate = await startGate(await founded(await fresh()));
  const clients = Array.from({ length: SENDERS }, () => new Client(gate.port));
  const ours = (): Promise<void> => {
    const round = bodies.splice(0, BATCHES);
    return sendBatches(clients, () => round.pop());
  };
  const time = await sideBySide({ ours, baseline: () => gate.without(() => repeat(BATCHES, raw.next)) }, ROUNDS);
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

/** Until the dashboard's projections hold every event too, against the statements for both. */
async function measureSustained(name: string, fresh: Fresh): Promise<void> {
  const events = SUSTAINED.batches * BATCH;
  const bodies: string[] = [];
  const counts: number[] = [];
  const raw = await rawWrites(fresh, (ledger, written) =>
    repeat(SUSTAINED.rounds + 1, async () => {
      const before = written();
      await recordBatches(ledger, SUSTAINED.batches, bodies);
      await caughtUp(ledger, { patience: Infinity });
      counts.push(written() - before);
    }),
  );
  const location = await founded(await fresh());
  const gate = await startGate(location);
  const watcher = await openDatabase(location);
  const clients = Array.from({ length: SENDERS }, () => new Client(gate.port));
  let size = 1;
  const ours = async (): Promise<void> => {
    const round = bodies.splice(0, SUSTAINED.batches);
    await sendBatches(clients, () => round.pop());
    await projected(watcher, (size += events));
  };
  const baseline = (): Promise<unknown> => gate.without(() => repeat(counts.shift()!, raw.next));
  const time = await sideBySide({ ours, baseline }, SUSTAINED.rounds);
  reportRatio(`${name}, signed events with their projections`, {
    ours: (events * 1000) / time.ours,
    baseline: (events * 1000) / time.baseline,
    unit: "events/s",
    atLeast: 0.5,
  });
  for (const client of clients) client.close();
  await watcher.close();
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
  const raw = await rawWrites(fresh, singleSteps);
  const gate = await startGate(await founded(await fresh()));
  const clients = Array.from({ length: CLIENTS }, () => new Client(gate.port));
  const agents = await Promise.all(clients.map((client, place) => client.openTask(`t${place}`)));
  const ours = (): Promise<unknown> => Promise.all(agents.map((next) => repeat(ACTIONS / CLIENTS, next)));
  const time = await sideBySide({ ours, baseline: () => gate.without(() => repeat(ACTIONS, raw.next)) }, ROUNDS);
  const rate = (taken: number): number => (ACTIONS * 1000) / taken;
  reportRatio(`${name}, ${CLIENTS} clients`, {
    ours: rate(time.ours),
    baseline: rate(time.baseline),
    unit: "actions/s",
    atLeast: 2,
  });

  const samples = { ours: [] as number[], baseline: [] as number[] };
  const sampling = (into: number[], work: () => Promise<unknown>) => (): Promise<void> =>
    repeat(SAMPLES, async () => into.push(await milliseconds(work)));
  await sideBySide(
    { ours: sampling(samples.ours, agents[0]!), baseline: () => gate.without(sampling(samples.baseline, raw.next)) },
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

const PARTS = { "--events": measureEvents, "--sustained": measureSustained, "--actions": measureActions };
const chosen = Object.entries(PARTS).filter(([flag]) => process.argv.includes(flag));

await onEachDatabase(async (name, fresh) => {
  for (const [, measure] of chosen.length > 0 ? chosen : Object.entries(PARTS)) await measure(name, fresh);
});
