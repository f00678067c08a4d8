import { amendApprovals, answer } from "./approvals.ts";
import { amendEnrolled, end, listed, needLive } from "./enrolment.ts";
import { H, isSigned, jcs, millis, need } from "./primitives.ts";
import { needErasable, newRetention } from "./retention.ts";

const ratification = ({ ratification }) => ({ quorum: 2, expires: "7d", ...ratification });
const quorumOf = (policy) => ratification(policy).quorum;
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
  const revoked = { agents: new Map(), erased: new Set(), grants: [], halt: undefined, timeReset: undefined };
  const subjects = { subjectOf: new Map(), erasedSubjects: new Set() };
  const fleet = { enrolled: new Map(), credentials: new Set(), allRevoked: undefined };
  return {
    ...fleet,
    ...newRetention(),
    ...subjects,
    ledger,
    semantics,
    policy,
    gateKeys: [gate],
    version: 1,
    rulesVersion: 1,
    motions: new Map(),
    policies: [policy],
    approvals: new Map(),
    ...revoked,
  };
}

export function upgrade(state, { semantics, index }) {
  need(semantics === 2 && state.semantics === 1, "a later semantics");
  state.semantics = semantics;
  settleStops(state, index);
}

function needProof(state, checkpoint) {
  need(state.semantics > 1 && checkpoint.startsWith(`holdfast/${state.ledger}\n`), "a checkpoint of this ledger");
}

export function halt(state, { index, checkpoint, time, lost }) {
  lost?.holds?.forEach(({ target }, place) => state.holds.set(`h${index}-${place + 1}`, target));
  needProof(state, checkpoint);
  for (const trajectory of lost?.erased ?? []) state.erased.add(trajectory);
  state.halt = checkpoint;
  supersede(state, time, ({ body }) => body.kind === "recovery");
}

/** Exceptions are in their trajectories' chains, and no record of governance closes them. */
function supersede(state, time, isOutdated) {
  for (const other of state.motions.values()) {
    if (other.body.kind !== "exception" && isOpen(other, time) && isOutdated(other)) other.closed = "superseded";
  }
}

export const isOpen = (motion, time) => !motion.closed && (motion.suspends || Date.parse(time) < motion.expires);

export function motion(state, record, run) {
  const { ledger, version, policy } = state;
  const { id, body, proposer, text } = record;
  need(id === `m${record.index}` && record.version === version, "a motion's id and version");
  need(record.digest === H(jcs({ ledger, version, id, body, proposer, text })), "a motion's digest");
  const { agent, person } = proposer;
  const isOwnKey =
    state.semantics > 1 &&
    !(Date.parse(policy.people?.[person]?.until) <= Date.parse(record.time)) &&
    addsKey(policy, person, body.patch?.people?.[person]) &&
    jcs(body.patch) === jcs({ people: { [person]: body.patch.people[person] } });
  need(
    isOwnKey ||
      listed(state)[agent] ||
      policy.authorities[person] ||
      (/reviewer|approver/.test(policy.people?.[person]?.access) &&
        !(Date.parse(policy.people[person].until) <= Date.parse(record.time))),
    "a proposer",
  );
  if (body.kind === "exception") {
    const { kind, trajectory, step, agent: asking, action, ...request } = body;
    need(jcs(request) === jcs(state.semantics > 1 ? run.request : {}), "an exception's grounds");
  }
  need(body.kind !== "release" || (person && state.holds.has(body.hold)), "a hold to release");
  if (body.kind === "recovery") {
    needProof(state, body.checkpoint);
    need(person && (body.cause === "clock" ? body.time < record.time : body.checkpoint === state.halt), "a recovery");
  }
  need(!record.clock || (state.semantics > 1 && record.clock > record.time), "a command's clock");
  const expires = Date.parse(record.clock ?? record.time) + millis(ratification(policy).expires);
  needLive(state, agent, record.time);
  const owner = listed(state)[agent]?.owner;
  state.motions.set(id, {
    ...record,
    run,
    semantics: state.semantics,
    expires,
    owner,
    isRemoval: state.semantics > 1 && isRemoval(policy, body.patch ?? {}),
    quorum: quorumOf(policy),
    votes: [],
  });
}

export function withdrawal(state, record) {
  const moved = state.motions.get(record.motion);
  need(jcs(record.by) === jcs(moved.proposer) && isOpen(moved, record.time) && !moved.suspends, "a withdrawal");
  Object.assign(moved, { closed: "withdrawn", closedAt: record.index });
}

function isRemoval(policy, { authorities, ...rest }) {
  const gone = Object.keys(policy.authorities).find((id) => jcs(authorities ?? {}) === jcs({ [id]: null }));
  const left = Object.keys(policy.authorities).filter((id) => id !== gone && policy.authorities[id].keys.length > 0);
  const others = (ids) => (Array.isArray(ids) && ids.includes(gone) ? [ids.filter((id) => id !== gone)] : []);
  const allowed = {
    people: (id) => (id === gone ? [null] : []),
    ratification: (id) => (id === "selfApproval" && left.length === ratification(policy).quorum ? [true] : []),
    agents: (id, entry) => (policy.agents?.[id]?.owner === gone ? [{ owner: entry?.owner ?? null }] : []),
    rules: (id, entry) =>
      others(policy.rules?.[id]?.approvers).flatMap((kept) => [
        { approvers: kept },
        { approvers: [...kept, entry?.approvers?.at(-1) ?? gone] },
      ]),
    enrolment: (id) => others(policy.enrolment?.[id]?.who).map((who) => (who.length > 0 ? { who } : null)),
  };
  const fits = ([name, entries]) =>
    entries?.constructor === Object &&
    Object.entries(entries).every(([id, entry]) => allowed[name]?.(id, entry).map(jcs).includes(jcs(entry)));
  return gone !== undefined && Object.entries(rest).every(fits);
}

function recused({ body, proposer, owner, isRemoval }, policy) {
  if (ratification(policy).selfApproval || body.kind === "recovery" || isStop(body)) return [];
  if (proposer.agent) return [owner, policy.agents?.[proposer.agent]?.owner];
  return isRemoval || Object.keys(body.patch ?? {}).join() === "authorities" ? [] : [proposer.person];
}

const counts = (moved, policy, { authority, key }) =>
  !recused(moved, policy).includes(authority) && policy.authorities[authority]?.keys.includes(key);

/** Each authority's latest vote that counts. */
const standing = (moved, policy) =>
  new Map(moved.votes.filter((one) => counts(moved, policy, one)).map((one) => [one.authority, one.vote]));
const approvalsOf = (moved, policy) => [...standing(moved, policy).values()].filter((one) => one === "approve").length;

function votersLeft(moved, { policy, semantics }) {
  const needsKey = semantics > 1 && moved.suspends;
  return Object.entries(policy.authorities).filter(
    ([id, { keys }]) =>
      !standing(moved, policy).has(id) && !recused(moved, policy).includes(id) && (!needsKey || keys.length > 0),
  ).length;
}

function mayVoteAgain(state, moved, { authority, vote }) {
  if (state.semantics === 1 || !moved.suspends || votersLeft(moved, state) > 0) return false;
  if (vote === "approve") return standing(moved, state.policy).get(authority) === "reject";
  const hasRejected = moved.votes.some((one) => one.authority === authority && one.vote === "reject");
  return !hasRejected || approvalsOf(moved, state.policy) === 0;
}

export function vote(state, record) {
  const { policy } = state;
  const moved = state.motions.get(record.motion);
  if (moved.body.kind === "exception") {
    need(isOpen(moved, record.time), "an open exception");
    return answer(state, moved, record);
  }
  need(!record.standing && !record.text, "a plain vote");
  need(
    isSigned(record.key, `holdfast/vote/v1\n${moved.digest}\n${record.vote}`, record.signature),
    "a vote's signature",
  );
  const hasVote = !standing(moved, policy).has(record.authority) || mayVoteAgain(state, moved, record);
  need(isOpen(moved, record.time) && counts(moved, policy, record) && hasVote, "a vote that may be cast");
  moved.votes.push(record);
  moved.suspends ||= isStop(moved.body) && record.vote === "approve";
  const needed = Math.max(quorumOf(policy), moved.suspends ? 0 : moved.quorum);
  const approvals = approvalsOf(moved, policy);
  const mayReject = state.semantics === 1 || !moved.suspends || record.vote === "reject";
  const isLost = mayReject && approvals + votersLeft(moved, state) < needed;
  const outcome = approvals >= needed ? "ratified" : isLost ? "rejected" : "open";
  need(record.outcome === outcome, "a vote's outcome");
  need(!record.erases === !(outcome === "ratified" && moved.body.subject), "a list of what a subject's erasure takes");
  if (outcome !== "open") Object.assign(moved, { closed: outcome, closedAt: record.index });
  if (outcome === "ratified") enact(state, moved, record);
}

function revoke(state, target, index) {
  const agents = target.all ? Object.keys(listed(state)) : target.agent ? [target.agent] : [];
  for (const agent of agents) state.agents.set(agent, index);
  if (target.all) state.allRevoked = index;
  state.grants.push({ ...target, index });
}

function settleStops(state, index) {
  for (const stop of state.semantics > 1 ? state.motions.values() : []) {
    if (!stop.suspends || stop.closed || approvalsOf(stop, state.policy) < quorumOf(state.policy)) continue;
    stop.closed = "ratified";
    revoke(state, stop.body.target, index);
  }
}

function recover(state, body, { index, time }) {
  supersede(state, body.time ?? time, ({ suspends }) => !suspends);
  state.grants.push({ all: true, index });
  for (const agent of body.revoke ?? []) revoke(state, { agent }, index);
  for (const agent of body.end ?? []) end(state, agent, index);
  if (body.cause === "clock") state.clockResets.push((state.timeReset = { index, time: body.time }));
  else state.halt = undefined;
}

function addsKey(policy, id, entry) {
  const person = policy.people?.[id];
  return person && entry?.keys?.length > 0 && jcs(entry) === jcs({ keys: [...(person.keys ?? []), entry.keys.at(-1)] });
}

function isAddition(policy, patch) {
  const sections = Object.entries(patch ?? {});
  const onlyAdds = ([name, entries]) =>
    ["agents", "people"].includes(name) &&
    entries &&
    Object.entries(entries).every(
      ([id, entry]) => entry && (!policy[name]?.[id] || (name === "people" && addsKey(policy, id, entry))),
    );
  return sections.every(onlyAdds) && sections.some(([, entries]) => Object.keys(entries).length > 0);
}

/** It compares keys as they are written, and knows no limit to a table's size. */
function stillFits(policy, patch) {
  const { agents = {}, people = {} } = merge(policy, patch);
  const credentials = [...Object.values(agents), ...Object.values(people)].flatMap(({ keys = [], tokens = [] }) => [
    ...keys,
    ...tokens,
  ]);
  return isAddition(policy, patch) && new Set(credentials).size === credentials.length;
}

function eraseSubject({ subjectOf, erasedSubjects, isWhole, stopsAt }, subject, { erases, time }) {
  const theirs = [...subjectOf].flatMap(([id, one]) => (one === subject ? [id] : []));
  const checkable = erases.filter((id) => isWhole || (time >= stopsAt ? subjectOf.get(id) : subjectOf.has(id)));
  need(jcs(checkable) === jcs(theirs.sort()), "all of a subject's trajectories, and no other");
  erasedSubjects.add(subject);
}

function enact(state, { body, index: proposedAt }, record) {
  const { kind, target = {}, trajectory, patch } = body;
  const { index, time } = record;
  const before = state.policy;
  if (kind === "recovery") recover(state, body, record);
  if (kind === "release") state.holds.delete(body.hold);
  if (kind === "erasure") needErasable(state, body, record);
  if (kind === "erasure") for (const id of record.erases ?? [trajectory]) state.erased.add(id);
  if (body.subject) eraseSubject(state, body.subject, record);
  if (isStop(body)) revoke(state, target, index);
  if (!patch && !target.rule) return;
  state.policy = merge(before, patch ?? { rules: { [target.rule]: null } });
  for (const id of Object.keys(patch?.agents ?? {})) if (state.enrolled.has(id)) delete state.policy.agents[id];
  amendEnrolled(state, before, record);
  amendApprovals(state, before, record);
  const revokedBefore = state.agents.size;
  state.version++;
  if (ruleSections(before) !== ruleSections(state.policy)) state.rulesVersion = state.version;
  if (state.policy.gate?.key) state.gateKeys.push(state.policy.gate.key);
  for (const [agent, entry] of Object.entries(patch?.agents ?? {})) {
    const returns = state.semantics === 1 || (jcs(entry) === "{}" && proposedAt > state.agents.get(agent));
    if (entry && returns) state.agents.delete(agent);
  }
  const answers = state.agents.size < revokedBefore || patch?.enrolment;
  if (answers && proposedAt > state.allRevoked) state.allRevoked = undefined;
  for (const agent of Object.keys(before.agents ?? {})) {
    if (!state.policy.agents?.[agent]) state.grants.push({ agent, index });
  }
  const onlyAdded = state.semantics > 1 && isAddition(before, patch);
  supersede(state, time, ({ body: other }) => {
    const rule = other.target?.rule;
    if (rule) return jcs(before.rules?.[rule]) !== jcs(state.policy.rules?.[rule]);
    return other.patch && !(onlyAdded && isAddition(before, other.patch) && stillFits(state.policy, other.patch));
  });
  settleStops(state, index);
}
