import type { Governance } from "../../core/governance/state.ts";
import { isStop } from "../../core/governance/tally.ts";
import type { MotionStatus } from "../../core/records/motion.ts";
import type { LedgerRecord } from "../../core/records/record.ts";
import type { ClockJump } from "../../services/retention/confirm-date.ts";

/** In order of urgency. */
export const NOTICE_TYPES = ["stop", "fork", "motion", "escalation", "retention"] as const;
export type NoticeType = (typeof NOTICE_TYPES)[number];

/** What a webhook says. It holds ids and never content. */
export interface Notice {
  type: NoticeType;
  time: string;
  index: number;
  /** Of the dashboard's page. */
  path: string;
  about: Record<string, string | boolean>;
  /** A listed agent. The notice then stands for all of its exceptions from this one on. */
  gathers?: string;
  /** Of an escalation, as it is sent: its status, how many other open ones its agent has, and those that it gathers. */
  state?: { status: MotionStatus; more?: number; motions?: string[] };
}

/** No record stands behind it, so it takes the index of the founding, which has no notice of its own. */
export function pauseNotice({ since }: ClockJump): Notice {
  return { type: "retention", time: since, index: 0, path: "/retention", about: { since } };
}

/** `governance` may be any state at or after the record. */
export function noticeOf(record: LedgerRecord, governance: Governance): Notice | undefined {
  const { time, index } = record;
  if (record.kind === "fork") {
    const about = { agent: record.agent, trajectory: record.chain };
    return { type: "fork", time, index, path: `/trajectories/${encodeURIComponent(record.chain)}`, about };
  }
  if (record.kind === "motion") {
    const { id: motion, body } = record;
    const place = { time, index, path: `/${body.kind === "exception" ? "requests" : "motions"}/${motion}` };
    if (body.kind !== "exception") return { type: "motion", ...place, about: { motion, kind: body.kind } };
    const { agent, trajectory, step } = body;
    return { type: "escalation", ...place, about: { motion, agent, trajectory, step } };
  }
  if (record.kind !== "vote") return undefined;
  // A stop takes hold with its first approval.
  const motion = governance.motions.get(record.motion);
  const body = motion?.record.body;
  if (body?.kind !== "revocation" || !isStop(body)) return undefined;
  if (motion?.votes.find(({ vote }) => vote === "approve")?.index !== index) return undefined;
  const about = { motion: record.motion, authority: record.authority, ...body.target };
  return { type: "stop", time, index, path: `/motions/${record.motion}`, about };
}
