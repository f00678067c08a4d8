// Made ../0.1.0. tests/released was copied into a built checkout of the released commit b070887, and run there with
// libfaketime, which also sets back the clocks of the commands and the PostgreSQL that this starts:
//   LD_PRELOAD=/usr/lib/x86_64-linux-gnu/faketime/libfaketimeMT.so.1 FAKETIME=-200d DONT_FAKE_MONOTONIC=1 \
//     npx tsx tests/released/make/make.ts FOLDER
// They stand for what users already hold. If they stop opening, mend the code: never make them again.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { create } from "tar";
import { verifierKey } from "../../../lib/crypto/verifier-key.ts";
import { openLedger } from "../../../lib/ledger/open.ts";
import { startServer } from "../../../lib/server/serve.ts";
import { startWitness } from "../../../lib/server/witness/server.ts";
import { clientOf } from "../../support/ledger.ts";
import { postgresPrograms, startPostgres } from "../../support/postgres.ts";
import { pemOf, signerOf } from "../../verify/golden/keys.ts";
import { readDashboardTables } from "../dashboard-tables.ts";
import { readTables } from "../tables.ts";
import { POLICY, sendSpans, useAccounts, usePast, usePresent } from "./use.ts";

const run = promisify(execFile);
const LOOPBACK = { host: "127.0.0.1", port: 0 };

async function install(out, databaseUrl) {
  mkdirSync(out, { recursive: true });
  const home = mkdtempSync(join(tmpdir(), "holdfast-released-"));
  const [dataDir, witnessDir] = [join(home, "data"), join(home, "witness")];
  const env = { ...process.env, DATABASE_URL: databaseUrl };
  const holdfast = (...args) => run(process.execPath, ["bin/holdfast.js", ...args, "--data", dataDir], { env });

  for (const folder of [dataDir, witnessDir]) mkdirSync(folder, { mode: 0o700 });
  const keys = { "data/gate.key": "gate", "data/gate-next.key": "next gate", "witness/witness.key": "witness" };
  for (const [file, name] of Object.entries(keys)) writeFileSync(join(home, file), pemOf(name), { mode: 0o600 });
  writeFileSync(join(home, "policy.json"), JSON.stringify(POLICY));
  await holdfast("init", "--policy", join(home, "policy.json"));

  const key = readFileSync(join(dataDir, "verifier.key"), "utf8").trim();
  const ledgerKeys = [key, verifierKey(key.split("+")[0], signerOf("next gate").publicKey)];
  const witness = await startWitness({ ...LOOPBACK, folder: witnessDir, ledgerKeys, warn: console.warn });
  writeFileSync(join(witnessDir, "ledgers.txt"), `${ledgerKeys.join("\n")}\n`);
  // It refuses every notice, so they stay queued.
  const receiver = createServer((_, response) => response.writeHead(503).end());
  await once(receiver.listen(LOOPBACK), "listening");
  const server = await startServer({
    ...{ ...LOOPBACK, dataDir, databaseUrl },
    witnesses: [{ url: witness.url, key: witness.verifierKey }],
    environment: { HOLDFAST_SLACK_WEBHOOK_URL: `http://127.0.0.1:${receiver.address().port}/` },
  });
  const [client, { ledger }] = [clientOf(server.url), server.runtime];
  await usePast(client, ledger);
  const facts = { ...(await usePresent(client)), ...(await useAccounts({ ledger, database: ledger.database })) };
  await holdfast("export", "--trajectory", "live", "--out", join(out, "trajectory.jsonl"));
  await sendSpans(server.url);
  await sleep(6000);
  await server.close();

  // This adds a record after latest.checkpoint, as any command does that writes with no server.
  await holdfast("export", "--content", "--out", join(out, "whole.jsonl"));
  const stopped = await openLedger({ dataDir, databaseUrl });
  const dashboard = await readDashboardTables(stopped);
  const tables = await readTables(stopped.database);
  await stopped.close();
  for (const [name, rows] of Object.entries(tables)) assert(rows.length > 0, `${name} is empty`);
  await holdfast("backup", "--out", join(out, "backup.jsonl"));
  await witness.close();
  receiver.close().closeAllConnections();

  const expected = { time: new Date().toISOString(), ...facts, dashboard, tables };
  writeFileSync(join(out, "expected.json.gz"), gzipSync(JSON.stringify(expected), { level: 9 }));
  if (databaseUrl) {
    const dump = await run(join(postgresPrograms(), "pg_dump"), [databaseUrl], { maxBuffer: 2 ** 30 });
    writeFileSync(join(out, "dump.sql.gz"), gzipSync(dump.stdout, { level: 9 }));
  }
  // The kernel dates files by the real clock.
  const archive = await create({ cwd: home, portable: true, mtime: new Date() }, ["data", "witness"]).concat();
  const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(join(out, "folders.tar.br"), brotliCompressSync(archive, { params }));
  rmSync(home, { recursive: true });
}

const folder = process.argv[2];
mkdirSync(folder);
const postgres = await startPostgres();
await install(join(folder, "postgres"), await postgres.createDatabase()).finally(postgres.destroy);
await install(join(folder, "embedded"), undefined);
