// Benchmarks use this too, so it is typed and does not import vitest.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { freePort } from "./free-port.ts";

export interface ThrowawayPostgres {
  /** Holds all of its files. */
  folder: string;
  /** The URL of a new, empty database. `options` is the rest of CREATE DATABASE. */
  createDatabase(options?: string): Promise<string>;
  /** "immediate" is a crash: the next start has to recover. */
  stop(mode?: "fast" | "immediate"): Promise<void>;
  /** Starts it again, on the same port. */
  start(): Promise<void>;
  restart(mode?: "fast" | "immediate"): Promise<void>;
  /** Stops it and removes its files. */
  destroy(): Promise<void>;
}

/** The folder of PostgreSQL's server programs: Debian's newest, or one on PATH. */
export function postgresPrograms(): string | undefined {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...versions.map((name) => join(debian, name, "bin")), ...(process.env.PATH ?? "").split(delimiter)];
  return folders.find((folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "postgres")));
}

/** A real PostgreSQL of our own on loopback, with fsync on. */
export async function startPostgres(): Promise<ThrowawayPostgres> {
  const programs = postgresPrograms();
  if (!programs) throw new Error("PostgreSQL is not installed. On Debian: apt-get install postgresql");
  const folder = mkdtempSync(join(tmpdir(), "holdfast-postgres-"));
  const password = randomBytes(12).toString("hex");
  writeFileSync(join(folder, "password"), password);
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) for (const path of [folder, join(folder, "password")]) chownSync(path, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const layout = ["-D", "data", "-U", "holdfast", "-E", "UTF8", "--locale=C", "--no-sync"];
  execFileSync(join(programs, "initdb"), [...layout, "--auth=scram-sha-256", "--pwfile=password"], options);

  const port = await freePort();
  const urlOf = (database: string): string => `postgresql://holdfast:${password}@127.0.0.1:${port}/${database}`;
  let server: ChildProcess | undefined;
  let databases = 0;
  const isRunning = (): boolean => server?.exitCode === null && server.signalCode === null;
  const abandon = (): void => void server?.kill("SIGQUIT");
  process.once("exit", abandon);

  async function execute(sql: string): Promise<void> {
    const client = new pg.Client(urlOf("postgres")).on("error", () => {});
    await client.connect();
    await client.query(sql).finally(() => client.end());
  }

  async function start(): Promise<void> {
    const flags = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    server = spawn(join(programs as string, "postgres"), flags, { ...options, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    server.stderr?.on("data", (chunk: Buffer) => (log = (log + chunk.toString()).slice(-2000)));
    while (isRunning()) {
      try {
        return await execute("SELECT");
      } catch {
        await sleep(50);
      }
    }
    throw new Error(`PostgreSQL did not start:\n${log}`);
  }

  async function stop(mode: "fast" | "immediate" = "fast"): Promise<void> {
    if (!server || !isRunning()) return;
    server.kill(mode === "fast" ? "SIGINT" : "SIGQUIT");
    await once(server, "exit");
  }

  await start();
  return {
    folder,
    start,
    stop,
    restart: (mode) => stop(mode).then(start),
    async createDatabase(rest = ""): Promise<string> {
      const name = `ledger_${++databases}`;
      await execute(`CREATE DATABASE ${name} ${rest}`);
      return urlOf(name);
    },
    async destroy(): Promise<void> {
      await stop("immediate");
      process.off("exit", abandon);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
