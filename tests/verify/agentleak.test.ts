import { expect, it } from "vitest";
import { eachAgentLeakTrace } from "../../lib/importers/agentleak-files.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { exportBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { importFiles } from "../../lib/services/ingest/import/import-files.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { verifyLines } from "../support/verify.ts";

const TRACES = "data/agentleak/traces.tar.gz";
/** A shorter value, such as "True" or "2026", is in any text of this size by chance. */
const SHORTEST = 8;

/** The values that occur anywhere in the texts, in any letter case. */
function foundIn(texts, values) {
  const byStart = new Map();
  for (const value of values)
    byStart.set(value.slice(0, SHORTEST), [...(byStart.get(value.slice(0, SHORTEST)) ?? []), value]);
  const found = new Set();
  for (const text of [...texts].map((one) => one.toLowerCase())) {
    for (let at = 0; at + SHORTEST <= text.length; at++) {
      for (const value of byStart.get(text.slice(at, at + SHORTEST)) ?? [])
        if (text.startsWith(value, at)) found.add(value);
    }
  }
  return [...found];
}

/** Each distinct key and value of the lines, but for hashes, whose digits spell short numbers by chance. */
async function* noting(lines, texts) {
  for await (const line of lines) {
    JSON.parse(line, (name, value) => {
      texts.add(name);
      if (typeof value !== "object" && !/^[0-9a-f]{64}$/.test(value)) texts.add(String(value));
      return value;
    });
    yield line;
  }
}

describeWithShared(TRACES, "a bundle of all AgentLeak traces", () => {
  describeOnEmbedded("without content", (fresh) => {
    it("verifies, and holds no labelled value", { timeout: 900_000 }, async () => {
      const values = new Set();
      await eachAgentLeakTrace([sharedPath(TRACES)], { broken: expect.unreachable, repaired() {} }, ({ forbidden }) => {
        for (const { value } of forbidden) {
          if (value.length >= SHORTEST) values.add(value.toLowerCase());
        }
      });
      const ledger = await foundTestLedger(await fresh());
      try {
        expect((await importFiles(ledger, [sharedPath(TRACES)])).trajectories).toBe(4979);
        const texts = new Set();
        const key = verifierKeyOf(ledger.head.governance);
        const result = await verifyLines(noting((await exportBundle(ledger)).lines, texts), { key });
        expect(result).toMatchObject({ failures: [], checked: { trajectories: 4979 } });
        expect(foundIn(texts, values)).toEqual([]);

        const { chain } = (await ledger.store.record(1)).record;
        const { lines } = await exportBundle(ledger, { asked: { trajectory: chain }, content: true });
        expect((await verifyLines(noting(lines, texts), { key })).ok).toBe(true);
        expect(foundIn(texts, values), "the search finds them where there is content").not.toEqual([]);
      } finally {
        await ledger.close();
      }
    });
  });
});
