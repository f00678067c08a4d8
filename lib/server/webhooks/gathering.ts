// An agent that loops must not send a message for each of its escalations.
import { exceptionFactsOf } from "../../core/transitions/exception-lapse.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import { exceptionsNamed, openExceptions } from "../../ledger/projections/queries/exceptions.ts";
import { readMotion } from "../../services/motions/read-motion.ts";
import { readClockJump } from "../../services/retention/confirm-date.ts";
import { type Notice, noticeOf } from "./notices.ts";

/** After this many unanswered escalations within `RECENT_MS`, an agent's next ones share a message. */
export const TOLD_SINGLY = 5;
const RECENT_MS = 3_600_000;
export const GATHER_SECONDS = 300;

/** The exceptions among these records that share a message, by index, each with the listed agent that it belongs to. */
export function toGather(records: LedgerRecord[]): Map<number, string> {
  const gathered = new Map<number, string>();
  const unanswered = new Map<string, { owner: string; time: number }>();
  for (const record of records) {
    // Only people answer. An agent that withdraws or finishes earns no more messages by it.
    if (record.kind === "vote" && record.outcome !== "open") unanswered.delete(record.motion);
    const owner = record.kind === "motion" && exceptionFactsOf(record)?.owner;
    if (!owner) continue;
    const time = Date.parse(record.time);
    const earlier = [...unanswered.values()].filter((one) => one.owner === owner && one.time > time - RECENT_MS);
    if (earlier.length >= TOLD_SINGLY) gathered.set(record.index, owner);
    unanswered.set(record.id, { owner, time });
  }
  return gathered;
}

/**
 * A notice as things stand when it is sent. It is `later` where that is not yet known, and `nothing` where it stands
 * for several exceptions of which none is open any more, or for a pause that has ended.
 */
export async function upToDate(ledger: Ledger, notice: Notice): Promise<Notice | "later" | "nothing"> {
  if (notice.type === "retention") return (await readClockJump(ledger)) ? notice : "nothing";
  if (notice.type !== "escalation") return notice;
  // While the projections are made again, one person's request does not wait for them.
  if ((await caughtUp(ledger)).behind > 0) return notice.gathers === undefined ? withStatus(ledger, notice) : "later";
  if (notice.gathers !== undefined) return gathered(ledger, notice, notice.gathers);
  const [summary] = (await exceptionsNamed(ledger, [String(notice.about.motion)])).values();
  if (!summary) return notice;
  const more = (await openExceptions(ledger, summary.owner)).filter(({ id }) => id !== summary.id).length;
  return { ...notice, state: { status: summary.status, more } };
}

async function withStatus(ledger: Ledger, notice: Notice): Promise<Notice> {
  const { status } = (await readMotion(ledger, String(notice.about.motion))).answer;
  return { ...notice, state: { status } };
}

async function gathered(ledger: Ledger, notice: Notice, owner: string): Promise<Notice | "nothing"> {
  const open = await openExceptions(ledger, owner);
  const untold = open.filter(({ index }) => index >= notice.index);
  const first = untold[0] && (await ledger.store.record(untold[0].index));
  const shown = first && noticeOf(first.record, ledger.head.governance);
  if (!shown) return "nothing";
  const state = { status: "open", more: open.length - 1, motions: untold.map(({ id }) => id) } as const;
  return { ...notice, path: `/requests?${new URLSearchParams({ agent: owner })}`, about: shown.about, state };
}
