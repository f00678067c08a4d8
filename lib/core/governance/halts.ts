import { parseCheckpoint } from "../crypto/checkpoint.ts";
import { HoldfastError } from "../records/errors.ts";
import type { RecoveryBody } from "../records/motion.ts";
import type { HaltRecord, Place } from "../records/record.ts";
import type { Governance, Motion } from "./state.ts";
import { tallyOf } from "./tally.ts";

/** The halts that no recovery has ended, the earliest first. */
export function openHalts({ halts, recoveries }: Governance): HaltRecord[] {
  if (halts.length === 0) return [];
  const resumedAt = recoveries.findLast(({ body }) => body.cause === "rollback")?.index ?? 0;
  return halts.filter(({ index }) => index > resumedAt);
}

export function proposeHalt(
  governance: Governance,
  { checkpoint, lost }: Pick<HaltRecord, "checkpoint" | "lost">,
  place: Place,
): HaltRecord {
  assertProof(governance, checkpoint);
  return { ...place, kind: "halt", checkpoint, ...(lost && { lost }) };
}

/** The open recovery from a cause, whoever proposed it. */
export function openRecovery(
  { motions, policy }: Governance,
  cause: RecoveryBody["cause"],
  now: number,
): Motion | undefined {
  return [...motions.values()].find((motion) => {
    const { body } = motion.record;
    return body.kind === "recovery" && body.cause === cause && tallyOf(motion, policy, now).status === "open";
  });
}

export function assertSoundRecovery(governance: Governance, body: RecoveryBody, place: Place): void {
  assertProof(governance, body.checkpoint);
  if (body.cause === "clock") {
    if (body.time < place.time) return;
    throw new HoldfastError("invalid", "A recovery from a wrong clock can only set the ledger's time back.");
  }
  if (openHalts(governance).at(-1)?.checkpoint !== body.checkpoint) {
    throw new HoldfastError("invalid", "A recovery from a rollback must name the checkpoint of the halt in force.");
  }
}

function assertProof({ semantics, ledger }: Governance, checkpoint: string): void {
  if (!semantics.halts) {
    throw new HoldfastError("invalid", `Semantics version ${semantics.version} has no halts or recoveries.`);
  }
  if (parseCheckpoint(checkpoint).origin !== `holdfast/${ledger}`) {
    throw new HoldfastError("invalid", "The checkpoint is of another ledger.");
  }
}

/** Where a recovery set the ledger's time back: the records after `index` are dated from `time` on. */
export function clockResets({ recoveries }: Governance): { index: number; time: string }[] {
  return recoveries.flatMap(({ index, body }) => (body.cause === "clock" ? [{ index, time: body.time }] : []));
}

/** The earliest time that the record after this one may have. */
export function timeAfter({ recoveries }: Governance, { index, time }: Pick<Place, "index" | "time">): string {
  const latest = recoveries.at(-1);
  return latest?.index === index && latest.body.cause === "clock" ? latest.body.time : time;
}
