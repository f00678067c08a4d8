// Which motions, holds and requests a limited person sees. One that names anything out of sight is out of sight as a whole.
import { mayAnswerAny, panelOf, requestOf } from "../../core/governance/exception-tally.ts";
import { type Hold, type Motion, versionOf } from "../../core/governance/state.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject, own } from "../../core/records/json.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import type { Agent, Policy } from "../../core/records/policy.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findTagged } from "../../ledger/projections/bitmap-index.ts";
import { inSight } from "../../ledger/projections/in-sight.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { seesAgent, seesTime, type Sight } from "../../ledger/sight/sight.ts";
import { isHiddenAgent, policyInSight, touchesHidden } from "../policy/policy-in-sight.ts";
import { trajectoriesOfSubject } from "../subjects/find-subject.ts";
import { locateMotion } from "./locate-motion.ts";

/** A listed agent in sight, or the name of a helper that has a step in sight. */
async function seesName(ledger: Ledger, name: string): Promise<boolean> {
  if (seesAgent(ledger.sight, name)) return true;
  if (isHiddenAgent(ledger, name)) return false;
  const steps = await inSight(ledger, { tags: [`agent:${name}`], from: 0, to: ledger.head.tree.size });
  return (await findTagged(ledger.database, steps, 1)).count > 0;
}

/** One that they placed, or one of their period on anything that they see. */
async function seesHold(ledger: Ledger, { record }: Hold): Promise<boolean> {
  const { sight, store, head } = ledger;
  const { target, person } = record;
  if (!sight || person === sight.person) return true;
  if (!seesTime(sight, record)) return false;
  if ("agent" in target) return seesAgent(sight, target.agent);
  const held =
    "trajectory" in target ? [target.trajectory] : await trajectoriesOfSubject(store, target.subject, head.tree.size);
  return (await chainsInSight(ledger, held)).size > 0;
}

export function holdsInSight(ledger: Ledger, holds: Iterable<Hold>): Promise<Hold[]> {
  return those(holds, (hold) => seesHold(ledger, hold));
}

/** Is all that it would act on within the viewer's teams? `policy` is the one that it is made on. */
export async function isBodyInSight(ledger: Ledger, body: MotionBody, policy: Policy): Promise<boolean> {
  const { sight } = ledger;
  if (!sight?.agents) return true;
  if (body.kind === "amendment") return !touchesHidden(ledger, policy, body.patch);
  if (body.kind === "recovery") {
    if (body.cause === "clock") return true;
    const erased = body.undone?.erased ?? [];
    const areAgentsSeen = [...body.revoke, ...(body.end ?? [])].every((agent) => seesAgent(sight, agent));
    return areAgentsSeen && (await chainsInSight(ledger, erased)).size === erased.length;
  }
  if (body.kind === "release") {
    const hold = ledger.head.governance.holds.byId.get(body.hold);
    return hold !== undefined && seesHold(ledger, hold);
  }
  const target = body.kind === "revocation" ? body.target : body;
  if ("trajectory" in target) return (await chainsInSight(ledger, [target.trajectory])).size > 0;
  if ("subject" in target) {
    const theirs = await trajectoriesOfSubject(ledger.store, target.subject, ledger.head.tree.size);
    return theirs.length > 0 && (await chainsInSight(ledger, theirs)).size === theirs.length;
  }
  if ("agent" in target) return seesName(ledger, target.agent);
  if ("rule" in target) return own(policyInSight(ledger, { rules: policy.rules }).rules, target.rule) !== undefined;
  return "all" in target;
}

/** An agent that was never listed has only the team and the owner that its amendment gives it. */
function addsStrangers(sight: Sight, { agents }: JsonObject): boolean {
  return Object.entries(isJsonObject(agents) ? agents : {}).some(([id, entry]) => {
    const { team, owner } = (entry ?? {}) as Partial<Agent>;
    const isTheirs = (team !== undefined && sight.teams?.includes(team)) || (owner ?? null) === sight.person;
    return !seesAgent(sight, id) && !isTheirs;
  });
}

function isOwn({ sight }: Ledger, { record: { proposer } }: Motion): boolean {
  return "person" in proposer && proposer.person === sight?.person;
}

async function isOfTeams(ledger: Ledger, motion: Motion): Promise<boolean> {
  const { sight, head } = ledger;
  const { body, proposer, version } = motion.record;
  if (!sight?.agents || isOwn(ledger, motion)) return true;
  if ("agent" in proposer && !seesAgent(sight, proposer.agent)) return false;
  if (body.kind === "exception") return true;
  if (body.kind === "amendment" && addsStrangers(sight, body.patch)) return false;
  return isBodyInSight(ledger, body, versionOf(head.governance, version).policy);
}

/** Somebody whom a rule names sees the requests that it leaves to them, whoever's agent asks. */
export function seesRequest({ sight, head, now }: Ledger, { record, votes, closed, expires }: Motion): boolean {
  const isInPeriod = seesTime(sight, record);
  if (isInPeriod && seesAgent(sight, requestOf(record).listed)) return true;
  const person = sight?.person;
  if (person === undefined) return false;
  if (votes.some(({ authority }) => authority === person)) return true;
  const isOpen = !closed && now < expires;
  return (isInPeriod || isOpen) && mayAnswerAny(record, panelOf(record, head.governance.policy, now), person);
}

export async function seesMotion(ledger: Ledger, motion: Motion): Promise<boolean> {
  const { sight } = ledger;
  const { body } = motion.record;
  if (!sight || isOwn(ledger, motion)) return true;
  if (body.kind === "exception") return seesRequest(ledger, motion);
  const people = body.kind === "amendment" ? body.patch.people : undefined;
  const isAboutThem = isJsonObject(people) && own(people, sight.person ?? "") !== undefined;
  return (isAboutThem || seesTime(sight, motion.record)) && isOfTeams(ledger, motion);
}

async function those<Item>(items: Iterable<Item>, test: (item: Item) => Promise<boolean>): Promise<Item[]> {
  const kept: Item[] = [];
  for (const item of items) if (await test(item)) kept.push(item);
  return kept;
}

export async function motionsInSight(ledger: Ledger, motions: Iterable<Motion>): Promise<Motion[]> {
  return ledger.sight ? those(motions, (motion) => seesMotion(ledger, motion)) : [...motions];
}

/** Whenever they were made. */
export function motionsOfTeams(ledger: Ledger, motions: Iterable<Motion>): Promise<Motion[]> {
  return those(motions, (motion) => isOfTeams(ledger, motion));
}

/** Those of these rows whose motion, on the governance chain, is in sight. */
export async function rowsInSight<Row>(ledger: Ledger, rows: Row[], idOf: (row: Row) => string): Promise<Row[]> {
  if (!ledger.sight) return rows;
  const motions = rows.flatMap((row) => ledger.head.governance.motions.get(idOf(row)) ?? []);
  const seen = new Set((await motionsInSight(ledger, motions)).map(({ record }) => record.id));
  return rows.filter((row) => seen.has(idOf(row)));
}

export function noSuchMotion(id: string): HoldfastError {
  return new HoldfastError("not_found", `There is no motion ${id}.`);
}

/** For an act on a motion, which would otherwise be refused in words that show it to exist. */
export async function assertMotionInSight(ledger: Ledger, id: string): Promise<void> {
  if (!ledger.sight) return;
  const motion = await ledger.transact(async (attempt) =>
    (await locateMotion(attempt, id)).current(attempt.governance),
  );
  if (!(await seesMotion(ledger, motion))) throw noSuchMotion(id);
}
