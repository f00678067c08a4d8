// A partial bundle holds many records only so that it verifies. Those come without their content.
import type { Governance } from "../../../core/governance/state.ts";
import { indexOfMotion, motionIdAt } from "../../../core/records/motion.ts";
import { GOVERNANCE_CHAIN, OVERSIGHT_CHAIN, type OversightRecord } from "../../../core/records/record.ts";
import type { Asked } from "../../../core/verify/bundle.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import type { Head } from "../../../ledger/read/head.ts";
import { parseObject } from "../../../ledger/read/parse.ts";
import { rangeOfPeriod } from "../read-period.ts";
import type { ContentFilter } from "./write-lines.ts";

function isMotionOn(trajectory: string, { motions }: Governance, index: number): boolean {
  const body = motions.get(motionIdAt(index))?.record.body;
  const subject = body?.kind === "revocation" ? body.target : body;
  return subject !== undefined && "trajectory" in subject && subject.trajectory === trajectory;
}

/** The records that must lie in a period for a note to belong to it. Findings are often settled after it ends. */
function anchorsOf(index: number, record: OversightRecord | undefined): number[] {
  if (record?.kind === "disposition" && Array.isArray(record.steps)) return record.steps;
  if (record?.kind === "reveal") return [index, record.step];
  return record?.kind === "comment" ? [index, indexOfMotion(record.motion) ?? -1] : [index];
}

export async function contentAsked(ledger: Ledger, asked: Asked, { tree, governance }: Head): Promise<ContentFilter> {
  if ("trajectory" in asked) {
    const { trajectory } = asked;
    return ({ chain, index }) =>
      chain === GOVERNANCE_CHAIN ? isMotionOn(trajectory, governance, index) : chain === trajectory;
  }
  const { from, to } = await rangeOfPeriod(ledger, asked, tree.size);
  return ({ chain, index, bytes }) => {
    const note = chain === OVERSIGHT_CHAIN ? (parseObject(bytes) as OversightRecord | undefined) : undefined;
    return anchorsOf(index, note).every((anchor) => anchor >= from && anchor < to);
  };
}
