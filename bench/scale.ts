// Does the gate slow down or swell as the ledger grows, or as one trajectory does? `--records=N` sets the larger size.
import { randomHex } from "../lib/core/crypto/hash.ts";
import type { Database } from "../lib/ledger/database/database.ts";
import { type DatabaseLocation, openDatabase } from "../lib/ledger/database/open.ts";
import {
  Client,
  founded,
  type GateProcess,
  onEachDatabase,
  projected,
  sendBatches,
  startGate,
} from "./support/gate-process.ts";
import { milliseconds, percentile, reportRatio, sideBySide } from "./support/ratio.ts";
import { BATCH, signedTrajectory } from "./support/traffic.ts";

const LARGE = Number(process.argv.find((argument) => argument.startsWith("--records="))?.split("=")[1] ?? 1_000_000);
const SMALL = LARGE / 10;
/** Ingest is measured in rounds that end at each size. */
const ROUNDS = 5;
const ROUND = SMALL / 10;
const LONG_TRAJECTORY = 10_000;

const newBatch = (): string => JSON.stringify(signedTrajectory(randomHex(16), { isFinished: false }));

/** Leaves out the warm-up. */
const median = (times: number[]): number => percentile(times.slice(1), 0.5);

async function ingest({ port }: GateProcess, records: number, next: () => string = newBatch): Promise<void> {
  const clients = Array.from({ length: 4 }, () => new Client(port));
  let left = records / BATCH;
  await sendBatches(clients, () => (left-- > 0 ? next() : undefined));
  for (const client of clients) client.close();
}

interface Filled {
  gate: GateProcess;
  /** Opened beside the gate. */
  database: Database;
  size: number;
}

async function filled(location: DatabaseLocation, records: number): Promise<Filled> {
  const gate = await startGate(await founded(location));
  const database = await openDatabase(location);
  const events = records - (ROUNDS + 1) * ROUND;
  await ingest(gate, events);
  await projected(database, events + 1);
  return { gate, database, size: events + 1 };
}

async function measureIngest(name: string, large: Filled, small: Filled): Promise<void> {
  const sizes = `${LARGE.toLocaleString("en")} against ${SMALL.toLocaleString("en")} records`;
  const bodies = Array.from({ length: (2 * (ROUNDS + 1) * ROUND) / BATCH }, newBatch);
  const acknowledging = { ours: [] as number[], baseline: [] as number[] };
  const round = (one: Filled, other: Filled, into: number[]) => (): Promise<unknown> =>
    other.gate.without(async () => {
      into.push(await milliseconds(() => ingest(one.gate, ROUND, () => bodies.pop()!)));
      await projected(one.database, (one.size += ROUND));
    });
  const whole = await sideBySide(
    { ours: round(large, small, acknowledging.ours), baseline: round(small, large, acknowledging.baseline) },
    ROUNDS,
  );
  const report = (what: string, ours: number, baseline: number): void =>
    reportRatio(`${name}, ${what}`, {
      ours: (ROUND * 1000) / ours,
      baseline: (ROUND * 1000) / baseline,
      unit: "events/s",
      atLeast: 0.8,
    });
  report(`ingest at ${sizes}`, median(acknowledging.ours), median(acknowledging.baseline));
  report("the same with its projections", whole.ours, whole.baseline);
  const memory = { ours: large.gate.peakMiB(), baseline: small.gate.peakMiB() };
  reportRatio(`${name}, peak memory`, { ...memory, unit: "MiB", atMost: 1.2 });
  for (const { gate, database } of [large, small]) await database.close().then(gate.stop);
}

async function measureStart(name: string, large: DatabaseLocation, small: DatabaseLocation): Promise<void> {
  const starts = { ours: [] as number[], baseline: [] as number[] };
  const start = (location: DatabaseLocation, into: number[]) => async (): Promise<void> => {
    const began = performance.now();
    const gate = await startGate(location);
    into.push(performance.now() - began);
    await gate.stop();
  };
  await sideBySide({ ours: start(large, starts.ours), baseline: start(small, starts.baseline) }, ROUNDS);
  reportRatio(`${name}, start-up`, {
    ours: median(starts.ours),
    baseline: median(starts.baseline),
    unit: "ms",
    atMost: 1.2,
  });
}

/** The median of the 99 steps around each point, taken turn about, since one step alone is mostly noise. */
async function measureLength(name: string, location: DatabaseLocation): Promise<void> {
  const gate = await startGate(await founded(location));
  const client = new Client(gate.port);
  const [long, short] = [await client.openTask("long"), await client.openTask("short")];
  for (let step = 1; step < LONG_TRAJECTORY - 99; step++) await long();
  for (let step = 1; step < 50; step++) await short();
  const times = { long: [] as number[], short: [] as number[] };
  for (let step = 0; step < 99; step++) {
    times.long.push(await milliseconds(long));
    times.short.push(await milliseconds(short));
  }
  const medians = { ours: percentile(times.long, 0.5), baseline: percentile(times.short, 0.5) };
  reportRatio(`${name}, the last of 10,000 steps against the 100th`, { ...medians, unit: "ms", atMost: 2 });
  client.close();
  await gate.stop();
}

await onEachDatabase(async (name, fresh) => {
  await measureLength(name, await fresh());
  const [large, small] = [await fresh(), await fresh()];
  await measureIngest(name, await filled(large, LARGE), await filled(small, SMALL));
  await measureStart(name, large, small);
});
