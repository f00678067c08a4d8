import { signCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { leafHash, rootOfLeaves } from "../../lib/core/crypto/merkle.ts";
import { voteMessage } from "../../lib/core/crypto/messages.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { verifierKey } from "../../lib/core/crypto/verifier-key.ts";
import { foundingRecord, governanceFrom, seal } from "../../lib/core/transitions/seal.ts";
import { applyToGovernance } from "../../lib/core/governance/apply.ts";
import { proposeHalt } from "../../lib/core/governance/halts.ts";
import { proposeMotion, proposeWithdrawal } from "../../lib/core/governance/motions.ts";
import { tallyOf } from "../../lib/core/governance/tally.ts";
import { proposeUpgrade } from "../../lib/core/governance/upgrade.ts";
import { proposeVote } from "../../lib/core/governance/votes.ts";
import { agentLapse } from "../../lib/core/checks/lapse.ts";
import { isHoldfastError } from "../../lib/core/records/errors.ts";
import { POLICY, SIGNERS } from "../support/ledger.ts";

export const DAY = 86_400_000;
const newSigner = () => signerFromPem(generatePrivateKeyPem());
const GATE = newSigner();
/** `dee` is a fourth authority's key, and `spare` replaces a lost one. */
export const KEYS = { ...SIGNERS, dee: newSigner(), spare: newSigner() };

export const amendment = (patch) => ({ kind: "amendment", patch });
export const stopOf = (agent) => ({ kind: "revocation", target: { agent } });
export const codeOf = (act) => {
  try {
    act();
  } catch (error) {
    if (isHoldfastError(error)) return error.code;
    throw error;
  }
};

/** The governance chain alone, with a clock that the test moves. */
export function chamber(policy = POLICY, semantics = 2) {
  let now = Date.UTC(2026, 0, 1);
  const time = () => new Date(now).toISOString();
  const founding = seal({ ...foundingRecord({ policy, gate: GATE.publicKey, time: time() }), semantics });
  const origin = `holdfast/${founding.hash}`;
  const place = () => ({
    v: 1,
    index: house.records.length,
    time: time(),
    chain: "#governance",
    prev: house.governance.root,
  });
  const apply = (record) => {
    house.records.push(record);
    house.governance = applyToGovernance(house.governance, record, seal(record).root);
    const recovery = house.governance.recoveries.at(-1);
    if (recovery?.index === record.index && recovery.body.time) now = Date.parse(recovery.body.time);
    return record.id;
  };
  const motion = (id) => house.governance.motions.get(id);
  const checkpoint = (records) => {
    const root = rootOfLeaves(records.map((record) => leafHash(seal(record).bytes)));
    return signCheckpoint({ origin, size: records.length, root }, [GATE]);
  };
  const house = {
    governance: governanceFrom(founding),
    records: [founding.record],
    key: verifierKey(origin, GATE.publicKey),
    bundle: (records = house.records) => [
      { holdfast: 1, checkpoint: checkpoint(records) },
      ...records.map((record) => ({ record })),
    ],
    wait: (milliseconds) => (now += milliseconds),
    propose: (proposer, body) => apply(proposeMotion(house.governance, { proposer, body }, place())),
    withdraw: (id, by) => apply(proposeWithdrawal(house.governance.policy, motion(id), by, place())),
    upgrade: () => apply(proposeUpgrade(house.governance, 2, place())),
    halt: () => apply(proposeHalt(house.governance, { checkpoint: checkpoint(house.records) }, place())),
    status: (id) => tallyOf(motion(id), house.governance.policy, now).status,
    lapse: (agent) => agentLapse(house.governance.revocations, agent),
    vote(id, authority, vote = "approve", holder = authority) {
      const signature = KEYS[holder].sign(voteMessage(motion(id).record.digest, vote));
      apply(proposeVote(house.governance, motion(id), { authority, vote, signature }, place()));
    },
    ratify(body, voters = ["ben", "cy"]) {
      const id = house.propose({ person: "noor" }, body);
      for (const voter of voters) house.vote(id, voter);
      if (house.status(id) !== "ratified") throw new Error(`${id} is ${house.status(id)}`);
      return id;
    },
    /** From a rollback that lost these agents' revocations or, with none, from a clock that is two days ahead. */
    recovery(revoke) {
      const fresh = { kind: "recovery", nonce: String(house.records.length).padStart(32, "0") };
      const proof = house.governance.halts.at(-1)?.checkpoint ?? checkpoint(house.records);
      return revoke
        ? { ...fresh, cause: "rollback", checkpoint: proof, revoke }
        : { ...fresh, cause: "clock", checkpoint: proof, time: new Date(now - 2 * DAY).toISOString() };
    },
    /** Runs `work`, then forgets all that it recorded. */
    imagine(work) {
      const [governance, length] = [house.governance, house.records.length];
      try {
        return work();
      } finally {
        house.governance = governance;
        house.records.length = length;
      }
    },
  };
  return house;
}
