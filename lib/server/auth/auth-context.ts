import type { Database } from "../../ledger/database/database.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type Viewer, viewerIn } from "./viewer.ts";

/** What sign-in needs. The ledger says who is listed; the database only says how they prove who they are. */
export interface AuthContext {
  database: Database;
  ledger: Ledger;
}

/** One unbroken spell in the policy. An id that is removed and listed again is somebody new. */
export interface Listing {
  person: string;
  listedSince: number;
}

export async function listingOf(
  { ledger }: AuthContext,
  person: string,
): Promise<(Listing & { viewer: Viewer }) | undefined> {
  const viewer = viewerIn((await ledger.lastSoundHead()).governance.policy, person, ledger.now);
  return viewer && { person, listedSince: ledger.listedSince(person), viewer };
}

/** The person that a stored row was made for, if that same spell still lasts. */
export async function stillListed(auth: AuthContext, stored: Listing | null | undefined): Promise<Viewer | undefined> {
  const listing = stored ? await listingOf(auth, stored.person) : undefined;
  return listing?.listedSince === stored?.listedSince ? listing?.viewer : undefined;
}
