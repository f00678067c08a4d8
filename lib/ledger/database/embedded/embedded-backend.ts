import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync } from "node:fs";
import { Socket } from "node:net";
import { join, resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { HoldfastError, messageOf } from "../../../core/records/errors.ts";
import { packageRoot } from "../../package-root.ts";
import { makeDataFolder } from "../../keys/secret-files.ts";
import { type Backend, NOT_RUN } from "../backend.ts";
import { assertIsLockFolder, connectToHolder, isAlive, isDeadSocket, latestHolder } from "./folder-lock.ts";
import { NEWS, type WorkerReport, type WorkerSettings } from "./worker-messages.ts";

/**
 * Connects to whoever holds the data folder. When nobody does, at first or because the holder has left or died, it
 * starts a worker thread that tries to become the holder.
 */
export class EmbeddedBackend implements Backend {
  readonly connection: Backend["connection"];
  /** The embedded server keeps turns itself, by the statements' names. */
  readonly writerSql = { commit: "SELECT WHERE false", takeTurn: "SELECT", endTurn: "SELECT" };
  readonly #settings: Omit<WorkerSettings, "news">;
  #held: { worker: Worker; news: Int32Array; exited: Promise<unknown> } | undefined;
  #finding: Promise<number> | undefined;

  constructor(dataDir: string) {
    if (process.platform === "win32") {
      throw new HoldfastError("invalid", "The embedded database needs Unix sockets. Use WSL, or set DATABASE_URL.");
    }
    const [databaseFolder, lockFolder] = [resolve(dataDir, "database"), resolve(dataDir, "lock")];
    makeDataFolder(dataDir);
    // Whoever can reach the socket can run any SQL, so its folder is private even if `dataDir` is not.
    mkdirSync(lockFolder, { recursive: true, mode: 0o700 });
    assertIsLockFolder(lockFolder);
    chmodSync(lockFolder, 0o700);
    this.#settings = { databaseFolder, lockFolder, holderName: randomUUID() };
    // Every field is given, or `pg` would fill it from the PG* variables that were meant for another server.
    this.connection = {
      host: "localhost",
      user: "postgres",
      database: "postgres",
      ssl: false,
      application_name: this.#settings.holderName,
      stream: (): Socket => this.#createSocket(),
    };
  }

  kind(): "embedded" | "guest" {
    return this.#held ? "embedded" : "guest";
  }

  othersMayHaveWritten(): boolean {
    return !this.#held || Atomics.compareExchange(this.#held.news, 0, NEWS.guestCommitted, NEWS.none) !== NEWS.none;
  }

  async close(): Promise<void> {
    await this.#finding?.catch(() => {});
    this.#held?.worker.ref();
    this.#held?.worker.postMessage("close");
    await this.#held?.exited;
  }

  /** A socket that goes to the holder, whatever address `pg` asks for. */
  #createSocket(): Socket {
    const socket = new Socket();
    socket.prependOnceListener("error", (error: NodeJS.ErrnoException) => {
      // The holder left between being found and being called.
      if (error.syscall === "connect" && isDeadSocket(error)) error.code = NOT_RUN;
    });
    socket.connect = (): Socket => {
      (this.#finding ??= this.#findHolder().finally(() => (this.#finding = undefined)))
        .then((holder) => connectToHolder(this.#settings.lockFolder, holder, socket))
        .catch((error: Error) => socket.destroy(error));
      return socket;
    };
    return socket;
  }

  async #findHolder(): Promise<number> {
    for (;;) {
      const holder = latestHolder(this.#settings.lockFolder);
      if (await isAlive(this.#settings.lockFolder, holder)) return holder;
      await this.#tryToHold();
    }
  }

  async #tryToHold(): Promise<void> {
    // Others may have written while this process was not the holder.
    const news = new Int32Array(new SharedArrayBuffer(4)).fill(NEWS.guestCommitted);
    const workerData: WorkerSettings = { ...this.#settings, news };
    const worker = new Worker(join(packageRoot(), "dist/database-worker.js"), { workerData, execArgv: [] });
    const exited = new Promise((done) => worker.once("exit", done)).then(() => {
      if (this.#held?.worker === worker) this.#held = undefined;
    });
    const report = await new Promise<WorkerReport>((done) => {
      worker.once("message", done).on("error", (error) => done({ state: "failed", reason: messageOf(error) }));
      void exited.then(() => done({ state: "failed", reason: "it stopped while starting" }));
    });
    if (report.state === "holding") {
      this.#held = { worker, news, exited };
      worker.unref();
      return;
    }
    await exited;
    if (report.state === "failed") {
      const message = `The database in ${this.#settings.databaseFolder} cannot start: ${report.reason}.`;
      throw new HoldfastError("unavailable", message);
    }
  }
}
