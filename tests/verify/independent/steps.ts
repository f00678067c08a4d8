import { decide, happened, hasLapsed, isAdmitted, linksOf, NOTES, spends } from "./decide.ts";
import { listed, needLive } from "./enrolment.ts";
import { exceptionsFor } from "./exceptions.ts";
import { H, isSigned, jcs, link, millis, need } from "./primitives.ts";

export function newRun() {
  const maps = Object.fromEntries(["steps", "grants", "latest", "labels", "heads"].map((name) => [name, new Map()]));
  return { ...maps, told: new Set(), redeemed: new Set(), disclosed: [] };
}

function headsOf(run, { agent, chain }) {
  if (!run.heads.has(agent)) run.heads.set(agent, [H(jcs({ agent, trajectory: chain }))]);
  return run.heads.get(agent);
}

function needSigned(state, caller, { head, key, signature }) {
  need(
    listed(state)[caller].keys.includes(key) && isSigned(key, `holdfast/events/v1\n${head}`, signature),
    "an agent's signature",
  );
}

function needSignedStep(state, { chain, id, agent, caller, source, grant, evidence, exception, effect, signed }) {
  const covered = { id, agent, grant, evidence, exception, type: effect.type, action: signed.action };
  const message = `holdfast/step/v1\n${jcs({ ledger: state.ledger, trajectory: chain, ...covered })}`;
  need(state.semantics >= 2 && source === "gate", "a step that may be signed");
  need(
    listed(state)[caller].keys?.includes(signed.key) && isSigned(signed.key, message, signed.signature),
    "an agent's signature on a step",
  );
}

export function fork(state, record, run) {
  const heads = headsOf(run, record);
  need(record.hashes.reduce(link, heads[record.from]) === record.head, "a fork's head");
  const overlap = record.hashes.slice(0, heads.length - 1 - record.from);
  need(overlap.reduce(link, heads[record.from]) !== heads[record.from + overlap.length], "a second history");
  needSigned(state, record.caller, record);
}

export function redemption(state, record, run) {
  const spent = run.steps.get(record.step);
  const now = Date.parse(record.time);
  need(spent.source === "gate" && happened(spent) && now < Date.parse(spent.time) + 300_000, "a receipt");
  need(!run.redeemed.has(spent.id) && !hasLapsed(state, run.grants.get(spent.under), now, false), "a live receipt");
  needLive(state, record.caller, record.time);
  run.redeemed.add(spent.id);
}

export function step(state, record, run, memory) {
  const { id, agent, caller, source, effect, terms = {}, event } = record;
  const root = run.grants.get(run.task?.id);
  const usual = ["finish", ...NOTES].includes(effect.type) && root?.holder === agent ? root : run.latest.get(agent);
  const named = record.grant ? run.grants.get(record.grant) : usual;
  const grant = effect.type !== "task" && named?.holder === agent ? named : undefined;
  const standing = [agent, ...linksOf(named).map(({ holder }) => holder)].find((one) => listed(state)[one]);
  need(!run.steps.has(id) && record.version === state.version, "a step's id and version");
  need(
    caller === { import: undefined, spans: run.task?.caller ?? caller, gate: standing, events: standing }[source],
    "a caller",
  );
  needLive(state, caller, record.time);
  need(
    !record.clock || (state.semantics > 1 && source === "import" && record.clock > record.time),
    "an import's clock",
  );
  need(record.enforced === (source === "gate" && listed(state)[standing].mode !== "observe"), "a step's mode");
  if (event) {
    const heads = headsOf(run, record);
    need(event.position === heads.length - 1, "an event's position");
    heads.push(link(heads.at(-1), event.hash));
    if (event.signature) needSigned(state, caller, { ...event, head: heads.at(-1) });
  }

  const { subject } = terms;
  const earlier = state.subjectOf.get(record.chain);
  if (subject) {
    need(state.semantics > 1 && effect.type === "task" && !state.erasedSubjects.has(subject), "a task's subject");
    need(earlier ? earlier === subject : !run.task, "one subject for a trajectory");
  }
  need(!effect.realFindings || earlier || subject, "a subject behind real findings");
  state.subjectOf.set(record.chain, earlier ?? subject);

  if (record.signed) needSignedStep(state, record);
  else need(source !== "gate" || !state.enrolled.has(caller), "an enrolled agent's signature");

  const entry = effect.type === "memory.read" ? memory.get(terms.key) : undefined;
  need(jcs(terms.entry) === jcs(entry && { ...entry, source: undefined }), "the latest memory entry");
  const { needMotion, ...answers } = exceptionsFor(state, record);
  const { verdict, failed, held, lift, request } = decide(state, run, record, { grant, entry, ...answers });
  need(
    jcs([verdict, failed, grant?.id]) === jcs([record.verdict, record.failed, record.under]),
    `the decision on ${id}`,
  );
  if (record.enforced && verdict === "escalate") needMotion(request);
  need(record.standing === lift?.standing, `what admitted ${id}`);
  if (lift?.exception) lift.exception.isSpent = true;
  run.request = request && { ...request, owner: listed(state)[caller]?.owner, likeness: record.likeness };
  run.steps.set(id, record);
  if (!state.stepsOf.get(record.chain)?.push(record)) state.stepsOf.set(record.chain, [record]);
  if (happened(record)) applyFlows(record, run, memory, held);
  if (isAdmitted(record)) applyGrants(record, run, grant);
}

function applyFlows({ effect, terms, enforced, failed, chain, index }, run, memory, held) {
  const passed = (effect.flows ?? []).filter(({ label }) => !enforced || !held.includes(label));
  for (const { label, to } of passed) {
    if (!held.includes(label)) run.disclosed.push(label);
    for (const audience of to) run.told.add(`${audience} ${label}`);
  }
  for (const [label, more] of Object.entries(terms?.entry?.labels ?? {})) addTerms(run, label, more);
  if (effect.type !== "memory.write") return;
  const brought = passed
    .filter(({ label }) => run.labels.has(label))
    .map(({ label }) => [label, run.labels.get(label)]);
  const source =
    terms.permits || terms.source ? (failed.includes("capability") ? null : run.grants.get(terms.source)) : undefined;
  memory.set(terms.key, { chain, index, source, labels: brought.length > 0 ? Object.fromEntries(brought) : undefined });
}

function addTerms(run, label, more) {
  run.labels.set(
    label,
    [...new Set([...(run.labels.get(label) ?? []), ...more].map(jcs))].map((text) => JSON.parse(text)),
  );
}

function applyGrants({ id, index, chain, agent, caller, source, time, effect: { type }, terms }, run, grant) {
  if (spends(type)) for (const one of linksOf(grant)) one.uses--;
  if (type === "finish") grant.ended = true;
  if (type !== "task" && type !== "delegate") return;
  const { to: holder = agent, scope, uses = Infinity, expires, labels = {} } = terms;
  const standIn = type === "task" && source === "spans" ? caller : undefined;
  const until = expires ? Date.parse(time) + millis(expires) : Infinity;
  run.grants.set(id, { id, index, chain, holder, standIn, scope, uses, expires: until, parent: grant });
  run.latest.set(holder, run.grants.get(id));
  if (type === "task") run.task = { id, caller, ...terms };
  for (const [label, own] of Object.entries(labels)) addTerms(run, label, [own]);
}
