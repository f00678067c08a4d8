import { H, isSigned, jcs, millis, need } from "./primitives.ts";

const ratification = ({ ratification }) => ({ quorum: 2, exceptionQuorum: 1, expires: "7d", ...ratification });
const quorumOf = (policy, body) => ratification(policy)[body.kind === "exception" ? "exceptionQuorum" : "quorum"];
const isStop = (body) => body.kind === "revocation" && !body.target.rule;
const ruleSections = (policy) =>
  jcs(["roles", "tools", "labels", "combinations", "rules"].map((name) => policy[name] ?? {}));

function merge(target, patch) {
  if (patch?.constructor !== Object) return patch;
  const merged = target?.constructor === Object ? { ...target } : {};
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete merged[name];
    else merged[name] = merge(merged[name], value);
  }
  return merged;
}

export function found({ policy, gate, semantics }, ledger) {
  const revoked = { agents: new Set(), erased: new Set(), grants: [] };
  return { ledger, semantics, policy, gateKeys: [gate], version: 1, rulesVersion: 1, motions: new Map(), ...revoked };
}

export function upgrade(state, { semantics }) {
  need(semantics === 2 && state.semantics === 1, "a later semantics");
  state.semantics = semantics;
}

export const isOpen = (motion, time) => !motion.closed && (motion.suspends || Date.parse(time) < motion.expires);

export function motion(state, record) {
  const { ledger, version, policy } = state;
  const { id, body, proposer, text } = record;
  need(id === `m${record.index}` && record.version === version, "a motion's id and version");
  need(record.digest === H(jcs({ ledger, version, id, body, proposer, text })), "a motion's digest");
  const { agent, person } = proposer;
  need(
    policy.agents?.[agent] || policy.authorities[person] || policy.people?.[person]?.access === "reviewer",
    "a proposer",
  );
  const expires = Date.parse(record.clock ?? record.time) + millis(ratification(policy).expires);
  const owner = policy.agents?.[agent]?.owner;
  state.motions.set(id, { ...record, expires, owner, quorum: quorumOf(policy, body), votes: [] });
}

export function withdrawal(state, record) {
  const moved = state.motions.get(record.motion);
  need(jcs(record.by) === jcs(moved.proposer) && isOpen(moved, record.time) && !moved.suspends, "a withdrawal");
  moved.closed = "withdrawn";
}

function recused({ body, proposer, owner }, policy) {
  if (ratification(policy).selfApproval || body.kind === "exception" || isStop(body)) return [];
  if (proposer.agent) return [owner, policy.agents[proposer.agent]?.owner];
  return Object.keys(body.patch ?? {}).join() === "authorities" ? [] : [proposer.person];
}

export function vote(state, record) {
  const { policy } = state;
  const moved = state.motions.get(record.motion);
  const counts = ({ authority, key }) =>
    !recused(moved, policy).includes(authority) && policy.authorities[authority]?.keys.includes(key);
  const hasVoted = (id) => moved.votes.some((one) => counts(one) && one.authority === id);
  need(
    isSigned(record.key, `holdfast/vote/v1\n${moved.digest}\n${record.vote}`, record.signature),
    "a vote's signature",
  );
  need(isOpen(moved, record.time) && counts(record) && !hasVoted(record.authority), "a vote that may be cast");
  moved.votes.push(record);
  moved.suspends ||= isStop(moved.body) && record.vote === "approve";
  const needed = Math.max(quorumOf(policy, moved.body), moved.suspends ? 0 : moved.quorum);
  const approvals = moved.votes.filter((one) => counts(one) && one.vote === "approve").length;
  const left = Object.keys(policy.authorities).filter((id) => !hasVoted(id) && !recused(moved, policy).includes(id));
  const outcome = approvals >= needed ? "ratified" : approvals + left.length < needed ? "rejected" : "open";
  need(record.outcome === outcome, "a vote's outcome");
  if (outcome !== "open") moved.closed = outcome;
  if (outcome === "ratified") enact(state, moved.body, record.index);
}

function enact(state, { kind, target = {}, trajectory, patch }, index) {
  const before = state.policy;
  const listed = Object.keys(before.agents ?? {});
  if (kind === "erasure") state.erased.add(trajectory);
  for (const agent of target.all ? listed : target.agent ? [target.agent] : []) state.agents.add(agent);
  if (kind === "revocation" && !target.rule) state.grants.push({ ...target, index });
  if (!patch && !target.rule) return;
  state.policy = merge(before, patch ?? { rules: { [target.rule]: null } });
  state.version++;
  if (ruleSections(before) !== ruleSections(state.policy)) state.rulesVersion = state.version;
  if (state.policy.gate?.key) state.gateKeys.push(state.policy.gate.key);
  for (const [agent, entry] of Object.entries(patch?.agents ?? {})) {
    if (entry) state.agents.delete(agent);
    else state.grants.push({ agent, index });
  }
  for (const other of state.motions.values()) {
    const rule = other.body.target?.rule;
    const isOutdated = rule ? jcs(before.rules?.[rule]) !== jcs(state.policy.rules?.[rule]) : other.body.patch;
    if (isOutdated) other.closed ??= "superseded";
  }
}
