// Usage: node inside.mjs FOLDER PROGRAM ARGUMENT... Runs in the namespace, whose only network is its loopback.
// For each socket FOLDER/PORT it listens on 127.0.0.1:PORT and relays, so the program reaches the test's servers alone.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";

const [folder, program, ...args] = process.argv.slice(2);
for (const port of readdirSync(folder)) {
  const relay = (socket) => pipeline(socket, connect(join(folder, port)), socket, () => {});
  await once(createServer({ allowHalfOpen: true }, relay).listen(Number(port), "127.0.0.1"), "listening");
}
const [status] = await once(spawn(program, args, { stdio: "inherit" }), "exit");
process.exit(status ?? 1);
