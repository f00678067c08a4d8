// Another process on the same ledger, for tests to kill or freeze. Usage: child.ts TASK LOCATION_JSON
import { openDatabase } from "../../lib/ledger/database/open.ts";

const [task, location] = process.argv.slice(2);
const database = await openDatabase(JSON.parse(location));
const stayAlive = () => new Promise(() => setInterval(() => {}, 1000));

if (task === "write") {
  let [{ index }] = await database.query("SELECT coalesce(max(index), 0) AS index FROM payloads");
  for (;;) {
    const body = Buffer.from(crypto.getRandomValues(new Uint8Array(10_000))).toString("base64");
    await database.commit("INSERT INTO payloads (index, key, body) VALUES ($1, 0, $2)", [++index, body]);
    console.log(index);
  }
} else if (task === "transaction") {
  await database.prisma.$transaction(async (tx) => {
    await tx.payload.create({ data: { index: 1, trajectory: "never committed", key: 0, body: new Uint8Array() } });
    console.log(database.kind);
    await stayAlive();
  });
} else {
  if (task === "turn") await database.takeTurn();
  console.log(database.kind);
  await stayAlive();
}
