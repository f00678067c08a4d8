// Invites from the dashboard. Whoever makes one can open its link too, so a link touches no account and starts no
// session: it proposes a passkey in the inviter's name, and the authorities decide.
import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { generatePrivateKeyPem, signerFromPem } from "../../core/crypto/signature.ts";
import { assertSoundBody } from "../../core/governance/motions.ts";
import type { Governance } from "../../core/governance/state.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined, type JsonObject, own } from "../../core/records/json.ts";
import { durationToMilliseconds } from "../../core/records/names.ts";
import type { Policy } from "../../core/records/policy.ts";
import { idSchema } from "../../core/records/schemas/names.ts";
import { recordInvitation } from "../../services/admin/record-invitation.ts";
import { withdrawMotion } from "../../services/motions/cast-vote.ts";
import { assertFitToRecord, submitMotion } from "../../services/motions/propose-motion.ts";
import { keyPatch } from "../../services/people/propose-key.ts";
import { type AuthContext, listingOf } from "./auth-context.ts";
import { type InviteState, inviteOfToken, type Newcomer, openInvites } from "./passkey-invite-state.ts";
import { signInError } from "./problems.ts";
import { hashToken, newToken } from "./tokens.ts";
import type { Viewer } from "./viewer.ts";

const MOST_AT_ONCE = 100;
const MOST_OPEN = 500;
const UNUSED_MS = durationToMilliseconds("7d");
/** A used link goes on to show how its votes stand. */
const USED_MS = durationToMilliseconds("30d");

// The policy's own validation checks the values.
const newcomerSchema = z.strictObject({
  name: z.string().optional(),
  access: z.enum(["viewer", "reviewer", "approver", "auditor", "authority"]),
  until: z.string().optional(),
  teams: z.array(z.string()).optional(),
  period: z.strictObject({ from: z.string(), to: z.string() }).optional(),
});

/** With `newcomer` for somebody new, and without it for somebody who is listed. */
export const inviteesSchema = z
  .array(z.strictObject({ id: idSchema, newcomer: newcomerSchema.optional() }))
  .min(1)
  .max(MOST_AT_ONCE, `At most ${MOST_AT_ONCE} people can be invited at once.`);

interface Invitee {
  id: string;
  newcomer?: Newcomer;
}

export interface InviteLink {
  id: string;
  /** `/invite/TOKEN`. It cannot be shown again. */
  path: string;
  expires: number;
}

function patchFor(policy: Policy, { id, newcomer }: Invitee, key: string): JsonObject {
  if (!newcomer) return keyPatch(policy, id, key);
  const { access, ...rest } = defined(newcomer);
  const entry = { ...rest, keys: [key] };
  return access === "authority" ? { authorities: { [id]: entry } } : { people: { [id]: { ...entry, access } } };
}

/** Finds now what would make the motion fail, while the inviter is there to mend it. */
async function assertInvitable(auth: AuthContext, invitee: Invitee, standIn: string): Promise<void> {
  const { id, newcomer } = invitee;
  const { governance } = auth.ledger.head;
  const { policy, semantics } = governance;
  if (newcomer && (own(policy.authorities, id) ?? own(policy.people, id))) {
    throw new HoldfastError("conflict", `The policy already lists ${id}. Choose another id.`);
  }
  if (!newcomer && !(await listingOf(auth, id))) {
    throw new HoldfastError("not_found", `The policy does not list ${id}, or their access has ended.`);
  }
  if (Date.parse(newcomer?.until ?? "") <= auth.ledger.now) {
    throw new HoldfastError("invalid", "That end date has already come.");
  }
  const body = { kind: "amendment", patch: patchFor(policy, invitee, standIn) } as const;
  assertSoundBody(policy, body, { needsAuthorities: true, semantics });
  assertFitToRecord(auth.ledger, governance, body);
}

/** Checks all before it records any. Each record comes before its link, as with `createInvite`. */
export async function invitePeople(auth: AuthContext, inviter: string, invitees: Invitee[]): Promise<InviteLink[]> {
  const { ledger, database } = auth;
  const invites = database.prisma.passkeyInvite;
  const { version } = (await ledger.currentHead()).governance;
  const open = await openInvites(auth);
  if (open.length + invitees.length > MOST_OPEN) {
    throw new HoldfastError("busy", `At most ${MOST_OPEN} invites can be open. Withdraw some first.`);
  }
  const standIn = signerFromPem(generatePrivateKeyPem()).publicKey;
  for (const [at, invitee] of invitees.entries()) {
    const { id } = invitee;
    if (invitees.findIndex((other) => other.id === id) < at)
      throw new HoldfastError("invalid", `${id} is given twice.`);
    const earlier = open.find((invite) => invite.id === id);
    if (earlier)
      throw new HoldfastError("conflict", `${earlier.invitedBy} has already invited ${id}. Withdraw that first.`);
    await assertInvitable(auth, invitee, standIn);
    // Each check reads the whole policy, on the thread that the gate needs.
    await nextTurn();
  }
  await invites.deleteMany({ where: { expires: { lte: Date.now() } } });
  const links: InviteLink[] = [];
  for (const { id, newcomer } of invitees) {
    await recordInvitation(ledger, { invited: id, stage: "issued", person: inviter });
    const [token, expires] = [newToken(), Date.now() + UNUSED_MS];
    const entry = newcomer ? JSON.stringify(newcomer) : null;
    const fresh = { tokenHash: hashToken(token), entry, inviter, version, expires, key: null };
    await invites.upsert({ where: { person: id }, create: { person: id, ...fresh }, update: fresh });
    links.push({ id, path: `/invite/${token}`, expires });
  }
  return links;
}

/** The link ends before that is recorded, so a failure in between leaves no link that the ledger calls withdrawn. */
export async function withdrawInvite(auth: AuthContext, viewer: Viewer, id: string): Promise<void> {
  const invite = (await openInvites(auth)).find((one) => one.id === id);
  if (!invite) throw new HoldfastError("not_found", `No invite of ${id} is open.`);
  const isOwn = invite.inviter === viewer.id;
  if (!isOwn && !viewer.authority) {
    throw new HoldfastError("forbidden", "Only whoever made an invite, or an authority, can withdraw it.");
  }
  if (invite.status === "waiting") {
    if (!isOwn) throw new HoldfastError("conflict", `Its link was used. Vote against motion ${invite.motion} instead.`);
    await withdrawMotion(auth.ledger, invite.motion, { person: viewer.id });
  }
  const where = { person: id, key: invite.key ?? null };
  const { count } = await auth.database.prisma.passkeyInvite.deleteMany({ where });
  if (count === 0) throw new HoldfastError("conflict", "That invite has just changed. Look at it again.");
  await recordInvitation(auth.ledger, { invited: id, stage: "withdrawn", person: viewer.id });
}

/** `governance` is from before the invite was checked, so an id that changed hands meanwhile is refused. */
async function propose(
  { ledger }: AuthContext,
  governance: Governance,
  invite: InviteState,
  key: string,
): Promise<string> {
  const { id, name, newcomer, inviter, invitedBy } = invite;
  const { policy, version } = governance;
  const request = {
    kind: "amendment",
    patch: patchFor(policy, invite, key),
    title: newcomer ? `Add ${name.slice(0, 128).toWellFormed()} as ${newcomer.access}` : `Add a key for ${id}`,
    reason: `${invitedBy} invited ${id}, and whoever opened the link made this passkey. Before you approve, have ${name} read you its fingerprint from the invite's page.`,
  } as const;
  return (await submitMotion(ledger, { person: inviter }, { ...request, version })).motion.id;
}

/**
 * Of two who use one link at once, the first update lets one through. After a crash there, the link shows that its
 * key has no motion, and `proposeInviteAgain` opens one.
 */
export async function acceptWithPasskey(
  auth: AuthContext,
  { token, key }: { token: string; key: string },
): Promise<void> {
  const { governance } = await auth.ledger.currentHead();
  const invite = await inviteOfToken(auth, token);
  if (invite?.status !== "unused") throw signInError("bad_invite");
  const invites = auth.database.prisma.passkeyInvite;
  const tokenHash = hashToken(token);
  const used = { key, expires: Date.now() + USED_MS };
  const { count } = await invites.updateMany({ where: { tokenHash, key: null }, data: used });
  if (count === 0) throw signInError("bad_invite");
  const motion = await propose(auth, governance, invite, key).catch(async (error: unknown) => {
    await invites.updateMany({ where: { tokenHash }, data: { key: null, expires: invite.expires } });
    throw error;
  });
  await recordInvitation(auth.ledger, { invited: invite.id, stage: "accepted", motion });
}

/** For a motion that expired or was superseded. The key stays the one that was first given. */
export async function proposeInviteAgain(auth: AuthContext, token: string): Promise<void> {
  const { governance } = await auth.ledger.currentHead();
  const invite = await inviteOfToken(auth, token);
  if (invite?.status !== "lapsed") throw signInError("bad_invite");
  const motion = await propose(auth, governance, invite, invite.key);
  await recordInvitation(auth.ledger, { invited: invite.id, stage: "accepted", motion });
}
