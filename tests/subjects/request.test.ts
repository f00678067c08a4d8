import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { erasuresOfFile } from "../../lib/ledger/erasures/read-file.ts";
import { checkReceipt } from "../../lib/ledger/erasures/receipt.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { seenBy } from "../../lib/ledger/sight/seen-by.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { importFiles } from "../../lib/services/ingest/import/import-files.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { exportSubject } from "../../lib/services/subjects/export/export-subject.ts";
import { listLookups } from "../../lib/services/subjects/list-lookups.ts";
import { makeReceipt } from "../../lib/services/subjects/make-receipt.ts";
import { reviewSubject } from "../../lib/services/subjects/review-subject.ts";
import { agent, request, span, tool } from "../importers/spans.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, POLICY, startTestServer, tokenOf } from "../support/ledger.ts";
import { collect, expectVerified } from "../support/verify.ts";

const SECTIONS = {
  people: { ...POLICY.people, sam: { access: "reviewer", teams: ["support"] } },
  agents: { ...POLICY.agents, trial: { ...POLICY.agents.trial, team: "support" } },
};
const [SUBJECT, SSN, KEY] = ["cust-90210", "900-55-0142", `sk-${"a".repeat(24)}`];

describeOnEmbedded("a person's request", (fresh) => {
  let server, ledger, theirs, ofSupport;
  const folder = mkdtempSync(join(tmpdir(), "holdfast-subject-"));
  const save = (name, text) => (writeFileSync(join(folder, name), text, { mode: 0o600 }), join(folder, name));
  const ask = (subject, more) => ({ subject, reason: `Request of ${subject}, SSN ${SSN}`, person: "noor", ...more });
  const found = async (subject) => (await reviewSubject(ledger, ask(subject))).rows.map(({ id }) => id);
  const exported = async (more, seen = ledger) =>
    (await collect((await exportSubject(seen, ask(SUBJECT, more))).lines)).join("\n");
  const records = async () => (await collect((await readBundle(ledger, {})).lines)).join();

  beforeAll(async () => {
    ({ ledger } = server = await startTestServer(await fresh(), SECTIONS));
    const run = await server.openTask({ subject: SUBJECT, labels: { ssn: { values: [SSN], allow: ["user"] } } });
    await run.act({ type: "message", to: "user", content: `<script>alert(1)</script> Your SSN is ${SSN}.\u202e` });
    await run.act({ type: "tool", name: "send", args: { "<b>": KEY } });
    theirs = run.trajectory;
    ofSupport = (await server.openTask({ subject: SUBJECT, goal: "Support's part." }, { agent: "trial" })).trajectory;
    await server.openTask({ subject: "CUST 090210", goal: "Somebody else's." });
  });
  afterAll(() => (rmSync(folder, { recursive: true }), server.close()));

  it("is looked up on the record, which holds neither the subject nor its values", async () => {
    const review = await reviewSubject(ledger, ask(` ${SUBJECT}\n`));
    expect(review).toMatchObject({ kept: 2, steps: 4, agents: ["planner", "trial"], alike: ["CUST 090210"] });
    expect(review.rows.map(({ id }) => id)).toEqual([ofSupport, theirs]);
    const [row] = (await listLookups(ledger, { viewer: "vera" })).rows;
    expect(row).toMatchObject({ index: review.record, by: "noor", subject: review.pseudonym });
    expect(row.reason).toMatch(/^Request of\s+\[masked:subject\]\s*, SSN \[masked:ssn\]$/);
    await expect(reviewSubject(ledger, ask(SUBJECT, { person: "ivo" }))).rejects.toMatchObject({ code: "forbidden" });
  });

  it("covers only what a limited reviewer sees, and says so", async () => {
    const seen = seenBy(ledger, "sam");
    const review = await reviewSubject(seen, ask(SUBJECT, { person: "sam" }));
    expect(review).toMatchObject({ kept: 1, agents: ["trial"], alike: [], isLimited: true });
    expect(await reviewSubject(seen, ask("CUST 090210", { person: "sam" }))).not.toHaveProperty("pseudonym");
    const page = await exported({ format: "html", person: "sam" }, seen);
    expect([page.includes("There may be more"), page.includes(ofSupport), page.includes(theirs)]).toEqual([
      true,
      true,
      false,
    ]);
    expect((await listLookups(seen, { viewer: "sam" })).rows.map(({ by }) => by)).toEqual(["sam", "sam", "sam"]);
  });

  it("is exported with its values in the clear, credentials withheld, and agents' text as text", async () => {
    const page = await exported({ format: "html" });
    expect(page).toContain(`&#60;script&#62;alert(1)&#60;/script&#62; Your SSN is ${SSN}.[U+202E]`);
    expect(page).toContain("This was stopped, and did not happen.");
    expect(page).not.toMatch(new RegExp(`<script|<b>|${KEY}|Somebody else`));
    const { trajectories, withheld } = JSON.parse(await exported({ format: "json", withhold: ["ssn"] }));
    expect([withheld, trajectories.map(({ id }) => id)]).toEqual([["ssn"], [theirs, ofSupport]]);
    const [task, message, call] = trajectories[0].steps;
    expect([task.action.subject, call.action.args, call.happened]).toEqual([SUBJECT, { "<b>": KEY }, false]);
    expect(message.action.content).toContain("[masked:ssn]");
    expect((await listLookups(ledger, { viewer: "noor" })).rows[0]).toMatchObject({ kind: "export", by: "noor" });
  });

  it("is carried by spans and by imported steps, whose ids lose it", async () => {
    const traced = (traceId, outer, inner = {}) => {
      const spans = [
        span(2, 1, [1, 2], { ...tool("ls"), ...inner }),
        span(1, 0, [0, 5], { ...agent("top", "Bye."), ...outer }),
      ];
      const headers = { authorization: `Bearer ${tokenOf("planner")}`, "content-type": "application/json" };
      return fetch(`${server.url}/v1/traces`, {
        method: "POST",
        headers,
        body: JSON.stringify(request(spans.map((one) => ({ ...one, traceId: traceId.repeat(32) })))),
      });
    };
    await traced("a", { "user.id": "ada@example.com" });
    await traced("b", {}, { "traceloop.association.properties.user_id": "Ada@Example.com" });
    await traced("c", { "enduser.id": "clerk-17" }, { "holdfast.subject": "ada@example.com" });
    await traced("d", { "user.id": "planner" });
    const step = (id, action) => JSON.stringify({ id, agent: "planner", trajectory: "case:ada@example.com", action });
    const lines = [
      step("ada@example.com.1", { type: "task", goal: "Help.", subject: "ada@example.com", group: "ada@example.com" }),
      step("2", { type: "result", of: "ada@example.com.1", ok: true }),
    ];
    const file = save("steps.jsonl", lines.join("\n"));
    expect(await importFiles(ledger, [file])).toEqual({ trajectories: 1, steps: 2, skipped: 0 });
    expect(await importFiles(ledger, [file])).toEqual({ trajectories: 0, steps: 0, skipped: 0 });
    const traces = ["c", "b", "a"].map((digit) => `${digit.repeat(32)}@planner`);
    expect(await found("ada@example.com")).toEqual([expect.stringMatching(/^renamed\./), ...traces]);
    expect(await found("planner")).toHaveLength(1);
    expect(await records()).not.toContain("ada@example.com");
  });

  it("is carried by holdfast exec and by a hook, and a command joins no other person's trajectory", async () => {
    const env = { HOME: folder, XDG_CONFIG_HOME: folder, HOLDFAST_URL: server.url, HOLDFAST_TOKEN: tokenOf("planner") };
    const options = { cwd: folder, env: { ...env, HOLDFAST_SUBJECT: "patient-311" } };
    const event = { hook_event_name: "PreToolUse", session_id: "s1", cwd: folder, tool_use_id: "u1" };
    const input = JSON.stringify({ ...event, tool_name: "Read", tool_input: { file_path: join(folder, "a.txt") } });
    expect((await runCliAsync(["exec", "--trajectory", "job", "--", "true"], options)).status).toBe(0);
    expect((await runCliAsync(["hook", "claude-code"], { ...options, input })).status).toBe(0);
    const other = await runCliAsync(["exec", "--trajectory", "job", "--subject", "patient-312", "--", "true"], options);
    expect([other.status, other.stderr]).toEqual([126, expect.stringContaining("did not begin with this subject")]);
    expect(await found("patient-311")).toEqual(["claude.s1", "job"]);
  });

  it("is erased from the command line, with a receipt that is checked offline", async () => {
    const data = ["--data", server.location.dataDir];
    const cli = (args, input) => runCliAsync(args, { cwd: folder, input });
    expect((await cli(["subject", "-", "--reason", "Request 7", ...data], SUBJECT)).stdout).toContain(
      "Found 2 trajectories",
    );
    const as = ["--key", save("ada.key", PEMS.ada), "--url", server.url];
    const { stdout } = await cli(["propose", "--erase-subject", SUBJECT, "--title", `Erase ${SUBJECT}`, ...as]);
    expect(stdout).toContain("it erases 2 trajectories with 4 steps, by planner and trial");
    expect(stdout).not.toContain(SUBJECT);
    const id = /Motion (m\d+)/.exec(stdout)[1];
    await expect(makeReceipt(ledger, id)).rejects.toThrow("Only a ratified erasure");
    const { motion } = await viewMotion(ledger, id);
    for (const authority of ["ben", "cy"]) await server.vote(authority, motion);
    expect((await viewMotion(ledger, id)).erases).toMatchObject({ kept: 0, erased: 2 });
    expect((await server.call(`/api/v1/motions/${id}/receipt`)).status).toBe(403);

    await cli(["receipt", id, "--out", "receipt.txt", ...as]);
    const [receipt, key] = [readFileSync(join(folder, "receipt.txt"), "utf8"), verifierKeyOf(ledger.head.governance)];
    expect(receipt).toMatch(/2 trajectories[^]*ben approved[^]*cy approved[^]*WHAT STAYS/);
    expect(receipt).not.toContain(SUBJECT);
    const mailed = save("mailed.txt", `\ufeff${receipt.replaceAll("\n", "\r\n")}\r\n`);
    const verified = await cli(["verify", mailed, "--key", key, "--json"]);
    const trajectories = [theirs, ofSupport].sort();
    expect(JSON.parse(verified.stdout)).toMatchObject({
      ok: true,
      receipt: { trajectories, approvers: ["ben", "cy"] },
    });
    const { erasures } = await erasuresOfFile(mailed, ledger.head.governance.ledger);
    expect(JSON.stringify(erasures)).toContain(theirs);
    expect(() => checkReceipt(receipt.replace("2 traj", "3 traj"), [key])).toThrow("changed after the gate signed it");
    for (const [from, to] of [
      ['"authority":"cy"', '"authority":"ada"'],
      [/.{9}\n$/, ""],
    ]) {
      expect(() => checkReceipt(receipt.replace(from, to), [key])).toThrow(/signature|proof/);
    }
    expect(await found(SUBJECT)).toEqual([]);
    await expectVerified(ledger);

    const pem = generatePrivateKeyPem();
    writeFileSync(join(server.location.dataDir, "gate-2.key"), pem);
    await server.ratify({ kind: "amendment", patch: { gate: { key: signerFromPem(pem).publicKey } } });
    rmSync(join(server.location.dataDir, "gate.key"));
    await cli(["receipt", id, "--out", "later.txt", ...data]);
    expect(() => checkReceipt(readFileSync(join(folder, "later.txt"), "utf8"), [key])).toThrow("add --bundle");
    const bundle = save("bundle.jsonl", `${(await collect((await readBundle(ledger, {})).lines)).join("\n")}\n`);
    expect((await cli(["verify", "later.txt", "--key", key, "--bundle", bundle])).stdout).toContain("is genuine");
  });
});
