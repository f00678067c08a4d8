import { retraction, standing } from "./approvals.ts";
import { enrolment, renewal, unenrolment } from "./enrolment.ts";
import { isOver } from "./exceptions.ts";
import { found, halt, motion, upgrade, vote, withdrawal } from "./governance.ts";
import { gapPieces, H, isSigned, jcs, link, need, readNote, rootOf, ZERO } from "./primitives.ts";
import { expiry, hold } from "./retention.ts";
import { fork, newRun, redemption, step } from "./steps.ts";

const KINDS = {
  motion,
  upgrade,
  halt,
  vote,
  withdrawal,
  step,
  fork,
  redemption,
  standing,
  retraction,
  enrolment,
  renewal,
  unenrolment,
  expiry,
  hold,
};
const REVIEWS = /reviewer|approver/;
const ACCESS = {
  disposition: REVIEWS,
  reveal: REVIEWS,
  lookup: REVIEWS,
  export: /auditor/,
  comment: /./,
  invite: REVIEWS,
  date: /authorities alone/,
};

function oversight({ policy, semantics }, { kind, person, time, invited, stage, motion, replaces, founding, format }) {
  need(ACCESS[kind], "a known kind");
  const accessOf = (id) =>
    Date.parse(policy.people?.[id]?.until) <= Date.parse(time) ? "" : policy.people?.[id]?.access;
  need(kind !== "date" || (person && semantics > 1), "an authority's word on the date");
  need(kind !== "lookup" || semantics > 1, "a look-up");
  const act = kind === "export" && format === "subject" && semantics > 1 ? "lookup" : kind;
  const may = ACCESS[act].test(accessOf(person) ?? "") && (kind !== "invite" || semantics > 1);
  need(!person || policy.authorities[person] || may, "a person who may");
  if (kind !== "invite") return;
  if (semantics > 1 && (person || motion)) {
    need(!replaces && !founding && (stage === "accepted" ? !person : !motion), "a person's invite");
  } else need(stage !== "withdrawn" && !motion && (policy.authorities[invited] || accessOf(invited)), "an invite");
}

function checkContent(record, { salt, action, text, time, nonce }) {
  need(H(salt + jcs(action ?? text)) === (record.action ?? record.text), "content that matches");
  const { id, grant, evidence, event, likeness, effect } = record;
  need(!likeness || likeness === H(salt + jcs([{ ...action, worktrees: undefined }, effect])), "an action's likeness");
  const hashes = [evidence, evidence ?? []].map((cited) => H(jcs({ id, time, nonce, action, evidence: cited, grant })));
  need(!event || hashes.includes(event.hash), "the signed event");
  need(
    !record.signed || (/^[0-9a-f]{32}$/.test(nonce) && H(nonce + jcs(action)) === record.signed.action),
    "the signed action",
  );
}

/** Gives the number of records, or throws. */
export function verifyIndependently([{ checkpoint, selection }, ...lines], verifierKey) {
  const { origin, size, root, isSignedBy } = readNote(checkpoint);
  const state = {
    ...found(lines[0].record, H(jcs(lines[0].record))),
    isWhole: !selection,
    stopsAt: selection?.asked.before,
  };
  const [chains, memory, pieces] = [new Map(), new Map(), []];
  need(origin === `holdfast/${state.ledger}` && verifierKey.startsWith(`${origin}+`), "the pinned ledger");
  let last = { index: -1, time: "" };
  for (const { record, proof, content } of lines) {
    const { index, kind } = record;
    const chain = chains.get(record.chain) ?? { root: ZERO, run: newRun() };
    const earliest = state.timeReset?.index === last.index ? state.timeReset.time : last.time;
    need(record.v === 1 && index > last.index && index < size && record.time >= earliest, "records in order");
    need(
      !state.halt ||
        (kind === "expiry" && record.lost) ||
        record.chain.startsWith("#") ||
        ["vote", "withdrawal", "standing", "retraction"].includes(kind),
      "no step during a halt",
    );
    need(record.prev === chain.root, "an unbroken chain");
    need(kind !== "step" || record.governance === chains.get("#governance").root, "the governance root");
    need(!chain.unsigned || (record.event && record.agent === chain.unsigned), "the rest of a batch");
    if (kind === "vote" || kind === "withdrawal")
      need(!isOver(state, state.motions.get(record.motion), record.time), "an exception that has not lapsed");
    if (index > 0) (KINDS[kind] ?? oversight)(state, record, chain.run, memory);
    if (content) checkContent(record, content);
    if (selection) pieces.push(...gapPieces(last.index + 1, index, proof));
    pieces.push({ start: index, width: 1, hash: H(Buffer.of(0), jcs(record)) });
    const unsigned = record.event && !record.event.signature && record.agent;
    chains.set(record.chain, { ...chain, index, unsigned, root: link(record.prev, H(jcs(record))) });
    last = record;
  }
  need(![...chains.values()].some(({ unsigned }) => unsigned), "a signature on every event");
  if (selection) {
    const { asked, heads, rest, signature } = selection;
    const message = `holdfast/selection/v1\n${H(jcs({ origin, size, root, asked, heads }))}`;
    const isReached = (head) => chains.get(head.chain)?.root === head.root;
    need(isSigned(state.gateKeys.at(-1), message, signature), "a signed selection");
    need(heads.length === chains.size && heads.every(isReached), "whole chains");
    pieces.push(...gapPieces(last.index + 1, size, rest));
  }
  const pinned = Buffer.from(verifierKey.trim().slice(-44), "base64").subarray(1).toString("base64url");
  need(rootOf(pieces, 0, size) === root, "the checkpoint's root");
  need(state.gateKeys.includes(`ed25519:${pinned}`) && isSignedBy(state.gateKeys.at(-1)), "the gate's signature");
  return lines.length;
}
