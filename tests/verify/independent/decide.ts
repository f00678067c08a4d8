import { hasEnded, listed } from "./enrolment.ts";
import { Environment } from "@marcbachmann/cel-js";
import { mapsHold } from "./maps.ts";
import { behindRule, requestOf } from "./requests.ts";

const VERBS = ["read", "write", "delete", "run", "fetch", "call", "tell"];
const VERDICTS = ["admit", "redact", "escalate", "block"];
export const isAdmitted = ({ verdict }) => verdict === "admit" || verdict === "redact";
export const happened = (step) => isAdmitted(step) || !step.enforced;
export const linksOf = (grant) => (grant ? [grant, ...linksOf(grant.parent)] : []);
export const NOTES = ["prompt", "end"];
export const spends = (type) => !["task", "result", "changes", "finish", ...NOTES].includes(type);

// Enough of patterns for names, `*`, `**` and `dir/**`, which is all that the golden ledger has.
const covers = (pattern, entry) =>
  pattern === entry || (pattern.endsWith("*") && `${entry}/`.startsWith(pattern.replace(/\*+$/, "")));
const lower = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
const overlaps = (one, other) => covers(one, other) || covers(other, one);
const some = (reach, test) => VERBS.some((verb) => reach?.[verb]?.some((entry) => test(verb, entry)));
const exceeds = (reach, bounds, free) =>
  some(
    reach,
    (verb, entry) => entry !== `agent:${free}` && bounds.some((scope) => !scope[verb]?.some((p) => covers(p, entry))),
  );
const touches = (reach, scope) => some(reach, (verb, entry) => scope?.[verb]?.some((p) => overlaps(p, entry)));
const listsOf = (effect) => ({ ...Object.fromEntries([...VERBS, "labels"].map((name) => [name, []])), ...effect });
const cel = new Environment({ unlistedVariablesAreDyn: true }).registerFunction(
  "touches(list, string): bool",
  (list, pattern) => list.some((entry) => overlaps(pattern, entry)),
);

const roleOf = (state, agent) => state.policy.roles?.[listed(state)[agent]?.role]?.scope ?? [];
const boundsOf = (state, grant) =>
  linksOf(grant).flatMap((one) => [one.scope ?? [], roleOf(state, one.holder), roleOf(state, one.standIn)].flat());
const stops = (state) =>
  [...state.motions.values()].filter((one) => one.suspends && !one.closed).map(({ body }) => body.target);
const isStopped = (state, agent) => state.agents.has(agent) || stops(state).some((to) => to.all || to.agent === agent);

export function hasLapsed(state, grant, now, needsUse) {
  return linksOf(grant).some((one) => {
    const holders = [one.holder, one.standIn ?? one.holder];
    const hits = (to) => to.all || holders.includes(to.agent) || (to.grant === one.id && to.trajectory === one.chain);
    if (state.erased.has(one.chain) || stops(state).some(hits) || holders.some((agent) => state.agents.has(agent)))
      return true;
    if (holders.some((agent) => hasEnded(state, agent, now))) return true;
    if (state.grants.some((to) => hits(to) && one.index < to.index)) return true;
    return one.expires <= now || (needsUse && one.uses <= 0) || one.ended;
  });
}

function isCapable(state, run, { effect: { type }, terms, ...step }, grant, entry) {
  const now = Date.parse(step.time);
  if (state.erased.has(step.chain)) return false;
  if (type === "task") {
    const opener = step.source === "spans" ? step.caller : step.agent;
    const mayOpen = listed(state)[opener] ? listed(state)[opener].opensTasks : step.source === "import";
    return !run.task && mayOpen && !isStopped(state, opener) && !isStopped(state, step.agent);
  }
  if (!grant || hasLapsed(state, grant, now, spends(type)) || (["finish", ...NOTES].includes(type) && grant.parent))
    return false;
  if (type === "delegate") return linksOf(grant).length <= 64;
  if (entry)
    return !state.erased.has(entry.chain) && entry.source !== null && !hasLapsed(state, entry.source, now, true);
  if (type !== "memory.write" || !(terms.permits || terms.source)) return true;
  const source = run.grants.get(terms.source);
  if (!linksOf(source).some(({ holder }) => holder === step.agent) || hasLapsed(state, source, now, true)) return false;
  return !exceeds(terms.permits, boundsOf(state, source)) && !touches(terms.permits, run.task.reserved);
}

function labelsHeldBack({ policy }, run, flows = []) {
  const isAllowed = ({ label, to }) => {
    const terms = [policy.labels?.[label] ?? [], run.labels.get(label) ?? []].flat();
    const spent = run.disclosed.filter((one) => one === label).length;
    const allows = ({ allow = [], budget = Infinity }) =>
      spent < budget && to.every((one) => allow.some((p) => covers(p, one)));
    return terms.length > 0 && terms.every(allows);
  };
  const held = flows.filter((flow) => !isAllowed(flow)).map(({ label }) => label);
  for (const { labels, max } of Object.values(policy.combinations ?? {})) {
    for (const audience of flows.flatMap(({ to }) => to)) {
      const had = labels.filter((label) => run.told.has(`${audience} ${label}`));
      const coming = flows.filter((flow) => isAllowed(flow) && flow.to.includes(audience)).map(({ label }) => label);
      const added = coming.filter((label) => labels.includes(label) && !had.includes(label));
      if (had.length + added.length > max) held.push(...added);
    }
  }
  return held;
}

/** The agent itself if it is listed, else the nearest listed one above it. */
const listedFor = (state, agent, grant) =>
  [agent, ...linksOf(grant).flatMap(({ holder, standIn }) => [holder, standIn])].find((one) => listed(state)[one]) ??
  agent;

/** Lists of views of a result. All the views of one list must meet a `needs`. */
function proofsOf(run, { of, ok }, index) {
  const steps = [...run.steps.values()];
  const { effect, agent, action } = run.steps.get(of);
  const changes = steps.findLast((one) => one.effect.type === "changes" && one.terms.of === of && one.agent === agent);
  if (changes && (!happened(changes) || changes.effect.discarded || changes.index > index)) return [];
  const { passed, failed, ran, reached } = effect.proves ?? { passed: effect, failed: effect, ran: effect };
  const escaped = (entry) => entry.replace(/[*?\\]/g, "\\$&");
  const plain = (entry) =>
    /^(\\.|[^*?\\])*$/s.test(entry)
      ? entry
      : [entry, ...(entry.endsWith("/**") ? [entry.slice(0, -3)] : [])].map(escaped);
  const view = (isOk, ...parts) => ({
    ok: isOk,
    ...Object.fromEntries(VERBS.map((verb) => [verb, parts.flatMap((part) => part?.[verb] ?? []).flatMap(plain)])),
  });
  const started = [ran, ...(ok === true ? [reached, passed] : ok === false ? [failed] : [])];
  const proofs = [[view(true, ...started), view(false, ...started)]];
  if (ok === false) proofs.push([view(false, failed)]);
  const since = steps
    .filter((one) => one.effect.type === "result" && one.terms.ok === false && isAdmitted(one))
    .filter((one) => one.index > index || one.terms.of === of)
    .map((one) => run.steps.get(one.terms.of));
  if (ok !== true || since.some((one) => one.action === action)) return proofs;
  const standing = passed?.run?.filter((entry) => !since.some((one) => one.effect.run?.includes(entry)));
  return [...proofs, [view(true, { ...passed, run: standing })]];
}

function isProven(needs, seen, { proofs, ...whole }) {
  const meets = (view) => cel.evaluate(needs, { ...seen, cited: { ...whole, ...view } });
  return meets({}) && (!proofs || proofs.some((views) => views.every(meets)));
}

function ruleFindings(state, run, step, grant, results) {
  const { policy, semantics } = state;
  const { effect } = step;
  const depth = BigInt(Math.max(linksOf(grant).length - 1, 0));
  const project = (run.task ?? step.terms)?.project ?? "";
  const viewBy = (nameOf) => {
    const agent = nameOf(step.agent, grant);
    const role = listed(state)[agent]?.role ?? "";
    const cited = results.map(({ terms, agent, under, index }) => ({
      proofs: semantics >= 2 && proofsOf(run, terms, index),
      ...listsOf(run.steps.get(terms.of).effect),
      ok: terms.ok === true,
      agent: nameOf(agent, run.grants.get(under)),
    }));
    return { seen: { agent, role, depth, project, effect: listsOf(effect), args: effect.args ?? {} }, cited };
  };
  const views = [viewBy((agent) => agent)];
  if (semantics >= 2) views.push(viewBy((agent, under) => listedFor(state, agent, under)));
  const outcomeOf = ({ forbid, permit, when, needs, agents = ["*"], projects = ["*"] }) => {
    if (!projects.some((pattern) => covers(lower(pattern), lower(project)))) return "none";
    const trigger = forbid ?? permit ?? when;
    const binds = ({ seen }) => agents.some((pattern) => covers(pattern, seen.agent));
    const ofMaps = typeof trigger === "string" ? undefined : mapsHold(trigger, effect, !permit);
    if (ofMaps !== undefined && semantics < 2) throw new Error("a rule map under semantics 1");
    if (ofMaps === "threw" && views.some(binds)) return "threw";
    const holds = ({ seen, cited }) =>
      binds({ seen }) &&
      (ofMaps ?? cel.evaluate(trigger, seen)) &&
      !(when && cited.some((one) => isProven(needs, seen, one)));
    const nameless = views
      .filter(({ seen }) => state.enrolled.has(seen.agent))
      .map(({ seen, cited }) => ({ seen: { ...seen, agent: "?" }, cited }));
    if (permit) return [...views, ...nameless].every(holds) ? "permits" : "none";
    return !views.some(holds) ? "none" : forbid ? "forbids" : "unmet";
  };
  const real = (semantics >= 2 && effect.realOutcomes) || {};
  const rules = [
    ...Object.entries(policy.rules ?? {}),
    ...Object.entries(run.task?.rules ?? {}).map(([id, rule]) => [`task/${id}`, rule]),
  ].map(([name, rule]) => ({ priority: 0, ...rule, name, outcome: real[name] ?? outcomeOf(rule) }));
  const permitted = Math.max(...rules.filter(({ outcome }) => outcome === "permits").map(({ priority }) => priority));
  return rules.flatMap(({ outcome, kind, priority, name, forbid, when }) => {
    if (outcome === "threw") return [["rules", "block"]];
    if (outcome === "none" || outcome === "permits" || (kind === "defeasible" && permitted > priority)) return [];
    const [check, code] = outcome === "forbids" ? ["rules", "forbidden"] : ["evidence", "unmet"];
    if (kind !== "escalation") return [[check, "block"]];
    const named = name.startsWith("task/") ? { rule: name.slice(5), ofTask: true } : { rule: name };
    const holdsOn = (reduced) => cel.evaluate(forbid ?? when, { ...views[0].seen, effect: listsOf(reduced) });
    return [[check, "escalate", { code, ...named, ...behindRule(forbid ?? when, effect, holdsOn) }]];
  });
}

/** The verdict and the failed checks. It leaves the findings' names, rules' `until`, and masks in evidence aside. */
export function decide(state, run, step, { grant, entry, liftOf, isRejected, isCapped }) {
  const { effect, terms, agent } = step;
  if (state.semantics >= 2 && NOTES.includes(effect.type)) {
    const failed = isCapable(state, run, step, grant) ? [] : ["capability"];
    return { verdict: failed.length > 0 ? "block" : "admit", failed, held: [], isWaived: false };
  }
  const bounds = grant
    ? boundsOf(state, grant)
    : [roleOf(state, agent), step.source === "spans" ? roleOf(state, step.caller) : []].flat();
  const real = effect.realFindings;
  const held = real ? real.flatMap(({ label }) => label ?? []) : labelsHeldBack(state, run, effect.flows);
  const isFound = (...codes) => real?.some(({ code }) => codes.includes(code));
  const named = (step.evidence ?? []).map((id) => run.steps.get(id));
  const results = named.filter((one) => one?.effect.type === "result" && isAdmitted(one));
  const subject = run.steps.get(terms?.of);
  const isReport = effect.type === "result" || effect.type === "changes";
  const isMeasured =
    subject?.effect.confined &&
    [...run.steps.values()].some(
      (one) => one.effect.type === "changes" && one.terms.of === subject.id && one.agent === subject.agent,
    );
  const holders = grant ? linksOf(grant).flatMap(({ holder, standIn }) => [holder, standIn]) : [agent];
  const roleNames = [...new Set(holders.flatMap((one) => listed(state)[one]?.role ?? []))].sort();
  const roles = roleNames.flatMap((name) => state.policy.roles?.[name] ?? []);
  const reserved = VERBS.flatMap((verb) => (effect[verb] ?? []).map((entry) => [verb, entry])).filter(([verb, entry]) =>
    touches({ [verb]: [entry] }, run.task?.reserved),
  );
  const unread = (effect.unread ?? []).map((command) => ["run", command]);
  const uncertain = { code: "uncertain", roles: roleNames, entries: unread, doubts: effect.uncertain };
  const isConfined = effect.confined && state.semantics >= 2 && roles.length > 0 && roles.every((one) => one.confine);
  const needsState = step.enforced && !["task", "result", "changes", "file.read", "memory.read"].includes(effect.type);
  const isRedactable = ["message", "delegate", "memory.write", "finish"].includes(effect.type);
  const isOutside = exceeds(effect, bounds, grant?.parent?.holder) || exceeds(terms?.scope, bounds, agent);
  let findings = [
    needsState && step.presented !== state.rulesVersion && ["fresh", "block"],
    !isCapable(state, run, step, grant, entry) && ["capability", "block"],
    (isFound("outside_scope", "wider_scope") ?? isOutside) && ["scope", "block"],
    (isFound("reserved") ?? reserved.length > 0) && ["scope", "escalate", { code: "reserved", entries: reserved }],
    effect.uncertain && !isConfined && ["scope", "escalate", uncertain],
    held.length > 0 && ["flow", isRedactable ? "redact" : "block"],
    ...ruleFindings(state, run, step, grant, results),
    isRejected && ["rules", "block"],
    results.length < named.length && ["evidence", "block"],
    isReport && !(subject?.agent === agent && happened(subject)) && ["evidence", "block"],
    effect.type === "changes" && !subject?.effect.confined && ["evidence", "block"],
    effect.type === "result" &&
      state.semantics >= 2 &&
      subject?.effect.confined &&
      !isMeasured && ["evidence", "block"],
  ].filter(Boolean);
  const strictest = () => VERDICTS[Math.max(0, ...findings.map(([, verdict]) => VERDICTS.indexOf(verdict)))];
  const place = ({ code, ofTask, rule }) =>
    `${["reserved", "uncertain", "forbidden", "unmet"].indexOf(code)} ${ofTask ? 1 : 0} ${rule}`;
  const asked = findings.flatMap(([, , ground]) => ground ?? []).sort((a, b) => (place(a) < place(b) ? -1 : 1));
  const request = strictest() === "escalate" ? requestOf(asked, effect, run.task) : undefined;
  const lift = request && liftOf(request);
  if (lift) findings = findings.filter(([, verdict]) => verdict !== "escalate");
  if (step.enforced && strictest() === "escalate" && isCapped(request)) findings.push(["rules", "block"]);
  const failed = ["fresh", "capability", "scope", "flow", "rules", "evidence"].filter((check) =>
    findings.some(([one]) => one === check),
  );
  return { verdict: strictest(), failed, held, lift, request };
}
