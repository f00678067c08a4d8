import { expect, it } from "vitest";
import { advanceProjections } from "../../lib/ledger/projections/projector.ts";
import { exportBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { eventOf, signedBatch, startTestServer } from "../support/ledger.ts";
import { collect, expectVerified } from "../support/verify.ts";
import { allContent } from "../support/content.ts";

/** The tables in which any column holds the text, as text or as bytes. */
async function tablesHolding({ database }, text) {
  const tables = await database.query("SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()");
  const holding = [];
  for (const { name } of tables) {
    const sql = `SELECT 1 FROM "${name}" AS t WHERE strpos(lower(t::text), $1) > 0 OR strpos(t::text, $2) > 0 LIMIT 1`;
    if ((await database.query(sql, [text, Buffer.from(text).toString("hex")])).length > 0) holding.push(name);
  }
  return holding;
}

describeOnEachDatabase("erasure", (fresh) => {
  it("takes a trajectory's content out of every table and later export, and the ledger still verifies", async () => {
    const server = await startTestServer(await fresh());
    const { ledger } = server;
    const bundle = async (asked) =>
      (await collect((await exportBundle(ledger, { asked, content: true })).lines)).join();
    try {
      const labels = { patient: { values: ["doomed-name"], allow: ["memory", "agent:*"] } };
      const { act, trajectory } = await server.openTask({ goal: "doomed goal", labels, boundaries: ["doomed limit"] });
      await act({ type: "delegate", to: "worker", content: "doomed handoff" });
      await act({ type: "memory.write", key: "notes", content: "doomed note on doomed-name" });
      await act({ type: "tool", name: "search", args: { query: "doomed query" } });
      await act({ type: "file.write", path: "migrations/1.sql", content: "doomed text" });
      const { index } = await act({ type: "message", to: "user", content: "doomed message to doomed-name" });
      const events = [eventOf("e1", { type: "message", to: "log", content: "doomed event" }, { nonce: "doomed" })];
      await server.call("/api/v1/events", signedBatch({ agent: "worker", trajectory, events }));
      const reveal = { kind: "reveal", step: index, label: "patient" };
      await recordOversight(ledger, { act: reveal, person: "noor", note: "doomed reason" });
      const reader = await server.openTask({ goal: "lasting goal" });
      await reader.act({ type: "memory.read", key: "notes" });
      await advanceProjections(ledger);
      expect(await tablesHolding(ledger, "doomed")).toEqual([]);
      expect(await bundle({ trajectory })).toContain("doomed event");
      for (const table of ["payloads", "content_keys"])
        await ledger.database.query(`CREATE TABLE kept_${table} AS TABLE ${table}`);

      await server.ratify({ kind: "erasure", trajectory });
      expect(JSON.stringify(await allContent(ledger))).not.toContain("doomed");
      expect((await act({ type: "message", to: "user", content: "doomed latecomer" })).verdict).toBe("block");
      await act({ type: "memory.read", key: "notes" });
      await recordOversight(ledger, { act: reveal, person: "noor", note: "doomed afterthought" });
      expect((await reader.act({ type: "memory.read", key: "notes" })).verdict).toBe("block");
      await advanceProjections(ledger);
      expect(JSON.stringify(await allContent(ledger))).not.toContain("doomed");
      await expectVerified(ledger);

      for (const table of ["payloads", "content_keys"])
        await ledger.database.query(`INSERT INTO ${table} TABLE kept_${table} ON CONFLICT DO NOTHING`);
      expect(JSON.stringify(await allContent(ledger))).toContain("doomed message");
      for (const asked of [undefined, { trajectory }, { from: "2020-01-01T00:00:00.000Z" }]) {
        // The server's own check may find the content first, and the trajectory is then refused.
        const refused = (error) =>
          /still has content that was erased/.test(error.message) ? "" : Promise.reject(error);
        expect(await bundle(asked).catch(refused)).not.toContain("doomed");
      }
      expect(await bundle()).toContain("lasting goal");
    } finally {
      await server.close();
    }
  });
});
