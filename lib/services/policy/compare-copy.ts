import { z } from "zod";
import type { Undone } from "../../authoring/describe-undone.ts";
import { policyAfter } from "../../core/governance/motions.ts";
import type { Governance } from "../../core/governance/state.ts";
import { isSame, takenByAddition } from "../../core/governance/supersede.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { type JsonObject, own } from "../../core/records/json.ts";
import { mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Proposer } from "../../core/records/motion.ts";
import { hashSchema, idSchema } from "../../core/records/schemas/names.ts";
import { listOf } from "../../core/records/schemas/parts.ts";
import { patchSchema } from "../../gate/schemas/motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { findUndone } from "./find-undone.ts";

export const MOST_LINEAGE = 100;

export const copySchema = z.strictObject({
  version: z.int().min(1).describe("The version in force, which `patch` turns into the copy."),
  patch: patchSchema,
  base: z.int().min(1).optional().describe("The version that the copy was edited from, if that is known."),
  proposed: listOf(idSchema, MOST_LINEAGE).optional().describe("The motions that were proposed from the copy."),
  held: listOf(hashSchema, MOST_LINEAGE).optional().describe("SHA-256 of the canonical JSON of its earlier states."),
});
export type Copy = z.infer<typeof copySchema>;

export interface Comparison {
  undone: Undone[];
  /** The patch that gives the copy what it lacks. */
  catchUp: JsonObject;
  /** The proposer's open additions, where the copy only adds, and holds them. */
  open: string[];
  /** The copy's patch without those. */
  rest: JsonObject;
}

type Tables = Record<string, JsonObject>;

/** One branch collects additions faster than people vote. Were each motion to repeat the last, it would supersede it. */
function withoutOpenAdditions(
  { policy, motions, motionIndex }: Governance,
  { patch, proposer, now }: { patch: JsonObject; proposer: Proposer | undefined; now: number },
): Pick<Comparison, "open" | "rest"> {
  const open: string[] = [];
  if (!takenByAddition(policy, { kind: "amendment", patch })) return { open, rest: patch };
  const rest = structuredClone(patch) as Tables;
  for (const id of motionIndex.onPolicy) {
    const motion = motions.get(id)!;
    const { body, proposer: by } = motion.record;
    if (body.kind !== "amendment" || !isSame(by, proposer) || tallyOf(motion, policy, now).status !== "open") continue;
    if (!takenByAddition(policy, body)) continue;
    const entries = Object.entries(body.patch as Tables).flatMap(([section, table]) =>
      Object.entries(table).map(([name, entry]) => ({ table: own(rest, section), name, entry })),
    );
    if (!entries.every(({ table, name, entry }) => isSame(own(table, name), entry))) continue;
    for (const { table, name } of entries) delete table![name];
    open.push(id);
  }
  return { open, rest: Object.fromEntries(Object.entries(rest).filter(([, table]) => Object.keys(table).length > 0)) };
}

/** How a whole copy of the policy stands to the ledger's history. It records nothing. */
export async function compareCopy(ledger: Ledger, proposer: Proposer | undefined, asked: Copy): Promise<Comparison> {
  const { governance } = await ledger.currentHead();
  const { version, patch, ...lineage } = asked;
  if (version !== governance.version) {
    const message = `The policy is now at version ${governance.version}, not ${version}. Try again.`;
    throw new HoldfastError("conflict", message);
  }
  if ((lineage.base ?? 1) > version) {
    throw new HoldfastError("invalid", `There is no version ${lineage.base}: the policy is at version ${version}.`);
  }
  const copy = policyAfter(governance.policy, { kind: "amendment", patch })!;
  const { undone, caughtUp } = await findUndone(governance, copy, { lineage, isOwn: (by) => isSame(by, proposer) });
  const additions = withoutOpenAdditions(governance, { patch, proposer, now: ledger.now });
  return { undone, catchUp: mergePatchBetween(copy, caughtUp), ...additions };
}
