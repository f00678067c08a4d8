import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { toHex } from "../core/crypto/encoding.ts";
import { hasPlainTables } from "../ledger/content/encrypt-released.ts";
import type { Database } from "../ledger/database/database.ts";
import { type DatabaseLocation, openDatabase } from "../ledger/database/open.ts";
import { Keyring } from "../ledger/keys/keyring.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { ledgerIn } from "../ledger/open.ts";
import { upgradeLedger } from "../ledger/write/upgrade.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { Admission } from "./api/admission.ts";
import { Api } from "./api/api.ts";
import { notePublicUrl } from "./auth/public-url.ts";
import { createDashboardHandler } from "./dashboard.ts";
import { JOBS, type Stop } from "./jobs.ts";
import { errorFields, log } from "./log.ts";
import { Metrics } from "./metrics.ts";
import { type Runtime, setRuntime, type Settings } from "./runtime.ts";
import { type Environment, type OperatorSettings, readSettings } from "./settings/read.ts";
import { runStartupChecks } from "./settings/startup-checks.ts";
import { watchHalts } from "./watch-halts.ts";

const DRAIN_LIMIT_MS = 20_000;
/** How much of that a body may take to arrive. */
const UPLOAD_LIMIT_MS = 3_000;
/** Each costs memory before its request can be counted. */
const MOST_CONNECTIONS = 16_384;

export interface ServeOptions extends DatabaseLocation, Partial<Pick<Settings, "demo" | "demoSigner" | "witnesses">> {
  host: string;
  port: number;
  publicUrl?: string;
  /** Where the HOLDFAST_* settings are read. The default is the process's. */
  environment?: Environment;
  /** Runs once the database is open, and before anything is served. */
  prepare?: (database: Database) => Promise<void>;
}

export interface RunningServer {
  /** Where it listens, which behind a proxy is not its public URL. */
  url: string;
  runtime: Runtime;
  /** Finishes what is in flight, then closes the database. */
  close: () => Promise<void>;
}

/** The gate and the dashboard, on one port. */
export async function startServer(options: ServeOptions): Promise<RunningServer> {
  const operator = readSettings(options.environment ?? process.env);
  const database = await openDatabase(options);
  const server = createServer({ keepAliveTimeout: 65_000, requestTimeout: 120_000 });
  server.maxConnections = MOST_CONNECTIONS;
  try {
    await options.prepare?.(database);
    return await serveOn(server, database, { ...options, ...operator });
  } catch (error) {
    server.close();
    await database.close();
    throw error;
  }
}

async function serveOn(
  server: Server,
  database: Database,
  options: ServeOptions & OperatorSettings,
): Promise<RunningServer> {
  const { dataDir, host, port, demo = false, demoSigner, witnesses } = options;
  const keyring = new Keyring(dataDir);
  // It may take minutes, and nothing is served meanwhile.
  if (await hasPlainTables(database)) log("info", "encrypting_content");
  const found = await ledgerIn(database, keyring);
  await runStartupChecks({ ...options, database, ledger: found });
  if (found) await upgradeLedger(found);
  // A folder that cannot be written to is refused now, and not at the first vote.
  found?.keepHead({ isDurable: true });
  const gateKey = found?.head.governance.gateKey ?? keyring.first().publicKey;
  await once(server.listen({ host, port, backlog: 4096 }), "listening");
  // Running out of file descriptors must not end the process.
  server.on("error", (error) => log("error", "accept_failed", errorFields(error)));
  const url = urlOf(server.address() as AddressInfo);
  // Browsers allow passkeys on localhost, but not on an IP address.
  const publicUrl = options.publicUrl ?? url.replace(/\/\/(127\.0\.0\.1|\[::1?\]|0\.0\.0\.0):/, "//localhost:");
  const secret = (purpose: string): string => toHex(keyring.secret(gateKey, `server/${purpose}`));
  const settings: Settings = { dataDir, publicUrl, demo, demoSigner, secret, witnesses };
  const runtime: Runtime = { settings, database, ledger: undefined };

  const admission = new Admission();
  const metrics = new Metrics(admission.total, options.metricsToken);
  const api = new Api(runtime, { admission, metrics });
  let stopJobs: Stop[] = [];
  let earlierJobs: Promise<unknown> = Promise.resolve();
  const serveFrom = (ledger: Ledger): void => {
    if (api.isDraining) return;
    runtime.ledger = ledger;
    earlierJobs = Promise.all([earlierJobs, stopAll(stopJobs)]);
    const context = { ...runtime, ledger, metrics, webhooks: options.webhooks };
    stopJobs = [watchHalts(ledger, serveFrom), ...JOBS.map((job) => job(context))];
  };
  runtime.adoptLedger = async (): Promise<Ledger | undefined> => {
    const founded = runtime.ledger ? undefined : await ledgerIn(database, keyring);
    // What was restored here may be an older release's.
    if (founded) await upgradeLedger(founded);
    if (founded && !runtime.ledger) serveFrom(founded);
    return runtime.ledger;
  };
  setRuntime(runtime);
  notePublicUrl(runtime.settings);

  let pages = 0;
  const dashboard = createDashboardHandler(runtime.settings);
  server.on("request", (request, response) => {
    if (api.handle(request, response)) return;
    pages += 1;
    response.once("close", () => (pages -= 1));
    void Promise.all([dashboard, runtime.adoptLedger?.()]).then(
      ([handler]) => handler.handle(request, response),
      (error: unknown) => {
        log("error", "page_failed", errorFields(error));
        response.writeHead(503, { "retry-after": "1" }).end();
      },
    );
  });
  const handler = await dashboard;
  if (found && !runtime.ledger) serveFrom(found);

  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    api.isDraining = runtime.isStopping = true;
    await drain(server, admission, () => admission.total.requests + pages);
    // Whatever else fails to stop, the ledger is closed in good order.
    await Promise.all([earlierJobs, stopAll([(): Promise<void> => handler.close(), ...stopJobs])]);
    await (runtime.ledger ?? database).close();
  };
  return { url, runtime, close: () => (closing ??= close()) };
}

async function stopAll(stops: Stop[]): Promise<void> {
  for (const ended of await Promise.allSettled(stops.map(async (stop) => stop()))) {
    if (ended.status === "rejected") log("error", "stop_failed", errorFields(ended.reason));
  }
}

function urlOf({ address, family, port }: AddressInfo): string {
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

async function drain(server: Server, admission: Admission, inFlight: () => number): Promise<void> {
  const closed = once(server.close(), "close");
  const began = performance.now();
  for (let waited = 0; inFlight() > 0 && waited < DRAIN_LIMIT_MS; waited = performance.now() - began) {
    if (waited > UPLOAD_LIMIT_MS) {
      admission.cutOffUploads(new HoldfastError("unavailable", "This server is shutting down. Send it again."));
    }
    await delay(10);
  }
  // A moment for the last answers to leave.
  await Promise.race([closed, delay(500)]);
  server.closeAllConnections();
}
