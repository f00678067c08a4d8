import type { Hold } from "../../core/governance/state.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import { defined } from "../../core/records/json.ts";
import type { TextPayload } from "../../core/records/payload.ts";
import type { HoldTarget } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { holdsInSight } from "../motions/motions-in-sight.ts";
import { authenticText } from "../motions/read-words.ts";
import { nameAt } from "../people/names.ts";
import { maskedWords } from "../privacy/mask-words.ts";

export interface HoldView {
  id: string;
  target: HoldTarget;
  time: string;
  person: string;
  name: string;
  /** Masked. Absent if it was destroyed with a value that it quoted, or altered. */
  reason?: string;
  /** The open motion that would release it. */
  releasing?: string;
  released?: Hold["released"];
}

/** As they are stored, and not masked. */
export async function reasonsOf(ledger: Ledger, holds: Hold[]): Promise<(string | undefined)[]> {
  const payloads = await readPayloads<TextPayload<string>>(
    ledger,
    holds.map(({ record }) => record.index),
  );
  return holds.map(({ record }) => authenticText(record, payloads.get(record.index)));
}

function openReleases({ head: { governance }, now }: Ledger): Map<string, string> {
  const open = new Map<string, string>();
  for (const [id, motion] of governance.motions) {
    const { body } = motion.record;
    if (body.kind === "release" && tallyOf(motion, governance.policy, now).status === "open") open.set(body.hold, id);
  }
  return open;
}

export async function viewHolds(ledger: Ledger, holds: Hold[]): Promise<HoldView[]> {
  if (holds.length === 0) return [];
  const [reasons, releases] = [await reasonsOf(ledger, holds), openReleases(ledger)];
  const views: HoldView[] = [];
  for (const [place, { id, record, released }] of holds.entries()) {
    const { index, time, target, person } = record;
    const [written, trajectories] = [reasons[place], "trajectory" in target ? [target.trajectory] : []];
    const reason = written && (await maskedWords(ledger, written, { index, trajectories }));
    const name = nameAt(ledger.head.governance, person, index);
    const releasing = released ? undefined : releases.get(id);
    views.push(defined({ id, target, time, person, name, reason, releasing, released }));
  }
  return views;
}

export async function viewHoldsNamed(ledger: Ledger, ids: string[]): Promise<HoldView[]> {
  const holds = ids.flatMap((id) => ledger.head.governance.holds.byId.get(id) ?? []);
  return viewHolds(ledger, await holdsInSight(ledger, holds));
}
