import { fingerprint } from "../../core/crypto/keys.ts";
import type { Governance, Motion } from "../../core/governance/state.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import { keysOf, isPresent } from "../../core/records/people.ts";
import type { Access, Person } from "../../core/records/policy.ts";
import type { PasskeyInvite } from "../../ledger/generated/client.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { keysIn } from "../../services/people/list-awaited.ts";
import { nameOf } from "../../services/people/names.ts";
import type { AuthContext } from "./auth-context.ts";
import { hashToken } from "./tokens.ts";
import { viewerIn } from "./viewer.ts";

export type Newcomer = Omit<Person, "access" | "keys"> & { access: Access | "authority" };

interface Used {
  key: string;
  fingerprint: string;
}

/** `lapsed`: its motion expired or was superseded. `refused`: it was rejected or withdrawn, or the key has gone. */
type Progress =
  | { status: "unused"; key?: undefined }
  | (Used & { status: "waiting"; motion: string; approvals: number; needed: number })
  | (Used & { status: "admitted" | "refused" })
  | (Used & { status: "lapsed" });

export type InviteState = Progress & {
  id: string;
  name: string;
  /** Absent where the invite is for somebody who is listed. */
  newcomer?: Newcomer;
  inviter: string;
  invitedBy: string;
  expires: number;
};

/** By id and key, the latest motion of a person's that lists them. Anybody may have proposed the first again. */
function motionsByKey({ motions }: Governance): Map<string, Motion> {
  const ofPeople = [...motions.values()].filter(({ record }) => "person" in record.proposer);
  return new Map(ofPeople.flatMap((motion) => keysIn(motion).map(({ id, key }) => [`${id} ${key}`, motion] as const)));
}

function progressOf(ledger: Ledger, { person, key, version }: PasskeyInvite, motions: Map<string, Motion>): Progress {
  if (key === null) return { status: "unused" };
  const { policy, history } = ledger.head.governance;
  const used = { key, fingerprint: fingerprint(key) };
  if (keysOf(policy, person, ledger.now).includes(key)) return { ...used, status: "admitted" };
  // A link must not offer to bring back a key that was removed, say with a lost device.
  const wasListed = history.slice(version).some((later) => keysOf(later.policy, person, -Infinity).includes(key));
  if (wasListed) return { ...used, status: "refused" };
  const motion = motions.get(`${person} ${key}`);
  if (!motion) return { ...used, status: "lapsed" };
  const { status, approvals, needed } = tallyOf(motion, policy, ledger.now);
  if (status === "open") return { ...used, status: "waiting", motion: motion.record.id, approvals, needed };
  return status === "expired" || status === "superseded"
    ? { ...used, status: "lapsed" }
    : { ...used, status: "refused" };
}

/** A link proposes only while its inviter could, and only for the holder that its id had when it was made. */
function canPropose(ledger: Ledger, invite: PasskeyInvite, newcomer: Newcomer | undefined): boolean {
  const { person, inviter, version } = invite;
  const [{ policy, history }, { now }] = [ledger.head.governance, ledger];
  if (!viewerIn(policy, inviter, now)?.can.propose || ledger.listedSince(inviter) > version) return false;
  if (!newcomer) return isPresent(policy, person, now) && ledger.listedSince(person) <= version;
  const wasTaken = history.slice(version).some((later) => isPresent(later.policy, person, -Infinity));
  return !wasTaken && !(Date.parse(newcomer.until ?? "") <= now);
}

async function statesOf({ ledger, database }: AuthContext, where: { tokenHash?: string }): Promise<InviteState[]> {
  const invites = await database.prisma.passkeyInvite.findMany({
    where: { ...where, expires: { gt: Date.now() } },
    orderBy: { person: "asc" },
  });
  if (invites.length === 0) return [];
  const { governance } = await ledger.lastSoundHead();
  const motions = motionsByKey(governance);
  return invites.flatMap((invite): InviteState[] => {
    const { person: id, entry, inviter, expires } = invite;
    const newcomer = entry === null ? undefined : (JSON.parse(entry) as Newcomer);
    const progress = progressOf(ledger, invite, motions);
    if (["unused", "lapsed"].includes(progress.status) && !canPropose(ledger, invite, newcomer)) return [];
    const { policy } = governance.history[invite.version - 1] ?? governance;
    const [name, invitedBy] = [newcomer?.name ?? nameOf(policy, id), nameOf(policy, inviter)];
    return [{ ...progress, id, name, newcomer, inviter, invitedBy, expires: Number(expires) }];
  });
}

/** Looking spends nothing. */
export async function inviteOfToken(auth: AuthContext, token: string): Promise<InviteState | undefined> {
  return (await statesOf(auth, { tokenHash: hashToken(token) }))[0];
}

export async function openInvites(auth: AuthContext): Promise<InviteState[]> {
  return (await statesOf(auth, {})).filter(({ status }) => status !== "admitted" && status !== "refused");
}
