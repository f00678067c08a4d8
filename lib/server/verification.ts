import { type Fault, ledgerHealth, setLedgerHealth } from "../ledger/integrity/damage.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { checkEnd, Walk, whyUnopenable } from "../ledger/integrity/walk.ts";
import { watchActivity } from "./activity.ts";
import { errorFields, log } from "./log.ts";
import { pause } from "./pause.ts";

/** It rests this many times as long as it worked, which leaves 95% of the time to the gate. */
const REST_FACTOR = 19;
/** While steps are arriving, a slice is so short that a step which meets one barely waits. */
const BUSY_SLICE_ROWS = 16;
/** Most of such a slice's time is spent waiting behind steps, which is no reason to rest longer. */
const LONGEST_BUSY_REST_MS = 50;
const LONGEST_REST_MS = 5000;
const BETWEEN_WALKS_MS = 2000;

/** Walks the stored ledger again and again, keeps `ledgerHealth()` up to date, and has the gate refuse what was altered. */
export function verifyInBackground({ ledger }: { ledger: Ledger }): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const rest = (milliseconds: number): Promise<void> => pause(milliseconds, { signal, ref: false });
  const { isBusy, stop: stopWatching } = watchActivity(ledger, { quietAfterMs: 10_000 });
  setLedgerHealth(undefined);
  const running = (async (): Promise<void> => {
    while (!signal.aborted) {
      await walkOnce(ledger, { signal, rest, isBusy }).catch((error: unknown) =>
        log("warn", "verification_interrupted", errorFields(error)),
      );
      await rest(BETWEEN_WALKS_MS);
    }
  })();
  return () => {
    stopping.abort();
    stopWatching();
    return running;
  };
}

interface Pacing {
  signal: AbortSignal;
  rest: (milliseconds: number) => Promise<void>;
  isBusy: () => boolean;
}

async function walkOnce(ledger: Ledger, { signal, rest, isBusy }: Pacing): Promise<void> {
  const began = Date.now();
  const walk = new Walk(ledger, await ledger.lastSoundHead());
  const { size } = walk.head.tree;
  const earlier = ledgerHealth().faults;
  const { damage } = ledger;
  let reported = 0;
  while (!walk.isDone) {
    if (signal.aborted) return;
    const start = performance.now();
    const [mostRows, longestRest] = isBusy() ? [BUSY_SLICE_ROWS, LONGEST_BUSY_REST_MS] : [undefined, LONGEST_REST_MS];
    await walk.advance(mostRows);
    // Another ledger may have taken this one's place meanwhile.
    if (signal.aborted) return;
    if (walk.faults.length + walk.altered.size > reported) {
      reported = walk.faults.length + walk.altered.size;
      damage.report(new Map([...damage.altered, ...walk.altered]), walk.faults[0]?.index);
    }
    publish([...walk.faults, ...earlier], { checked: walk.checked, size });
    if (!walk.isDone) await rest(Math.min(longestRest, REST_FACTOR * (performance.now() - start)));
  }
  const faults = [...walk.faults, ...(await checkEnd(ledger, walk.head))];
  damage.report(walk.altered, faults[0]?.index);
  damage.unopenable = faults.length > 0 ? await whyUnopenable(ledger) : undefined;
  if (signal.aborted) return;
  const lastWalk = { size, finishedAt: new Date().toISOString(), milliseconds: Date.now() - began };
  setLedgerHealth({ ...ledgerHealth(), lastWalk, walks: ledgerHealth().walks + 1 });
  publish(faults, { checked: size, size });
  if (earlier.length > 0 && faults.length === 0) log("warn", "ledger_restored");
}

function publish(found: Fault[], progress: { checked: number; size: number }): void {
  const before = ledgerHealth();
  const faults = found
    .filter(({ index }, place) => found.findIndex((other) => other.index === index) === place)
    .sort((first, second) => first.index - second.index);
  for (const { index, problem } of faults) {
    if (!before.faults.some((known) => known.index === index))
      log("error", "ledger_altered", { record: index, problem });
  }
  const status = faults.length > 0 ? "altered" : before.walks > 0 ? "sound" : "checking";
  setLedgerHealth({ ...before, status, faults, progress });
}
