import { z } from "zod";
import type { Ledger } from "../../ledger/ledger.ts";
import { caughtUp } from "../../ledger/projections/projector.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { type Disposition, DISPOSITIONS } from "../../core/records/record.ts";
import { recordOversight } from "./record-oversight.ts";
import { openItemsOf } from "./read-queue.ts";
import { cutWords } from "../privacy/cut-words.ts";
import { trajectoriesOfSteps } from "../../ledger/read/scans.ts";
import { recordsAt } from "../../ledger/read/parse.ts";
import { groupKeyOf, oversightInSight } from "../../ledger/projections/queries/oversight.ts";
import { isDeed, sees } from "../../ledger/sight/sight.ts";

const MOST_A_RECORD = 10_000;
const index = z.int().nonnegative();

export const settlementSchema = z.strictObject({
  disposition: z.enum(DISPOSITIONS),
  note: z.string().trim().max(2000).optional(),
  of: z.union([
    z.strictObject({ steps: z.array(index).min(1).max(MOST_A_RECORD) }),
    z.strictObject({ group: z.string().max(64), before: index }),
    z.strictObject({ disposition: index }),
  ]),
});

/** Some steps, what was open in a group below `before`, or the steps of an earlier disposition, to correct it. */
export type Settlement = z.infer<typeof settlementSchema>;

export interface Settled {
  disposition: Disposition;
  count: number;
  /** The index of the newest step. */
  newest: number;
}

/** A step that is out of sight is refused in the words for one that does not exist. */
async function assertInSight(ledger: Ledger, indexes: number[]): Promise<number[]> {
  if (!ledger.sight) return indexes;
  const deeds = (await recordsAt(ledger, indexes)).filter(isDeed);
  const seen = new Set(deeds.filter((deed) => sees(ledger.sight, deed)).map(({ index }) => index));
  const stray = indexes.find((one) => !seen.has(one));
  if (stray !== undefined) throw new HoldfastError("invalid", `Record ${stray} is no step or fork.`);
  return indexes;
}

async function indexesOf(ledger: Ledger, of: Settlement["of"]): Promise<number[]> {
  if ("steps" in of) return assertInSight(ledger, [...new Set(of.steps)]);
  if ("disposition" in of) {
    if (ledger.sight) await caughtUp(ledger);
    const [earlier] = await oversightInSight(ledger, await recordsAt(ledger, [of.disposition]));
    if (earlier?.kind === "disposition") return earlier.steps;
    throw new HoldfastError("not_found", `Record ${of.disposition} is no disposition.`);
  }
  if ((await caughtUp(ledger)).behind > ledger.head.tree.size - Math.min(of.before, ledger.head.tree.size)) {
    throw new HoldfastError("busy", "The review queue is being rebuilt. Try again when it has caught up.");
  }
  const { indexes } = await openItemsOf(ledger, { ...of, group: await groupKeyOf(ledger, of.group), limit: of.before });
  if (indexes.length === 0) throw new HoldfastError("conflict", "These steps have been settled in the meantime.");
  return indexes;
}

/**
 * Puts a reviewer's disposition on the ledger. Over 10,000 steps take several records, and a crash between two leaves
 * the remaining steps open.
 */
export async function settle(ledger: Ledger, person: string, { disposition, note, of }: Settlement): Promise<Settled> {
  const all = (await indexesOf(ledger, of)).toSorted((first, second) => first - second);
  const parts = [];
  for (let start = 0; start < all.length; start += MOST_A_RECORD) {
    const steps = all.slice(start, start + MOST_A_RECORD);
    parts.push({ steps, about: await trajectoriesOfSteps(ledger, steps) });
  }
  // Every record carries the whole note, which may quote a step of any other.
  const trajectories = [...new Set(parts.flatMap(({ about }) => about))];
  const words = note && trajectories.length > 1 ? await cutWords(ledger, note, { trajectories }) : note;
  for (const { steps, about } of parts) {
    const act = { kind: "disposition", disposition, steps } as const;
    await recordOversight(ledger, { act, person, note: words, mentions: about.length > 1 ? {} : undefined });
  }
  return { disposition, count: all.length, newest: all.at(-1)! };
}
