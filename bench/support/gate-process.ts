import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "../../lib/ledger/database/database.ts";
import { type DatabaseLocation, openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { foundLedger } from "../../lib/ledger/open.ts";
import { packageRoot } from "../../lib/ledger/package-root.ts";
import { readCursor } from "../../lib/ledger/projections/tables.ts";
import type { Decision } from "../../lib/core/records/decision.ts";
import { createDataDir } from "../../tests/support/embedded.ts";
import { postgresPrograms, startPostgres } from "../../tests/support/postgres.ts";
import { actionAt, AGENT, POLICY, TASK, TOKEN } from "./traffic.ts";

export type Fresh = () => Promise<DatabaseLocation>;

/** Runs `measure` on the embedded database and on a throwaway PostgreSQL, or on the one that `--database=` names. */
export async function onEachDatabase(measure: (name: string, fresh: Fresh) => Promise<void>): Promise<void> {
  const only = process.argv.find((argument) => argument.startsWith("--database="))?.split("=")[1];
  const folders: string[] = [];
  const folder = async (): Promise<string> => folders[folders.push(await createDataDir()) - 1]!;
  try {
    if (only !== "postgres") await measure("embedded", async () => ({ dataDir: await folder() }));
    if (only === "embedded") return;
    if (!postgresPrograms()) return console.log("PostgreSQL is not installed, so it was not measured.");
    const server = await startPostgres();
    const fresh: Fresh = async () => ({ dataDir: await folder(), databaseUrl: await server.createDatabase() });
    await measure("PostgreSQL", fresh).finally(() => server.destroy());
  } finally {
    for (const path of folders) rmSync(path, { recursive: true, force: true });
  }
}

export async function founded(location: DatabaseLocation): Promise<DatabaseLocation> {
  await (await foundLedger(await openDatabase(location), new Keyring(location.dataDir), { policy: POLICY })).close();
  return location;
}

/** Waits until a gate's own follower has projected so many records. */
export async function projected(database: Database, records: number): Promise<void> {
  while ((await readCursor(database)).next < records) await sleep(50);
}

export interface GateProcess {
  port: number;
  /** The most resident memory so far, which depends less than any one moment does on when garbage was collected. Linux only. */
  peakMiB: () => number;
  /** Runs `work` with the gate frozen, so that its background jobs cannot slow a baseline. */
  without: (work: () => Promise<unknown>) => Promise<unknown>;
  stop: () => Promise<unknown>;
}

/** The built `holdfast serve`, in a process of its own. */
export async function startGate({ dataDir, databaseUrl = "" }: DatabaseLocation): Promise<GateProcess> {
  // Such as --cpu-prof.
  const profiling = process.env.BENCH_NODE_FLAGS?.split(" ") ?? [];
  const command = [...profiling, join(packageRoot(), "bin/holdfast.js"), "serve", "--data", dataDir, "--port", "0"];
  const child = spawn(process.execPath, command, {
    env: { PATH: process.env.PATH, NODE_ENV: "production", DATABASE_URL: databaseUrl },
    stdio: ["ignore", "pipe", "pipe"],
  });
  createInterface({ input: child.stderr }).on("line", (logged) => {
    if (!logged.includes('"level":"info"')) console.error(logged);
  });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(child.stdout, "data"), exited]);
  const port = Number(/Listening on \S+:(\d+)/.exec(String(line))?.[1]);
  if (!port) throw new Error("The server did not start.");
  return {
    port,
    peakMiB: () => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024,
    without: (work) => (child.kill("SIGSTOP"), work().finally(() => child.kill("SIGCONT"))),
    stop: () => (child.kill("SIGTERM"), exited),
  };
}

/** One kept-alive connection. It is this bare because the client shares the machine's cores with what it measures. */
export class Client {
  readonly #socket: Socket;
  #waiting?: { resolve: (body: Buffer) => void; reject: (error: Error) => void };

  constructor(port: number) {
    let received: Buffer = Buffer.alloc(0);
    this.#socket = connect({ host: "127.0.0.1", port, noDelay: true }).on("error", (error) =>
      this.#waiting?.reject(error),
    );
    this.#socket.on("data", (chunk: Buffer) => {
      received = received.length === 0 ? chunk : Buffer.concat([received, chunk]);
      const bodyAt = received.indexOf("\r\n\r\n") + 4;
      const head = received.toString("latin1", 0, bodyAt);
      if (bodyAt < 4 || received.length < bodyAt + Number(/content-length: (\d+)/i.exec(head)?.[1])) return;
      const body = received.subarray(bodyAt);
      received = Buffer.alloc(0);
      if (head.startsWith("HTTP/1.1 200")) this.#waiting?.resolve(body);
      else this.#waiting?.reject(new Error(`The gate refused: ${body.toString()}`));
    });
  }

  post(path: string, body: string): Promise<Buffer> {
    const head = `POST ${path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${TOKEN}\r\ncontent-length: ${Buffer.byteLength(body)}`;
    this.#socket.write(`${head}\r\n\r\n${body}`);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  /** Opens a task, and gives a function that asks for its next step with the latest state token. */
  async openTask(trajectory: string): Promise<() => Promise<void>> {
    let count = 0;
    let state: string | undefined;
    const next = async (): Promise<void> => {
      const step = { id: `s${count}`, agent: AGENT, trajectory, state, action: count === 0 ? TASK : actionAt(count) };
      const decision = JSON.parse((await this.post("/api/v1/actions", JSON.stringify(step))).toString()) as Decision;
      if (decision.verdict !== (count++ % 100 === 99 ? "block" : "admit")) throw new Error(decision.reason);
      state = decision.state;
    };
    await next();
    return next;
  }

  close(): void {
    this.#socket.destroy();
  }
}

/** Sends signed batches over several connections at once. */
export async function sendBatches(clients: Client[], next: () => string | undefined): Promise<void> {
  await Promise.all(
    clients.map(async (client) => {
      for (let body = next(); body !== undefined; body = next()) await client.post("/api/v1/events", body);
    }),
  );
}
