import { mkdirSync, readFileSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { haltIfRolledBack } from "../../lib/ledger/integrity/rollback.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { readMotion } from "../../lib/services/motions/read-motion.ts";
import { founded } from "../faults/servers.ts";
import { propose, ratify, vote } from "../halts/support.ts";
import { openWriter, replicaOf } from "../ledger/writers.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { ballotOf } from "../support/ledger.ts";
import { labelled } from "./support.ts";

const NAME = "Quillfeather";

describeOnPostgres("an erasure", (fresh) => {
  test("reaches another replica's list and memory, and leaves no value in a standing approval", async () => {
    const location = await founded(await fresh());
    const other = replicaOf(location);
    const [first, second] = [await openWriter(location), await openWriter(other)];
    const labels = labelled({ name: NAME }, ["memory", "file:**"]);
    const { state } = await second.open("private", { labels, project: "clinic" });
    await second.send("private", "note", { type: "memory.write", key: "notes", content: NAME }, { state });
    await second.open("reader");
    await second.send("reader", "read", { type: "memory.read", key: "notes" });
    const write = (path) => ({ type: "file.write", path: `migrations/${path}.sql`, content: NAME });
    await second.send("private", "named", write(NAME), { state });
    const asking = await second.send("private", "plain", write("1"), { state });
    const { answer } = await readMotion(first.ledger, asking.motion);
    const until = new Date(Date.now() + 3_600_000).toISOString();
    const standing = { reach: "project", project: "clinic", similar: answer.body.similar, until };
    await castVote(first.ledger, answer.id, ballotOf("ben", answer, "approve", { standing }));
    const labelsIn = (id) => second.ledger.transact(async (attempt) => (await attempt.peek(id)).content.labels.own);
    expect(await labelsIn("reader")).toHaveLength(1);

    await ratify(first.ledger, { kind: "erasure", trajectory: "private" });
    // What a server does every few seconds.
    await haltIfRolledBack(second.ledger);
    expect(readFileSync(join(other.dataDir, "erasures.jsonl"), "utf8")).toContain('["private"]');
    expect(await labelsIn("reader")).toEqual([]);
    const records = (await first.ledger.store.rows({})).map(({ bytes }) => bytes).join();
    expect(records).toContain('"kind":"standing"');
    expect(records).not.toMatch(/Quillfeather/i);
  });

  test("is not acknowledged while the data folder cannot list it, and is listed once it can", async () => {
    const location = await founded(await fresh());
    const { ledger, open } = await openWriter(location);
    await open("private");
    const motion = await propose(ledger, { kind: "erasure", trajectory: "private" });
    await vote(ledger, "ben", motion);
    const list = join(location.dataDir, "erasures.jsonl");
    mkdirSync(list);
    await expect(vote(ledger, "cy", motion)).rejects.toThrow("a restore could still undo it");
    rmdirSync(list);
    await haltIfRolledBack(ledger);
    expect([ledger.halts, readFileSync(list, "utf8")]).toEqual([[], expect.stringContaining('["private"]')]);
  });
});
