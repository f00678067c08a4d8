// PGlite has no background processes, so this does the work of the checkpointer and of autovacuum.
import type { Session } from "./session.ts";

/** Bounds the log's size on disk, and so the time that recovery from a crash takes. */
const LOG_BETWEEN_CHECKPOINTS = 128 * 2 ** 20;

// Statistics are renewed when a table has doubled, which also makes prepared statements plan again.
const DUE = `
  SELECT 'CHECKPOINT' FROM pg_control_checkpoint()
  WHERE pg_current_wal_insert_lsn() - redo_lsn > ${LOG_BETWEEN_CHECKPOINTS}
  UNION ALL
  SELECT CASE WHEN littered THEN 'VACUUM ' ELSE 'ANALYZE ' END || oid::regclass::text
  FROM pg_class, LATERAL (
    SELECT pg_stat_get_dead_tuples(oid) > 1000 + reltuples / 5 OR age(relfrozenxid) > 200000000 AS littered
  ) AS state
  WHERE relkind = 'r' AND (littered OR (
    relnamespace = 'public'::regnamespace AND pg_relation_size(oid) / 8192 > 2 * relpages + 16
  ))`;

export function keepUp(session: Session): void {
  for (const statement of session.execute(DUE)) session.execute(statement);
}
