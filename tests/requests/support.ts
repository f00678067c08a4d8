import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { answerMessage, saltAnswer } from "../../lib/authoring/ballot.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { answerOf } from "../exceptions/support.ts";
import { PEMS, POLICY } from "../support/ledger.ts";

export const KEYS = { ...PEMS, omar: generatePrivateKeyPem(), dana: generatePrivateKeyPem() };
const keysOf = (person) => [signerFromPem(KEYS[person]).publicKey];

/** Omar is an approver. Dana, a viewer, owns `planner`, and may answer for its pushes. */
export const TEAM = {
  people: {
    ...POLICY.people,
    omar: { name: "Omar", access: "approver", keys: keysOf("omar") },
    dana: { name: "Dana", access: "viewer", keys: keysOf("dana") },
    kim: { name: "Kim", access: "approver" },
  },
  roles: { lead: { ...POLICY.roles.lead, ownerApproves: true } },
  agents: {
    planner: { ...POLICY.agents.planner, owner: "dana" },
    worker: { ...POLICY.agents.worker, opensTasks: true },
  },
  rules: {
    ...POLICY.rules,
    push: { text: "A person sees each push.", kind: "escalation", ownerApproves: true, forbid: { run: ["git push"] } },
    pay: { kind: "escalation", approvals: 2, approvers: ["omar", "ben"], forbid: { call: ["pay"] } },
  },
};
export const PROJECT = "github.com/acme/shop";
export const push = (branch = "main") => ({ type: "shell", command: `git push origin ${branch}` });
export const PAY = { type: "tool", name: "pay", args: { amount: 5 } };

export async function answer(ledger, id, person, choice = { vote: "approve" }) {
  const salted = saltAnswer(choice);
  const signature = signerFromPem(KEYS[person]).sign(answerMessage((await answerOf(ledger, id)).digest, salted));
  return castVote(ledger, id, { ...salted, authority: person, signature });
}
