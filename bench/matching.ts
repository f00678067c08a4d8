// Label matching must be linear, and must pause often. Run with: npx tsx bench/matching.ts
import { randomBytes } from "node:crypto";
import { table } from "../lib/cli/output.ts";
import { compileLabels } from "../lib/extract/labels/matcher.ts";
import { complete } from "../lib/extract/labels/pace.ts";
import { SourceIndex } from "../lib/extract/labels/source-index.ts";

/** Ten times the text may take this many times as long; quadratic work would take a hundred. */
const WORST_RATIO = 20;
const SOURCE = Array.from({ length: 2000 }, (_, line) => `    total_${line} = charge(card, ${line * 7919})`).join("\n");
const KEY = { name: "key", patterns: ["sk-[A-Za-z0-9]{20,}"] };
const matcher = compileLabels([
  KEY,
  { name: "mail", patterns: ["[\\w.]+@[\\w.]+\\.com"] },
  { name: "person", values: ["900-12-3456", 84500, "1955-02-20", "harbour pilot"] },
  { name: "patient_name", values: ["Robert Clarke"] },
  { name: "health", values: ["Hypertension Stage 2", "INS-48215530", "credit_score: 712"] },
  { name: "divorce", facts: ["The patient is going through a divorce and has moved into a hotel."] },
]);
const sources = new SourceIndex();
complete(sources.learn("source", SOURCE));

const SAMPLES: Record<string, string> = {
  prose: "The patient asked about room 845 on 20 March, and the desk said that it was free. ",
  "all matches": "900 12 3456, $84,500.00, sk-EXAMPLEEXAMPLEEXAMPLE00, ada@example.com. ",
  "partial matches": "Mr. Clarke has stage 2 hypertension, policy INS-4821553, and a credit score of 712. ",
  "one name": "Robert ",
  "a table": "id,credit_score,age\n712,650,712\n8,712,9\n",
  "copied source": SOURCE,
  base64: randomBytes(3_750_000).toString("base64"),
  escapes: "caf%C3%A9%20\\u00e9\\n",
  Chinese: "病人询问三月二十日的房间，前台说有空。",
  "one letter": "a",
  "one digit": "1",
};

function processorMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function measure(sample: string, length: number): { total: number; slices: number[] } {
  const scan = matcher.scan(sample.repeat(Math.ceil(length / sample.length)).slice(0, length), sources);
  const slices: number[] = [];
  for (let done = false; !done;) {
    const before = processorMilliseconds();
    done = scan.next().done === true;
    slices.push(processorMilliseconds() - before);
  }
  return { total: slices.reduce((sum, slice) => sum + slice), slices: slices.sort((a, b) => a - b) };
}

const rows = Object.entries(SAMPLES).map(([name, sample]) => {
  measure(sample, 200_000);
  const [small, large] = [measure(sample, 500_000), measure(sample, 5_000_000)];
  const ratio = large.total / small.total;
  if (ratio > WORST_RATIO) process.exitCode = 1;
  const slices = [large.slices[large.slices.length >>> 1]!, large.slices.at(-1)!];
  return [name, ...[small.total, large.total, ratio, ...slices].map((figure) => figure.toFixed(1))];
});
console.log(table([["Text", "500 KB, ms", "5 MB, ms", "Ratio", "Median slice, ms", "Longest, ms"], ...rows]));

const SHORT = ["src/auth/login.py", "step-1042", "docs.python.org", "pytest"];
for (const [name, short] of [["one pattern", compileLabels([KEY])] as const, ["all kinds", matcher] as const]) {
  const before = processorMilliseconds();
  for (let call = 0; call < 400_000; call++) complete(short.scan(SHORT[call % SHORT.length]!));
  console.log(`A short text, ${name}: ${((processorMilliseconds() - before) / 400).toFixed(2)} µs`);
}
