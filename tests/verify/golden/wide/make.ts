// Made ../semantics-1-wide. This folder was copied into a checkout of the released commit b070887, and run there:
//   npx tsx tests/verify/golden/wide/make.ts FOLDER
// Later code founds no ledger of semantics 1. If the files stop verifying, mend the code: never make them again.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { verifierKeyOf } from "../../../../lib/ledger/open.ts";
import { backUp } from "../../../../lib/services/backup/backup.ts";
import { exportBundle } from "../../../../lib/services/export/export-bundle.ts";
import { readMotion } from "../../../../lib/services/read-motion.ts";
import { budgets } from "./budget-chapter.ts";
import { additions, exceptions, returns, strandedStops, succession, twoStops } from "./motion-chapters.ts";
import { startNarrator } from "./narrator.ts";
import { conditions, deadPatterns, helpers, labelBudgets, masking } from "./rule-chapters.ts";

const folder = process.argv[2];
mkdirSync(folder);
const save = (name, data) => writeFileSync(join(folder, name), data);
async function textOf(lines) {
  let text = "";
  for await (const line of lines) text += `${line}\n`;
  return text;
}

const dataDirs = [0, 1].map(() => mkdtempSync(join(tmpdir(), "holdfast-golden-")));
const [narrator, scratch] = await Promise.all(dataDirs.map(startNarrator));
const { ledger } = narrator;
for (const chapter of [conditions, helpers, masking, labelBudgets, deadPatterns]) await chapter(narrator);
await budgets(narrator, scratch);
save("earlier-checkpoint.txt", ledger.checkpointOf(ledger.head));
for (const chapter of [returns, twoStops, succession, exceptions, additions, strandedStops]) await chapter(narrator);

save("whole.jsonl", await textOf((await exportBundle(ledger, { person: "ivo", content: true })).lines));
save("backup.jsonl.gz", gzipSync(await textOf(backUp(ledger).lines), { level: 9 }));
save("verifier-key.txt", `${verifierKeyOf(ledger.head.governance)}\n`);
// No record says that a motion was superseded, or how many votes it needs.
const motions = {};
for (const [name, id] of Object.entries(narrator.motions)) {
  const { status, approvals, needed } = (await readMotion(ledger, id)).answer;
  motions[name] = { id, status, approvals, needed };
}
save("motions.json", `${JSON.stringify(motions, null, 2)}\n`);

await Promise.all([ledger.close(), scratch.ledger.close()]);
for (const dataDir of dataDirs) rmSync(dataDir, { recursive: true });
