import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { extract } from "tar";
import { expect, onTestFinished } from "vitest";
import { startWitness } from "../../lib/server/witness/server.ts";
import { environmentOf } from "../faults/servers.ts";
import { runCliAsync } from "../support/cli.ts";
import { postgresPrograms } from "../support/postgres.ts";

/** `made` is `embedded` or `postgres`: the database that release 0.1.0 ran on. */
export const fixturePath = (made, name) => join(import.meta.dirname, "0.1.0", made, name);

/** Runs a command that must succeed, and gives its JSON. */
export async function holdfast(location, ...args) {
  const env = environmentOf(location);
  const { status, stdout, stderr } = await runCliAsync([...args, "--data", location.dataDir, "--json"], { env });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** A copy of the data folder and of its witness's, and what the released code read from them. */
export function unpack(made) {
  const home = mkdtempSync(join(tmpdir(), "holdfast-released-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const archive = brotliDecompressSync(readFileSync(fixturePath(made, "folders.tar.br")));
  extract({ cwd: home, sync: true, preserveOwner: false }).end(archive);
  // A server replaces its own copy.
  for (const name of ["verifier.key", "latest.checkpoint"]) copyFileSync(join(home, "data", name), join(home, name));
  return {
    home,
    location: { dataDir: join(home, "data") },
    keyFile: join(home, "verifier.key"),
    checkpointFile: join(home, "latest.checkpoint"),
    expected: JSON.parse(gunzipSync(readFileSync(fixturePath(made, "expected.json.gz"))).toString()),
  };
}

export function fromDump({ databaseUrl }) {
  const released = unpack("postgres");
  const input = gunzipSync(readFileSync(fixturePath("postgres", "dump.sql.gz")));
  execFileSync(join(postgresPrograms(), "psql"), ["-X", "-q", "-v", "ON_ERROR_STOP=1", databaseUrl], { input });
  return { ...released, location: { ...released.location, databaseUrl } };
}

/** As after the loss of a machine: only the backup, the gate's keys and a checkpoint are left. */
export async function fromBackup(made, location) {
  const released = unpack(made);
  for (const name of ["gate.key", "gate-next.key", "latest.checkpoint"]) {
    copyFileSync(join(released.location.dataDir, name), join(location.dataDir, name));
  }
  const restored = await holdfast(location, "restore", fixturePath(made, "backup.jsonl"));
  expect(restored).toMatchObject({ records: released.expected.tables.records.length, behind: 0 });
  return { ...released, location };
}

export async function byMoving({ databaseUrl }) {
  const released = unpack("embedded");
  const location = { ...released.location, databaseUrl };
  expect(await holdfast(location, "move")).toMatchObject({ records: released.expected.tables.records.length });
  return { ...released, location };
}

/** The same witness, with its memory, on a new port. Name it to each server and export, or they try its old port. */
export async function resumeWitness({ home }) {
  const folder = join(home, "witness");
  const ledgerKeys = readFileSync(join(folder, "ledgers.txt"), "utf8").trim().split("\n");
  const witness = await startWitness({ folder, ledgerKeys, host: "127.0.0.1", port: 0, warn: console.warn });
  onTestFinished(witness.close);
  return { url: witness.url, key: witness.verifierKey };
}
