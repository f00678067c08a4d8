// Signed events with their content encrypted, against the same ledger with the content written in the clear.
import type { EventBatch } from "../lib/core/records/step.ts";
import type { Ledger } from "../lib/ledger/ledger.ts";
import { openLedger } from "../lib/ledger/open.ts";
import { submitEvents } from "../lib/services/ingest/submit-events.ts";
import { founded, onEachDatabase } from "./support/gate-process.ts";
import { reportRatio, sideBySide } from "./support/ratio.ts";
import { BATCH, signedTrajectory } from "./support/traffic.ts";

const ROUNDS = 21;
const BATCHES = 40;
const SENDERS = 8;

/** The product has no such mode, so this puts the table and the statement of release 0.1.0 in place of its own. */
async function storeInTheClear({ database, vault }: Ledger): Promise<void> {
  await database.query(
    `CREATE TABLE clear ("index" bigint PRIMARY KEY, trajectory text COLLATE "C", body text NOT NULL)`,
  );
  await database.query("CREATE INDEX ON clear (trajectory)");
  vault.prepare = async ({ contents }): ReturnType<typeof vault.prepare> => ({
    parts: (add): string[] => {
      const columns = [
        add(
          contents.map(({ index }) => index),
          "bigint[]",
        ),
        add(
          contents.map(({ trajectory }) => trajectory),
          "text[]",
        ),
        add(
          contents.map(({ body }) => body),
          "text[]",
        ),
      ];
      return [`contents AS (INSERT INTO clear SELECT * FROM unnest(${columns.join(", ")}))`];
    },
    onCommitted: (): void => {},
  });
}

/** Each call records one round. The batches are signed beforehand, and parsed as a request's body would be. */
function sending(ledger: Ledger, bodies: string[]): () => Promise<unknown> {
  return () => {
    const round = bodies.splice(0, BATCHES);
    const send = async (): Promise<void> => {
      for (let body = round.pop(); body; body = round.pop()) await submitEvents(ledger, JSON.parse(body) as EventBatch);
    };
    return Promise.all(Array.from({ length: SENDERS }, send));
  };
}

await onEachDatabase(async (name, fresh) => {
  const bodies = Array.from({ length: BATCHES * (ROUNDS + 1) }, (_, place) =>
    JSON.stringify(signedTrajectory(`t${place}`)),
  );
  const [encrypted, clear] = [
    await openLedger(await founded(await fresh())),
    await openLedger(await founded(await fresh())),
  ];
  await storeInTheClear(clear);
  const time = await sideBySide({ ours: sending(encrypted, [...bodies]), baseline: sending(clear, bodies) }, ROUNDS);
  const rate = (taken: number): number => (BATCHES * BATCH * 1000) / taken;
  reportRatio(`${name}, signed events, encrypted against in the clear`, {
    ours: rate(time.ours),
    baseline: rate(time.baseline),
    unit: "events/s",
    atLeast: 0.85,
  });
  await Promise.all([encrypted.close(), clear.close()]);
});
