import { ZERO_HASH } from "../../lib/core/crypto/hash.ts";
import { voteMessage } from "../../lib/core/crypto/messages.ts";
import { saltedHash } from "../../lib/core/transitions/seal.ts";
import { firstAt, GATES, goldenLines, goldenRecords, signedAnew, stepAt, SUCCESSION } from "./forge.ts";
import { signerOf } from "./golden/keys.ts";

// Each row: a name, the altered bundle, and exactly the failures that it must give.

const SIZE = goldenRecords().length;
const rm = stepAt("fix", "rm");
const late = stepAt("recall", "late");
const recall = stepAt("recall", "recall");
const ask = stepAt("fix", "ask");
const event = stepAt("signed", "task");
const amendment = firstAt(({ body }) => body?.kind === "amendment");
const [fork, redemption, reveal, withdrawal] = ["fork", "redemption", "reveal", "withdrawal"].map((kind) =>
  firstAt((record) => record.kind === kind),
);

const edited = (change, file) => () => {
  const lines = goldenLines(file);
  return (change(lines, (index) => lines.find(({ record }) => record?.index === index)), lines);
};
const set = (index, fields) => edited((_, at) => Object.assign(at(index).record, fields));
const partial = (change) => edited(change, "trajectory.jsonl");

/** The ledger up to `last`, changed, and signed by the gate. */
const forged = (last, change, options) => () => {
  const records = goldenRecords().slice(0, last + 1);
  change(records[last], records);
  return signedAnew(records, options);
};
const resigned = (index, fields) => forged(index, (record) => Object.assign(record, fields));
const voteBy = (authority, digest, signer = signerOf(authority)) => ({
  authority,
  key: signer.publicKey,
  signature: signer.sign(voteMessage(digest, "approve")),
});
const admit = (record) => {
  for (const name of ["findings", "rules", "drift"]) delete record[name];
  Object.assign(record, { verdict: "admit", failed: [] });
};

export const WITHOUT_THE_KEY = [
  ["an edited verdict", set(rm, { verdict: "admit" }), [`decision ${rm}`, "tree"]],
  ["an edited step id", set(rm, { id: "other" }), [`chain ${rm}`, "tree"]],
  ["an edited last record", set(SIZE - 1, { format: "csv" }), ["tree"]],
  ["an edited link", set(late, { prev: ZERO_HASH }), [`chain ${late - 1}`, "tree"]],
  ["an edited founding policy", edited((l) => (l[1].record.policy.name = "other")), ["founding 0", "tree"]],
  ["an edited vote", set(amendment + 1, { vote: "reject" }), [`vote ${amendment + 1}`, "tree"]],
  ["a dropped record", edited((l) => l.splice(rm + 1, 1)), [`missing ${rm}`]],
  ["a dropped vote", edited((l) => l.splice(amendment + 3, 1)), [`missing ${amendment + 2}`]],
  ["a dropped founding record", edited((l) => l.splice(1, 1)), ["missing 0"]],
  ["a dropped tail", edited((l) => l.splice(-3)), [`cut ${SIZE - 3}`]],
  ["no records at all", edited((l) => l.splice(1)), ["cut 0"]],
  ["swapped records", edited((l) => l.splice(rm + 1, 2, l[rm + 2], l[rm + 1])), [`missing ${rm}`, `order ${rm}`]],
  ["a repeated record", edited((l) => l.splice(rm + 1, 0, l[rm + 1])), [`order ${rm}`]],
  ["an added record", edited((l) => l.push({ record: { ...l.at(-1).record, index: SIZE } })), [`order ${SIZE}`]],
  ["a garbled line", edited((l) => (l[rm + 1] = '{"record":{"v":')), [`malformed ${rm}`]],
  ["text after the last record", edited((l) => l.push("Sent from my phone")), [`malformed ${SIZE}`]],
  ["a cut last line", edited((l) => l.push(JSON.stringify(l.pop()).slice(0, 90))), [`cut ${SIZE - 1}`]],
  [
    "a duplicate key that shows a reader another verdict",
    edited((l) => (l[rm + 1] = JSON.stringify(l[rm + 1]).replace('{"action"', '{"verdict":"admit","action"'))),
    [`malformed ${rm}`],
  ],
  [
    "another size",
    edited((l) => (l[0].checkpoint = l[0].checkpoint.replace(`\n${SIZE}\n`, `\n${SIZE + 1}\n`))),
    [`cut ${SIZE}`, "signature"],
  ],
  ["no checkpoint", edited((l) => delete l[0].checkpoint), ["checkpoint"]],
  ["a stranger's signature", () => signedAnew(goldenRecords(), { signers: [signerOf("stranger")] }), ["signature"]],
  ["edited content", edited((_, at) => (at(rm).content.action.command = "ls")), [`content ${rm}`]],
  ["an edited motion text", edited((_, at) => (at(amendment).content.text.title = "Else")), [`content ${amendment}`]],
  ["an edited event time", edited((_, at) => (at(event).content.time = "1999")), [`content ${event}`]],
  ["a trajectory marked as ended too soon", edited((_, at) => (at(rm).last = true)), [`chain ${rm + 1}`]],
];

export const WITH_THE_GATE_KEY = [
  ["a block turned into an admission", forged(SIZE - 1, (_, all) => admit(all[late])), [`decision ${late}`]],
  [
    "an admission turned into a block",
    resigned(rm - 2, { verdict: "block", failed: ["rules"] }),
    [`decision ${rm - 2}`],
  ],
  ["a hidden finding", forged(rm, (record) => delete record.drift), [`decision ${rm}`]],
  ["an enforced step passed off as observed", resigned(rm, { enforced: false }), [`decision ${rm}`]],
  ["an invented basis", resigned(rm, { basis: "absent" }), [`decision ${rm}`]],
  ["a step id used twice", resigned(rm, { id: "task" }), [`decision ${rm}`]],
  ["another agent's credential", resigned(rm, { caller: "worker" }), [`caller ${rm}`]],
  ["an unknown member", resigned(rm, { note: "x" }), [`shape ${rm}`]],
  ["an impossible date", resigned(rm, { time: "2026-02-30T00:00:00.000Z" }), [`shape ${rm}`]],
  ["a later record version", resigned(rm, { v: 2 }), [`version ${rm}`]],
  ["time running backwards", resigned(rm, { time: "2026-01-01T00:00:00.000Z" }), [`time ${rm}`]],
  ["a skipped index", resigned(rm, { index: rm + 1 }), [`missing ${rm}`, `order ${rm + 1}`]],
  ["another founding policy", forged(0, ({ policy }) => delete policy.rules), ["founding 0"]],
  ["a second founding", forged(1, (_, all) => (all[1] = { ...all[0], index: 1 })), ["founding 1"]],
  ["a policy change on one vote", resigned(amendment + 1, { outcome: "ratified" }), [`vote ${amendment + 1}`]],
  [
    "a vote cast twice",
    forged(amendment + 2, (vote, all) => Object.assign(vote, voteBy("ben", all[amendment].digest))),
    [`vote ${amendment + 2}`],
  ],
  [
    "a vote by the proposer's owner",
    forged(amendment + 2, (vote, all) => Object.assign(vote, voteBy("ada", all[amendment].digest))),
    [`vote ${amendment + 2}`],
  ],
  [
    "a vote signed by the gate",
    forged(amendment + 2, (vote, all) => Object.assign(vote, voteBy("cy", all[amendment].digest, GATES[0]))),
    [`vote ${amendment + 2}`],
  ],
  [
    "a passkey's vote from another motion",
    resigned(amendment + 2, { signature: goldenRecords()[SUCCESSION].signature }),
    [`vote ${amendment + 2}`],
  ],
  [
    "another patch under the same votes",
    forged(amendment + 2, (_, all) => (all[amendment].body.patch = { rules: null })),
    [`motion ${amendment}`],
  ],
  ["a withdrawal by somebody else", resigned(withdrawal, { by: { person: "ben" } }), [`motion ${withdrawal}`]],
  ["an escalation without its motion", forged(ask, () => {}), [`motion ${ask}`]],
  [
    "an exception that was refused",
    forged(ask + 3, (_, all) => (all[ask + 2].outcome = "rejected")),
    [`vote ${ask + 2}`, `decision ${ask + 3}`],
  ],
  [
    "a step judged under older rules",
    forged(amendment + 3, (step, all) => (step.governance = all[rm].governance), { keepsGovernance: true }),
    [`governance ${amendment + 3}`],
  ],
  ["an altered event", forged(event + 1, (_, all) => (all[event].event.hash = ZERO_HASH)), [`event ${event + 1}`]],
  ["an event that no signature covers", forged(event, () => {}), [`event ${event}`]],
  [
    "a signature taken off",
    forged(event + 1, (step) => (step.event = { position: 1, hash: step.event.hash })),
    [`event ${event + 1}`],
  ],
  [
    "an event signed by the gate",
    forged(event + 1, (step) => (step.event.signature = GATES[0].sign("x"))),
    [`event ${event + 1}`],
  ],
  ["an invented fork", forged(fork, (record) => (record.hashes[1] = ZERO_HASH)), [`fork ${fork}`]],
  ["a receipt for a blocked step", resigned(redemption, { step: "rm" }), [`redemption ${redemption}`]],
  ["a read of an older memory entry", forged(recall, ({ terms }) => terms.entry.index--), [`memory ${recall}`]],
  ["a read that denies its entry", forged(recall, ({ terms }) => delete terms.entry), [`memory ${recall}`]],
  ["a reveal by a viewer", resigned(reveal, { person: "vera" }), [`oversight ${reveal}`]],
  ["an export by a reviewer", resigned(SIZE - 1, { person: "noor" }), [`oversight ${SIZE - 1}`]],
  [
    "a superseded key vouching for later records",
    () => signedAnew(goldenRecords(), { signers: [GATES[0]] }),
    ["signature"],
  ],
  ["a key vouching before it was ratified", forged(SUCCESSION - 1, () => {}, { signers: [GATES[1]] }), ["signature"]],
  [
    "a trajectory begun again behind a mark",
    () => {
      const records = goldenRecords().slice(0, 2);
      const lines = signedAnew([...records, { ...records[1], index: 2, chain: "other" }]);
      lines[3].record.chain = "fix";
      return [lines[0], lines[1], { ...lines[2], last: true }, lines[3]];
    },
    ["chain 2", "tree"],
  ],
  [
    "a wider grant than the content asked for",
    () => {
      const index = stepAt("fix", "hand");
      const lines = forged(index, ({ terms }) => delete terms.uses)();
      return lines.with(-1, { ...lines.at(-1), content: goldenLines()[index + 1].content });
    },
    [`content ${stepAt("fix", "hand")}`],
  ],
  [
    "content that the agent never signed",
    () => {
      const { content } = goldenLines()[event + 1];
      content.action.goal = "Something else.";
      const lines = forged(event + 1, (_, all) => (all[event].action = saltedHash(content.salt, content.action)))();
      return lines.with(event + 1, { ...lines[event + 1], content });
    },
    [`content ${event}`],
  ],
];

const without = (lines, fits) => lines.splice(0, Infinity, ...lines.filter(({ record }) => !record || !fits(record)));
const fixEnd = stepAt("fix", "last");
const afterLate = firstAt(({ body }) => body?.kind === "erasure");

export const OF_A_PARTIAL_BUNDLE = [
  ["an edited head", partial((_, at) => (at(late).record.id = "x")), [`selection ${late}`, "tree"]],
  [
    "a chain's dropped tail",
    partial((l) => without(l, ({ index }) => index === late)),
    [`missing ${afterLate}`, `selection ${late}`],
  ],
  ["a dropped last line", partial((l) => l.pop()), [`cut ${fixEnd}`]],
  ["an edited proof", partial((_, at) => (at(afterLate).proof[0] = ZERO_HASH)), ["tree"]],
  [
    "another period claimed",
    partial((l) => (l[0].selection.asked = { to: "2026-03-01T23:59:59.999Z" })),
    ["selection"],
  ],
  [
    "a head taken out",
    partial((l) => l[0].selection.heads.shift()),
    ["selection", `selection ${recall - 1}`, "selection"],
  ],
];
