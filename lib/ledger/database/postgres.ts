import { HoldfastError } from "../../core/records/errors.ts";
import { type Backend, TURN_LIMIT_MS } from "./backend.ts";

/** "hold" in ASCII, and which of our advisory locks. */
const TURN_LOCK = "1752132708, 1";

export function postgresBackend(databaseUrl: string): Backend {
  // The message leaves the value out, because it may hold a password.
  if (!/^postgres(ql)?:\/\//i.test(databaseUrl)) {
    throw new HoldfastError("invalid", "DATABASE_URL must start with postgresql://.");
  }
  // The second form has no host, as when the query names a socket.
  if (!URL.canParse(databaseUrl) && !URL.canParse(databaseUrl.replace("@/", "@host/"))) {
    throw new HoldfastError("invalid", "DATABASE_URL is not a valid URL. Percent-encode symbols in its password.");
  }
  return {
    kind: () => "postgres",
    connection: {
      connectionString: databaseUrl,
      fallback_application_name: "holdfast",
      connectionTimeoutMillis: 30_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    },
    // Commits share a lock that a turn holds alone. The server ends the session of a holder that has frozen.
    writerSql: {
      commit: `SELECT WHERE pg_advisory_xact_lock_shared(${TURN_LOCK}) IS NULL`,
      takeTurn: `SELECT pg_advisory_lock(${TURN_LOCK}), set_config('idle_session_timeout', '${TURN_LIMIT_MS + 1000}', false)`,
      endTurn: `SELECT pg_advisory_unlock(${TURN_LOCK}), set_config('idle_session_timeout', '0', false)`,
    },
    othersMayHaveWritten: () => true,
    close: async (): Promise<void> => {},
  };
}
