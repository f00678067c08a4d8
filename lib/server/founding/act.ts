import { versionOf } from "../../core/governance/state.ts";
import { Keyring } from "../../ledger/keys/keyring.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { foundLedger } from "../../ledger/open.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import {
  assertDigest,
  charterOf,
  withConfirmation,
  withKey,
  withPlan,
} from "../../services/admin/founding/advance-ceremony.ts";
import { type Ceremony, readCeremony, writeCeremony } from "../../services/admin/founding/store-ceremony.ts";
import { foundingDigest } from "../../services/admin/founding/digest-founding.ts";
import { invitationsOf } from "../../services/admin/record-invitation.ts";
import { createInvite } from "../auth/invites.ts";
import { listingOf } from "../auth/auth-context.ts";
import type { Runtime } from "../runtime.ts";
import { bearerOf } from "./links.ts";
import type { FoundingRequest } from "./request.ts";
import { type FoundingView, viewOf } from "./view.ts";

/** After founding, the links only fetch each founder's invite, and not for long. */
const AFTERLIFE_MS = 3 * 86_400_000;

/** One move of founding in the browser. The link's token is the only credential. */
export async function actOnFounding(runtime: Runtime, request: FoundingRequest): Promise<FoundingView> {
  const ledger = runtime.ledger ?? (await runtime.adoptLedger?.());
  const { settings } = runtime;
  const ceremony = readCeremony(settings.dataDir);
  const bearer = bearerOf(settings, ceremony, request.token);
  const mayAct = "id" in request ? bearer === "organiser" || bearer.id === request.id : bearer === "organiser";
  if (!mayAct && request.act !== "look") throw new HoldfastError("forbidden", "This link does not allow that.");
  if ("id" in request && !ceremony?.seats.some(({ id }) => id === request.id)) {
    throw new HoldfastError("not_found", `${request.id} is not among the founders.`);
  }
  const keyring = new Keyring(settings.dataDir);
  const gate = ledger ? versionOf(ledger.head.governance, 1).gateKey : keyring.first().publicKey;

  if (ledger) {
    assertOwnFounding(ledger, ceremony, gate);
    const view = viewOf({ settings, ledger, gate }, ceremony, bearer);
    if (request.act === "invite") return { ...view, invite: await firstInvite(ledger, request.id) };
    if (request.act === "look" || request.act === "found") return view;
    throw new HoldfastError("closed", "The ledger is founded. Its policy and keys change only by amendment.");
  }
  if (request.act === "found") {
    await found(runtime, keyring, ceremony, request.digest);
    return viewOf({ settings, ledger: await runtime.adoptLedger?.(), gate }, ceremony, bearer);
  }
  const after = changed(ceremony, gate, request);
  if (after && after !== ceremony) writeCeremony(settings.dataDir, after);
  return viewOf({ settings, ledger, gate }, after, bearer);
}

function changed(ceremony: Ceremony | undefined, gate: string, request: FoundingRequest): Ceremony | undefined {
  const now = new Date().toISOString();
  if (request.act === "plan") return withPlan(ceremony, request.plan, now, request.formerIds);
  if (request.act === "enrol") return withKey(ceremony!, request, now);
  if (request.act === "confirm") return withConfirmation(ceremony!, gate, request);
  if (request.act === "invite") throw new HoldfastError("not_yet", "Sign-in is set up once the ledger is founded.");
  return ceremony;
}

async function found(
  runtime: Runtime,
  keyring: Keyring,
  ceremony: Ceremony | undefined,
  digest: string,
): Promise<void> {
  const charter = ceremony && charterOf(ceremony, keyring.first().publicKey);
  assertDigest(charter, digest);
  const waiting = ceremony!.seats.find(({ confirmed }) => confirmed !== digest);
  if (waiting) throw new HoldfastError("not_yet", `${waiting.name} has not confirmed the founding digest.`);
  // Before, for a crash just after the write. After, because a change that slipped in meanwhile came too late.
  const save = (): void => writeCeremony(runtime.settings.dataDir, { ...ceremony!, foundedAt: Date.now() });
  save();
  await foundLedger(runtime.database, keyring, charter);
  save();
}

/** A ledger founded some other way, such as by `holdfast init`, owes these links nothing. */
function assertOwnFounding(ledger: Ledger, ceremony: Ceremony | undefined, gate: string): void {
  const charter = ceremony && charterOf(ceremony, gate);
  const isOwn = charter && foundingDigest(charter) === ledger.head.governance.ledger;
  if (isOwn && ceremony.foundedAt !== undefined && Date.now() - ceremony.foundedAt < AFTERLIFE_MS) return;
  throw new HoldfastError("closed", "A ledger is already founded here. To sign in, get a link with holdfast invite.");
}

/**
 * An invite resets an account, so a founding link gives one only until the founder has used one, or been sent another
 * kind. Asking alone spends nothing: people click on the wrong row, and close pages.
 */
async function firstInvite(ledger: Ledger, person: string): Promise<string> {
  const auth = { ledger, database: ledger.database };
  const account = await ledger.database.prisma.signInAccount.findUnique({ where: { person } });
  const invitations = await invitationsOf(ledger, person);
  const hasOnlyAsked = invitations.length > 0 && invitations.every(({ founding }) => founding);
  if ((account && !hasOnlyAsked) || (await listingOf(auth, person))?.listedSince !== 1) {
    throw new HoldfastError(
      "closed",
      `That invite was already used or replaced. For a new one, run: holdfast invite ${person}`,
    );
  }
  return (await createInvite(auth, person, { founding: true })).path;
}
