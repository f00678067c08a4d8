// Does a flood cost more memory as it grows? Both floods are far past what one sender may have in flight.
import { Client, founded, type Fresh, onEachDatabase, startGate } from "./support/gate-process.ts";
import { reportRatio } from "./support/ratio.ts";
import { AGENT } from "./support/traffic.ts";

const CONNECTIONS = { baseline: 250, ours: 1000 };
const REQUESTS = 4000;
const CONTENT = "All is well with the catalogue. ".repeat(16 * 1024);

async function peakUnder(fresh: Fresh, connections: number): Promise<number> {
  const gate = await startGate(await founded(await fresh()));
  const clients = Array.from({ length: connections }, () => new Client(gate.port));
  await clients[0]!.openTask("flood");
  let [sent, refused] = [0, 0];
  const flood = async (client: Client): Promise<void> => {
    while (sent < REQUESTS) {
      const action = { type: "message", to: "user", content: CONTENT };
      const body = JSON.stringify({ id: `m${sent++}`, agent: AGENT, trajectory: "flood", action });
      await client.post("/api/v1/actions", body).catch((error: Error) => {
        if (!error.message.includes('"code":"busy"')) throw error;
        refused += 1;
      });
    }
  };
  await Promise.all(clients.map(flood));
  if (refused === 0) throw new Error("The gate was not overloaded.");
  const peak = gate.peakMiB();
  for (const client of clients) client.close();
  await gate.stop();
  return peak;
}

await onEachDatabase(async (name, fresh) => {
  reportRatio(`${name}, peak memory with ${CONNECTIONS.ours} against ${CONNECTIONS.baseline} senders of 512 KiB`, {
    ours: await peakUnder(fresh, CONNECTIONS.ours),
    baseline: await peakUnder(fresh, CONNECTIONS.baseline),
    unit: "MiB",
    atMost: 1.2,
  });
});
