import { sha256Hex } from "../../core/crypto/hash.ts";
import type { LoginRequest } from "../../core/records/enrolment.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Database } from "../database/database.ts";

const LOGIN_MS = 10 * 60_000;
/** So that a laptop that slept can still learn how its login ended. */
const KEPT_MS = 60 * 60_000;
const MOST_OPEN = { fromOneAddress: 100, inAll: 2000 };

export interface Login {
  code: string;
  request: LoginRequest;
  until: number;
  denied: boolean;
}

export async function findLogin({ prisma }: Database, code: string): Promise<Login | undefined> {
  const row = await prisma.login.findUnique({ where: { code } });
  if (!row) return undefined;
  return { code, request: JSON.parse(row.request) as LoginRequest, until: Number(row.until), denied: row.denied };
}

/** Anybody may start a login, so their number is limited. Gives the login that has the code, which may be older. */
export async function storeLogin(
  database: Database,
  { code, request, address, now }: Pick<Login, "code" | "request"> & { address: string; now: number },
): Promise<Login> {
  const known = await findLogin(database, code);
  if (known) return known;
  const { login: table } = database.prisma;
  await table.deleteMany({ where: { until: { lte: now - KEPT_MS } } });
  const [sender, until] = [sha256Hex(address), { gt: now }];
  const [here, all] = await Promise.all([table.count({ where: { sender, until } }), table.count({ where: { until } })]);
  if (here >= MOST_OPEN.fromOneAddress || all >= MOST_OPEN.inAll) {
    throw new HoldfastError("busy", "Too many logins have been started lately. Try again in ten minutes.");
  }
  const data = { code, request: JSON.stringify(request), sender, until: now + LOGIN_MS, denied: false };
  await table.createMany({ data, skipDuplicates: true });
  return (await findLogin(database, code))!;
}

export async function markDenied({ prisma }: Database, code: string): Promise<void> {
  await prisma.login.updateMany({ where: { code }, data: { denied: true } });
}
