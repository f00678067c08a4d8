// Usage: npm run bench -- import [--archive=FILE]. The archive holds AgentLeak traces.
import { createReadStream, existsSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Parser } from "tar";
import { generatePrivateKeyPem, signerFromPem } from "../lib/core/crypto/signature.ts";
import type { Database } from "../lib/ledger/database/database.ts";
import { openDatabase } from "../lib/ledger/database/open.ts";
import { Keyring } from "../lib/ledger/keys/keyring.ts";
import type { Ledger } from "../lib/ledger/ledger.ts";
import { foundLedger } from "../lib/ledger/open.ts";
import { importFiles } from "../lib/services/ingest/import/import-files.ts";
import { createDataDir } from "../tests/support/embedded.ts";
import { milliseconds, percentile, reportRatio } from "./support/ratio.ts";

const { values } = parseArgs({ options: { archive: { type: "string" } }, strict: false });
const archive = typeof values.archive === "string" ? values.archive : "../shared/data/agentleak/traces.tar.gz";
const ROUNDS = 3;
const ROWS_A_COMMIT = 1000;

interface Trace {
  trace_id: string;
  channel_messages: { source: string }[];
}

async function withLedger<Result>(use: (ledger: Ledger) => Promise<Result>): Promise<Result> {
  const dataDir = await createDataDir();
  const authorities = { ada: { keys: [signerFromPem(generatePrivateKeyPem()).publicKey] } };
  const policy = { authorities, ratification: { quorum: 1, selfApproval: true } };
  const ledger = await foundLedger(await openDatabase({ dataDir }), new Keyring(dataDir), { policy });
  try {
    return await use(ledger);
  } finally {
    await ledger.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
}

/** The least that any importer does, done the fastest way: no index, a thousand rows in each statement. */
async function insertRaw(database: Database): Promise<void> {
  await database.query("CREATE TABLE raw_messages (trace text, message text)");
  let [traces, messages]: [string[], string[]] = [[], []];
  const commits: Promise<void>[] = [];
  const flush = (): void => {
    commits.push(
      database.commit("INSERT INTO raw_messages SELECT * FROM unnest($1::text[], $2::text[])", [traces, messages]),
    );
    [traces, messages] = [[], []];
  };
  const parser = new Parser({
    filter: (path): boolean => path.endsWith(".json"),
    onReadEntry(entry): void {
      const parts: Buffer[] = [];
      entry.on("data", (part: Buffer) => parts.push(part));
      entry.on("end", () => {
        const trace = JSON.parse(Buffer.concat(parts).toString()) as Trace;
        for (const message of trace.channel_messages.filter(({ source }) => source !== "single_agent")) {
          traces.push(trace.trace_id);
          messages.push(JSON.stringify(message));
        }
        if (messages.length >= ROWS_A_COMMIT) flush();
      });
    },
  });
  await pipeline(createReadStream(archive), parser);
  flush();
  await Promise.all(commits);
}

/** The most that is live in each tenth of the archive, in MiB. Collecting takes time, so this run is not timed. */
async function liveMemory(ledger: Ledger): Promise<number[]> {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  const tenths: number[] = [];
  let sampled = 0;
  const counts = await importFiles(ledger, [archive], {
    onProgress(done, total): void {
      if (done / total < (sampled + 1) / 40) return;
      collect();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      const tenth = Math.min(Math.floor(sampled++ / 4), 9);
      tenths[tenth] = Math.max(tenths[tenth] ?? 0, Math.round((heapUsed + arrayBuffers) / 2 ** 20));
    },
  });
  if (counts.skipped > 0 || counts.steps === 0) throw new Error(`${archive} did not import cleanly.`);
  console.log(`${counts.trajectories} trajectories, ${counts.steps} steps. Live MiB by tenths: ${tenths.join(" ")}`);
  return tenths;
}

if (existsSync(archive)) {
  const tenths = await withLedger(liveMemory);
  // By the middle, the ledger's cache of recent trajectories is full.
  const [middle, end] = [Math.max(...tenths.slice(0, 5)), Math.max(...tenths.slice(5))];
  reportRatio("Live memory, second half against first", { ours: end, baseline: middle, unit: "MiB", atMost: 1.2 });

  const [ours, raw]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    raw.push(await withLedger(({ database }) => milliseconds(() => insertRaw(database))));
    ours.push(await withLedger((ledger) => milliseconds(() => importFiles(ledger, [archive]))));
  }
  const medians = { ours: percentile(ours, 0.5), baseline: percentile(raw, 0.5) };
  reportRatio("Import against unpacking, parsing and inserting raw", { ...medians, unit: "ms", atMost: 10 });
} else console.warn(`Skipping the import benchmark: ${archive} is absent.`);
