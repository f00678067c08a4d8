// npm run bench -- verify [--records=1000000] [--fewer=100000]
// Time is judged at --records, and memory against --fewer, by default a tenth of that.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { writeBundle } from "./support/bundle-file.ts";
import { percentile, reportRatio } from "./support/ratio.ts";

const ROUNDS = 3;
const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

interface Usage {
  seconds: number;
  megabytes: number;
}

/** A whole process's processor time, which a busy machine disturbs less than the clock, and its peak memory. */
function usageOf(args: string[]): Usage {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stdout + stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr) as NodeJS.ResourceUsage;
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

function median(runs: Usage[], of: keyof Usage): number {
  return percentile(
    runs.map((run) => run[of]),
    0.5,
  );
}

const { values } = parseArgs({
  options: { records: { type: "string" }, fewer: { type: "string" } },
  strict: false,
});
const many = Number(values.records ?? 1_000_000);
const fewer = Number(values.fewer ?? many / 10);

const root = join(import.meta.dirname, "..");
const folder = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
try {
  execFileSync(process.execPath, [join(root, "scripts/build.mjs"), "cli"]);
  const baseline = join(folder, "hash-file.mjs");
  buildSync({
    entryPoints: [join(root, "bench/support/hash-file.ts")],
    bundle: true,
    platform: "node",
    format: "esm",
    outfile: baseline,
  });
  const fileOf = (records: number): string => join(folder, `${records}.jsonl`);
  const [verifyMany, verifyFewer] = [many, fewer].map((records) => {
    const key = writeBundle(fileOf(records), records);
    return (): Usage => usageOf([join(root, "bin/holdfast.js"), "verify", fileOf(records), "--key", key]);
  });
  const rounds = Array.from({ length: ROUNDS }, () => ({
    hashed: usageOf([baseline, fileOf(many)]),
    large: verifyMany!(),
    small: verifyFewer!(),
  }));
  const [hashed, large, small] = (["hashed", "large", "small"] as const).map((name) =>
    rounds.map((round) => round[name]),
  );
  reportRatio(`Verifying ${many.toLocaleString("en")} records, against parsing, canonicalising and hashing them`, {
    ours: median(large!, "seconds"),
    baseline: median(hashed!, "seconds"),
    unit: "s of processor time",
    atMost: 4,
  });
  reportRatio(`Peak memory, against that for ${fewer.toLocaleString("en")} records`, {
    ours: median(large!, "megabytes"),
    baseline: median(small!, "megabytes"),
    unit: "MB",
    atMost: 1.5,
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
