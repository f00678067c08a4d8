// The data folder holds the gate's key too, so a deleted key is not destroyed while its bytes are in a file there.
import { readdirSync, rmSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { syncFolder } from "../../keys/durable-files.ts";
import type { Session } from "./session.ts";

/** Stands in `unscrubbed` for the write-ahead log. */
const LOG = "#log";
const SEGMENT = /^[0-9A-F]{24}$/;
/** After this long, waiting requests get their turn. */
const SLICE_MS = 100;
/** A round is followed by a rest of this many times its length, so that steady erasures take a small share. */
const REST_FACTOR = 20;
/** With less room than this the work waits, since a log that cannot be written stops the database. */
const LEAST_FREE_BYTES = 64 * 2 ** 20;
const LONGEST_REST_MS = 60_000;

/** A crash in the midst of a rewrite leaves a copy of the table's keys, in a file that PostgreSQL never removes. */
const ORPHANS_SQL = `
  SELECT folder || '/' || name
  FROM (SELECT 'base/' || oid FROM pg_database WHERE datname = current_database()) AS here(folder),
       pg_ls_dir(folder) AS name
  WHERE pg_filenode_relation(0, substring(name FROM '^[0-9]+')::oid) IS NULL AND name ~ '^[0-9]'`;

/**
 * Rewrites the tables that `unscrubbed` lists, and then drops the log. A trigger lists a table in the commit that
 * deletes from it, and it stays listed until its turn has succeeded, so a crash only delays this.
 */
export class Scrubber {
  readonly #folder: string;
  readonly #logFolder: string;
  /** What is left of this round. */
  #round: string[] = [];
  #spent = 0;
  #restsUntil = 0;

  constructor(databaseFolder: string) {
    this.#folder = databaseFolder;
    this.#logFolder = join(databaseFolder, "pg_wal");
  }

  /** Does a slice of the work, and says whether any may be left. */
  advance(session: Session): boolean {
    const began = performance.now();
    if (began < this.#restsUntil) return true;
    if (this.#round.length === 0) this.#round = roundOf(session);
    if (this.#round.length === 0) return false;
    while (this.#round.length > 0 && performance.now() - began < SLICE_MS) this.#scrub(session, this.#round.shift()!);
    this.#spent += performance.now() - began;
    if (this.#round.length === 0) {
      this.#restsUntil = performance.now() + Math.min(this.#spent * REST_FACTOR, LONGEST_REST_MS);
      this.#spent = 0;
    }
    return true;
  }

  /** For a holder that is about to leave. */
  finish(session: Session): void {
    for (const name of roundOf(session)) this.#scrub(session, name);
  }

  #scrub(session: Session, name: string): void {
    const { bavail, bsize } = statfsSync(this.#logFolder);
    if (bavail * bsize < LEAST_FREE_BYTES) return;
    if (name === LOG) {
      if (!this.#dropLog(session)) return;
      this.#removeOrphans(session);
      session.execute(`DELETE FROM unscrubbed WHERE name = '${LOG}'`);
      return;
    }
    const fileOf = (): string | undefined => session.execute(`SELECT pg_relation_filenode('${name}')`)[0];
    const before = fileOf();
    session.execute(`VACUUM FULL ${name}`);
    if (fileOf() === before) return;
    session.execute(`DELETE FROM unscrubbed WHERE name = '${name}';
      INSERT INTO unscrubbed VALUES ('${LOG}') ON CONFLICT DO NOTHING`);
  }

  /** Starts a new segment, and makes a checkpoint there, which also removes the files of the rewritten tables. */
  #dropLog(session: Session): boolean {
    const [old] = session.execute("SELECT pg_walfile_name(pg_current_wal_insert_lsn())");
    if (old === undefined) return false;
    // PostgreSQL keeps spent segments under later names, to write over them.
    this.#removeSegments((name) => name > old);
    session.execute("SELECT pg_switch_wal()");
    session.execute("CHECKPOINT");
    const [needed] = session.execute(`SELECT redo_wal_file FROM pg_control_checkpoint()
      WHERE redo_wal_file = pg_walfile_name(pg_current_wal_insert_lsn())`);
    if (needed === undefined || needed <= old) return false;
    this.#removeSegments((name) => name !== needed);
    return true;
  }

  /** Only after a checkpoint, so that no recovery needs them. */
  #removeOrphans(session: Session): void {
    const paths = session.execute(ORPHANS_SQL).map((path) => join(this.#folder, path));
    for (const path of paths) rmSync(path);
    if (paths[0]) syncFolder(dirname(paths[0]));
  }

  #removeSegments(isSpent: (name: string) => boolean): void {
    for (const name of readdirSync(this.#logFolder)) {
      if (SEGMENT.test(name) && isSpent(name)) rmSync(join(this.#logFolder, name));
    }
    syncFolder(this.#logFolder);
  }
}

function roundOf(session: Session): string[] {
  const listed = session.execute("SELECT name FROM unscrubbed");
  return listed.length === 0 ? [] : [...listed.filter((name) => /^\w+$/.test(name)), LOG];
}
