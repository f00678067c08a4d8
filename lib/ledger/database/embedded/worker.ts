// The thread that holds the data folder. It runs PGlite and serves it on the lock's socket, to its own process and to
// guests alike. PGlite blocks for a whole statement, which is why it is not on the main thread.
import { createServer, type Socket } from "node:net";
import { parentPort, workerData } from "node:worker_threads";
import { reasonOf, startEngine } from "./engine.ts";
import { takeLock } from "./folder-lock.ts";
import { Scheduler } from "./scheduler.ts";
import { Scrubber } from "./scrub.ts";
import { Session } from "./session.ts";
import { keepUp } from "./upkeep.ts";
import { applicationOf, GOODBYE, MessageReader, typeOf, WELCOME } from "./wire.ts";
import { NEWS, type WorkerReport, type WorkerSettings } from "./worker-messages.ts";

const UPKEEP_EVERY_MS = 1_000;
/** How long a client may take to read its last answer before the holder leaves anyway. */
const FAREWELL_LIMIT_MS = 5_000;

const { databaseFolder, lockFolder, holderName, news } = workerData as WorkerSettings;
const scheduler = new Scheduler();
const clients = new Set<Socket>();

function serve(client: Socket): void {
  const reader = new MessageReader("startup");
  let isGuest: boolean | undefined;
  let request: Buffer[] = [];
  // Set before the commit runs: a holder that sees the news and then reads is served after it.
  const beforeCommit = (): void => void (isGuest && Atomics.store(news, 0, NEWS.guestCommitted));
  clients.add(client);
  client.on("error", () => {});
  client.on("close", () => {
    clients.delete(client);
    scheduler.forget(client);
  });
  client.on("data", (chunk: Buffer) => {
    for (const part of reader.read(chunk)) {
      if (isGuest === undefined) {
        isGuest = applicationOf(part) !== holderName;
        client.write(WELCOME);
      } else if (typeOf(part) === "X") client.end();
      else {
        // Only whole requests run, so a client that dies in the middle of one leaves nothing behind.
        request.push(part);
        if (typeOf(part) !== "S" && typeOf(part) !== "Q") continue;
        scheduler.submit(client, request, beforeCommit);
        request = [];
      }
    }
  });
}

/** Tells each guest that what it is waiting for has not run, so that it can ask the next holder. */
function dismissClients(): Promise<unknown> {
  const told = [...clients].map((client) => new Promise<void>((sent) => client.end(GOODBYE, sent)));
  return Promise.race([Promise.all(told), new Promise((late) => setTimeout(late, FAREWELL_LIMIT_MS))]);
}

/** In a worker, `process.exit` ends only the thread. That closes the socket, and so frees the lock. */
function leave(report?: WorkerReport): never {
  if (report) parentPort?.postMessage(report);
  process.exit();
}

async function hold(): Promise<void> {
  const unlock = (await takeLock(lockFolder, createServer(serve))) ?? leave({ state: "taken" });
  const engine = await startEngine(databaseFolder, leave);
  const [session, scrubber] = [new Session(engine), new Scrubber(databaseFolder)];
  const maintain = (): boolean => {
    keepUp(session);
    return scrubber.advance(session);
  };
  scheduler.start(session);
  setInterval(() => scheduler.betweenRequests(maintain), UPKEEP_EVERY_MS);
  parentPort?.postMessage({ state: "holding" } satisfies WorkerReport);

  await new Promise((asked) => parentPort?.once("message", asked));
  await scheduler.stop();
  scrubber.finish(session);
  await engine.close();
  Atomics.store(news, 0, NEWS.stopped);
  unlock();
  await dismissClients();
}

process.on("exit", () => Atomics.store(news, 0, NEWS.stopped));
hold().then(
  () => leave(),
  (error: unknown) => leave({ state: "failed", reason: reasonOf(error) }),
);
