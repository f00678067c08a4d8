import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";
import { STATEMENT } from "../../lib/ledger/database/backend.ts";

/** The message that starts a commit: a Bind, with no portal, of the writer's statement. */
const isCommit = (chunk) => chunk[0] === 0x42 && chunk.includes(`\0${STATEMENT.commit}\0`) && chunk.length > 200;

/** A network between a server and the test's own PostgreSQL, which can cut the connection at a commit. */
export async function startRelay(databaseUrl) {
  const target = new URL(databaseUrl);
  const sockets = new Set();
  let atCommit;
  const relay = createServer((client) => {
    const database = connect(Number(target.port), target.hostname);
    for (const socket of [client, database]) sockets.add(socket.on("error", () => {}).setNoDelay());
    const hangUp = () => database.end();
    database.pipe(client).on("close", hangUp);
    client.on("data", (chunk) => {
      if (!atCommit || !isCommit(chunk)) return void database.write(chunk);
      database.unpipe(client);
      client.off("close", hangUp);
      const deliver = async () => {
        database.write(chunk);
        await once(database.resume(), "data");
        database.end();
      };
      const cut = atCommit;
      atCommit = undefined;
      cut({ deliver, drop: () => client.destroy() });
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (relay.close(), sockets.forEach((socket) => socket.destroy())));
  return {
    databaseUrl: Object.assign(new URL(databaseUrl), { port: relay.address().port }).href,
    /** Holds the next commit. `deliver` passes it on and swallows the answer; `drop` cuts the server's side. */
    holdCommit: () => new Promise((held) => (atCommit = held)),
  };
}
