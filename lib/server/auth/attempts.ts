import pLimit from "p-limit";
import type { Database } from "../../ledger/database/database.ts";
import { signInError } from "./problems.ts";
import { hashToken } from "./tokens.ts";

const WINDOW = 15 * 60_000;
const FROM_ONE_ADDRESS = 10;
const FROM_ANYWHERE = 100;
const MOST_WAITING = 32;

interface Attempt {
  account: string;
  address: string;
}

/** Hashed, because people type passwords into the wrong field. */
function keysOf({ account, address }: Attempt): [here: string, anywhere: string] {
  return [hashToken(JSON.stringify([account, address])), hashToken(JSON.stringify([account]))];
}

async function dropExpired(database: Database): Promise<void> {
  await database.prisma.signInAttempt.deleteMany({ where: { expires: { lte: Date.now() } } });
}

async function count(database: Database, key: string): Promise<number> {
  // Prisma makes this one INSERT … ON CONFLICT, so attempts at the same moment are all counted.
  const row = await database.prisma.signInAttempt.upsert({
    where: { key },
    create: { key, count: 1, expires: Date.now() + WINDOW },
    update: { count: { increment: 1 } },
  });
  return row.count;
}

/**
 * Counts before the password is tried, so guesses sent at once, or to several replicas, get no more tries.
 * An address that is shut out adds nothing to the wider count, so it cannot lock the person out elsewhere.
 */
export async function spendAttempt(database: Database, attempt: Attempt): Promise<void> {
  await dropExpired(database);
  const [here, anywhere] = keysOf(attempt);
  if ((await count(database, here)) > FROM_ONE_ADDRESS || (await count(database, anywhere)) > FROM_ANYWHERE) {
    throw signInError("too_many_attempts");
  }
}

/** True the first time only, on whichever replica. A use is remembered for 15 minutes. */
export async function isFirstUse(database: Database, challenge: string): Promise<boolean> {
  await dropExpired(database);
  return (await count(database, hashToken(challenge))) === 1;
}

export async function forgetAttempts(database: Database, attempt: Attempt): Promise<void> {
  await database.prisma.signInAttempt.deleteMany({ where: { key: { in: keysOf(attempt) } } });
}

const passwordChecks = pLimit(1);

/** One password at a time, so that a flood of sign-ins cannot take the cores and memory that the gate needs. */
export async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (passwordChecks.activeCount + passwordChecks.pendingCount >= MOST_WAITING) throw signInError("overloaded");
  return passwordChecks(work);
}
