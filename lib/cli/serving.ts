import { type Command, InvalidArgumentError } from "commander";
import { log } from "../server/log.ts";
import type { RunningServer, ServeOptions } from "../server/serve.ts";
import { complain, describeFailure } from "./failure.ts";
import { locationOf } from "./location.ts";
import { witnessesOf, witnessOption } from "./witness-option.ts";

export interface ServingOptions {
  data: string;
  host: string;
  port: number;
  publicUrl?: string;
  witness?: string[];
}

export function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("A port is from 0 to 65535.");
  return Number(text);
}

/** An empty host would mean every address. */
export function notEmpty(text: string): string {
  if (text === "") throw new InvalidArgumentError("It cannot be empty.");
  return text;
}

export function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError("Give an origin with no path, such as https://holdfast.example.com.");
}

export function withServingOptions(command: Command): Command {
  return command
    .addOption(witnessOption())
    .option("--port <number>", "the port to listen on; 0 picks a free one", parsePort, 3000)
    .option("--host <host>", "the address to listen on", notEmpty, "127.0.0.1")
    .option("--public-url <url>", "the address at which people reach it, behind a proxy", parsePublicUrl);
}

/** Serves until SIGINT or SIGTERM, and then drains. */
export async function serveUntilStopped(
  options: ServingOptions,
  mode: Pick<ServeOptions, "demo" | "demoSigner" | "prepare">,
): Promise<RunningServer> {
  const { startServer } = await import("../server/serve.ts");
  const { host, port, publicUrl } = options;
  const witnesses = witnessesOf(options);
  const server = await startServer({ ...locationOf(options), host, port, publicUrl, witnesses, ...mode });
  const { database, ledger } = server.runtime;
  log("info", "started", { url: server.url, database: database.kind, records: ledger?.head.tree.size ?? 0 });
  const stop = (): void => {
    log("info", "stopping");
    server.close().then(
      // Next leaves timers behind.
      () => process.exit(0),
      (error: unknown) => {
        complain(describeFailure(error));
        process.exit(1);
      },
    );
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return server;
}
