import { equalBytes, toBase64Url, utf8 } from "../../core/crypto/encoding.ts";
import { hmacSha256 } from "../../core/crypto/hash.ts";
import { proposeRedemption } from "../../core/transitions/redemptions.ts";
import { hashAction } from "../../gate/salts.ts";
import type { Governance } from "../../core/governance/state.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Action } from "../../core/records/step.ts";
import { assertCredential, type Credential } from "../agents/authenticate.ts";

export interface Redeemed {
  id: string;
  trajectory: string;
  agent: string;
  /** Of the record that spent the receipt. */
  index: number;
}

/** `TRAJECTORY~STEP~MAC`. No id holds a tilde. */
export function receiptFor(ledger: Ledger, governance: Governance, step: { chain: string; id: string }): string {
  const subject = `${step.chain}~${step.id}`;
  const mac = hmacSha256(ledger.keyring.secret(governance.gateKey, "receipt"), `${governance.ledger}~${subject}`);
  return `${subject}~${toBase64Url(mac)}`;
}

/** Spends a receipt at the point of effect. A refusal spends nothing. */
export function redeemReceipt(
  ledger: Ledger,
  credential: Credential,
  request: { receipt: string; action: Action },
): Promise<Redeemed> {
  const [chain = "", id = ""] = request.receipt.split("~");
  return ledger.transact(async (attempt) => {
    if (!equalBytes(utf8(request.receipt), utf8(receiptFor(ledger, attempt.governance, { chain, id })))) {
      throw new HoldfastError("conflict", "The receipt cannot be redeemed: this gate did not issue it.");
    }
    const loaded = await attempt.lock(chain);
    const { trajectory, content } = loaded;
    return attempt.stage((stage) => {
      const { governance } = stage;
      assertCredential(governance, credential);
      const record = proposeRedemption(
        { governance, trajectory },
        { step: id, caller: credential.agent },
        stage.place(loaded),
      );
      const { agent, passed, action } = trajectory.steps.get(id)!;
      if (hashAction(content.salting ?? { salt: "" }, request.action).hash !== (passed ?? action)) {
        throw new HoldfastError(
          "conflict",
          "The receipt cannot be redeemed: the action differs from the one admitted.",
        );
      }
      stage.toTrajectory(loaded, record);
      return { id, trajectory: chain, agent, index: record.index };
    });
  });
}
