// The records by which a laptop becomes an agent, stays one, and stops being one. None changes the policy.
import { agentLapse, targetKey } from "../checks/lapse.ts";
import { type EnrolledAgent, isOpenTo, listedAgents } from "../checks/listed.ts";
import {
  enrolmentMessage,
  logoutMessage,
  possessionMessage,
  renewalMessage,
  resumeMessage,
} from "../records/enrolment-messages.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { verifyByKey } from "../crypto/keys.ts";
import { verifySignature } from "../crypto/signature.ts";
import { credentialsOf } from "../policy/validate/validate.ts";
import { enrolmentOf, lifetimeOf, type PublicCredential, type RenewalRequest } from "../records/enrolment.ts";
import { HoldfastError } from "../records/errors.ts";
import { defined, own } from "../records/json.ts";
import { isPresent, keysOf } from "../records/people.ts";
import type { EnrolmentRecord, Place, RenewalRecord, UnenrolmentRecord } from "../records/record.ts";
import { assertLiveCredential } from "./dead-credential.ts";
import { openHalts } from "./halts.ts";
import type { Governance } from "./state.ts";

const ROTATION_GAP_MS = 3_600_000;

export type EnrolmentRequest = Omit<EnrolmentRecord, keyof Place | "kind" | "agent" | "signer">;

/** Why somebody may enrol no agent just now, whatever its role. */
export function enrolmentBar(governance: Governance, person: string, now: number): string | undefined {
  const { policy, revocations, enrolled } = governance;
  if (openHalts(governance).length > 0) return "The gate is halted, and nobody enrols until it has recovered.";
  if (!isPresent(policy, person, now)) return `${person} is not one of the policy's people.`;
  if (revocations.suspended.has(targetKey({ all: true }))) {
    return "Everything is stopped, and nobody enrols until the authorities reject that stop.";
  }
  if (revocations.everything) {
    return "Everything was revoked, and nobody enrols until an amendment brings an agent back or names enrolment.";
  }
  const written = [...listedAgents(governance)].flatMap(([id, { owner }]) => (owner === person ? [id] : []));
  // Ending an agent is no way round its stop. Whoever had the id before was another person.
  const ended = [...enrolled].flatMap(([id, agent]) =>
    agent.person === person && agent.ended && !agent.hasLeft ? [id] : [],
  );
  const held = [...written, ...ended].find((id) => agentLapse(revocations, id));
  if (held === undefined) return undefined;
  const why = `${person} cannot enrol while their agent ${held} is`;
  return revocations.agents.has(held)
    ? `${why} revoked. An amendment has to bring it back. If its laptop is lost, end it first: it then stays ended.`
    : `${why} stopped. The authorities have to reject the stop, or else ratify it and bring the agent back.`;
}

/** The agents that take up a person's places for a role. */
export function placesTaken(governance: Governance, who: { person: string; role: string }, now: number): string[] {
  return [...governance.enrolled].flatMap(([id, { person, role, ended, expires }]) =>
    person === who.person && role === who.role && !ended && now < expires ? [id] : [],
  );
}

/** Why somebody who is under no bar may not enrol an agent of this role. */
export function roleRefusal(
  governance: Governance,
  asked: { person: string; role: string; resumes?: string },
  now: number,
): string | undefined {
  const { person, role, resumes } = asked;
  const entry = own(governance.policy.enrolment, role);
  if (!entry || !isOpenTo(governance.policy, asked)) {
    return `The policy's enrolment does not let ${person} enrol an agent of role ${role}.`;
  }
  const { most } = enrolmentOf(entry);
  if (placesTaken(governance, asked, now).filter((id) => id !== resumes).length < most) return undefined;
  return `${person} has as many agents of role ${role} as the policy allows (${most}). End one to make room.`;
}

/** May a new login go on as an earlier agent? Only if nothing but its credential differs, and its key hands over. */
export function mayResume(
  { enrolled }: Governance,
  request: Pick<EnrolmentRequest, "person" | "role" | "key" | "token" | "resumes" | "handover">,
): boolean {
  const { person, role, key, token, resumes = "", handover = "" } = request;
  const agent = enrolled.get(resumes);
  if (!agent || agent.ended || agent.person !== person || agent.role !== role) return false;
  return isSignedBy(agent, resumeMessage({ agent: resumes, key, token }), handover);
}

function isSignedBy({ credentials }: EnrolledAgent, message: string, signature: string): boolean {
  return verifySignature({ publicKey: credentials.at(-1)!.key, message, signature });
}

export function assertPossession({ key, token, proof }: PublicCredential & { proof: string }): void {
  if (verifySignature({ publicKey: key, message: possessionMessage({ key, token }), signature: proof })) return;
  throw new HoldfastError("bad_signature", "The proof is not signed by the key that it is for.");
}

/** This is also why a recorded signature cannot enrol a second time. */
export function assertUnused({ policy, credentials }: Governance, { key, token }: PublicCredential): void {
  const isWritten = [...credentialsOf(policy)].some(([, listed]) => listed === key || listed === token);
  if (isWritten || credentials.has(key) || credentials.has(token)) {
    throw new HoldfastError("conflict", "This ledger has had that key or token before. Make a new one of each.");
  }
}

/** Nobody can know it beforehand, and it does not come again after a rollback, as an index would. */
function idFor({ person, role, key }: EnrolmentRequest, { index, time }: Place): string {
  const plain = (name: string): string => name.replace(/[^\w-]/g, "-").slice(0, 24);
  return `${plain(person)}@${plain(role)}-${sha256Hex(`${index} ${time} ${key}`).slice(0, 8)}`;
}

export function proposeEnrolment(governance: Governance, request: EnrolmentRequest, place: Place): EnrolmentRecord {
  const { person, role, key, token, name, resumes, until, signature, proof, handover } = request;
  const { policy, semantics, enrolled, history, revocations } = governance;
  const now = Date.parse(place.time);
  if (!semantics.enrolment) throw new HoldfastError("invalid", "Enrolment needs semantics 2.");
  const message = enrolmentMessage(governance.ledger, request);
  const signer = keysOf(policy, person, now).find((publicKey) => verifyByKey({ publicKey, message, signature }));
  if (signer === undefined) throw new HoldfastError("bad_signature", `No key of ${person} signed this enrolment.`);
  assertPossession(request);
  assertUnused(governance, request);
  if (place.time >= until) throw new HoldfastError("closed", "This login has expired. Run holdfast login again.");
  const refusal = enrolmentBar(governance, person, now) ?? roleRefusal(governance, request, now);
  if (refusal) throw new HoldfastError("not_eligible", refusal);
  if ((resumes !== undefined || handover !== undefined) && !mayResume(governance, request)) {
    throw new HoldfastError("conflict", "The laptop cannot go on as its earlier agent. Confirm it as a new one.");
  }
  const agent = resumes ?? idFor(request, place);
  const wasListed = enrolled.has(agent) || history.some((past) => own(past.policy.agents, agent));
  if (resumes === undefined && (wasListed || agentLapse(revocations, agent))) {
    throw new HoldfastError("conflict", "The id that the agent would get is taken. Confirm it once more.");
  }
  const terms = defined({ person, role, key, token, name, resumes, until, handover });
  return { ...place, kind: "enrolment", agent, ...terms, signer, signature, proof };
}

/** No sooner, so that the governance chain grows with the number of laptops and not with their work. */
export function renewableFrom({ policy }: Governance, { role, renewed }: EnrolledAgent): number {
  return renewed + Math.ceil(lifetimeOf(policy.enrolment![role]!) / 3);
}

export function neverEnrolled(id: string): HoldfastError {
  return new HoldfastError("not_found", `No agent ${id} was enrolled on this ledger. Run holdfast login.`);
}

function enrolledAgent({ enrolled }: Governance, id: string): EnrolledAgent {
  const agent = enrolled.get(id);
  if (!agent) throw neverEnrolled(id);
  return agent;
}

export function proposeRenewal(governance: Governance, request: RenewalRequest, place: Place): RenewalRecord {
  const { agent: id, serial, key, token, signature, proof } = request;
  const [agent, now] = [enrolledAgent(governance, id), Date.parse(place.time)];
  if (!isSignedBy(agent, renewalMessage({ ...request, ledger: governance.ledger }), signature)) {
    throw new HoldfastError("bad_signature", `The present key of ${id} did not sign this renewal.`);
  }
  assertPossession(request);
  assertLiveCredential(governance, id, place.time);
  if (openHalts(governance).length > 0) throw new HoldfastError("halted", "The gate is halted.");
  if (agentLapse(governance.revocations, id)) {
    throw new HoldfastError("forbidden", `Agent ${id} is stopped or revoked, so its credential is not renewed.`);
  }
  if (serial !== agent.serial) {
    throw new HoldfastError("conflict", `The credential of ${id} has serial ${agent.serial}, and not ${serial}.`);
  }
  const present = agent.credentials.at(-1)!;
  const rotates = key !== present.key || token !== present.token;
  if (rotates) assertUnused(governance, request);
  const rotatableFrom = agent.credentials.length > 1 ? Date.parse(present.time) + ROTATION_GAP_MS : 0;
  const from = Math.min(renewableFrom(governance, agent), rotates ? rotatableFrom : Infinity);
  if (now < from) {
    throw new HoldfastError("not_yet", `This credential is too new. Try again from ${new Date(from).toISOString()}.`);
  }
  return { ...place, kind: "renewal", agent: id, serial, key, token, signature, proof };
}

/** A person needs no signature: it only takes authority away, and their passkey may be on the lost laptop. */
export function proposeUnenrolment(
  governance: Governance,
  { agent: id, person, signature }: Pick<UnenrolmentRecord, "agent" | "person" | "signature">,
  place: Place,
): UnenrolmentRecord {
  const { policy, ledger } = governance;
  const agent = enrolledAgent(governance, id);
  if (person === undefined) {
    if (!isSignedBy(agent, logoutMessage({ ledger, agent: id }), signature ?? "")) {
      throw new HoldfastError("bad_signature", `The present key of ${id} did not sign this logout.`);
    }
  } else if (!own(policy.authorities, person) && person !== agent.person) {
    throw new HoldfastError("forbidden", "Only its owner or an authority can end an enrolled agent.");
  }
  if (agent.ended) throw new HoldfastError("closed", `Agent ${id} has already ended.`);
  return { ...place, kind: "unenrolment", agent: id, ...(person === undefined ? { signature } : { person }) };
}
