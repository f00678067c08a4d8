import { H, isSigned, jcs, millis, need } from "./primitives.ts";

/** The policy's agents, and the enrolled ones that have not ended. */
export function listed({ policy, enrolled }) {
  const live = [...enrolled].filter(([, { ended }]) => !ended);
  const listingOf = ({ role, person, key }) => ({ role, owner: person, opensTasks: true, keys: [key] });
  return { ...Object.fromEntries(live.map(([id, agent]) => [id, listingOf(agent)])), ...policy.agents };
}

function isPresent({ authorities, people }, person, now) {
  return Boolean(authorities[person] || (people?.[person] && !(now >= Date.parse(people[person].until))));
}

function isOpenTo({ enrolment }, { person, role }) {
  const who = enrolment?.[role]?.who;
  return who === "everyone" || who?.includes(person);
}

const lifetimeOf = ({ enrolment }, { role }) => millis(enrolment[role].lifetime ?? "30d");

export function hasEnded({ enrolled, policy }, id, now) {
  const agent = enrolled.get(id);
  return Boolean(agent && (agent.ended || !isPresent(policy, agent.person, now)));
}

export function needLive(state, id, time) {
  const now = Date.parse(time);
  need(!hasEnded(state, id, now) && !(now >= state.enrolled.get(id)?.expires), "a live credential");
}

function isHeld({ agents, motions }, id) {
  const stops = [...motions.values()].filter((one) => one.suspends && !one.closed).map(({ body }) => body.target);
  return agents.has(id) || stops.some((to) => to.all || (id && to.agent === id));
}

function takeCredential(state, { key, token }) {
  const written = jcs(state.policy);
  for (const one of [key, token]) {
    need(!state.credentials.has(one) && !written.includes(`"${one}"`), "an unused key and token");
    state.credentials.add(one);
  }
}

const needProof = ({ key, token, proof }) =>
  need(isSigned(key, `holdfast/possession/v1\n${key}\n${token}`, proof), "proof of possession");

export function enrolment(state, record) {
  const { ledger, policy, enrolled } = state;
  const { agent, person, role, key, token, name, resumes, until, signer, index, time } = record;
  const now = Date.parse(time);
  need(state.semantics > 1 && !state.halt && time < until, "an enrolment in time");
  need(isPresent(policy, person, now) && isOpenTo(policy, record), "a person who may enrol");
  const keys = [policy.authorities[person]?.keys ?? [], policy.people?.[person]?.keys ?? []].flat();
  const terms = jcs({ ledger, person, role, key, token, name, resumes, until });
  need(keys.includes(signer) && isSigned(signer, `holdfast/enrolment/v1\n${terms}`, record.signature), "their key");
  needProof(record);
  takeCredential(state, record);
  const theirs = [...enrolled].filter(([, one]) => one.person === person && !one.hasLeft);
  const owned = Object.entries(policy.agents ?? {}).filter(([, { owner }]) => owner === person);
  const isBarred = [[], ...theirs, ...owned].some(([id]) => isHeld(state, id));
  need(!isBarred && state.allRevoked === undefined, "no stop or revocation");
  const places = theirs.filter(([id, one]) => id !== resumes && one.role === role && !one.ended && now < one.expires);
  need(places.length < (policy.enrolment[role].most ?? 5), "a free place");
  const earlier = enrolled.get(resumes);
  if (resumes) {
    need(earlier?.person === person && earlier.role === role && !earlier.ended, "an agent to resume");
    need(isSigned(earlier.key, `holdfast/resume/v1\n${resumes}\n${key}\n${token}`, record.handover), "a handover");
  }
  const plain = (text) => text.replace(/[^\w-]/g, "-").slice(0, 24);
  const given = `${plain(person)}@${plain(role)}-${H(`${index} ${time} ${key}`).slice(0, 8)}`;
  need(resumes ? agent === resumes : agent === given && !enrolled.has(agent), "an enrolled agent's id");
  const dates = { renewed: now, rotated: earlier && now, expires: now + lifetimeOf(policy, record) };
  enrolled.set(agent, { person, role, key, token, serial: earlier ? earlier.serial + 1 : 0, ...dates });
}

export function renewal(state, record) {
  const { agent: id, serial, key, token, time } = record;
  const [agent, now] = [state.enrolled.get(id), Date.parse(time)];
  const message = `holdfast/renewal/v1\n${state.ledger}\n${id}\n${serial}\n${key}\n${token}`;
  need(agent?.serial === serial && isSigned(agent.key, message, record.signature), "a renewal's signature");
  needProof(record);
  needLive(state, id, time);
  need(!state.halt && !isHeld(state, id), "an agent that may renew");
  const lifetime = lifetimeOf(state.policy, agent);
  const rotates = key !== agent.key || token !== agent.token;
  if (rotates) takeCredential(state, record);
  need(now >= agent.renewed + lifetime / 3 || (rotates && !(now < agent.rotated + 3_600_000)), "a renewal that is due");
  Object.assign(agent, { key, token, serial: serial + 1, renewed: now, expires: now + lifetime });
  if (rotates) agent.rotated = now;
}

export function end(state, id, index) {
  const agent = state.enrolled.get(id);
  if (!agent || agent.ended) return;
  agent.ended = true;
  state.grants.push({ agent: id, index });
}

export function unenrolment(state, { agent: id, person, signature, index }) {
  const agent = state.enrolled.get(id);
  need(agent && !agent.ended, "an agent to end");
  const isSignedByIt = () => isSigned(agent.key, `holdfast/logout/v1\n${state.ledger}\n${id}`, signature);
  need(person ? person === agent.person || state.policy.authorities[person] : isSignedByIt(), "who may end it");
  end(state, id, index);
}

export function amendEnrolled(state, before, { index, time }) {
  for (const [id, agent] of state.enrolled) {
    agent.hasLeft ||= ![before, state.policy].every((policy) => isPresent(policy, agent.person, Date.parse(time)));
    if (agent.hasLeft || !isOpenTo(state.policy, agent)) end(state, id, index);
    else agent.expires = Math.min(agent.expires, Date.parse(time) + lifetimeOf(state.policy, agent));
  }
}
