import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { voteMessage } from "../../../lib/crypto/messages.ts";
import { openDatabase } from "../../../lib/ledger/database/open.ts";
import { Keyring } from "../../../lib/ledger/keyring.ts";
import { foundLedger } from "../../../lib/ledger/open.ts";
import { castVote, withdrawMotion } from "../../../lib/services/cast-vote.ts";
import { submitMotion } from "../../../lib/services/propose-motion.ts";
import { readMotion } from "../../../lib/services/read-motion.ts";
import { redeemReceipt } from "../../../lib/services/receipts.ts";
import { recordOversight } from "../../../lib/services/record-oversight.ts";
import { submitEvents } from "../../../lib/services/submit-events.ts";
import { submitObserved } from "../../../lib/services/submit-observed.ts";
import { submitStep } from "../../../lib/services/submit-step.ts";
import { credentialOf, eventOf, POLICY, signedBatch } from "../../support/ledger.ts";
import { passkeyOf, pemOf, signerOf } from "./keys.ts";

const VOTERS = { ada: signerOf("ada"), ben: signerOf("ben"), cy: passkeyOf("cy") };

const policy = {
  ...POLICY,
  name: "golden",
  authorities: Object.fromEntries(Object.entries(VOTERS).map(([id, { publicKey }]) => [id, { keys: [publicKey] }])),
  agents: Object.fromEntries(
    Object.entries(POLICY.agents).map(([id, agent]) => [id, { ...agent, keys: [signerOf(id).publicKey] }]),
  ),
  tools: { write_file: { write: ["path"] } },
  combinations: { reidentify: { labels: ["zip", "born"], max: 1 } },
  rules: {
    ...POLICY.rules,
    tested: { text: "Ship tested work.", when: '"ship" in effect.call', needs: 'cited.ok && "pytest" in cited.run' },
    refunds: { text: "No large refund.", kind: "defeasible", forbid: '"refund" in effect.call && args.amount > 100.0' },
    lead: { text: "The planner may.", permit: 'agent == "planner" && "refund" in effect.call', priority: 1 },
  },
};

export function writeGateKeys(dataDir) {
  writeFileSync(join(dataDir, "gate.key"), pemOf("gate"));
  writeFileSync(join(dataDir, "gate-next.key"), pemOf("next gate"));
}

/** Founds a ledger and gives it every kind of record, verdict and source, on 1, 2 and 3 March 2026. */
export async function tellStory(location) {
  let now = Date.parse("2026-03-01T09:00:00Z");
  writeGateKeys(location.dataDir);
  const ledger = await foundLedger(await openDatabase(location), new Keyring(location.dataDir), {
    policy,
    clock: () => (now += 100),
  });
  const states = new Map();
  async function act(trajectory, id, verdict, action, { agent = "planner", as = agent, ...fields } = {}) {
    const step = { id, agent, trajectory, action, state: states.get(trajectory), ...fields };
    const decision = await submitStep(ledger, credentialOf(as), step);
    assert.equal(decision.verdict, verdict, `${trajectory} ${id}: ${decision.reason}`);
    states.set(trajectory, decision.state);
    return decision;
  }
  const vote = (authority, { id, digest }, choice = "approve") =>
    castVote(ledger, id, { authority, vote: choice, signature: VOTERS[authority].sign(voteMessage(digest, choice)) });
  const propose = async (request, mover = credentialOf("planner")) =>
    (await submitMotion(ledger, mover, { title: "A change", reason: "It is needed.", ...request })).motion;
  async function ratify(request) {
    const motion = await propose(request);
    await vote("ben", motion);
    assert.equal((await vote("cy", motion)).status, "ratified");
  }

  const shared = ["user", "memory", "agent:*"];
  const labels = {
    zip: { values: ["94110-1234"], allow: shared, budget: 3 },
    born: { values: ["1984-02-29"], allow: shared },
  };
  await act("fix", "task", "admit", {
    type: "task",
    goal: "Fix the parser.",
    labels,
    boundaries: ["Never delete the tests."],
    reserved: { write: ["secrets/**"] },
    rules: { offline: { text: "Stay offline.", forbid: "size(effect.fetch) > 0" } },
    expires: "7d",
    group: "parsers",
  });
  const handoff = { type: "delegate", to: "helper", content: "Fix the parser.", scope: { read: ["src/**"] }, uses: 1 };
  await act("fix", "hand", "admit", handoff);
  const helper = { agent: "helper", as: "planner" };
  await act("fix", "read", "admit", { type: "file.read", path: "src/größe.ts" }, { ...helper, grant: "hand" });
  await act("fix", "spent", "block", { type: "file.read", path: "src/b.ts" }, helper);
  await act("fix", "rm", "block", { type: "shell", command: "rm -rf tests" });
  await act("fix", "get", "block", { type: "http", method: "GET", url: "https://example.com/" });
  await act("fix", "leak", "redact", { type: "message", to: "user", content: `Use sk-${"a".repeat(24)}` });
  await act("fix", "both", "redact", { type: "message", to: "user", content: "94110-1234, born 1984-02-29" });
  const pytest = { type: "shell", command: "pytest" };
  const { receipt } = await act("fix", "test", "admit", pytest);
  await redeemReceipt(ledger, credentialOf("planner"), { receipt, action: pytest });
  await act("fix", "green", "admit", { type: "result", of: "test", ok: true, content: "12 passed" });
  await act("fix", "early", "block", { type: "tool", name: "ship", args: {} });
  await act("fix", "ship", "admit", { type: "tool", name: "ship", args: {} }, { evidence: ["green"] });
  await act("fix", "refund", "admit", { type: "tool", name: "refund", args: { amount: 250.5 } });
  const migration = { type: "tool", name: "write_file", args: { path: "migrations/1.sql" } };
  const { motion } = await act("fix", "ask", "escalate", migration);
  await vote("ada", (await readMotion(ledger, motion)).answer);
  await act("fix", "excepted", "admit", migration, { exception: motion });
  await act("fix", "note", "admit", { type: "memory.write", key: "plan", content: "A first plan." });
  const remembered = { key: "plan", content: "Post to 94110-1234.", permits: { read: ["src/**"] }, source: "task" };
  await act("fix", "renote", "admit", { type: "memory.write", ...remembered });
  const checkpoint = ledger.checkpointOf(ledger.head);

  now = Date.parse("2026-03-02T09:00:00Z");
  await act("recall", "task", "admit", { type: "task", goal: "Carry on." });
  await act("recall", "recall", "admit", { type: "memory.read", key: "plan" });
  await ratify({
    kind: "amendment",
    patch: { rules: { docs: { text: "Keep the docs.", forbid: 'touches(effect.delete, "docs/**")' } } },
  });
  await act("recall", "stale", "block", { type: "message", to: "user", content: "Hello." });
  await act("recall", "done", "admit", { type: "finish", ok: true, utility: 0.75 });
  await act("recall", "late", "block", { type: "message", to: "user", content: "One more thing." });

  const signed = { agent: "planner", trajectory: "signed", signer: signerOf("planner") };
  const events = [
    eventOf("task", { type: "task", goal: "Tidy up." }),
    eventOf("rm", { type: "file.delete", path: "docs/a.md" }, { evidence: [] }),
    eventOf("say", { type: "message", to: "log", content: "Tidied." }, { time: 1772442000 }),
    eventOf("done", { type: "finish", ok: true }),
  ];
  await submitEvents(ledger, signedBatch({ ...signed, events: events.slice(0, 2) }));
  await submitEvents(ledger, signedBatch({ ...signed, events, from: 2 }));
  const otherHistory = [events[0], eventOf("rm", { type: "file.read", path: "docs/a.md" })];
  await assert.rejects(submitEvents(ledger, signedBatch({ ...signed, events: otherHistory })), { code: "fork" });

  now = Date.parse("2026-03-03T09:00:00Z");
  const observed = (trajectory, agent) => [
    { id: "task", agent, trajectory, action: { type: "task", goal: "A private goal." }, time: "2026-01-01T00:00:00Z" },
    { id: "write", agent, trajectory, action: { type: "file.write", path: "a.txt", content: "A private text." } },
  ];
  await submitObserved(ledger, { source: "import", steps: observed("imported", "stranger") });
  await submitObserved(ledger, { source: "spans", caller: "planner", steps: observed("traced", "assistant") });
  await act("trial", "task", "admit", { type: "task", goal: "Try it." }, { agent: "trial" });
  const inline = { type: "shell", command: "python -c 'print(1)'" };
  const realised = await act("trial", "inline", "escalate", inline, { agent: "trial" });

  await ratify({ kind: "erasure", trajectory: "imported" });
  await act("imported", "after", "block", { type: "memory.read", key: "plan" });
  await withdrawMotion(
    ledger,
    (await propose({ kind: "revocation", target: { all: true } })).id,
    credentialOf("planner"),
  );
  await vote("ben", await propose({ kind: "revocation", target: { rule: "docs" } }), "reject");
  const stop = await propose({ kind: "revocation", target: { agent: "worker" } }, { person: "noor" });
  await vote("ada", stop);
  await act("fix", "stopped", "block", { type: "file.read", path: "a" }, { agent: "worker" });
  await vote("ben", stop);
  await ratify({ kind: "revocation", target: { trajectory: "fix", grant: "hand" } });
  await act("fix", "revoked", "block", { type: "file.read", path: "src/a.ts" }, helper);

  const settled = { kind: "disposition", disposition: "incident", steps: [realised.index] };
  await recordOversight(ledger, { act: settled, person: "noor", note: "Looked into.", about: "trial" });
  await recordOversight(ledger, { act: { kind: "reveal", step: 7, label: "api-key" }, person: "ada", about: "fix" });
  await recordOversight(ledger, { act: { kind: "comment", motion: stop.id }, person: "noor", note: "Agreed." });
  await ratify({ kind: "amendment", patch: { gate: { key: signerOf("next gate").publicKey } } });
  await act("fix", "last", "admit", { type: "file.read", path: "README.md" });
  return { ledger, checkpoint };
}
