import type { Command } from "commander";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { oneLine, print, printJson, warn } from "../output.ts";
import { notEmpty, parsePort } from "../serving.ts";

interface Options {
  ledger: string[];
  data: string;
  name?: string;
  host: string;
  port: number;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("witness")
    .description("cosign other ledgers' checkpoints, refusing any that rewrite history")
    .requiredOption("--ledger <file...>", "files of verifier keys, one a line, of the ledgers to follow")
    .option("--data <dir>", "the folder that holds the witness's key and memory", notEmpty, ".holdfast-witness")
    .option("--name <name>", "the name in its cosignatures, fixed on the first run")
    .option("--host <host>", "the address to listen on", notEmpty, "127.0.0.1")
    .option("--port <number>", "the port to listen on; 0 picks a free one", parsePort, 7380)
    .option("--json", "print the address and the key as JSON")
    .action(runWitness);
}

async function runWitness({ ledger, data, name, host, port, json }: Options): Promise<void> {
  const { startWitness } = await import("../../server/witness/server.ts");
  const ledgerKeys = (await Promise.all(ledger.map(readLedgerKeys))).flat();
  const report = (message: string): void => warn(`holdfast: ${oneLine(message)}`);
  const { url, verifierKey, close } = await startWitness({ folder: data, name, ledgerKeys, host, port, warn: report });
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void close());
  if (json) printJson({ url, verifierKey });
  else print(`Witness key: ${verifierKey}\nListening on ${url}`);
}

async function readLedgerKeys(path: string): Promise<string[]> {
  const { readTextFile } = await import("../../importers/text.ts");
  const { parseKeyFor } = await import("../../core/crypto/verifier-key.ts");
  const keys: string[] = [];
  for (const [at, line] of (await readTextFile(path)).split("\n").entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    try {
      parseKeyFor("note", line);
    } catch (error) {
      throw new HoldfastError("invalid", `${path}, line ${at + 1}: ${messageOf(error)}`);
    }
    keys.push(line.trim());
  }
  if (keys.length === 0) throw new HoldfastError("invalid", `${path} holds no verifier key.`);
  return keys;
}
