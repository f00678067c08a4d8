// Erasing trajectories by retention against recording them, and an idle look with many kept against one with few.
import { followClock } from "../lib/ledger/integrity/trusted-time.ts";
import type { Ledger } from "../lib/ledger/ledger.ts";
import { openDatabase } from "../lib/ledger/database/open.ts";
import { Keyring } from "../lib/ledger/keys/keyring.ts";
import { foundLedger } from "../lib/ledger/open.ts";
import { caughtUp } from "../lib/ledger/projections/projector.ts";
import { submitObserved } from "../lib/services/ingest/submit-observed.ts";
import { expireDue } from "../lib/services/retention/expire-due.ts";
import { onEachDatabase } from "./support/gate-process.ts";
import { milliseconds, percentile, reportRatio } from "./support/ratio.ts";
import { actionAt, AGENT, POLICY, TASK } from "./support/traffic.ts";

const TRAJECTORIES = 2000;
const STEPS = 10;
const AT_ONCE = 32;
const KEPT = 500_000;

async function record(ledger: Ledger): Promise<void> {
  const one = (trajectory: string): Promise<unknown> => {
    const actions = [TASK, ...Array.from({ length: STEPS - 1 }, (_, place) => actionAt(place))];
    const steps = actions.map((action, place) => ({ id: `s${place}`, agent: AGENT, trajectory, action }));
    return submitObserved(ledger, { source: "import", steps });
  };
  for (let from = 0; from < TRAJECTORIES; from += AT_ONCE) {
    const count = Math.min(AT_ONCE, TRAJECTORIES - from);
    await Promise.all(Array.from({ length: count }, (_, place) => one(`t${from + place}`)));
  }
}

async function idleLook(ledger: Ledger): Promise<number> {
  const times: number[] = [];
  for (let count = 0; count < 21; count++) times.push(await milliseconds(() => expireDue(ledger)));
  return percentile(times, 0.5);
}

await onEachDatabase(async (name, fresh) => {
  const location = await fresh();
  let now = Date.now();
  const founding = { policy: { ...POLICY, retention: { max: "1d" } }, clock: (): number => now };
  const ledger = await foundLedger(await openDatabase(location), new Keyring(location.dataDir), founding);
  const recording = await milliseconds(() => record(ledger));
  await caughtUp(ledger, { patience: Infinity });
  const withFew = await idleLook(ledger);
  // The job reads only this projection until something is due, so its rows stand in for whole trajectories.
  await ledger.database.query(
    `INSERT INTO kept_trajectories SELECT 'kept' || n, $1::bigint + n, $2, '{}' FROM generate_series(1, ${KEPT}) AS n`,
    [2 * ledger.head.tree.size, now + 365 * 86_400_000],
  );
  // As autovacuum does within a minute. Until then, PostgreSQL keeps the plan that it made for the small table.
  await ledger.database.query("ANALYZE kept_trajectories");
  const ours = await idleLook(ledger);
  reportRatio(`${name}, an idle look with ${KEPT} more kept`, { ours, baseline: withFew, unit: "ms", atMost: 2 });

  now += 2 * 86_400_000;
  await followClock(ledger, ledger.head.time);
  let round = { after: -1, next: now };
  const erasing = await milliseconds(async () => {
    while (round.next <= now) round = await expireDue(ledger, round.after);
  });
  const erased = (await ledger.store.rows({ kinds: ["expiry"] })).length;
  reportRatio(`${name}, trajectories of ${STEPS} steps erased against recorded`, {
    ours: (erased * 1000) / erasing,
    baseline: (TRAJECTORIES * 1000) / recording,
    unit: "a second",
  });
  await ledger.close();
});
