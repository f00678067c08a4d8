import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import { openHalts } from "../../core/governance/halts.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { HaltRecord, LostGovernance } from "../../core/records/record.ts";
import type { Head } from "../read/head.ts";

/** Replicas' clocks differ a little, and one may be stepped back. Durations stand still for at most this long. */
const CLOCK_TOLERANCE_MS = 5 * 60_000;

/** Why the gate admits nothing. */
export type Halt =
  | {
      cause: "rollback";
      checkpoint: string;
      /** How many records the checkpoint covers, and how many come before the halt. */
      signed: number;
      found: number;
      lost?: LostGovernance;
    }
  | { cause: "clock"; ledgerTime: string; clock: string }
  /** No recovery ends this one, since the ledger could not be opened again. */
  | { cause: "damage"; problem: string };

/** A clock that is ahead halts nothing: from here, that looks just like a laptop that has slept. */
export function haltsAt({ governance, time }: Head, clock: number): Halt[] {
  const records = openHalts(governance);
  const halts: Halt[] = records.length > 0 ? [rollbackOf(records)] : [];
  if (time - clock > CLOCK_TOLERANCE_MS) {
    halts.push({ cause: "clock", ledgerTime: new Date(time).toISOString(), clock: new Date(clock).toISOString() });
  }
  return halts;
}

/** Each replica may have known of another part of what was lost. */
function rollbackOf(records: HaltRecord[]): Halt {
  const losses = records.flatMap(({ lost }) => lost ?? []);
  const all = (name: "agents" | "enrolled" | "erased"): string[] => [
    ...new Set(losses.flatMap((lost) => lost[name] ?? [])),
  ];
  const version = losses.findLast((lost) => lost.version !== undefined)?.version;
  const enrolled = losses.some((lost) => lost.enrolled) ? all("enrolled") : undefined;
  const partial = losses.every((lost) => lost.partial) || undefined;
  return {
    cause: "rollback",
    checkpoint: records.at(-1)!.checkpoint,
    signed: Math.max(...records.map(({ checkpoint }) => parseCheckpoint(checkpoint).size)),
    found: records[0]!.index,
    lost: losses.length > 0 ? { version, agents: all("agents"), enrolled, erased: all("erased"), partial } : undefined,
  };
}

/** For anyone who can reach the server, so it names no agent or trajectory. */
export function describeHalt(halt: Halt): string {
  switch (halt.cause) {
    case "rollback":
      return `The database went back. It lacks ${halt.signed > halt.found ? `at least ${halt.signed - halt.found}` : "some"} of the ${halt.signed} records that the gate had signed.`;
    case "clock":
      return `The ledger's time, ${halt.ledgerTime}, is ahead of this machine's clock, ${halt.clock}.`;
    case "damage":
      return halt.problem;
  }
}

export function haltedBy(halt: Halt): HoldfastError {
  const remedy =
    halt.cause === "damage" ? "Its operator must mend the database." : "It resumes when authorities ratify a recovery.";
  return new HoldfastError("halted", `The gate is halted, and admits nothing. ${describeHalt(halt)} ${remedy}`, {
    cause: halt.cause,
  });
}
