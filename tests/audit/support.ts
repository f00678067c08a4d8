import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { seenBy } from "../../lib/ledger/sight/seen-by.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { addComment } from "../../lib/services/motions/comment.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { answer, KEYS, refund, shell } from "../approvals/support.ts";
import { begin, delegateTo, migration } from "../exceptions/support.ts";
import { write } from "../projections/traffic.ts";
import { ballotOf, credentialOf, foundTestLedger, POLICY } from "../support/ledger.ts";

const DAY = 86_400_000;
const START = Math.floor(Date.now() / DAY) * DAY - 3 * DAY;
const at = (days) => new Date(START + days * DAY).toISOString();
/** The second of the ledger's three days. */
export const PERIOD = { from: at(1), to: at(2) };
export const ASKED = { from: at(1), to: new Date(START + 2 * DAY - 1).toISOString() };
export const END = at(30);
export const WEB_KEY = signerFromPem(generatePrivateKeyPem());

/** `planner` is the team web's, and `worker` is pay's. Noor, of web, is named for refunds. */
export const SECTIONS = {
  ratification: { expires: "30d" },
  people: {
    ivo: { access: "auditor" },
    quin: { access: "auditor", period: PERIOD, until: END },
    tess: { access: "auditor", teams: ["web"] },
    noor: { access: "approver", teams: ["web"], keys: [KEYS.noor.publicKey] },
    wes: { access: "approver", teams: ["web"], keys: [WEB_KEY.publicKey] },
    pia: { access: "viewer", teams: ["pay"] },
  },
  roles: { ...POLICY.roles, payer: POLICY.roles.lead },
  agents: {
    planner: { ...POLICY.agents.planner, team: "web" },
    worker: { ...POLICY.agents.worker, role: "payer", team: "pay", opensTasks: true },
    trial: { ...POLICY.agents.trial, mode: "enforce" },
  },
  rules: {
    ...POLICY.rules,
    refunds: { kind: "escalation", approvers: ["noor"], forbid: { call: ["refund"], arg: "amount", above: 500 } },
    "pay-only": { agents: ["worker"], forbid: { fetch: ["bank.example"] } },
    shared: { agents: ["planner", "worker"], forbid: { fetch: ["ads.example"] } },
  },
};

export async function ratified(ledger, caller, request) {
  const { motion } = await submitMotion(ledger, caller, { reason: "It is needed.", ...request });
  for (const authority of ["ben", "cy"]) await castVote(ledger, motion.id, ballotOf(authority, motion));
  return motion.id;
}

/** Three days of work. Each text says when it was written, and `long` runs through all of them. */
export async function threeDays(location) {
  const clock = { now: START };
  const ledger = await foundTestLedger(location, SECTIONS, { clock: () => clock.now });
  const long = await begin(ledger, "long", { goal: "before-goal", project: "acme/shop" });
  const ids = {};
  for (const [day, when] of ["before", "during", "after"].entries()) {
    clock.now = START + day * DAY + 1000;
    await long({ ...write("a.txt"), content: `${when}-content` });
    const web = await begin(ledger, `web-${when}`, { goal: `${when}-goal` });
    const pay = await begin(ledger, `pay-${when}`, { agent: "worker", goal: `${when}-pay-goal` });
    const blocked = [
      await web({ type: "file.delete", path: "tests/a" }),
      await pay({ type: "file.delete", path: "tests/b" }),
    ];
    const settle = (steps, note) =>
      recordOversight(ledger, {
        act: { kind: "disposition", disposition: "correct_block", steps: steps.map(({ index }) => index) },
        person: "ada",
        note,
      });
    await settle(blocked, `${when}-joint-note`);
    await settle([await web({ type: "file.delete", path: "tests/c" })], `${when}-web-note`);
    const motion = await ratified(
      ledger,
      { person: "ada" },
      { kind: "amendment", title: `${when}-title`, patch: { name: `day ${day}` } },
    );
    await addComment(ledger, { motion, person: "ada", text: `${when}-comment` });
    ids[when] = { motion, web: (await web(migration())).motion, pay: (await pay(migration())).motion };
    if (when !== "during") continue;
    ids.named = (await pay(refund(900))).motion;
    ids.ahead = (await long(shell("mise test"))).motion;
    await pay({ type: "memory.write", key: "k", content: "pay-memory" });
    await (
      await begin(ledger, "reader")
    )({ type: "memory.read", key: "k" });
    const mixed = await begin(ledger, "mixed");
    await mixed(delegateTo("worker"));
    await mixed(write("pay-secret.txt"), { agent: "worker", as: "worker" });
  }
  // Its record lies on the governance chain, after the period of its request.
  await answer(ledger, ids.ahead, "ben", { reach: "project" });
  const propose = async (caller, request) =>
    (await submitMotion(ledger, caller, { title: "pay-title", reason: "pay-reason", ...request })).motion.id;
  ids.ofPay = [
    await propose(credentialOf("worker"), { kind: "amendment", patch: { name: "by an agent" } }),
    await propose({ person: "ada" }, { kind: "amendment", patch: { agents: { worker: { mode: "observe" } } } }),
    await propose(
      { person: "ada" },
      { kind: "amendment", patch: { agents: { teller: { role: "payer", team: "pay" } } } },
    ),
    await propose({ person: "ada" }, { kind: "revocation", target: { agent: "worker" } }),
    await propose({ person: "ada" }, { kind: "revocation", target: { rule: "pay-only" } }),
    await propose({ person: "ada" }, { kind: "erasure", trajectory: "pay-after" }),
  ];
  return { ledger, clock, ids, as: (person) => seenBy(ledger, person) };
}
