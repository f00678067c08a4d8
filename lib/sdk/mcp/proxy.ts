import { spawn } from "node:child_process";
import { once } from "node:events";
import { withoutCredentials } from "../local/credentials.ts";
import { linesOf } from "./messages.ts";
import { Relay, type RelayOptions } from "./relay.ts";

/** How long the server gets to leave after its input ends, and again after SIGTERM. */
const GRACE_MILLISECONDS = 5000;

/** Runs a stdio MCP server behind the gate, on this process's own input and output. Gives its exit status. */
export async function runProxy(
  command: string[],
  options: Pick<RelayOptions, "gate" | "url" | "wait">,
): Promise<number> {
  // The server is what is being guarded, so it gets neither the token nor the key.
  const env = withoutCredentials(process.env);
  const server = spawn(command[0]!, command.slice(1), { env, stdio: ["pipe", "pipe", "inherit"] });
  await once(server, "spawn");
  const exited = once(server, "exit") as Promise<[number | null]>;
  // A server that has gone shows as its exit.
  server.stdin.on("error", () => undefined);
  const relay = new Relay({
    ...options,
    toServer: (line): void => void server.stdin.write(`${line}\n`),
    toClient: (line): void => void process.stdout.write(`${line}\n`),
  });

  const stop = (): void => {
    server.kill("SIGTERM");
    setTimeout(() => server.kill("SIGKILL"), GRACE_MILLISECONDS).unref();
  };
  process.on("SIGTERM", stop).on("SIGINT", stop).on("exit", stop);

  async function passRequests(): Promise<void> {
    for await (const line of linesOf(process.stdin.setEncoding("utf8"))) relay.fromClient(line);
    await relay.close();
    server.stdin.end();
    setTimeout(stop, GRACE_MILLISECONDS).unref();
  }
  async function passAnswers(): Promise<number> {
    for await (const line of linesOf(server.stdout.setEncoding("utf8"))) relay.fromServer(line);
    await relay.close();
    return (await exited)[0] ?? 1;
  }

  const answered = passAnswers();
  try {
    return await Promise.race([answered, passRequests().then(() => answered)]);
  } finally {
    process.stdin.destroy();
  }
}
