import pg from "pg";
import { type Backend, STATEMENT, TURN_LIMIT_MS } from "./backend.ts";
import { Connections, type Retirements } from "./connections.ts";
import { bind } from "./statement.ts";

/** Whatever the server's default. `remote_apply` is stricter than `on`, so it stays. */
const BE_DURABLE = `SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') <> 'remote_apply'`;

/** The one connection that commits. A turn belongs to it, and so ends when it does. */
export class WriterConnection {
  readonly #connections: Connections;
  readonly #sql: Backend["writerSql"];
  readonly #ready = new WeakSet<pg.ClientBase>();

  constructor(backend: Backend, retirements: Retirements) {
    this.#connections = new Connections({ ...backend.connection, max: 1, idleTimeoutMillis: 0 }, retirements);
    this.#sql = backend.writerSql;
  }

  commit(sql: string, params: unknown[]): Promise<void> {
    return this.#connections.ask(async (client) => {
      if (!this.#ready.has(client)) {
        await client.query(BE_DURABLE);
        await client.query({ name: STATEMENT.commit, text: this.#sql.commit });
        this.#ready.add(client);
      }
      await commitOn(client, bind(sql, params));
    });
  }

  async assertWritable(): Promise<void> {
    await this.#connections.ask((client) =>
      client.query("INSERT INTO tree_nodes SELECT * FROM tree_nodes WHERE false"),
    );
  }

  async takeTurn(): Promise<() => Promise<void>> {
    await this.#run("takeTurn");
    let ended: Promise<void> | undefined;
    const end = (): Promise<void> => {
      clearTimeout(limit);
      // This fails only when the connection is gone, and the turn has gone with it.
      return (ended ??= this.#run("endTurn").catch(() => {}));
    };
    const limit = setTimeout(end, TURN_LIMIT_MS).unref();
    return end;
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  async #run(statement: "takeTurn" | "endTurn"): Promise<void> {
    await this.#connections.ask((client) => client.query({ name: STATEMENT[statement], text: this.#sql[statement] }));
  }
}

/** Sends the wait for others' turns and the statement before one Sync: one transaction, and one round trip. */
function commitOn(client: pg.ClientBase, { name, text, values }: pg.QueryConfig): Promise<void> {
  return new Promise((resolve, reject) => {
    // Given as a whole config, these would be copied descriptor by descriptor, for every commit.
    const query = new pg.Query(text, values, (error) => (error ? reject(error) : resolve()));
    Object.assign(query, { name, queryMode: "extended" });
    const submit = query.submit.bind(query);
    query.submit = (connection): void => {
      connection.stream.cork();
      try {
        connection.bind({ statement: STATEMENT.commit }, true);
        connection.execute({}, true);
        return submit(connection);
      } finally {
        connection.stream.uncork();
      }
    };
    client.query(query);
  });
}
