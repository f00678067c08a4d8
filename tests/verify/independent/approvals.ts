// Who answers an exception, and standing approvals.
import { H, isSigned, jcs, need } from "./primitives.ts";

const DAYS = { trajectory: 7, project: 90 };
const groundsOf = ({ body }) => body.grounds ?? [{}];
const ruleOf = (policy, { rule, ofTask }) => (ofTask ? undefined : policy.rules?.[rule]);
const ownerOf = (policy, { body, proposer }) => (policy.agents?.[proposer.agent] ?? body).owner;
const personAt = ({ people }, id, now) => (now >= Date.parse(people?.[id]?.until) ? undefined : people?.[id]);
const isPresent = (policy, id, now) => Boolean(policy.authorities[id] ?? personAt(policy, id, now));
const neededFor = (policy, ground) => ruleOf(policy, ground)?.approvals ?? policy.ratification?.exceptionQuorum ?? 1;
const logicOf = (policy, motion) => jcs(groundsOf(motion).map((one) => ({ ...ruleOf(policy, one), text: undefined })));

function termsOf(policy, ground) {
  const { approvals, approvers, ownerApproves } = ruleOf(policy, ground) ?? {};
  const ofRoles = ground.roles?.length > 0 && ground.roles.every((role) => policy.roles?.[role]?.ownerApproves);
  return { approvals, approvers, ownerApproves: Boolean(ownerApproves || ofRoles) };
}

function isInReach(policy, motion, { teams, period }, id, now) {
  const [agent, owner] = [motion.proposer.agent, ownerOf(policy, motion)];
  const ofOwner = /^[A-Za-z0-9][\w-]*@[\w-]+-[0-9a-f]{8}$/.test(agent) ? policy.people?.[owner]?.teams : [];
  const ofAgent = policy.agents?.[agent] ? [policy.agents[agent].team] : (ofOwner ?? []);
  const isInPeriod = !period || (Date.parse(period.from) <= now && now < Date.parse(period.to));
  return isInPeriod && (!teams || id === owner || teams.some((team) => ofAgent.includes(team)));
}

function mayAnswer(policy, motion, ground, { authority: id, key }, now) {
  const holds = (entry) => Boolean(entry && (!key || entry.keys?.includes(key)));
  const [person, isOwner] = [personAt(policy, id, now), id === ownerOf(policy, motion)];
  const { approvers = [id], ownerApproves } = termsOf(policy, ground);
  if (!holds(policy.authorities[id]) && !holds(person)) return false;
  const isApprover =
    person?.access === "approver" &&
    (!isOwner || policy.ratification?.selfApproval) &&
    (termsOf(policy, ground).approvers || isInReach(policy, motion, person, id, now));
  return Boolean(
    (isOwner && ownerApproves) || (approvers.includes(id) && (holds(policy.authorities[id]) || isApprover)),
  );
}

const answersAny = (policy, motion, who, now) =>
  groundsOf(motion).some((one) => mayAnswer(policy, motion, one, who, now));
const countFor = (policy, motion, ground, votes, now) =>
  new Set(votes.filter((one) => mayAnswer(policy, motion, ground, one, now)).map(({ authority }) => authority)).size;

function needSigned(digest, { key, signature, vote = "approve", standing, text }) {
  const more = standing || text ? `\n${jcs({ standing, text })}` : "";
  need(isSigned(key, `holdfast/vote/v1\n${digest}\n${vote}${more}`, signature), "a vote's signature");
}

function needOffered({ reach, similar, project, until }, { body, time }) {
  const isNamed = similar === body.similar && (reach === "trajectory" || project === body.project);
  need(isNamed && Date.parse(until) <= Date.parse(time) + DAYS[reach] * 86_400_000, "terms that may be given");
}

/** A vote on an exception that is open. */
export function answer({ policy, policies, semantics }, motion, record) {
  const { authority, vote, standing, text } = record;
  const [now, opened] = [Date.parse(record.time), policies[motion.version - 1]];
  const counting = () =>
    new Map(motion.votes.filter((one) => answersAny(policy, motion, one, now)).map((one) => [one.authority, one]));
  needSigned(motion.digest, record);
  need(answersAny(policy, motion, record, now) && !counting().has(authority), "a vote that may be cast");
  need(semantics > 1 ? !(vote === "approve" ? text : standing) : !text && !standing, "terms or a reason that fit");
  if (standing) needOffered(standing, motion);
  need(
    !standing || (standing.until > record.time && logicOf(opened, motion) === logicOf(policy, motion)),
    "live terms",
  );
  motion.votes.push(record);
  const approvals = [...counting().values()].filter((one) => one.vote === "approve");
  const silent = Object.keys({ ...policy.authorities, ...policy.people }).filter((id) => !counting().has(id));
  const isMetWith = (votes) =>
    groundsOf(motion).every(
      (one) => countFor(policy, motion, one, votes, now) >= Math.max(neededFor(opened, one), neededFor(policy, one)),
    );
  const mayReject = vote === "reject" || !motion.body.grounds;
  const isLost = mayReject && !isMetWith([...approvals, ...silent.map((id) => ({ authority: id }))]);
  const outcome = text ? "rejected" : isMetWith(approvals) ? "ratified" : isLost ? "rejected" : "open";
  need(record.outcome === outcome, "a vote's outcome");
  if (outcome !== "open") Object.assign(motion, { closed: outcome, closedAt: record.index, approvals, under: policy });
}

/** Does a ratified exception answer these grounds today? */
export function answersAll({ policy }, motion, grounds, now) {
  const approved = groundsOf(motion).map((one) => jcs(termsOf(motion.under, one)));
  return grounds.every(
    (one) =>
      approved.includes(jcs(termsOf(policy, one))) ||
      countFor(policy, motion, one, motion.approvals, now) >= neededFor(policy, one),
  );
}

function holdsUnder(policy, { motion, approvals, logic }, now) {
  const { owner } = motion.body;
  const isMet = (one) => countFor(policy, motion, one, approvals, now) >= neededFor(policy, one);
  return (
    logicOf(policy, motion) === logic && groundsOf(motion).every(isMet) && (!owner || isPresent(policy, owner, now))
  );
}

function isInForce(state, approval, now) {
  const { motion, until, isOver } = approval;
  const hits = (to) => to.index > Number(motion.id.slice(1)) && (to.all || to.agent === motion.proposer.agent);
  return !isOver && now < Date.parse(until) && !state.grants.some(hits) && holdsUnder(state.policy, approval, now);
}

export function amendApprovals(state, before, { time }) {
  state.policies.push(state.policy);
  for (const approval of state.approvals.values()) {
    approval.isOver ||= [before, state.policy].some((policy) => !holdsUnder(policy, approval, Date.parse(time)));
  }
}

export function standing(state, { motion, approvals, chain, index, time }) {
  const source = state.motions.get(motion.id);
  const digest = H(jcs({ ledger: state.ledger, ...motion }));
  const terms = approvals.map(({ standing }) => standing);
  const isNarrow = terms.some(({ reach }) => reach === "trajectory");
  need(state.semantics > 1 && !state.approvals.has(motion.id), "a new standing approval");
  need(chain === (isNarrow ? motion.body.trajectory : "#governance"), "a standing approval in its chain");
  if ((source && !(time >= state.stopsAt)) || state.isWhole || isNarrow) {
    const cast = source.approvals.map(({ authority, standing, key, signature }) => ({
      authority,
      standing,
      key,
      signature,
    }));
    const isGiven = source.closed === "ratified" && source.closedAt === index - 1 && source.digest === digest;
    need(isGiven && jcs(cast) === jcs(approvals), "the approvals that ratified the exception");
  }
  for (const approval of approvals) needSigned(digest, approval);
  for (const one of terms) needOffered(one, { ...motion, time });
  const [until] = terms.map((one) => one.until).sort();
  const logic = logicOf(state.policies[motion.version - 1], motion);
  state.approvals.set(motion.id, { motion, approvals, chain, until, logic });
  need(isInForce(state, state.approvals.get(motion.id), Date.parse(time)), "a standing approval that holds");
}

export function retraction({ policy, approvals }, { motion: id, person, chain, time }) {
  const [approval, now] = [approvals.get(id), Date.parse(time)];
  const isOwner = person === ownerOf(policy, approval.motion) && isPresent(policy, person, now);
  const may = policy.authorities[person] || isOwner || answersAny(policy, approval.motion, { authority: person }, now);
  need(may && approval.chain === chain && !approval.isRetracted, "a retraction");
  approval.isRetracted = approval.isOver = true;
}

function liesWithin(asked, { roles = [], about, limits = [], ...approved }) {
  const keepsTo = ({ arg, is, value }) =>
    limits.some(
      (limit) =>
        jcs([arg, is, typeof value]) === jcs([limit.arg, limit.is, typeof limit.value]) &&
        { exactly: value === limit.value, "at most": value <= limit.value, "at least": value >= limit.value }[is],
    );
  return (
    ["code", "rule", "ofTask"].every((name) => asked[name] === approved[name]) &&
    (asked.roles ?? []).every((role) => roles.includes(role)) &&
    asked.about.every((part) => about.includes(part)) &&
    (asked.limits ?? []).every(keepsTo)
  );
}

/** `hasLapsed` is asked about the exception of one for a trajectory. */
export function standingFor(state, { chain, caller, time }, { similar, project, grounds }, hasLapsed) {
  const covering = [...state.approvals.values()].filter((approval) => {
    const { id, body, proposer } = approval.motion;
    const isHere = approval.chain === "#governance" ? project && body.project === project : approval.chain === chain;
    if (!isHere || proposer.agent !== caller || body.similar !== similar) return false;
    if (approval.chain === chain && hasLapsed(state.motions.get(id))) return false;
    const isCovered = grounds.every((one) => body.grounds.some((approved) => liesWithin(one, approved)));
    return isCovered && isInForce(state, approval, Date.parse(time));
  });
  return (covering.findLast((one) => one.chain === chain) ?? covering.at(-1))?.motion.id;
}
