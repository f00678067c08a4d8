import type { PrismaClient } from "../generated/client.ts";
import { Connections } from "./connections.ts";
import type { Database } from "./database.ts";
import { EmbeddedBackend } from "./embedded/embedded-backend.ts";
import { migrate } from "./migrate.ts";
import { postgresBackend } from "./postgres.ts";
import { createPrisma } from "./prisma.ts";
import { bind } from "./statement.ts";
import { WriterConnection } from "./writer-connection.ts";

export interface DatabaseLocation {
  dataDir: string;
  databaseUrl?: string | undefined;
}

/** Opens the PostgreSQL at `databaseUrl` if there is one, else the database in `dataDir`, and brings it up to date. */
export async function openDatabase({ dataDir, databaseUrl }: DatabaseLocation): Promise<Database> {
  const backend = databaseUrl ? postgresBackend(databaseUrl) : new EmbeddedBackend(dataDir);
  const retirements = { count: 0 };
  // Background jobs come round every few seconds, and opening a connection for them would hold up steps.
  const readers = new Connections({ ...backend.connection, max: 8, idleTimeoutMillis: 300_000 }, retirements);
  const writer = new WriterConnection(backend, retirements);
  let prisma: PrismaClient | undefined;
  let closed: Promise<void> | undefined;

  async function close(): Promise<void> {
    await prisma?.$disconnect();
    await Promise.all([readers.close(), writer.close()]);
    await backend.close();
  }

  try {
    await migrate(readers);
  } catch (error) {
    await close();
    throw error;
  }
  // The caller has read nothing yet, so nothing before now is news to it.
  backend.othersMayHaveWritten();

  return {
    get kind(): Database["kind"] {
      return backend.kind();
    },
    get prisma(): PrismaClient {
      return (prisma ??= createPrisma(readers));
    },
    async query<Row>(sql: string, params: unknown[] = []): Promise<Row[]> {
      return (await readers.ask((client) => client.query(bind(sql, params)))).rows as Row[];
    },
    commit: (sql, params) => writer.commit(sql, params),
    assertWritable: () => writer.assertWritable(),
    takeTurn: () => writer.takeTurn(),
    othersMayHaveWritten: () => backend.othersMayHaveWritten(),
    close: () => (closed ??= close()),
  };
}

export async function isFsyncOff(database: Database): Promise<boolean> {
  return (await database.query("SELECT WHERE current_setting('fsync') = 'off'")).length > 0;
}
