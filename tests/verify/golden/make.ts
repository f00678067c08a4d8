// Made the files in FOLDER: npx tsx tests/verify/golden/make.ts tests/verify/golden/semantics-1
// They stand for ledgers that users already hold. If they stop verifying, mend the code: never make them again.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { verifierKeyOf } from "../../../lib/ledger/open.ts";
import { exportBundle } from "../../../lib/services/export/export-bundle.ts";
import { tellStory } from "./story.ts";

const folder = process.argv[2];
mkdirSync(folder);
const dataDir = mkdtempSync(join(tmpdir(), "holdfast-golden-"));
const { ledger, checkpoint } = await tellStory({ dataDir });

async function save(name, request) {
  let text = "";
  for await (const line of (await exportBundle(ledger, { person: "ivo", ...request })).lines) text += `${line}\n`;
  writeFileSync(join(folder, name), text);
}

await save("trajectory.jsonl", { asked: { trajectory: "recall" }, since: checkpoint });
await save("whole.jsonl", { content: true });
writeFileSync(join(folder, "earlier-checkpoint.txt"), checkpoint);
writeFileSync(join(folder, "verifier-key.txt"), `${verifierKeyOf(ledger.head.governance)}\n`);
// As stored, with the label notes that no bundle holds.
const payloads = await ledger.database.query<{ index: number; body: string }>(
  `SELECT * FROM payloads ORDER BY "index"`,
);
writeFileSync(join(folder, "payloads.jsonl"), payloads.map(({ index, body }) => `[${index},${body}]\n`).join(""));
await ledger.close();
rmSync(dataDir, { recursive: true });
