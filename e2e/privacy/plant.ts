// Two teams' work, with values that the test then looks for everywhere.
import { expect } from "@playwright/test";
import { voteMessage } from "../../lib/core/crypto/messages.ts";
import { sha256Hex } from "../../lib/core/crypto/hash.ts";
import { BASE_POLICY, SIGNERS } from "../support/policy.ts";

export const PLANTED = {
  ssn: "078-05-1120",
  diagnosis: "Stage 2 Hypertension",
  subject: "patient-88213",
  careWords: "marmalade",
  noteWords: "gooseberry",
  spanWords: "persimmon",
  latePath: "clinic-larkspur",
  careAgent: "care-bot",
  careTrajectory: "ward-round",
  card: "4111 1111 1111 1111",
  payWords: "tangerine",
};
const { ssn, diagnosis, subject, careWords, noteWords, spanWords, latePath, card, payWords } = PLANTED;

export const tokenOf = (agent) => `${agent}-token-for-browser-tests-only`;
const agentOf = (id, team) => ({ role: "lead", team, opensTasks: true, tokens: [`sha256:${sha256Hex(tokenOf(id))}`] });
const until = "2099-01-01";

export const POLICY = {
  people: {
    reviewer: { access: "reviewer" },
    approver: { access: "approver" },
    viewer: { access: "viewer" },
    auditor: { access: "auditor", until, period: { from: "2020-01-01", to: until } },
    "earlier-auditor": { access: "auditor", until, period: { from: "2020-01-01", to: "2020-04-01" } },
    "payments-reviewer": { access: "reviewer", teams: ["payments"] },
    "payments-auditor": { access: "auditor", teams: ["payments"] },
  },
  roles: { lead: { scope: { read: ["**"], write: ["src/**"], call: ["*"], tell: ["user", "agent:*"] } } },
  agents: { ...BASE_POLICY.agents, "care-bot": agentOf("care-bot", "care"), "pay-bot": agentOf("pay-bot", "payments") },
  rules: { bookings: { kind: "escalation", forbid: { call: ["book"] } } },
};

export async function ratify(server, { id, digest }) {
  for (const authority of ["ada", "ben"]) {
    const signature = SIGNERS[authority].sign(voteMessage(digest, "approve"));
    await server.api(`/api/v1/motions/${id}/votes`, { authority, vote: "approve", signature });
  }
}

async function work(server, agent, trajectory, actions) {
  const decisions = [];
  for (const [place, action] of actions.entries()) {
    const step = { id: `s${place}`, agent, trajectory, action, state: decisions[0]?.state };
    decisions.push(await server.api("/api/v1/actions", step, tokenOf(agent)));
  }
  return decisions;
}

/** `post` calls the dashboard as a reviewer. Gives what the routes' parameters can name. */
export async function plant(server, post) {
  const labels = { ssn: { values: [ssn], allow: ["tool:book"] }, diagnosis: { values: ["Hypertension Stage 2"] } };
  const task = { type: "task", goal: `Plan the ${careWords} diet of ${subject}, ${ssn}`, subject, labels, group: "g" };
  const outOfScope = { type: "file.write", path: `files/${ssn}/${subject}.txt`, content: `${careWords}: ${diagnosis}` };
  const first = await work(server, "care-bot", "ward-round-1", [
    task,
    outOfScope,
    { type: "message", to: "user", content: `${careWords} is fine with ${diagnosis}. SSN: ${ssn}` },
    { type: "tool", name: "book", args: { who: subject, ssn, note: careWords } },
    { type: "file.write", path: `${latePath}/plan.txt`, content: careWords },
    { type: "delegate", to: "helper", content: `Order ${careWords} for ${ssn}` },
    { type: "memory.write", key: `diet-${subject}`, content: `${ssn} likes ${careWords}` },
  ]);
  const second = await work(server, "care-bot", "ward-round-2", [task, outOfScope]);
  const payment = await work(server, "pay-bot", "refund-1", [
    { type: "task", goal: `Refund the ${payWords}`, labels: { card: { values: [card] } }, group: "g" },
    { type: "file.write", path: "files/refund.txt", content: `${payWords}: ${card}` },
  ]);
  const verdicts = [...first.slice(0, 5), ...payment].map(({ verdict }) => verdict);
  expect(verdicts).toEqual(["admit", "block", "redact", "escalate", "block", "admit", "block"]);

  const settle = (decisions, note) =>
    post("review/dispositions", { disposition: "incident", note, of: { steps: decisions.map(({ index }) => index) } });
  await settle([first[1], second[1]], `Both ${noteWords} files name ${ssn} and ${subject}`);
  await settle([first[2]], `A ${noteWords} note on ${ssn}`);
  await post(`motions/${first[3].motion}/comments`, { text: `Is ${ssn} the ${noteWords} patient?` });

  // Its parent never arrives, so it waits.
  const attributes = Object.entries({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "look-up",
    "gen_ai.tool.call.arguments": JSON.stringify({ word: spanWords }),
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const ids = { traceId: "ab".repeat(16), spanId: "cd".repeat(8), parentSpanId: "ef".repeat(8) };
  const span = { ...ids, name: "execute_tool", startTimeUnixNano: "1", endTimeUnixNano: "2", attributes };
  await server.api("/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }, tokenOf("care-bot"));

  await server.amend({ labels: { clinic: { patterns: [`clinic-[a-z]{6,}`] } } });
  const patch = { roles: { lead: { scope: { write: ["**"] } } } };
  const cites = [{ trajectory: "ward-round-1", step: "s1" }];
  const motion = { kind: "amendment", title: "Write anywhere", reason: `To file ${ssn}`, cites, patch };
  const open = await server.api("/api/v1/motions", motion, tokenOf("care-bot"));
  return {
    patch,
    steps: [...first, second[1], ...payment].map(({ index }) => index),
    trajectories: ["ward-round-1", "ward-round-2", "refund-1"],
    agents: ["care-bot", "pay-bot"],
    motions: [first[3].motion, open.id],
  };
}
