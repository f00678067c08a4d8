import {
  enrolmentMessage,
  logoutMessage,
  possessionMessage,
  renewalMessage,
  resumeMessage,
} from "../../lib/core/records/enrolment-messages.ts";
import { randomHex, sha256Hex } from "../../lib/core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { stepMessage } from "../../lib/core/crypto/step-message.ts";
import { saltedHash } from "../../lib/core/transitions/seal.ts";
import { authenticate } from "../../lib/services/agents/authenticate.ts";
import { confirmLogin } from "../../lib/services/enrolment/answer-login.ts";
import { offerLogin } from "../../lib/services/enrolment/offer-login.ts";
import { startLogin } from "../../lib/services/enrolment/start-login.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { POLICY, SIGNERS, tokenOf } from "../support/ledger.ts";

export const DAY = 86_400_000;
export const PEOPLE_PEMS = { dana: generatePrivateKeyPem(), eli: generatePrivateKeyPem() };
export const KEYS = { ...SIGNERS, dana: signerFromPem(PEOPLE_PEMS.dana), eli: signerFromPem(PEOPLE_PEMS.eli) };
export const personOf = (id) => ({ access: "viewer", keys: [KEYS[id].publicKey] });

/** Everyone may have two agents of role `lead`, and only Dana one of `reader`. */
export const FLEET = {
  people: { ...POLICY.people, dana: personOf("dana"), eli: personOf("eli") },
  roles: { ...POLICY.roles, reader: { scope: { read: ["**"] } } },
  enrolment: { lead: { who: "everyone", most: 2 }, reader: { who: ["dana"], lifetime: "3d" } },
};

/** A key and a token, as a laptop makes them. `clientOf(url).call(path, body, laptop.as)` sends that token. */
export function newLaptop(rest = {}) {
  const [signer, as] = [signerFromPem(generatePrivateKeyPem()), randomHex(16)];
  const held = { key: signer.publicKey, token: `sha256:${sha256Hex(tokenOf(as))}` };
  return { signer, as, held, request: { ...held, proof: signer.sign(possessionMessage(held)), ...rest } };
}

export function laptopAfter({ agent, signer }) {
  const next = newLaptop();
  next.request.resumes = { agent, signature: signer.sign(resumeMessage({ agent, ...next.held })) };
  return next;
}

export function confirmationOf(offer, role = "lead", signer = KEYS[offer.person]) {
  const { resumes } = offer.roles.find((one) => one.role === role) ?? {};
  const signature = signer.sign(enrolmentMessage(offer.ledger, { ...offer, role, resumes }));
  return { person: offer.person, role, resumes, signature };
}

export const start = (ledger, laptop, address = "here") =>
  startLogin(ledger, laptop.request, { address, publicUrl: "https://gate.example" });

/** Gives the laptop, with the state of its credential. */
export async function enrol(ledger, person = "dana", { role = "lead", laptop = newLaptop() } = {}) {
  const { code } = await start(ledger, laptop);
  const offer = await offerLogin(ledger, code, person);
  return { ...laptop, ...(await confirmLogin(ledger, code, confirmationOf(offer, role))) };
}

/** With `next`, a rotation. */
export function renewalOf({ ledger, agent, serial, signer, ...present }, next = present) {
  const signature = signer.sign(renewalMessage({ ledger, agent, serial, ...next.held }));
  return { agent, serial, ...next.held, proof: next.request.proof, signature };
}

export const logoutOf = ({ ledger, agent, signer }) => ({
  agent,
  signature: signer.sign(logoutMessage({ ledger, agent })),
});

export const signIn = (ledger, laptop) => authenticate(ledger, tokenOf(laptop.as));

export function signedBy({ ledger, signer }, step) {
  const nonce = randomHex(16);
  const message = stepMessage({ ...step, ledger, type: step.action.type, action: saltedHash(nonce, step.action) });
  return { ...step, signed: { key: signer.publicKey, nonce, signature: signer.sign(message) } };
}

/** Opens a task with the laptop's token. `act(action, fields)` gives the next step's decision. */
export async function work(ledger, laptop, task = {}) {
  const trajectory = `t-${randomHex(6)}`;
  let state;
  async function act(action, fields = {}) {
    const step = { id: `s${randomHex(4)}`, agent: laptop.agent, trajectory, state, action, ...fields };
    const credential = await signIn(ledger, laptop);
    const decision = await submitStep(ledger, credential, signedBy(laptop, step));
    state = decision.state;
    return decision;
  }
  return { trajectory, act, opened: await act({ type: "task", goal: "Do the work.", ...task }) };
}

export const dead = (credential) => ({ code: "unauthenticated", details: { credential } });
