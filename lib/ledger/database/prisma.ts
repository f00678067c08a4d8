import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { PrismaClient } from "../generated/client.ts";
import type { Connections } from "./connections.ts";

type Adapter = Awaited<ReturnType<PrismaPg["connect"]>>;

/** Prisma on our connections, so that it too follows the embedded database from one holder to the next. */
export function createPrisma(connections: Connections): PrismaClient {
  const query = (config: pg.QueryConfig): Promise<unknown> => connections.ask((client) => client.query(config));
  const pool = new Proxy(connections.pool, {
    get: (target, key): unknown => (key === "query" ? query : Reflect.get(target, key)),
  });

  class ReconnectingAdapter extends PrismaPg {
    override async connect(): Promise<Adapter> {
      const adapter = await super.connect();
      const start = adapter.startTransaction.bind(adapter);
      // Nothing has happened before BEGIN is answered, so it is safe to try again on a connection that works.
      adapter.startTransaction = (isolation): ReturnType<typeof start> =>
        start(isolation).catch(() => query({ text: "SELECT" }).then(() => start(isolation)));
      return adapter;
    }
  }

  // A transaction may have to wait for a large commit, or for the embedded database to start.
  const transactionOptions = { maxWait: 60_000, timeout: 60_000 };
  return new PrismaClient({ adapter: new ReconnectingAdapter(pool), errorFormat: "minimal", transactionOptions });
}
