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

async function count(database: Database, key: string): Promise<number> {
  const [row] = await database.query<{ count: number }>(
    `INSERT INTO sign_in_attempts (key, count, expires) VALUES ($1, 1, $2)
     ON CONFLICT (key) DO UPDATE SET count = sign_in_attempts.count + 1 RETURNING count`,
    [key, Date.now() + WINDOW],
  );
  return row?.count ?? Infinity;
}

/**
 * Counts before the password is tried, so guesses sent at once, or to several replicas, get no more tries.
 * An address that is shut out adds nothing to the wider count, so it cannot lock the person out elsewhere.
 */
export async function spendAttempt(database: Database, attempt: Attempt): Promise<void> {
  await database.prisma.signInAttempt.deleteMany({ where: { expires: { lte: Date.now() } } });
  const [here, anywhere] = keysOf(attempt);
  if ((await count(database, here)) > FROM_ONE_ADDRESS || (await count(database, anywhere)) > FROM_ANYWHERE) {
    throw signInError("too_many_attempts");
  }
}

export async function forgetAttempts(database: Database, attempt: Attempt): Promise<void> {
  await database.prisma.signInAttempt.deleteMany({ where: { key: { in: keysOf(attempt) } } });
}

let line: Promise<unknown> = Promise.resolve();
let waiting = 0;

/** One password at a time, so that a flood of sign-ins cannot take the cores and memory that the gate needs. */
export async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (waiting >= MOST_WAITING) throw signInError("overloaded");
  waiting += 1;
  const turn = line.then(work);
  line = turn.catch(() => undefined).then(() => (waiting -= 1));
  return turn;
}
