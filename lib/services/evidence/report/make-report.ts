import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import { coverageOf } from "../../../authoring/standing-coverage.ts";
import type { StandingApproval } from "../../../core/governance/standing-index.ts";
import { statusAfterLapse } from "../../../core/transitions/exceptions.ts";
import type { Governance, Hold, Motion } from "../../../core/governance/state.ts";
import { isStop, tallyOf } from "../../../core/governance/tally.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { HoldfastError } from "../../../core/records/errors.ts";
import { type Policy, ratificationOf } from "../../../core/records/policy.ts";
import type { Bounds, Period } from "../../../core/verify/bundle.ts";
import type { Verification } from "../../../core/verify/result.ts";
import { Verifier } from "../../../core/verify/verifier.ts";
import { enrolledViewOf } from "../../enrolment/view-enrolled.ts";
import { maskedNote, maskedTitle } from "../../motions/read-words.ts";
import { invitationRow } from "../../admin/record-invitation.ts";
import { creditOf, nameAndIdAt } from "../../people/names.ts";
import { maskedApproval } from "../../privacy/mask-request.ts";
import type { MotionBody } from "../../../core/records/motion.ts";
import { sees, seesAgent, seesTime } from "../../../ledger/sight/sight.ts";
import { holdsInSight, motionsOfTeams } from "../../motions/motions-in-sight.ts";
import { policyInSight } from "../../policy/policy-in-sight.ts";
import { viewHolds } from "../../retention/view-holds.ts";
import { lookupRow } from "../../subjects/list-lookups.ts";
import { askedInSight } from "../limit-asked.ts";
import { exportRow, exportsInSight } from "../list-exports.ts";
import { noteInSight } from "../note-in-sight.ts";
import { readBundle } from "../bundle/export-bundle.ts";
import { type Listed, type MotionRow, type Report, type ViolationRow, type EnrolmentRow } from "./report.ts";
import { rulesIn, type Span, Tally, versionRow, versionsIn, type ViolationGroup } from "./tally.ts";
import { verifierKeyOf } from "../../../ledger/open.ts";

const MOST_ROWS = 1000;
const SLICE_MS = 5;

/** Verifying shares a thread with the gate, so reports are made one at a time. */
const oneAtATime = pLimit(1);

/** Verifies the period's bundle, and counts its records in the same pass. `signal` ends it when nobody waits. */
export async function makeReport(ledger: Ledger, asked: Period = {}, signal?: AbortSignal): Promise<Report> {
  const period = askedInSight(ledger, asked) as Period & Bounds;
  return oneAtATime(async () => {
    const span = { from: period.from ?? "", to: period.to ?? "9999-12-31T23:59:59.999Z" };
    const tally = new Tally(span, ledger.sight);
    // A team's bundle lacks the dispositions, and the trajectories that it shares with other teams.
    const { teams, ...ofEveryTeam } = period;
    const verified = await verifyInto(tally, ledger, ofEveryTeam, signal);
    const verification = teams ? { ok: verified.ok } : verified;
    return { period, verification, ...(await figuresOf(ledger, tally, span)) };
  });
}

async function verifyInto(tally: Tally, ledger: Ledger, period: Period, signal?: AbortSignal): Promise<Verification> {
  // A period's chains would verify without a row that is gone from one's end. The whole ledger names that row.
  const isWhole = (await ledger.damage.lastMissing(-1, (await ledger.currentHead()).tree.size)) === undefined;
  const { lines } = await readBundle(ledger, { asked: isWhole && (period.from || period.to) ? period : undefined });
  const trust = { key: verifierKeyOf(ledger.head.governance) };
  const verifier = new Verifier(trust, { onRecord: (record, { governance }): void => tally.add(record, governance) });
  let sliceEnd = 0;
  for await (const line of lines) {
    if (performance.now() >= sliceEnd) {
      await nextTurn();
      if (signal?.aborted) throw new HoldfastError("unavailable", "Nobody is waiting for this report any more.");
      sliceEnd = performance.now() + SLICE_MS;
    }
    verifier.line(line);
  }
  tally.begin();
  return verifier.finish();
}

async function listed<Item, Row>(items: Item[], rowOf: (item: Item) => Row | Promise<Row>): Promise<Listed<Row>> {
  const rows: Row[] = [];
  for (const item of items.slice(0, MOST_ROWS)) rows.push(await rowOf(item));
  return { rows, total: items.length };
}

async function figuresOf(ledger: Ledger, tally: Tally, asked: Span): Promise<Omit<Report, "period" | "verification">> {
  const { governance } = ledger.head;
  const made = new Date(ledger.now).toISOString();
  // A rule that will lapse has not ended, and nothing is known to be in force in the future.
  const span = { from: asked.from, to: asked.to < made ? asked.to : made };
  const hasBegun = span.from <= span.to;
  const history = (hasBegun ? (tally.governance?.history ?? []) : []).map((version) => ({
    ...version,
    policy: policyInSight(ledger, version.policy),
  }));
  const versions = versionsIn(history, span);
  const policy = versions.at(-1)?.policy;
  const all = hasBegun ? [...(tally.governance?.motions.values() ?? []), ...tally.exceptions.values()] : [];
  const motions = await motionsOfTeams(
    ledger,
    all.filter((motion) => wasOpenIn(motion, span) || stoodIn(tally.standing.byId.get(motion.record.id), span)),
  );
  const enrolments = hasBegun && tally.governance ? enrolmentsIn(tally.governance, span) : [];
  const toRow = (motion: Motion): Promise<MotionRow> => motionRow(ledger, motion, tally);
  return {
    made,
    policy: policy && outlineOf(policy),
    versions: await listed(versions, (version) => versionRow(history, version)),
    rules: await listed(rulesIn(history, span), (row) => row),
    trajectories: tally.trajectories.size,
    verdicts: tally.verdicts,
    signedSteps: tally.signedSteps,
    forks: tally.forks,
    settlements: tally.settlements(),
    violations: await listed(tally.violations(), (group) => violationRow(ledger, group)),
    motions: await listed(
      motions.filter(({ record }) => !isStop(record.body)),
      toRow,
    ),
    stops: await listed(
      motions.filter(({ record }) => isStop(record.body)),
      toRow,
    ),
    reveals: await listed(await revealsInSight(ledger, tally.reveals), async (record) => {
      const { index, time, person, step, label } = record;
      const reason = await maskedNote(ledger, record, [step]);
      return { index, time, person, ...creditOf(governance, record), step, label, reason };
    }),
    exports: await listed(await exportsInSight(ledger, tally.exports), (record) => exportRow(ledger, record)),
    invitations: await listed(tally.invitations, (record) => invitationRow(governance, record)),
    enrolments: await listed(
      enrolments.filter(({ agent }) => seesAgent(ledger.sight, agent)),
      (row) => row,
    ),
    expiries: await listed([...tally.expiries], ([day, count]) => ({ day, count })),
    holds: await holdRows(ledger, hasBegun ? [...(tally.governance?.holds.byId.values() ?? [])] : [], span),
    confirmations: await listed(tally.confirmations, ({ index, time, person, since }) => ({
      time,
      by: nameAndIdAt(governance, person!, index),
      since,
    })),
    lookups: await listed(tally.lookups, (record) => lookupRow(governance, record)),
  };
}

async function holdRows(ledger: Ledger, all: Hold[], { from, to }: Span): Promise<Report["holds"]> {
  const stood = all.filter(({ record, released }) => record.time <= to && (released?.time ?? to) >= from);
  const holds = await holdsInSight(ledger, stood);
  return { rows: await viewHolds(ledger, holds.slice(0, MOST_ROWS)), total: holds.length };
}

async function revealsInSight({ sight, store }: Ledger, reveals: Tally["reveals"]): Promise<Tally["reveals"]> {
  if (!sight) return reveals;
  const steps = await store.records(reveals.map(({ step }) => step));
  return reveals.filter(({ step }) => {
    const record = steps.get(step)?.record;
    return record?.kind === "step" && sees(sight, record);
  });
}

function enrolmentsIn(governance: Governance, { from, to }: Span): EnrolmentRow[] {
  const rows = [...governance.enrolled].map(([agent, { person, credentials }]): EnrolmentRow => {
    const { role, name, time, ended } = enrolledViewOf(governance, agent, Date.parse(to))!;
    const owner = nameAndIdAt(governance, person, credentials[0]!.index);
    return { agent, owner, role, name, time, ended: ended && ended.time <= to ? ended : undefined };
  });
  const inPeriod = rows.filter(({ time, ended }) => time <= to && (ended?.time ?? to) >= from);
  return inPeriod.sort((first, second) => first.time.localeCompare(second.time));
}

function outlineOf(policy: Policy): Report["policy"] {
  const { name, authorities = {}, roles = {}, labels = {}, retention = {} } = policy;
  const names = { authorities: Object.keys(authorities), roles: Object.keys(roles), labels: Object.keys(labels) };
  return { name, ratification: ratificationOf(policy), retention, ...names };
}

function wasOpenIn({ record, closed, suspends, expires }: Motion, { from, to }: Span): boolean {
  const end = closed?.time ?? (suspends ? to : new Date(expires).toISOString());
  return record.time <= to && end >= from;
}

function stoodIn(approval: StandingApproval | undefined, { from, to }: Span): boolean {
  return (
    approval !== undefined &&
    approval.time <= to &&
    approval.terms.until >= from &&
    (approval.retraction?.time ?? to) >= from
  );
}

function standingRow({ motion, terms, retraction }: StandingApproval): MotionRow["standing"] {
  const covers = coverageOf(motion, terms)[0]!;
  return { covers, retraction: retraction && { person: retraction.person, time: retraction.time } };
}

/** A request is named by its ids. Its phrase and grounds may hold what was labelled since. */
function outlineOfBody(body: Exclude<MotionBody, { kind: "amendment" }>): MotionRow["body"] {
  if (body.kind !== "exception") return body;
  const { kind, trajectory, step, agent } = body;
  return { kind, trajectory, step, agent };
}

async function motionRow(ledger: Ledger, motion: Motion, tally: Tally): Promise<MotionRow> {
  const { id, index, body, proposer, time } = motion.record;
  const { governance } = ledger.head;
  const approval = tally.standing.byId.get(id);
  return {
    id,
    body: body.kind === "amendment" ? { kind: body.kind, sections: Object.keys(body.patch) } : outlineOfBody(body),
    title: seesTime(ledger.sight, motion.record) ? await maskedTitle(ledger, motion.record) : "",
    proposer,
    by: "agent" in proposer ? `agent ${proposer.agent}` : nameAndIdAt(governance, proposer.person, index),
    time,
    status: statusAfterLapse(
      tallyOf(motion, tally.governance!.policy, ledger.now).status,
      tally.lapseOf(motion, ledger.now),
    ),
    closed: motion.closed?.time,
    standing: approval && standingRow(await maskedApproval(ledger, approval)),
    votes: motion.votes.map(({ authority, vote, time, index: at }) => ({
      authority,
      by: nameAndIdAt(governance, authority, at),
      vote,
      time,
    })),
  };
}

async function violationRow(ledger: Ledger, { disposition: record, ...group }: ViolationGroup): Promise<ViolationRow> {
  if (!record) return group;
  const { disposition, person, time } = record;
  const note = await noteInSight(ledger, record);
  return { ...group, settled: { disposition, person, ...creditOf(ledger.head.governance, record), time, note } };
}
