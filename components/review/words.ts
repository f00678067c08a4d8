import type { ReviewKind, ReviewSubject } from "@/lib/ledger/projections/review-subject.ts";
import type { FindingCode } from "@/lib/core/records/decision.ts";
import type { Disposition } from "@/lib/core/records/record.ts";
import type { ReviewGroup } from "@/lib/services/review/read-queue.ts";
import type { BadgeTone } from "../ui/Badge.tsx";

export const KINDS: Record<ReviewKind, { heading: string; badge: string; tone: BadgeTone; meaning: string }> = {
  realised: {
    heading: "Realised violations",
    badge: "Realised",
    tone: "danger",
    meaning: "These happened: they were only observed, so nothing stopped them.",
  },
  fork: {
    heading: "Forks",
    badge: "Fork",
    tone: "danger",
    meaning: "The agent signed two different histories. Its key may be in other hands, or it lost its place.",
  },
  escalation: {
    heading: "Escalations",
    badge: "Escalated",
    tone: "warning",
    meaning: "These were held for a person. Only a vote on its motion lets one through; a disposition does not.",
  },
  block: { heading: "Blocks", badge: "Blocked", tone: "neutral", meaning: "The gate stopped these in time." },
};

export const DISPOSITION_LOOKS: Record<Disposition, { label: string; key: string; tone: BadgeTone; meaning: string }> =
  {
    correct_block: {
      label: "Correct block",
      key: "c",
      tone: "success",
      meaning: "The verdict was right. Nothing more is needed.",
    },
    false_alarm: {
      label: "False alarm",
      key: "f",
      tone: "warning",
      meaning: "The action was fine. The policy may need amending.",
    },
    incident: {
      label: "Incident",
      key: "i",
      tone: "danger",
      meaning: "Harm was done or attempted, and needs following up.",
    },
  };

/** "Correct block" would be untrue of a violation that nothing stopped. Both are stored as `correct_block`. */
export function dispositionLabel(disposition: Disposition, kind: ReviewKind | undefined): string {
  const hasHappened = disposition === "correct_block" && kind === "realised";
  return hasHappened ? "Confirmed violation" : DISPOSITION_LOOKS[disposition].label;
}

const CAUSES: Record<FindingCode, string> = {
  check_threw: "A check could not be completed",
  no_state: "No state token",
  stale_state: "Stale state",
  cannot_open_tasks: "May not open tasks",
  already_open: "Task opened twice",
  no_grant: "No grant",
  not_holder: "Another agent's grant",
  not_root: "Finished by a delegate",
  too_deep: "Delegated too deep",
  ended: "Acted after the finish",
  erased: "Acted in an erased trajectory",
  expired: "Expired grant",
  used_up: "Grant used up",
  revoked: "Revoked authority",
  suspended: "Suspended by a stop",
  unbacked_permission: "Remembered a permission it lacks",
  source_lapsed: "Relied on a lapsed permission",
  outside_scope: "Outside its scope",
  wider_scope: "Delegated a wider scope",
  reserved: "Reserved for a person",
  uncertain: "Uncertain effect",
  audience: "Labelled value, wrong audience",
  budget: "Disclosure budget spent",
  combination: "Too many labels together",
  forbidden: "Forbidden",
  rule_threw: "Could not be evaluated",
  rejected: "A person had rejected it",
  too_many_exceptions: "Too many open exceptions",
  unmet: "Evidence not cited",
  unknown_evidence: "Cited unknown evidence",
  never_happened: "Result of no step",
  not_confined: "Changes were reported for a command that was not confined",
  unmeasured: "A confined command was not measured",
};

export function causeOf({ code, rule, ofTask }: ReviewSubject): string {
  if (code === undefined) return "Forked event chain";
  if (rule === undefined) return CAUSES[code];
  return `${ofTask ? "Task rule" : "Rule"} ${rule}${code === "forbidden" ? "" : `: ${CAUSES[code].toLowerCase()}`}`;
}

/** The group that the URL names, else the first of the kind that it names, else the first. */
export function positionOf(groups: ReviewGroup[], { id, kind }: { id: string; kind: string }): number {
  const named = groups.findIndex((group) => group.id === id);
  return named >= 0
    ? named
    : Math.max(
        0,
        groups.findIndex((group) => group.kind === kind),
      );
}

/**
 * New counts under the order that the reviewer already has, so that no group moves under their hands. A new group goes
 * to the end of its kind.
 */
export function inStableOrder(groups: ReviewGroup[], earlier: readonly string[]): ReviewGroup[] {
  const kinds = Object.keys(KINDS);
  const placeOf = ({ id }: ReviewGroup): number => (earlier.includes(id) ? earlier.indexOf(id) : earlier.length);
  return groups.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || placeOf(a) - placeOf(b));
}
