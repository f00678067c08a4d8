import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { toHex } from "../crypto/encoding.ts";
import type { Database } from "../ledger/database/database.ts";
import { type DatabaseLocation, openDatabase } from "../ledger/database/open.ts";
import { Keyring } from "../ledger/keyring.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { ledgerIn } from "../ledger/open.ts";
import { Api } from "./api/api.ts";
import { notePublicUrl } from "./auth/public-url.ts";
import { createDashboardHandler, type DashboardHandler } from "./dashboard.ts";
import { JOBS } from "./jobs.ts";
import { errorFields, log } from "./log.ts";
import { type Runtime, setRuntime } from "./runtime.ts";

const DRAIN_LIMIT_MS = 20_000;

export interface ServeOptions extends DatabaseLocation {
  host: string;
  port: number;
  publicUrl?: string;
  demo?: boolean;
  witnesses?: Runtime["settings"]["witnesses"];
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
  const database = await openDatabase(options);
  const server = createServer({ keepAliveTimeout: 65_000, requestTimeout: 120_000 });
  try {
    await options.prepare?.(database);
    return await serveOn(server, database, options);
  } catch (error) {
    server.close();
    await database.close();
    throw error;
  }
}

async function serveOn(server: Server, database: Database, options: ServeOptions): Promise<RunningServer> {
  const { dataDir, host, port, demo = false, witnesses } = options;
  const keyring = new Keyring(dataDir);
  const found = await ledgerIn(database, keyring);
  const gateKey = found?.head.governance.gateKey ?? keyring.first().publicKey;
  await once(server.listen({ host, port, backlog: 4096 }), "listening");
  const url = urlOf(server.address() as AddressInfo);
  // Browsers allow passkeys on localhost, but not on an IP address.
  const publicUrl = options.publicUrl ?? url.replace(/\/\/(127\.0\.0\.1|\[::1?\]|0\.0\.0\.0):/, "//localhost:");
  const secret = (purpose: string): string => toHex(keyring.secret(gateKey, `server/${purpose}`));
  const runtime: Runtime = { settings: { dataDir, publicUrl, demo, secret, witnesses }, database, ledger: undefined };

  let stopJobs: (() => Promise<void> | void)[] = [];
  const adopt = (ledger: Ledger | undefined): Ledger | undefined => {
    if (runtime.ledger || !ledger) return runtime.ledger;
    runtime.ledger = ledger;
    stopJobs = JOBS.map((job) => job({ ...runtime, ledger }));
    return ledger;
  };
  runtime.adoptLedger = async () => runtime.ledger ?? adopt(await ledgerIn(database, keyring));
  setRuntime(runtime);
  notePublicUrl(runtime.settings);

  const api = new Api(runtime);
  const dashboard = createDashboardHandler(runtime.settings);
  server.on("request", (request, response) => {
    if (api.handle(request, response)) return;
    void Promise.all([dashboard, runtime.adoptLedger?.()]).then(
      ([handler]) => handler.handle(request, response),
      (error: unknown) => {
        log("error", "page_failed", errorFields(error));
        response.writeHead(503, { "retry-after": "1" }).end();
      },
    );
  });
  const handler = await dashboard;
  adopt(found);

  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    await drain(server, api, handler);
    await Promise.all(stopJobs.map((stop) => stop()));
    await (runtime.ledger ?? database).close();
  };
  return { url, runtime, close: () => (closing ??= close()) };
}

function urlOf({ address, family, port }: AddressInfo): string {
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

async function drain(server: Server, api: Api, dashboard: DashboardHandler): Promise<void> {
  api.isDraining = true;
  const closed = once(server.close(), "close");
  const deadline = performance.now() + DRAIN_LIMIT_MS;
  while (api.admission.inFlight > 0 && performance.now() < deadline) await delay(10);
  // A moment for the last answers, and any page, to leave.
  await Promise.race([closed, delay(500)]);
  server.closeAllConnections();
  await dashboard.close();
}
